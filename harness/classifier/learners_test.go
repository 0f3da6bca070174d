package classifier_test

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel/kerneltest"
	"earmark/harness/setting"
)

// discriminative are the classifiers that learn to tell users apart.
var discriminative = []string{"{type: svm}", "{type: logistic}", "{type: lda}", "{type: forest, trees: 30}"}

// scoreAll fits a classifier, and returns a row of the enrolled users' scores for each test.
func scoreAll(
	ctx context.Context, settings string, enrolled, others []classifier.User, tests []feature.Matrix,
) ([][]float64, error) {
	read, err := setting.Read[classifier.Settings](settings, setting.Source{Name: "test"})
	if err != nil {
		return nil, err
	}
	scorer, err := read.Fitter().Fit(ctx, enrolled, others)
	if err != nil {
		return nil, err
	}
	return slice.Map(tests, func(test feature.Matrix) []float64 { return scoresOf(scorer, test, len(enrolled)) }), nil
}

func mustScoreAll(
	t *testing.T, settings string, enrolled, others []classifier.User, tests []feature.Matrix,
) [][]float64 {
	t.Helper()
	scores, err := scoreAll(t.Context(), settings, enrolled, others, tests)
	if err != nil {
		t.Fatalf("%s: %v", settings, err)
	}
	return scores
}

// scripts/peers/classifier_reference.py writes the expected scores.
func TestScoresMatchScikitLearn(t *testing.T) {
	var reference struct {
		Users [][][]float32
		Tests [][]float32
		Cases []struct {
			Classifier string
			Background bool
			Scores     [][]float64
		}
	}
	text, err := os.ReadFile("testdata/scikit-learn.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &reference); err != nil {
		t.Fatal(err)
	}
	toTakes := func(vectors [][]float32) []feature.Matrix { return slice.Map(vectors, feature.Vector) }
	users := named("", slice.Map(reference.Users, toTakes))
	kerneltest.EachPath(t, func(t *testing.T) {
		for _, c := range reference.Cases {
			enrolled, others, tolerance := users, users, 0.003
			if c.Background {
				enrolled, others = users[3:], users[:3]
			}
			if strings.Contains(c.Classifier, "forest") {
				tolerance = 0.035 // three standard errors between two forests of 4,000 trees
			}
			got := mustScoreAll(t, c.Classifier, enrolled, others, toTakes(reference.Tests))
			worst := floats.Distance(slices.Concat(got...), slices.Concat(c.Scores...), math.Inf(1))
			if !(worst < tolerance) {
				t.Errorf("%s, background %v: a score is off by %.4f", c.Classifier, c.Background, worst)
			}
		}
	})
}

func TestWithABackgroundNoUserLearnsFromAnotherEnrolledUser(t *testing.T) {
	users := named("", crowd(7, 40, 1, 3))
	background, tests := users[3:], slices.Concat(users[0].Takes[:5], users[1].Takes[:5], users[2].Takes[:5])
	for _, settings := range discriminative {
		alone := mustScoreAll(t, settings, users[1:2], background, tests)
		// The background's own users follow, as they do for score normalisation.
		for i, scores := range mustScoreAll(t, settings, users, background, tests) {
			if scores[1] != alone[i][0] {
				t.Errorf("%s: test %d scores %v alone, %v among others", settings, i, alone[i][0], scores[1])
			}
		}
	}
}

func TestABackgroundUserIsNotLearntAgainstTheirOwnTakes(t *testing.T) {
	users := named("", crowd(5, 20, 1, 6))
	background := users[2:]
	for _, settings := range discriminative {
		want := mustScoreAll(t, settings, background, background, users[3].Takes)
		for i, scores := range mustScoreAll(t, settings, users, background, users[3].Takes) {
			if !floats.EqualApprox(scores[2:], want[i], 1e-12) || floats.MaxIdx(scores) != 3 {
				t.Errorf("%s: got %v, want it to end in %v", settings, scores, want[i])
			}
		}
	}
}

