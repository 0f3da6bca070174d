package response

import (
	"math"
	"slices"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/signal/dsp"
)

// Impulse returns the impulse response within the gate, and each tap's variance. The taps' squares
// add up to 1, and the main arrival lies a fifth into the gate, to a fraction of a sample.
func (r *Response) Impulse() (taps, variances []float32) {
	var received, emitted float64
	for k, value := range r.spectrum {
		received += float64(r.emitted[k]) * power(value)
		emitted += float64(r.emitted[k])
	}
	// Wiener's filter silences the bands that hold only noise.
	level, variance := received/emitted, 0.0
	spectrum := slices.Clone(r.spectrum)
	for k := range spectrum {
		trust := level / (level + r.variance[k])
		spectrum[k] *= complex(float32(trust), 0)
		variance += trust * r.variance[k] / float64(len(spectrum)) / float64(r.taps)
	}

	fft := dsp.BorrowFFT(r.frame())
	defer fft.Return()
	late := arrival(fft, spectrum) - math.Floor(leadShare*float64(r.gate))
	for k := range spectrum {
		spectrum[k] *= turn(2 * math.Pi * float64(k) * late / float64(r.frame()))
	}
	taps = fft.Samples(spectrum)[:r.gate]
	energy := float64(f32.SumOfSquares(taps))
	f32.Scale(taps, taps, float32(1/math.Sqrt(energy)))
	return taps, slices.Repeat([]float32{float32(variance / energy)}, r.gate)
}

// arrival is the centre of the envelope's fourth power. Unlike a peak, it does not jump
// when two parts of the response are about equally strong.
func arrival(fft dsp.FFT, spectrum []complex64) float64 {
	turned := make([]complex64, len(spectrum))
	c64.Scale(turned, spectrum, -1i)
	inPhase, quadrature := fft.Samples(spectrum), fft.Samples(turned)
	var moment, total float64
	for i := range fft.NFFT() / gatesPerFrame {
		weight := square(power(complex(inPhase[i], quadrature[i])))
		moment += weight * float64(i)
		total += weight
	}
	return moment / total
}
