package hmm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel"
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

func gallery(t testing.TB, users, width, states, mixtures int) (models, small []Model, tests []feature.Matrix) {
	for user := range users {
		takes := speak(user, 23, 150, width)
		stage := train(t.Context(), t, takes[3:], states, mixtures/8, defaults())
		full, err := stage.Grow(t.Context(), mixtures)
		if err != nil {
			t.Fatal(err)
		}
		models, small, tests = append(models, full.Model()), append(small, stage.Model()), append(tests, takes[:3]...)
	}
	return models, small, tests
}

func TestSearchFindsTheExactWinnerEvenWithAWrongGuide(t *testing.T) {
	models, small, tests := gallery(t, 12, 13, 2, 16)
	wrong := slices.Concat(small[1:], small[:1])
	dropped := 0
	for i, test := range tests {
		exact := make([]float64, len(models))
		for user, model := range models {
			exact[user] = model.Score(test)
		}
		for _, guide := range [][]Model{small, wrong} {
			for user, score := range Search(models, NewGuide(guide, test), test) {
				if math.IsNaN(score) && user != floats.MaxIdx(exact) {
					dropped++
				} else if !(math.Abs(score-exact[user]) < 1e-6) {
					t.Errorf("test %d, user %d: got %v, want %v", i, user, score, exact[user])
				}
			}
		}
	}
	if trials := 2 * len(tests) * len(models); dropped < trials/2 {
		t.Errorf("only %d of %d trials were dropped", dropped, trials)
	}
}

func TestSearchWithSievesGivesTheExactWinnerAndScore(t *testing.T) {
	keepAll := defaults()
	keepAll.MinOccupancy = 0.001
	var models, small []Model
	var tests []feature.Matrix
	for user := range 4 {
		takes := speak(user, 23, 150, 13)
		small = append(small, train(t.Context(), t, takes[3:], 3, 8, keepAll).Model())
		models = append(models, train(t.Context(), t, takes[3:], 3, 1024, keepAll).Model().WithSieve())
		tests = append(tests, takes[:3]...)
		if (models[user].sieve != nil) != kernel.Sifts(13) {
			t.Fatalf("a model of %d Gaussians has the sieve %v", models[user].Gaussians(), models[user].sieve)
		}
	}
	for i, test := range tests {
		exact := make([]float64, len(models))
		for user, model := range models {
			exact[user] = model.Score(test)
		}
		winner := floats.MaxIdx(exact)
		if got := Search(models, NewGuide(small, test), test)[winner]; !(math.Abs(got-exact[winner]) < 1e-5) {
			t.Errorf("test %d: the winner has %v, want %v", i, got, exact[winner])
		}
	}
}

func TestSearchKeepsTies(t *testing.T) {
	for _, states := range []int{1, 3} {
		models, small, tests := gallery(t, 1, 13, states, 8)
		for _, test := range tests {
			scores := Search(slices.Repeat(models, 3), NewGuide(slices.Repeat(small, 3), test), test)
			if scores[0] != scores[1] || scores[0] != scores[2] {
				t.Errorf("%d states: got %v for three equal models", states, scores)
			}
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	models, small, tests := gallery(b, 50, 39, 1, 128)
	b.Run("exact", func(b *testing.B) {
		for b.Loop() {
			for _, model := range models {
				model.Score(tests[0])
			}
		}
	})
	b.Run("pruned", func(b *testing.B) {
		for b.Loop() {
			Search(models, NewGuide(small, tests[0]), tests[0])
		}
	})
}
