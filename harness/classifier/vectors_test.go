package classifier_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	_ "earmark/harness/internal/base/testenv"
	"earmark/harness/setting"
)

// vectorTakes parts the values into takes of that width.
func vectorTakes(width int, values ...float32) (takes []feature.Matrix) {
	for vector := range slices.Chunk(values, width) {
		takes = append(takes, feature.Vector(vector))
	}
	return takes
}

// crowd has users who differ by 3 in each feature, and takes that differ by 1.
func crowd(users, takes, frames, width int) [][]feature.Matrix {
	random := rand.New(rand.NewPCG(1, 2))
	all := make([][]feature.Matrix, users)
	for u := range all {
		for range takes {
			all[u] = append(all[u], feature.NewMatrix(frames, width))
		}
		for i := range width {
			centre := 3 * random.NormFloat64()
			for _, take := range all[u] {
				for frame := range frames {
					take.Column(i)[frame] = float32(centre + random.NormFloat64())
				}
			}
		}
	}
	return all
}

var vectorSystems = []string{
	"{type: knn}",
	"{type: knn, k: 3, distance: euclidean, standardise: true}",
	"{type: knn, distance: cosine}",
	"{type: knn, distance: mahalanobis}",
	"{type: template, scale: mad}",
	"{type: template, centre: median, scale: sd, distance: cauchy}",
	"{type: template, distance: mahalanobis}",
	"{type: template, centre: filtered, distance: normed}",
	"{type: template, scale: sd, distance: outliers}",
	"{type: plda}",
	"{type: plda, shrinkage: 0, normalise_length: false}",
	"{type: student-t}",
	"{type: student-t, compress: false, half_life: 2}",
	"{type: svm}",
	"{type: svm, compress: true, half_life: 2}",
	"{type: one-class-svm}",
	"{type: logistic}",
	"{type: lda}",
	"{type: forest, trees: 20}",
}

func TestDistancesMatchHandCalculations(t *testing.T) {
	square := vectorTakes(2, 0, 0, 2, 0, 0, 4, 2, 4) // mean 1 2; mean deviations 1 2; variances 4/3 16/3
	skewed := vectorTakes(1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 98)
	frames := []feature.Matrix{{Frames: 2, Width: 2, Data: []float32{3, 0, 4, 1}}} // 3 4, then 0 1
	longer := feature.Matrix{Frames: 3, Width: 2, Data: []float32{6, 1, 99, 8, 0, 99}}
	at := func(values ...float32) feature.Matrix { return feature.Vector(values) }
	for _, c := range []struct {
		settings string
		takes    []feature.Matrix
		test     feature.Matrix
		distance float64
	}{
		{"{type: knn}", square, at(5, 8), 7},
		{"{type: knn, k: 2}", square, at(5, 8), (7 + 9) / 2},
		{"{type: knn, k: 9}", square, at(5, 8), (7 + 9 + 11 + 13) / 4},
		{"{type: knn, distance: euclidean}", square, at(5, 8), 5},
		{"{type: knn, distance: cosine}", square, at(-3, 4), 0.2},
		{"{type: knn, distance: mahalanobis}", square, at(4, 8), math.Sqrt(3 + 3)},
		{"{type: knn, standardise: true}", square, at(4, 8), 2 * math.Sqrt(3)},
		// So many takes are compared in tiles, whose spare lanes of zeros must not count.
		{"{type: knn, k: 10}", slices.Repeat(square, 9), at(5, 8), (9*7 + 9) / 10.0},
		{"{type: knn, distance: euclidean}", slices.Repeat(square, 9), at(5, 8), 5},
		{"{type: knn}", slices.Repeat(square[1:], 3), at(0, 0), 2},
		// The shorter take is repeated, and the sum is divided by the root of the product of the lengths.
		{"{type: knn}", frames, longer, (7 + 2 + 96 + 95) / math.Sqrt(6)},
		{"{type: knn, distance: euclidean}", frames, longer, (5 + math.Sqrt2 + math.Hypot(96, 95)) / math.Sqrt(6)},
		{"{type: knn, distance: cosine}", frames, longer, (0 + 1 + 1 - 7/(5*math.Sqrt2)) / math.Sqrt(6)},
		{"{type: knn}", frames, at(1, 1), (5 + 1) / math.Sqrt2},
		{"{type: template}", square, at(4, 6), 7},
		{"{type: template}", square, frames[0], 1},
		{"{type: template, scale: mad}", square, at(4, 6), 5},
		{"{type: template, distance: euclidean}", square, at(4, 6), 5},
		{"{type: template, distance: normed}", square, at(4, 6), 25 / math.Sqrt(52*5)},
		{"{type: template, distance: mahalanobis}", square, at(3, 6), math.Sqrt(3 + 3)},
		{"{type: template, scale: sd, distance: outliers}", square, at(4, 6), 1},
		{"{type: template, scale: mad, distance: cauchy}", square, at(4, 6), math.Log(10 * 5)},
		{"{type: template}", skewed, at(0), 8},
		{"{type: template, centre: median}", skewed, at(0), 1},
		{"{type: template, centre: filtered}", skewed, at(0), 0.5},
	} {
		s := newSystem(t, c.settings, [][]feature.Matrix{c.takes})
		if got := s.score(t, c.takes, c.test); math.Abs(got+c.distance) > 1e-5 {
			t.Errorf("%s on %v: score %v, want %v", c.settings, c.test.Data, got, -c.distance)
		}
	}
}

