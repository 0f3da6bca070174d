package wording

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "earmark/harness/internal/base/testenv"
)

func TestCompareIsATotalOrder(t *testing.T) {
	label := rapid.StringMatching(`[0-2a.]{0,5}`)
	rapid.Check(t, func(t *rapid.T) {
		labels := rapid.SliceOfDistinct(label, rapid.ID).Draw(t, "labels")
		slices.SortFunc(labels, NaturalOrder)
		for i, a := range labels {
			for _, b := range labels[i+1:] {
				if NaturalOrder(a, b) >= 0 || NaturalOrder(b, a) <= 0 {
					t.Fatalf("%q and %q", a, b)
				}
			}
		}
	})
}
