// Package synth makes seeded noise at the speed of memory.
package synth

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/parallel"
)

const (
	tableSize = 1 << 15
	stretch   = 1 << 10 // samples made from one pair of places in the tables

	// pinkCorner is the frequency in Hz below which pink noise levels off.
	pinkCorner = 20
)

var tables = sync.OnceValues(func() (normals, signs []float32) {
	random := parallel.Random(0, "noise tables")
	normals, signs = make([]float32, tableSize), make([]float32, tableSize)
	for i := range normals {
		normals[i], signs[i] = float32(random.NormFloat64()), float32(2*random.IntN(2)-1)
	}
	return normals, signs
})

// AddWhite adds Gaussian white noise of that standard deviation. It multiplies stored
// normal numbers by stored signs, each read from a random place: no stretch repeats and
// no spectrum is shared, at a twentieth of the cost of drawing every sample.
func AddWhite(samples []float32, level float64, random *rand.Rand) {
	normals, signs := tables()
	noise := make([]float32, stretch)
	for at := 0; at < len(samples); at += stretch {
		f32.Mul(noise, normals[random.IntN(tableSize-stretch):], signs[random.IntN(tableSize-stretch):])
		f32.AddScaled(samples[at:], float32(level), noise)
	}
}

// White returns Gaussian white noise of standard deviation 1.
func White(n int, random *rand.Rand) []float32 {
	noise := make([]float32, n)
	AddWhite(noise, 1, random)
	return noise
}

// Pink returns Gaussian noise that falls by 3 dB an octave, at no particular level.
func Pink(n, rate int, random *rand.Rand) []float32 {
	// Poles and zeros that alternate by octaves average half a pole's slope.
	root := func(hertz float64) float32 { return float32(math.Exp(-2 * math.Pi * hertz / float64(rate))) }
	filter := []float32{1, 0.12, 0, 0, 0} // keeps the slope up to half the rate, within 0.4 dB
	for pole := float64(pinkCorner); pole < float64(rate)/2; pole *= 4 {
		filter = append(filter, 1, -root(2*pole), 0, -root(pole), 0)
	}
	settling := rate / pinkCorner
	noise := White(settling+n, random)
	f32.BiquadCascade(noise, noise, filter, make([]float32, 4*len(filter)/5))
	return noise[settling:]
}

// Gain converts decibels to a ratio of amplitudes.
func Gain(decibels float64) float64 { return math.Pow(10, decibels/20) }
