package system_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"earmark/harness/feature"
	"earmark/harness/internal/system"
	"earmark/harness/setting"
)

func users(values ...float32) (all []system.User) {
	for _, value := range values {
		all = append(all, system.User{Takes: []feature.Matrix{feature.Vector([]float32{value})}})
	}
	return all
}

func train(t *testing.T, yaml string, training system.Training) *system.Recogniser {
	t.Helper()
	settings, err := setting.Read[system.Settings](yaml, setting.Source{})
	if err != nil {
		t.Fatal(err)
	}
	training.Trained = func() {}
	trained, err := system.Train(t.Context(), settings.Parts(), training)
	if err != nil {
		t.Fatal(err)
	}
	return trained[0]
}

func everyone(int) bool { return true }

// By hand: the test, at 1, scores -1 against the model at 0. Its five best of the cohort's scores
// are -1 -3 -5 -7 -9, and the model's are -2 -4 -6 -8 -10; both have an SD of the root of 8.
func TestAdaptiveNormalisation(t *testing.T) {
	cohort := users(2, 4, 6, 8, 10, 50, 60, 70, 80, 90)
	r := train(t, "{classifier: {type: knn}, normalise: {share: 50%}}", system.Training{Enrolments: users(0), Background: cohort, Cohort: cohort})
	if got, want := r.Score(feature.Vector([]float32{1}), everyone)[0], (4+5)/2.0/math.Sqrt(8); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFailuresScoreMinusInfinity(t *testing.T) {
	r := train(t, "classifier: {type: knn}", system.Training{Enrolments: append(users(0, 5), system.User{Takes: []feature.Matrix{{}}})})
	got := r.Score(feature.Vector([]float32{2}), func(model int) bool { return model != 1 })
	if got[0] != -2 || !math.IsNaN(got[1]) || !math.IsInf(got[2], -1) {
		t.Errorf("got %v", got)
	}
	if got := r.Score(feature.Matrix{}, everyone); !math.IsInf(got[0], -1) {
		t.Errorf("a test without frames got %v", got)
	}
	fused := system.Fusion{Weights: []float64{2, -1}, Offset: 1}.Apply([][]float64{{3, 3}, {4, math.Inf(-1)}})
	if fused[0] != 3 || !math.IsInf(fused[1], -1) {
		t.Errorf("fused to %v", fused)
	}
}

// For independent Gaussian scores, the log-likelihood ratio weighs each by its shift over its variance.
func TestLearntFusionIsTheLikelihoodRatio(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	scores, genuine := make([][]float64, 3), make([]bool, 60_000)
	for i := range genuine {
		shift := 0.0
		if genuine[i] = i%3 == 0; genuine[i] {
			shift = 1
		}
		scores[0] = append(scores[0], shift+random.NormFloat64())
		scores[1] = append(scores[1], 50*shift+100*random.NormFloat64())
		scores[2] = append(scores[2], random.NormFloat64())
	}
	got, err := system.LearnFusion(scores, genuine)
	if w := got.Weights; err != nil || math.Abs(w[0]-1) > 0.04 || math.Abs(w[1]-0.005) > 0.0004 || math.Abs(w[2]) > 0.04 || math.Abs(got.Offset+0.625) > 0.04 {
		t.Errorf("got %+v, %v", got, err)
	}
}
