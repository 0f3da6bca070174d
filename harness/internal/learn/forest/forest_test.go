package forest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSamplesAreSortedAtEverySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 39, 40, 300, 70_000} {
		vectors, samples := make([][]float32, n), make([]sample, n)
		for i := range n {
			vectors[i], samples[i] = []float32{float32(random.NormFloat64())}, sample{vector: int32(i)}
		}
		want := slices.SortedFunc(slices.Values(vectors), func(a, b []float32) int { return cmp.Compare(a[0], b[0]) })
		for i, e := range newColumn(vectors, 0).sorted(samples, make([]entry, 2*n)) {
			if vectors[e.sample()][0] != want[i][0] {
				t.Fatalf("%d samples: place %d has %v, want %v", n, i, vectors[e.sample()], want[i])
			}
		}
	}
}

func TestTreesFindTheOnlyFeatureThatVaries(t *testing.T) {
	// The two values are neighbours in float32, and their mean rounds up.
	low := math.Nextafter32(1, 2)
	first, second := make([]float32, 25), make([]float32, 25)
	first[7], second[7] = low, math.Nextafter32(low, 2)
	f, err := Grow(t.Context(), slices.Repeat([][]float32{first, second}, 20), slices.Repeat([]int{0, 1}, 20), 50, 1)
	if got := append(f.Shares(first, 2), f.Shares(second, 2)...); !slices.Equal(got, []float64{1, 0, 0, 1}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestEqualVectorsShareTheVotes(t *testing.T) {
	f, err := Grow(t.Context(), slices.Repeat([][]float32{{1}}, 40), slices.Repeat([]int{0, 1, 1, 1}, 10), 2000, 1)
	if got := f.Shares([]float32{1}, 2); math.Abs(got[0]-0.25) > 0.03 {
		t.Errorf("got %v, %v", got, err)
	}
}
