package kernel_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/internal/kernel"
	"earmark/harness/internal/kernel/kerneltest"
)

func TestManhattanMatchesGonumAtEveryLength(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		var a, b []float32
		var wideA, wideB []float64
		for n := range 140 {
			want := floats.Distance(wideA, wideB, 1)
			if got := float64(kernel.Manhattan(a, b)); math.Abs(got-want) > 1e-6*want {
				t.Errorf("%d values: got %v, want %v", n, got, want)
			}
			a, b = append(a, random.Float32()), append(b, random.Float32())
			wideA, wideB = append(wideA, float64(a[n])), append(wideB, float64(b[n]))
		}
	})
}
