package classifier_test

import (
	"math/rand/v2"
	"testing"

	"earmark/harness/feature"
)

// Takes open with a pause that is the same for everyone, so a take that holds only that pause
// matches the beginning of any test exactly.
func TestATakeThatWasCutShortIsNotTheNearest(t *testing.T) {
	const pause = 30
	random := rand.New(rand.NewPCG(1, 1))
	take := func(frames int) feature.Matrix {
		m := feature.NewMatrix(frames, 4)
		for i := range m.Data {
			if i%frames >= pause {
				m.Data[i] = float32(3 + random.NormFloat64())
			}
		}
		return m
	}
	for _, distance := range []string{"manhattan", "euclidean", "cosine"} {
		knn, test := newSystem(t, "{type: knn, distance: "+distance+"}", nil), take(100)
		whole := knn.score(t, []feature.Matrix{take(100)}, test)
		for _, frames := range []int{1, 10, pause, 50, 75} {
			if short := knn.score(t, []feature.Matrix{take(frames)}, test); short >= whole {
				t.Errorf("%s: %d frames score %v, and a whole take %v", distance, frames, short, whole)
			}
		}
	}
}
