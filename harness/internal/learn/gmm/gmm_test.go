package gmm_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/kernel/kerneltest"
	"earmark/harness/internal/learn/gmm"
)

func checkClose(t *testing.T, name string, got, want []float32) {
	t.Helper()
	near := func(a, b float32) bool { return scalar.EqualWithinAbsOrRel(float64(a), float64(b), 1e-5, 1e-5) }
	if !slices.EqualFunc(got, want, near) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func values(column ...float32) feature.Matrix {
	return feature.Matrix{Frames: len(column), Width: 1, Data: column}
}

// expect runs an E step in which every frame has weight 1.
func expect(m gmm.Mixture, shortlist gmm.Shortlist, frames int, least float64) (*gmm.Expectation, gmm.Accumulator) {
	e, statistics := new(gmm.Expectation), gmm.NewAccumulator(m)
	e.Score(make([]float32, frames), m.Pack(), shortlist)
	e.Accumulate(statistics, slices.Repeat([]float32{1}, frames), least)
	return e, statistics
}

func statisticsOf(m gmm.Mixture, take feature.Matrix, least float64) gmm.Accumulator {
	_, statistics := expect(m, gmm.NewFrames([]feature.Matrix{take}, m.Width).All(m.Len()), take.Frames, least)
	return statistics
}

func TestOneEMStepMatchesScikitLearn(t *testing.T) {
	var r struct {
		Data            [][]float32
		WeightsBefore   []float32   `json:"weights_before"`
		MeansBefore     [][]float32 `json:"means_before"`
		VariancesBefore [][]float32 `json:"variances_before"`
		WeightsAfter    []float32   `json:"weights_after"`
		MeansAfter      [][]float32 `json:"means_after"`
		VariancesAfter  [][]float32 `json:"variances_after"`
		ScoresAfter     []float32   `json:"loglik_per_point_after"`
	}
	text, err := os.ReadFile("../../../testdata/reference/models/gmm_em_step.json")
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil {
		t.Fatal(err)
	}
	take := feature.NewMatrix(len(r.Data), len(r.Data[0]))
	for frame, row := range r.Data {
		for i, x := range row {
			take.Column(i)[frame] = x
		}
	}
	before := gmm.Mixture{
		Width: take.Width, Counts: r.WeightsBefore,
		Means: slices.Concat(r.MeansBefore...), Variances: slices.Concat(r.VariancesBefore...),
	}
	kerneltest.EachPath(t, func(t *testing.T) {
		after := statisticsOf(before, take, 0).ML(make([]float32, take.Width))
		checkClose(t, "scores", gmm.Score([]kernel.Gaussians{after.Pack()}, take, 0, take.Frames).Data, r.ScoresAfter)
		for g := range after.Counts {
			after.Counts[g] /= float32(take.Frames)
		}
		checkClose(t, "weights", after.Counts, r.WeightsAfter)
		checkClose(t, "means", after.Means, slices.Concat(r.MeansAfter...))
		checkClose(t, "variances", after.Variances, slices.Concat(r.VariancesAfter...))
	})
}

// farApart returns Gaussians of equal weight and variance 1.
func farApart(means ...float32) gmm.Mixture {
	ones := slices.Repeat([]float32{1}, len(means))
	return gmm.Mixture{Width: 1, Counts: ones, Means: means, Variances: ones}
}

func TestUpdateRulesMatchHandCalculations(t *testing.T) {
	statistics := statisticsOf(farApart(0, 100, 200), values(1, 3, 99), 0)
	statistics.Add(statisticsOf(farApart(0, 100, 200), values(99), 0))

	ml := statistics.ML([]float32{0.25})
	checkClose(t, "ML counts", ml.Counts, []float32{2, 2, 0})
	checkClose(t, "ML means", ml.Means, []float32{2, 99, 200})
	checkClose(t, "ML variances", ml.Variances, []float32{1, 0.25, 1})

	adapted := statistics.MAP(6)
	checkClose(t, "MAP means", adapted.Means, []float32{4. / 8, (198 + 600) / 8., 200})
	checkClose(t, "MAP variances", adapted.Variances, []float32{1, 1, 1})
}

func TestNegligiblePosteriorsAreSkipped(t *testing.T) {
	const posterior = 1 / (1 + 2980.958) // of the second Gaussian: 1 / (1 + e^8)
	for least, want := range map[float64]float32{1e-4: posterior, 1e-3: 0} {
		after := statisticsOf(farApart(0, 4), values(0), least).ML([]float32{1})
		checkClose(t, "counts", after.Counts, []float32{1 - posterior, want})
	}
}

func TestResizeDropsTheStarvedAndSplitsTheHeaviest(t *testing.T) {
	m := gmm.Mixture{
		Width: 1, Counts: []float32{1, 8, 5, 2, 12},
		Means: []float32{0, 10, 20, 30, 40}, Variances: []float32{1, 4, 1, 1, 25},
	}
	for size, want := range map[int][]float32{
		0: {10, 20, 40},
		4: {10, 20, 41, 39},
		8: {10.4, 9.6, 20, 41, 39}, // 5 frames are too few for two
	} {
		grown, _ := m.Resize(size, 3, 0.2)
		checkClose(t, "means", grown.Means, want)
	}
	grown, heirs := m.Resize(4, 3, 0.2)
	checkClose(t, "counts", grown.Counts, []float32{8, 5, 6, 6})
	if want := (gmm.Heirs{{0, 1}, {0, 1}, {1, 2}, {1, 2}, {2, 4}}); !slices.Equal(heirs, want) {
		t.Errorf("heirs: got %v, want %v", heirs, want)
	}
	last, _ := m.Resize(8, 100, 0.2)
	checkClose(t, "the heaviest", last.Means, []float32{40})
}

func TestShortlistsLoseNothingWhenClustersAreApart(t *testing.T) {
	take, m := feature.NewMatrix(301, 1), farApart(0, 100, 200)
	for frame := range take.Data {
		take.Data[frame] = float32(frame%3*100) + float32(frame%7-3)/2
	}
	frames, floor := gmm.NewFrames([]feature.Matrix{take}, 1), []float32{0.01}
	e, statistics := expect(m, frames.All(m.Len()), take.Frames, 1e-3)
	grown, heirs := statistics.ML(floor).Resize(6, 1, 0.5)
	_, sparse := expect(grown, frames.Inherit(e.Support(), heirs), take.Frames, 0)
	got, want := sparse.ML(floor), statisticsOf(grown, take, 0).ML(floor)
	checkClose(t, "counts", got.Counts, want.Counts)
	checkClose(t, "means", got.Means, want.Means)
	checkClose(t, "variances", got.Variances, want.Variances)
}
