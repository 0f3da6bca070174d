package feature

import (
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/kernel"
	"earmark/harness/setting"
)

func init() {
	Register("gfcc", "12 cepstra of the cube roots of 32 gammatone filters, with the frames, energy and deltas of htk.",
		GFCC())
}

// GFCC returns the preset gfcc.
func GFCC() *FrontEnd {
	f := setting.New[FrontEnd]()
	f.Preemphasis, f.Filters, f.Scale, f.Low, f.Slopes = 0.97, 32, "erb", 50, "gammatone"
	f.Log, f.Energy, f.Deltas = "cube-root", "normalised", 2
	return f
}

// gammatone weighs a spectrum with the gain of a fourth-order gammatone filter.
type gammatone struct{ magnitude, unitArea bool }

// gammatoneWidth is how far from the centre the gain has fallen by 12 dB: 1.019 times the equivalent
// rectangular bandwidth of Glasberg and Moore (1990).
func gammatoneWidth(centre float64) float64 { return 1.019 * (24.7 + centre/9.26449) }

func (g gammatone) filter(centre, rate float64, fft int) kernel.Filter {
	weights, step := make([]float32, fft/2+1), rate/float64(fft)
	for bin := range weights {
		distance := (float64(bin)*step - centre) / gammatoneWidth(centre)
		fall := 1 + distance*distance
		gain := 1 / (fall * fall)
		if !g.magnitude {
			gain *= gain
		}
		weights[bin] = float32(gain)
	}
	if g.unitArea {
		f32.Scale(weights, weights, 1/(f32.Sum(weights)*float32(step)))
	}
	return kernel.Filter{Weights: weights}
}
