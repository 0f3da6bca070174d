package uncertain_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"earmark/harness/feature"
	"earmark/harness/internal/learn/uncertain"
)

func take(values []float32, variances ...float32) feature.Matrix {
	return feature.Matrix{Data: values, Variances: variances}
}

// The expected scores are differences of scipy.stats.multivariate_t.logpdf (SciPy 1.18): the joint density
// of the training takes' weighted mean and the test, less the density of each. From that goes the penalty,
// with the two vectors' mutual information by numpy.linalg.slogdet.
func TestScoresMatchSciPy(t *testing.T) {
	p := uncertain.Population{
		Centre: []float64{1, 0, -1}, Mean: []float64{0.1, 0, -0.1},
		Within:  []float64{1, 0.3, 0, 0.3, 2, -0.5, 0, -0.5, 1.5},
		Between: []float64{9, 2, 1, 2, 4, 0, 1, 0, 6},
	}
	training := []feature.Matrix{take([]float32{3, 1, -2}, 0, 0.2, 1), take([]float32{5, 0, 1}, 4, 0, 0.3)}
	for i, want := range []float64{1.5097846, 1.7771795} {
		user, err := p.Enrol(training[:i+1])
		got := p.Test(take([]float32{4, -2, 0}, 0.1, 9, 0.5)).Score(user, 10)
		if err != nil || math.Abs(got-want) > 1e-6 {
			t.Errorf("with %d takes: %v, %v; want %v", i+1, got, err, want)
		}
	}
}

const width = 12

// people differ by 3 dB in each value, and their takes by 0.3 dB.
func people(count int, random *rand.Rand) [][]feature.Matrix {
	users := make([][]feature.Matrix, count)
	for u := range users {
		for range 4 {
			users[u] = append(users[u], take(make([]float32, width), make([]float32, width)...))
		}
		for i := range width {
			point := 3 * random.NormFloat64()
			for _, take := range users[u] {
				take.Data[i] = float32(point + 0.3*random.NormFloat64())
			}
		}
	}
	return users
}

// spoil adds errors of 10 dB to a third of the values, and any level to all. It states that variance.
func spoil(clean feature.Matrix, stated float32, random *rand.Rand) feature.Matrix {
	spoilt := take(slices.Clone(clean.Data), slices.Clone(clean.Variances)...)
	level := float32(40 * random.NormFloat64())
	for n, i := range random.Perm(width) {
		spoilt.Data[i] += level
		if n < width/3 {
			spoilt.Data[i] += float32(10 * random.NormFloat64())
			spoilt.Variances[i] = stated
		}
	}
	return spoilt
}

func accuracy(t *testing.T, background, training [][]feature.Matrix, tests []feature.Matrix) float64 {
	t.Helper()
	p, err := uncertain.Learn(background, 0)
	if err != nil {
		t.Fatal(err)
	}
	users := make([]uncertain.User, len(training))
	for u := range users {
		if users[u], err = p.Enrol(training[u]); err != nil {
			t.Fatal(err)
		}
	}
	right := 0.0
	for u, take := range tests {
		test, scores := p.Test(take), make([]float64, len(users))
		for v, user := range users {
			scores[v] = test.Score(user, 10)
		}
		if scores[u] == slices.Max(scores) {
			right++
		}
	}
	return right / float64(len(tests))
}

func TestStatedErrorsDoLittleHarmWhereverTheyAre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	background, users := people(40, random), people(50, random)
	var noisyBackground, training, noisyTraining [][]feature.Matrix
	var clean, stated, unstated []feature.Matrix
	for _, takes := range background {
		noisyBackground = append(noisyBackground, append([]feature.Matrix{spoil(takes[0], 100, random)}, takes[1:]...))
	}
	for _, takes := range users {
		training = append(training, takes[:1])
		noisyTraining = append(noisyTraining, []feature.Matrix{spoil(takes[0], 100, random)})
		clean = append(clean, takes[1])
		stated, unstated = append(stated, spoil(takes[1], 100, random)), append(unstated, spoil(takes[1], 0, random))
	}
	for where, got := range map[string]float64{
		"tests":      accuracy(t, background, training, stated),
		"training":   accuracy(t, background, noisyTraining, clean),
		"background": accuracy(t, noisyBackground, training, clean),
	} {
		if got < 0.95 {
			t.Errorf("with errors in the %s, accuracy is %v", where, got)
		}
	}
	if got := accuracy(t, background, training, unstated); got > 0.7 {
		t.Errorf("with errors that are not stated, accuracy is still %v", got)
	}
}

// Plain likelihood ratios would let most of these impostors in, from errors of 1 dB on.
func TestNoiseHelpsAnImpostorLittle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	p, _ := uncertain.Learn(people(40, random), 0)
	user, _ := p.Enrol(people(1, random)[0][:1])
	impostors := people(1000, random)
	scores := func(deviation float64) (scores []float64) {
		for _, takes := range impostors {
			variances := slices.Repeat([]float32{float32(deviation * deviation)}, width)
			noisy := take(slices.Clone(takes[0].Data), variances...)
			for i := range noisy.Data {
				noisy.Data[i] += float32(min(deviation, 3) * random.NormFloat64())
			}
			scores = append(scores, p.Test(noisy).Score(user, 10))
		}
		return slices.Sorted(slices.Values(scores))
	}
	threshold := scores(0)[990]
	for deviation, most := range map[float64]int{0.5: 100, 1: 250, 2: 400, 100: 0} {
		if rejected, _ := slices.BinarySearch(scores(deviation), threshold); 1000-rejected > most {
			t.Errorf("with errors of %v dB, a threshold for 10 of 1000 impostors accepts %d", deviation, 1000-rejected)
		}
	}
}

func TestTakesThatNeverVaryGiveFiniteScores(t *testing.T) {
	same := take([]float32{1, 2, 3}, 0, 0, 0)
	for _, other := range []feature.Matrix{same, take([]float32{3, 2, 1}, 0, 0, 0)} {
		if got := accuracy(t, [][]feature.Matrix{{same, same}, {other, other}}, [][]feature.Matrix{{same, same}},
			[]feature.Matrix{other}); got != 1 {
			t.Error("the score is not a number")
		}
	}
}

func BenchmarkScore(b *testing.B) {
	random, users := rand.New(rand.NewPCG(1, 2)), make([][]feature.Matrix, 60)
	for i := range 300 {
		values := make([]float32, 40)
		for j := range values {
			values[j] = random.Float32()
		}
		users[i/5] = append(users[i/5], take(values, make([]float32, 40)...))
	}
	p, _ := uncertain.Learn(users, 0)
	user, _ := p.Enrol(users[0])
	test := p.Test(users[1][0])
	for b.Loop() {
		test.Score(user, 10)
	}
}
