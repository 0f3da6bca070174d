package feature

import (
	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/floats"

	"earmark/harness/audio"
	"earmark/harness/internal/kernel"
)

// Welch returns the one-sided power spectral density, in full scale squared per Hz, as
// scipy.signal.welch does by default: segments overlap by half, lose their mean and get
// a periodic Hann window. Zeros pad a segment to a power of two. A signal shorter than a
// segment is one segment, on the same frequencies; an empty one has no power.
//
// It works in float32, so a bin's amplitude is right to about a millionth of the highest.
func Welch(s audio.Signal, segment int) (hz, density []float64) {
	fft, frame := fftFor(segment), min(segment, len(s.Samples))
	hz = make([]float64, fft/2+1)
	for bin := range hz {
		hz[bin] = float64(bin*s.Rate) / float64(fft)
	}
	if frame < 1 {
		return hz, make([]float64, len(hz))
	}
	framing := kernel.Framing{Window: newWindow(frame, "hann", true), Hop: frame - frame/2, FFT: fft, RemoveMean: true}
	density = kernel.NewAnalyser(framing, nil).MeanSpectrum(s.Samples, (len(s.Samples)-frame)/framing.Hop+1)
	floats.Scale(2/(float64(s.Rate)*sumInParts(framing.Window, f32.SumOfSquares)), density)
	density[0] /= 2
	density[fft/2] /= 2
	return hz, density
}
