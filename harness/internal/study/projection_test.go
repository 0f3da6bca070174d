package study

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
)

// The expected values are scikit-learn's PCA of the standardised columns, up to the sign of each component.
// The last column is constant, and so is left out.
func TestMapIsPrincipalComponents(t *testing.T) {
	rows := [][]float32{{1, 2, 30, 4}, {2, 1, 10, 4}, {4, 5, 20, 4}, {7, 3, 60, 4}, {3, 9, 50, 4}}
	m := NewMap(make([]MappedTake, len(rows)), slice.Map(rows, feature.Vector))
	for axis, want := range [][]float64{
		{-1.02191, -1.56686, -0.1619, 1.60953, 1.14113}, {0.09211, -0.35798, 0.14919, -1.22927, 1.34595},
	} {
		got := slice.Map(m.Takes, func(take MappedTake) float64 { return take.At[axis] })
		floats.Scale(math.Copysign(1, got[4]), got)
		if !floats.EqualApprox(got, want, 1e-5) {
			t.Errorf("component %d: got %v, want %v", axis+1, got, want)
		}
	}
	if !floats.EqualApprox(m.Explained[:], []float64{0.618195, 0.290131}, 1e-6) {
		t.Errorf("the shares of the variance are %v", m.Explained)
	}
}
