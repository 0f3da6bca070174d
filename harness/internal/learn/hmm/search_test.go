package hmm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/learn/gmm"
)

func TestSampleEstimatesAreUnbiasedAndKnowTheirError(t *testing.T) {
	const frames = 200
	random := rand.New(rand.NewPCG(1, 2))
	errors := make([]float64, 1000) // in standard errors
	for trial := range errors {
		weights, values := make([]float64, frames), make([]float64, frames)
		for i := range weights {
			weights[i] = 0.5 + random.ExpFloat64()
			values[i] = weights[i] * (1 + random.NormFloat64())
		}
		s := newSample(weights)
		round := s.rounds[2+trial%4]
		var seen []float64
		for _, frame := range s.order[:len(round.unseen)] {
			seen = append(seen, values[frame])
		}
		sum, variance := round.estimate(seen)
		errors[trial] = (sum - floats.Sum(values)) / math.Sqrt(variance)
	}
	if mean, deviation := stat.MeanStdDev(errors, nil); math.Abs(mean) > 0.1 || math.Abs(deviation-1) > 0.1 {
		t.Errorf("errors have mean %v and SD %v, want 0 and 1", mean, deviation)
	}
}

func gallery(t testing.TB, users, width, states, mixtures int) (models, small []HMM, tests []feature.Matrix) {
	for user := range users {
		takes := speak(user, 23, 150, width)
		stage := train(t.Context(), t, takes[3:], states, mixtures/8, defaults())
		full, err := stage.Grow(t.Context(), mixtures)
		if err != nil {
			t.Fatal(err)
		}
		models, small, tests = append(models, full.HMM()), append(small, stage.HMM()), append(tests, takes[:3]...)
	}
	return models, small, tests
}

// searchAll gives sieves to the models that are large enough.
func searchAll(models, small []HMM, tests []feature.Matrix) [][]float64 {
	grid, mixtures := gmm.NewGrid(tests[:1]), slice.Map(small, HMM.Mixture)
	return Search(
		slice.Map(models, func(m HMM) HMM { return m.WithSieve(grid) }),
		slice.Map(tests, func(test feature.Matrix) Guide { return NewGuide(mixtures, test) }),
		gmm.NewPool(tests, grid))
}

// checkSearch fails unless each exact winner is kept and each score is exact. It counts the dropped users.
func checkSearch(t *testing.T, models []HMM, tests []feature.Matrix, found [][]float64) (dropped int) {
	t.Helper()
	for i, test := range tests {
		exact := slice.Map(models, func(m HMM) float64 { return m.Score(test) })
		for user, score := range found[i] {
			if math.IsNaN(score) && user != floats.MaxIdx(exact) {
				dropped++
			} else if !(math.Abs(score-exact[user]) < 1e-5) {
				t.Errorf("test %d, user %d: got %v, want %v", i, user, score, exact[user])
			}
		}
	}
	return dropped
}

func TestSearchFindsTheExactWinnerEvenWithAWrongGuide(t *testing.T) {
	models, small, tests := gallery(t, 12, 13, 2, 16)
	for _, guide := range [][]HMM{small, slices.Concat(small[1:], small[:1])} {
		dropped := checkSearch(t, models, tests, searchAll(models, guide, tests))
		if trials := len(tests) * len(models); dropped < trials/2 {
			t.Errorf("only %d of %d trials were dropped", dropped, trials)
		}
	}
}

func TestSearchOfOverfittedModelsIsExactAloneAndTogether(t *testing.T) {
	keepAll := defaults()
	keepAll.MinOccupancy = 0.001
	var models, small []HMM
	var tests []feature.Matrix
	for user := range 4 {
		takes := speak(user, 23, 150, 13)
		small = append(small, train(t.Context(), t, takes[3:], 3, 4, keepAll).HMM())
		models = append(models, train(t.Context(), t, takes[3:], 3, 1024, keepAll).HMM())
		tests = append(tests, takes[:3]...)
	}
	together := searchAll(models, small, tests)
	checkSearch(t, models, tests, together)
	for i, test := range tests {
		pair := searchAll(models, small, []feature.Matrix{tests[0], test}) // the first sets the grid
		if !floats.Same(pair[1], together[i]) {
			t.Errorf("test %d: %v with one other, %v with all", i, pair[1], together[i])
		}
	}
}

func TestSearchKeepsTies(t *testing.T) {
	for _, size := range [][2]int{{1, 8}, {3, 8}, {1, 256}} {
		models, small, tests := gallery(t, 1, 13, size[0], size[1])
		for _, scores := range searchAll(slices.Repeat(models, 3), slices.Repeat(small, 3), tests) {
			if scores[0] != scores[1] || scores[0] != scores[2] {
				t.Errorf("%v: got %v for three equal models", size, scores)
			}
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	models, small, tests := gallery(b, 50, 39, 1, 128)
	b.Run("exact", func(b *testing.B) {
		for b.Loop() {
			for _, test := range tests {
				for _, model := range models {
					model.Score(test)
				}
			}
		}
	})
	b.Run("guided", func(b *testing.B) {
		for b.Loop() {
			searchAll(models, small, tests)
		}
	})
}
