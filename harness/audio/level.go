package audio

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// Level returns the root mean square of the samples, and 0 for none.
func Level(samples []float32) float64 {
	const stretch = 1 << 12 // short enough for a float32 sum
	var energy float64
	for at := 0; at < len(samples); at += stretch {
		energy += float64(f32.SumOfSquares(samples[at:min(at+stretch, len(samples))]))
	}
	return math.Sqrt(energy / float64(max(1, len(samples))))
}

// SetLevel scales samples in place to that root mean square. Silence stays silent.
func SetLevel(samples []float32, level float64) {
	if now := Level(samples); now > 0 {
		f32.Scale(samples, samples, float32(level/now))
	}
}
