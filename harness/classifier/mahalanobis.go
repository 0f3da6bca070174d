package classifier

import (
	"errors"
	"math"

	"github.com/tphakala/simd/f64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
)

// mahalanobisSpace is where Euclidean distance is Mahalanobis distance under the takes' sample covariance.
func mahalanobisSpace(takes []feature.Matrix) (Transform, error) {
	columns := columnsOf(takes)
	frames, centre := len(columns[0]), slice.Map(columns, mean)
	if frames < 2 {
		return nil, errors.New("one training take has no covariance for the mahalanobis distance; " +
			"train on more takes, or choose another distance")
	}
	if frames < len(columns) && len(columns) <= MaxCovarianceWidth {
		axes, err := whiteningOfFewFrames(columns, centre)
		if err != nil {
			return nil, err
		}
		if axes != nil {
			return newAffine(centre, axes), nil
		}
	}
	s, err := scatterOf([][]feature.Matrix{takes})
	if err != nil {
		return nil, err
	}
	s.within.ScaleSym(float64(frames)/float64(frames-1), s.within)
	axes, err := whitening(s.within)
	if err != nil {
		return nil, err
	}
	return newAffine(centre, axes), nil
}

// whiteningOfFewFrames is [whitening] of the sample covariance, in a time that is cubic in the
// frames and not in the features. It is nil if all frames are equal.
//
// For centred and scaled frames X, the covariance XᵀX has the same variances λ as the smaller XXᵀ.
// Where u is an axis of the latter, Xᵀu/λ is that of the former, scaled to a variance of 1.
func whiteningOfFewFrames(columns [][]float64, centre []float64) (*mat.Dense, error) {
	frames := len(columns[0])
	transposed := mat.NewDense(len(columns), frames, nil)
	for i, column := range columns {
		row := transposed.RawRowView(i)
		f64.AddScalar(row, column, -centre[i])
		floats.Scale(1/math.Sqrt(float64(frames-1)), row)
	}
	var products mat.SymDense
	products.SymOuterK(1, transposed.T())
	variances, small, err := principalAxes(&products)
	if err != nil || variances[0] <= 0 {
		return nil, err
	}
	var axes mat.Dense
	axes.Mul(transposed, firstAxes(small, rankOf(variances)))
	axes.Apply(func(_, j int, value float64) float64 { return value / variances[j] }, &axes)
	return &axes, nil
}

// distanceCost adds to the plain cost that of each user's own space, if the distance needs one.
func distanceCost(distance string, s Size) (Cost, error) {
	cost := plainCost(s)
	if distance != "mahalanobis" {
		return cost, nil
	}
	rank := min(s.Width, s.framesEach())
	axes := float64(s.Enrolled.Users * rank * s.Width)
	cost.Train += axes * float64(4*s.framesEach()+200*rank)
	cost.Score += axes
	cost.Models += 4 * axes
	return cost, CheckWidth(s.Width)
}