func TestPLDAIsTheRatioOfJointGaussians(t *testing.T) {
	// The takes lie about their users' means by (1, 1), (2, 0) and (0, 1), either way.
	users := [][]feature.Matrix{
		vectorTakes(2, 4, 1, 2, -1),
		vectorTakes(2, 2, 3, -2, 3),
		vectorTakes(2, -3, -2, -3, -4),
	}
	within := mat.NewSymDense(2, []float64{10.0 / 3, 2.0 / 3, 2.0 / 3, 4.0 / 3})
	between := mat.NewSymDense(2, []float64{6, 3, 3, 6})
	oneUser := func(values ...float64) float64 {
		joint := mat.NewSymDense(len(values), nil)
		for i := range values {
			for j := range values {
				joint.SetSym(i, j, between.At(i%2, j%2))
				if i/2 == j/2 {
					joint.SetSym(i, j, joint.At(i, j)+within.At(i%2, j%2))
				}
			}
		}
		normal, _ := distmv.NewNormal(make([]float64, len(values)), joint, nil)
		return normal.LogProb(values)
	}
	want := oneUser(1, 2, 3, 1, 2, 4) - oneUser(1, 2, 3, 1) - oneUser(2, 4)
	s := newSystem(t, "{type: plda, shrinkage: 0, normalise_length: false}", users)
	if got := s.score(t, vectorTakes(2, 1, 2, 3, 1), feature.Vector([]float32{2, 4})); math.Abs(got-want) > 1e-5 {
		t.Errorf("score %v, want %v", got, want)
	}
}

func TestStudentTApproachesTheTrueLikelihoodRatio(t *testing.T) {
	draw := func(from distuv.StudentsT) (takes []feature.Matrix) {
		const n = 2000
		for i := range n {
			takes = append(takes, feature.Vector([]float32{float32(from.Quantile((float64(i) + 0.5) / n))}))
		}
		return takes
	}
	user, everyone := distuv.StudentsT{Mu: 3, Sigma: 0.5, Nu: 4}, distuv.StudentsT{Mu: 1, Sigma: 2, Nu: 4}
	s := newSystem(t, "{type: student-t, compress: false}", [][]feature.Matrix{draw(everyone)})
	takes := draw(user)
	for _, x := range []float64{-20, 1, 3, 4} {
		want := user.LogProb(x) - everyone.LogProb(x)
		if got := s.score(t, takes, feature.Vector([]float32{float32(x)})); math.Abs(got-want) > 0.06 {
			t.Errorf("at %v: score %v, want %v", x, got, want)
		}
	}
}

