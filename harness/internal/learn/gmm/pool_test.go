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
		if count > 1 && random.IntN(4) == 0 { // its twin, as after the split of a Gaussian on one frame
			mixture.Append(0.3/float64(count), means, variances)
		}
	}
	return mixture
}

// noise returns a take with a few frames far outside any grid.
func noise(random *rand.Rand, frames, width int) feature.Matrix {
	take := feature.NewMatrix(frames, width)
	for i := range take.Data {
		take.Data[i] = float32(random.NormFloat64())
		if i%frames%50 == 7 {
			take.Data[i] *= 20
		}
	}
	return take
}

func eachSiftingPath(t *testing.T, test func(t *testing.T)) {
	kerneltest.EachPath(t, func(t *testing.T) {
		if kernel.HasAssembly() {
			test(t)
		}
	})
}

func TestSiftScoresAsEveryGaussianDoes(t *testing.T) {
	eachSiftingPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, width := range []int{1, 7, 8, 9, 39, 300} {
			mixtures := []kernel.Gaussians{
				overfitted(random, 300, width), overfitted(random, 1, width), overfitted(random, 64+width%2, width),
			}
			takes := []feature.Matrix{noise(random, 10, width), noise(random, 128+width%70, width)}
			want := Score(mixtures, takes[1], 0, takes[1].Frames)
			places := countTo(nil, takes[0].Frames+takes[1].Frames)[takes[0].Frames:]
			for _, grid := range []Grid{NewGrid(takes), make(Grid, width)} { // the second fits nothing
				got := NewPool(takes, grid).Sift(kernel.NewSieve(mixtures, grid), places, 50)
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
		}
	})
}

// With one Gaussian in each mixture, a score is that Gaussian's density, or far lower if it was left out.
func TestSiftKeepsEveryGaussianWithinTheMargin(t *testing.T) {
	eachSiftingPath(t, func(t *testing.T) {
		random, left := rand.New(rand.NewPCG(3, 4)), 0
		for _, width := range []int{1, 2, 5, 39} {
			var singles []kernel.Gaussians
			for range 256 {
				singles = append(singles, overfitted(random, 1, width))
			}
			takes := []feature.Matrix{noise(random, 200, width)}
			grid, want := NewGrid(takes), Score(singles, takes[0], 0, 200)
			for _, margin := range []float32{0, 3, 20} {
				got := NewPool(takes, grid).Sift(kernel.NewSieve(singles, grid), countTo(nil, 200), margin)
				for frame := range want.Frames {
					best := float32(kernel.LeastLogLikelihood)
					for i := range singles {
						best = max(best, want.At(frame, i))
					}
					for i := range singles {
						if w := want.At(frame, i); got.At(frame, i) < w-1-abs(w)/1e4 {
							left++
							if w >= best-margin*math.Ln2 {
								t.Fatalf("width %d, margin %v: left out %v beside %v", width, margin, w, best)
							}
						}
					}
				}
			}
		}
		if all := 4 * 3 * 200 * 256; left < all/10 {
			t.Errorf("only %d of %d densities were left out", left, all)
		}
	})
}

func abs(x float32) float32 { return max(x, -x) }

func TestSiftGivesTheLeastScoreToAFrameThatOverflows(t *testing.T) {
	eachSiftingPath(t, func(t *testing.T) {
		mixtures := []kernel.Gaussians{overfitted(rand.New(rand.NewPCG(1, 2)), 40, 1)}
		takes, grid := []feature.Matrix{{Frames: 2, Width: 1, Data: []float32{1e30, 0}}}, make(Grid, 1)
		for _, places := range [][]int32{{0}, {0, 1}} { // alone, and beside a usual frame
			got := NewPool(takes, grid).Sift(kernel.NewSieve(mixtures, grid), places, 50).At(0, 0)
			if !(got < -1e29 && got >= -1e30) {
				t.Errorf("of %d frames: got %v", len(places), got)
			}
		}
	})
}
