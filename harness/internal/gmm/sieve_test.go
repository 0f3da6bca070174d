package gmm

import (
	"math"
	"math/rand/v2"
	"testing"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/kernel/kerneltest"
)

// overfitted returns Gaussians of which most are far narrower than the frames' spread of 1.
func overfitted(random *rand.Rand, count, width int) kernel.Gaussians {
	mixture := kernel.Gaussians{Width: width}
	means, variances := make([]float32, width), make([]float32, width)
	for range count {
		scale := math.Pow(10, -2*random.Float64())
		for i := range means {
			means[i], variances[i] = float32(random.NormFloat64()), float32(scale*(0.5+random.Float64()))
		}
		mixture.Append(1/float64(count), means, variances)
	}
	return mixture
}

func TestSieveScoresAsEveryGaussianDoes(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, width := range []int{1, 7, 8, 39, 256} {
			if !kernel.Sifts(width) {
				continue
			}
			mixtures := []kernel.Gaussians{
				overfitted(random, 300, width), overfitted(random, 1, width), overfitted(random, 65, width),
			}
			take := feature.NewMatrix(40, width)
			for i := range take.Data {
				take.Data[i] = float32(random.NormFloat64())
			}
			got, want := NewSieve(mixtures).Score(take, 3, 40, 50), Score(mixtures, take, 3, 40)
			for frame := range want.Frames {
				// The margin leaves 24 bits for a mixture that is up to 18 nats below the best.
				least := max(want.At(frame, 0), want.At(frame, 1), want.At(frame, 2)) - 18
				for i := range mixtures {
					g, w := max(got.At(frame, i), least), max(want.At(frame, i), least)
					if !(math.Abs(float64(g-w)) <= 1e-5*(1+math.Abs(float64(w)))) {
						t.Fatalf("width %d, frame %d, mixture %d: got %v, want %v", width, frame, i, g, w)
					}
				}
			}
		}
	})
}

func TestSieveGivesTheLeastScoreToAFrameThatOverflows(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		if !kernel.Sifts(1) {
			return
		}
		mixtures := []kernel.Gaussians{overfitted(rand.New(rand.NewPCG(1, 2)), 40, 1)}
		take := feature.Matrix{Frames: 2, Width: 1, Data: []float32{1e30, 0}}
		for _, end := range []int{1, 2} { // alone, and beside a frame that keeps Gaussians
			if got := NewSieve(mixtures).Score(take, 0, end, 50).At(0, 0); !(got < -1e29 && got >= -1e30) {
				t.Errorf("of %d frames: got %v", end, got)
			}
		}
	})
}
