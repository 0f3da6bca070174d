package dsp

import (
	"math"
	"sync"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/dsp/window"
)

const (
	// reach is how many samples on either side count for an interpolated one.
	reach = 32
	// phases is how many places between two samples can be told apart.
	phases = 1024
)

// interpolators holds a sinc under a Blackman window for each phase.
var interpolators = sync.OnceValue(func() []float32 {
	taper := window.NewValues(window.Blackman, 2*reach*phases+1)
	table := make([]float32, 0, 2*reach*phases)
	for phase := range phases {
		for tap := range 2 * reach {
			at := (tap+1)*phases - phase
			weight := taper[at]
			if angle := math.Pi * (float64(at)/phases - reach); angle != 0 {
				weight *= math.Sin(angle) / angle
			}
			table = append(table, float32(weight))
		}
	}
	return table
})

// Stretch returns a signal's values at n places: start, start+step and so on, in samples. The step
// must be close to 1, as between two clocks. It is flat within 0.01 dB up to 45 % of the rate.
// The function play gives count samples of the signal, from any place on.
func Stretch(play func(from, count int) []float32, start, step float64, n int) []float32 {
	whole := math.Floor(start)
	if step == 1 && start == whole {
		return play(int(whole), n)
	}
	signal := play(int(whole)-reach+1, int(float64(n)*step)+2*reach+2)
	table, out := interpolators(), make([]float32, n)
	for i := range out {
		at := int((start-whole+float64(i)*step)*phases + 0.5)
		out[i] = f32.DotProductUnsafe(signal[at/phases:][:2*reach], table[at%phases*2*reach:][:2*reach])
	}
	return out
}

// Repeat returns count samples of a period that repeats without end, from any place on.
func Repeat(period []float32, from, count int) []float32 {
	samples := make([]float32, count)
	if len(period) == 0 {
		return samples
	}
	from = (from%len(period) + len(period)) % len(period)
	for done := copy(samples, period[from:]); done < count; {
		done += copy(samples[done:], period)
	}
	return samples
}
