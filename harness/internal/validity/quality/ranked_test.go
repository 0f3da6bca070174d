package quality

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestRankedAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.SampledFrom([]float32{-300, -40, -3, 0, 1, 2.5, 7}), 1, 60).Draw(t, "values")
		for rank, want := range slices.Sorted(slices.Values(values)) {
			if got := ranked(slices.Clone(values), rank); got != want {
				t.Fatalf("rank %d: got %v, want %v", rank, got, want)
			}
		}
	})
}
