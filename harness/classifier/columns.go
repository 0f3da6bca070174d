package classifier

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/feature"
)

// asVector pools a test that has frames although the training takes were too short for two.
func asVector(take feature.Matrix) feature.Matrix {
	if take.Frames == 1 {
		return take
	}
	pooled := feature.NewMatrix(1, take.Width)
	for i := range pooled.Data {
		pooled.Data[i] = f32.Mean(take.Column(i))
	}
	return pooled
}

// columnsOf returns each feature's values over all frames of the takes.
func columnsOf(takes []feature.Matrix) [][]float64 {
	frames := 0
	for _, take := range takes {
		frames += take.Frames
	}
	columns := make([][]float64, takes[0].Width)
	for i := range columns {
		columns[i] = make([]float64, 0, frames)
		for _, take := range takes {
			for _, value := range take.Column(i) {
				columns[i] = append(columns[i], float64(value))
			}
		}
	}
	return columns
}

func mean(values []float64) float64 { return stat.Mean(values, nil) }

// deviation is the sample standard deviation, and 0 for one value.
func deviation(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	return stat.StdDev(values, nil)
}

// reciprocals turns spreads into gains. A feature that never varied is given the mean
// spread of all, so that it neither divides by zero nor outweighs the rest.
func reciprocals(spreads []float64) []float32 {
	const negligible = 1e-30
	usual := mean(spreads)
	if usual < negligible {
		usual = 1
	}
	gains := make([]float32, len(spreads))
	for i, spread := range spreads {
		if spread < negligible {
			spread = usual
		}
		gains[i] = float32(1 / spread)
	}
	return gains
}

const halfLifeClause = "; a training take's weight halved with every {half_life:later take}"

// recencyWeights gives the last of the takes the weight 1, and halves it for every halfLife takes
// before. A half-life of 0 weighs all alike.
func recencyWeights(takes int, halfLife float64) []float64 {
	weights := slices.Repeat([]float64{1}, takes)
	if halfLife > 0 {
		for i := range weights {
			weights[i] = math.Exp2(float64(i+1-takes) / halfLife)
		}
	}
	return weights
}
