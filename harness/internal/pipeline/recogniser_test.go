package pipeline_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/pipeline"
	"earmark/harness/setting"
)

func users(values ...float32) (all []classifier.User) {
	for _, value := range values {
		all = append(all, classifier.User{
			Name: fmt.Sprint(value), Takes: []feature.Matrix{feature.Vector([]float32{value})},
		})
	}
	return all
}

func train(t *testing.T, yaml string, training pipeline.Training) *pipeline.Recogniser {
	t.Helper()
	settings, err := setting.Read[pipeline.System](yaml, setting.Source{})
	if err != nil {
		t.Fatal(err)
	}
	trained, err := pipeline.Train(t.Context(), settings.Parts(), training)
	if err != nil {
		t.Fatal(err)
	}
	return trained[0]
}

// By hand: the test, at 1, scores -1 against the model at 0. Its five best of the cohort's scores
// are -1 -3 -5 -7 -9, and the model's are -2 -4 -6 -8 -10; both have an SD of the root of 8.
func TestAdaptiveNormalisation(t *testing.T) {
	cohort := users(2, 4, 6, 8, 10, 50, 60, 70, 80, 90)
	r := train(
		t,
		"{classifier: {type: knn}, normalise: {share: 50%}}",
		pipeline.Training{Enrolled: users(0), Background: cohort, Cohort: cohort},
	)
	if got, want := r.Score(feature.Vector([]float32{1}), []bool{true})[0], (4+5)/2.0/math.Sqrt(
		8,
	); math.Abs(
		got-want,
	) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Without a background, the other enrolled users take its place, and give the same figures.
func TestNormalisationAmongTheEnrolledLeavesTheClaimedUserOut(t *testing.T) {
	all := users(0, 2, 4, 6, 8, 10, 50, 60, 70, 80, 90)
	r := train(t, "{classifier: {type: knn}, normalise: {share: 50%}}", pipeline.Training{Enrolled: all, Untested: all})
	onlyFirst := append([]bool{true}, make([]bool, 10)...)
	if got := r.Score(feature.Vector([]float32{1}), onlyFirst)[0]; math.Abs(got-4.5/math.Sqrt(8)) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

func TestFailuresScoreMinusInfinity(t *testing.T) {
	r := train(
		t,
		"classifier: {type: knn}",
		pipeline.Training{Enrolled: append(users(0, 5), classifier.User{Takes: []feature.Matrix{{}}})},
	)
	got := r.Score(feature.Vector([]float32{2}), []bool{true, false, true})
	if got[0] != -2 || !math.IsNaN(got[1]) || !math.IsInf(got[2], -1) {
		t.Errorf("got %v", got)
	}
	if got := r.Score(feature.Matrix{}, []bool{true, true, true}); !math.IsInf(got[0], -1) {
		t.Errorf("a test without frames got %v", got)
	}
	fused := pipeline.Fusion{Weights: []float64{2, -1}, Offset: 1}.Apply([][]float64{{3, 3}, {4, math.Inf(-1)}})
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
	got, err := pipeline.LearnFusion(scores, genuine)
	if w := got.Weights; err != nil || math.Abs(w[0]-1) > 0.04 || math.Abs(w[1]-0.005) > 0.0004 ||
		math.Abs(w[2]) > 0.04 ||
		math.Abs(got.Offset+0.625) > 0.04 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFramesAreRefusedWhereVectorsAreNeeded(t *testing.T) {
	frames := []classifier.User{{Takes: []feature.Matrix{feature.NewMatrix(5, 2)}}}
	for _, name := range []string{"template", "plda", "student-t"} {
		settings, _ := setting.Read[pipeline.System]("classifier: {type: "+name+"}", setting.Source{})
		_, err := pipeline.Train(t.Context(), settings.Parts(), pipeline.Training{Enrolled: frames, Background: frames})
		if err == nil || !strings.Contains(err.Error(), "pool: mean") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