func TestHalfLifeFollowsTheLatestTakes(t *testing.T) {
	s := newSystem(t, "{type: student-t, half_life: 1}", crowd(10, 5, 1, 1))
	takes := vectorTakes(1, 5, 5, 5, 5, 5, 5, 1, 1, 1)
	if early, late := s.score(t, takes, takes[0]), s.score(t, takes, takes[8]); late <= early {
		t.Errorf("the latest take scores %v and the first %v", late, early)
	}
}

func TestVectorSystemsKnowUsersAndSurviveStorage(t *testing.T) {
	users := crowd(40, 31, 1, 12)
	for _, settings := range vectorSystems {
		s := newSystem(t, settings, users[2:])
		genuine, impostor := s.score(t, users[0][1:], users[0][0]), s.score(t, users[0][1:], users[1][0])
		again := scoresOf(throughStorage(t, s.fit(t, users[0][1:])), users[0][0], 1)[0]
		if genuine <= impostor || again != genuine {
			t.Errorf("%s: genuine %v, impostor %v, genuine from storage %v", settings, genuine, impostor, again)
		}
	}
}

func TestVectorScoresStayFiniteOnDegenerateData(t *testing.T) {
	values := rapid.SampledFrom([]float32{0, 0, 1, 1, -2, 0.1, 1e-25, 3e18})
	rapid.Check(t, func(r *rapid.T) {
		// The third feature is the sum of the first two, and the fourth never varies.
		users := crowd(3, rapid.IntRange(2, 4).Draw(r, "takes"), 1, 4)
		for _, take := range slices.Concat(users...) {
			a, b := values.Draw(r, "a"), values.Draw(r, "b")
			copy(take.Data, []float32{a, b, a + b, 0.3})
		}
		for _, settings := range vectorSystems {
			s := newSystem(t, settings, users)
			if score := s.score(t, users[0], users[1][0]); math.IsNaN(score) || math.IsInf(score, 0) {
				r.Fatalf("%s: score %v", settings, score)
			}
		}
	})
}

func TestAUserWhoNeverVariesStillRejectsOthers(t *testing.T) {
	users := crowd(10, 3, 1, 8)
	takes := slices.Repeat(users[0][:1], 3)
	for _, settings := range vectorSystems {
		s := newSystem(t, settings, users[2:])
		if genuine, impostor := s.score(t, takes, takes[0]), s.score(t, takes, users[1][0]); genuine <= impostor {
			t.Errorf("%s: genuine %v, impostor %v", settings, genuine, impostor)
		}
	}
}

func TestVectorSystemsSayWhyTheyCannotWork(t *testing.T) {
	for _, c := range []struct {
		settings string
		users    [][]feature.Matrix
		want     string
	}{
		{"{type: knn, distance: mahalanobis}", crowd(3, 1, 1, 2), "one training take has no covariance"},
		{"{type: template, distance: mahalanobis}", crowd(3, 1, 1, 2), "one training take has no covariance"},
		{"{type: template, scale: mad}", crowd(3, 1, 1, 2), "one training take has no spread"},
		{"{type: template, distance: outliers}", nil, "scale: sd"},
		{"{type: template, scale: sd, distance: mahalanobis}", nil, "leave scale out"},
		{"{type: plda}", crowd(3, 1, 1, 2), "has one take"},
		{"{type: plda}", crowd(1, 5, 1, 2), "at least 2 background users"},
		{"{type: student-t}", nil, "user_folds"},
		{"{type: plda}", crowd(2, 2, 1, classifier.MaxCovarianceWidth+1), "too many"},
	} {
		s, err := setting.Read[classifier.Settings](c.settings, setting.Source{})
		if err == nil {
			_, err = s.Fitter().Fit(t.Context(), named("user", c.users), named("other", c.users))
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: error %v, want one with %q", c.settings, err, c.want)
		}
	}
}

func BenchmarkVectorScore(b *testing.B) {
	users := crowd(40, 5, 1, 24)
	for _, settings := range vectorSystems {
		b.Run(settings, func(b *testing.B) {
			s := newSystem(b, settings, users)
			scorer, wanted, scores := s.fit(b, users[0]), []bool{true}, []float64{0}
			for b.Loop() {
				scorer.Score(users[1][0], wanted, scores)
			}
		})
	}
}
