package feature

import (
	"math"
	"math/cmplx"
	"slices"
)

// cosineWindows holds a, b and c of a - b cos x + c cos 2x.
var cosineWindows = map[string][3]float64{
	"none":     {1, 0, 0},
	"hamming":  {0.54, 0.46, 0},
	"hann":     {0.5, 0.5, 0},
	"blackman": {0.42, 0.5, 0.08},
}

// applyWindow tapers the samples in place.
func applyWindow(samples []float32, name string, periodic bool) {
	period := len(samples) - 1
	if period < 1 {
		return
	}
	if periodic {
		period++
	}
	// Turning a phasor is many times faster than a cosine for each sample of a whole take.
	terms, phasor, step := cosineWindows[name], complex128(1), cmplx.Rect(1, 2*math.Pi/float64(period))
	for i := range samples {
		cos := real(phasor)
		samples[i] *= float32(terms[0] - terms[1]*cos + terms[2]*(2*cos*cos-1))
		phasor *= step
	}
}

func newWindow(length int, name string, periodic bool) []float32 {
	window := slices.Repeat([]float32{1}, length)
	applyWindow(window, name, periodic)
	return window
}
