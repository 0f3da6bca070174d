package kernel_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/kernel"
	"earmark/harness/internal/kernel/kerneltest"
)

func TestVariancesMatchGonumDespiteAnOffset(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		samples, wide := make([]float32, 1500), make([]float64, 1500)
		for i := range samples {
			samples[i] = 0.5 + float32(random.NormFloat64()/1000)
			wide[i] = float64(samples[i])
		}
		for size := 2; size <= 500; size++ {
			var got [3]float32
			kernel.Variances(got[:], samples, size)
			for i := range got {
				want := stat.PopVariance(wide[i*size:][:size], nil)
				if math.Abs(float64(got[i])-want) > 1e-4*want {
					t.Errorf("block %d of %d samples: got %v, want %v", i, size, got[i], want)
				}
			}
		}
	})
}
