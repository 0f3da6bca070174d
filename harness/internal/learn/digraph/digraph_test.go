package digraph

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// typist types random text. All have the same tempo, and differ only in their gap for each pair of keys.
func typist(person uint64, tempo float64, random *rand.Rand) []Pair {
	const length, alphabet = 200, 6
	keys, holds, gaps := make([]float32, length), make([]float32, length), make([]float32, length)
	for i := range keys {
		keys[i], holds[i] = float32(random.IntN(alphabet)), float32(0.09*math.Exp(0.2*random.NormFloat64()))
		if i > 0 {
			habit := rand.New(rand.NewPCG(person, uint64(keys[i-1]*alphabet+keys[i]))).NormFloat64()
			gaps[i] = float32(0.2 * tempo * math.Exp(0.2*habit+0.3*random.NormFloat64()))
		}
		if random.IntN(20) == 0 { // a pause, and a release that was not logged
			gaps[i], holds[i] = 8*random.Float32(), 0
		}
	}
	return Pairs(keys, holds, gaps)
}

func TestTypistsAreKnownByTheirPairsAtAnotherTempo(t *testing.T) {
	const users, tests = 10, 20
	random := rand.New(rand.NewPCG(1, 2))
	var takes [][]Pair
	for i := range 3 * users {
		takes = append(takes, typist(uint64(i/3), math.Exp(0.1*random.NormFloat64()), random))
	}
	model, err := Fit(t.Context(), takes, users, func(user int) [][]Pair { return takes[3*user:][:3] })
	if err != nil || !model.IsWhole() {
		t.Fatal(err)
	}
	scores, right, accepted := make([]float64, users), 0, 0
	for i := range users * tests {
		if model.Score(typist(uint64(i%users), 1.3, random), scores); floats.MaxIdx(scores) == i%users {
			right++
		}
		if model.Score(typist(uint64(users+i), 1, random), scores); scores[i%users] > 0 {
			accepted++
		}
	}
	if right < 0.85*users*tests || accepted > 0.1*users*tests {
		t.Errorf("of %d tests, %d are identified, and %d strangers have a ratio above 1", users*tests, right, accepted)
	}
}

func TestScoresStayFiniteWithoutAnySpreadOrHolds(t *testing.T) {
	steady := Pairs([]float32{1, 2, 1, 2}, make([]float32, 4), []float32{0, 0.2, 0.2, 0.2})
	model, err := Fit(t.Context(), [][]Pair{steady}, 1, func(int) [][]Pair { return [][]Pair{steady} })
	scores := make([]float64, 1)
	for _, test := range [][]Pair{nil, steady, Pairs([]float32{7, 8}, []float32{1e-9, 5}, []float32{0, 1e-9})} {
		if model.Score(test, scores); err != nil || math.IsNaN(scores[0]) || math.IsInf(scores[0], 0) {
			t.Errorf("%v: %v, %v", test, scores, err)
		}
	}
}