func TestScoresAreTheSameWithAnyNumberOfWorkers(t *testing.T) {
	users := named("", crowd(6, 150, 1, 3))
	for _, settings := range append(discriminative, "{type: one-class-svm}") {
		want := mustScoreAll(t, settings, users, users[2:], users[0].Takes)
		got, err := scoreAll(parallel.WithWorkers(t.Context(), 5), settings, users, users[2:], users[0].Takes)
		if err != nil || !slices.Equal(slices.Concat(got...), slices.Concat(want...)) {
			t.Errorf("%s: the scores differ, or: %v", settings, err)
		}
	}
}

func TestEveryUsersScoreSurvivesStorage(t *testing.T) {
	users := named("", crowd(5, 8, 1, 3))
	for _, settings := range discriminative {
		for _, others := range [][]classifier.User{users, users[2:]} {
			scorer, err := newSystem(t, settings, nil).Fitter().Fit(t.Context(), users, others)
			if err != nil {
				t.Fatal(err)
			}
			test := users[3].Takes[0]
			got, want := scoresOf(throughStorage(t, scorer), test, len(users)), scoresOf(scorer, test, len(users))
			if !slices.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", settings, got, want)
			}
		}
	}
}

func TestLearntScoresStayFiniteOnDegenerateData(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		width := rapid.IntRange(1, 4).Draw(r, "width")
		value := rapid.SampledFrom([]float32{0, 0, 0, 1, 1, -1, 1e-20, 1e-6, 1e9})
		take := rapid.Map(rapid.SliceOfN(value, width, width), feature.Vector)
		users := named("", rapid.SliceOfN(rapid.SliceOfN(take, 1, 3), 3, 4).Draw(r, "users"))
		tests := append(rapid.SliceOfN(take, 2, 2).Draw(r, "tests"), feature.NewMatrix(2, width))
		for _, settings := range append(discriminative, "{type: lda, shrinkage: 0}", "{type: svm, compress: true}") {
			scores, err := scoreAll(t.Context(), settings, users, users[1:], tests)
			if sum := floats.Sum(slices.Concat(scores...)); err != nil || math.IsNaN(sum-sum) {
				r.Fatalf("%s: got %v, %v", settings, scores, err)
			}
		}
	})
}

func TestLearnersSayWhyTheyCannotWork(t *testing.T) {
	take := vectorTakes(1, 0)
	many := func(users, takes int) []classifier.User {
		return named("", slices.Repeat([][]feature.Matrix{slices.Repeat(take, takes)}, users))
	}
	for _, c := range []struct {
		settings string
		users    []classifier.User
		want     string
	}{
		{"{type: svm}", many(1, 5), "nobody to tell user 0 from"},
		{"{type: one-class-svm}", many(2, 1), "train on more takes"},
		{"{type: lda}", named("", crowd(2, 2, 1, classifier.MaxCovarianceWidth+1)), "too many"},
	} {
		_, err := scoreAll(t.Context(), c.settings, c.users, c.users, nil)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.settings, err, c.want)
		}
	}
}

func TestMahalanobisOnFewTakesUsesThePseudoInverse(t *testing.T) {
	const width, count = 30, 6
	takes := crowd(1, count+1, 1, width)[0]
	values := mat.NewDense(len(takes), width, nil)
	values.Apply(func(i, j int, _ float64) float64 { return float64(takes[i].Data[j]) }, values)
	training, offset := values.Slice(0, count, 0, width), mat.NewVecDense(width, nil)
	for j := range width {
		offset.SetVec(j, values.At(count, j)-stat.Mean(mat.Col(nil, j, training), nil))
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, training, nil)
	var svd mat.SVD
	svd.Factorize(&covariance, mat.SVDFull)
	var solved mat.VecDense
	svd.SolveVecTo(&solved, offset, count-1)
	want := -math.Sqrt(mat.Dot(offset, &solved))

	user := named("", [][]feature.Matrix{takes[:count]})
	got := mustScoreAll(t, "{type: template, distance: mahalanobis}", user, nil, takes[count:])[0][0]
	if math.Abs(got/want-1) > 1e-5 {
		t.Errorf("got %v, want %v", got, want)
	}
}
