package response

import (
	"slices"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/signal/dsp"
)

// The spread of a sweep is less than sweepSpread, and that of noise more than noiseSpread. A tune lies between.
const (
	sweepSpread = 0.1
	noiseSpread = 0.8
)

// survey tells when the frequencies of a probe sound.
type survey struct {
	power []float32 // Welch's estimate, at any level, by group
	// spread is the variance of the times at which one frequency sounds, as a share of that for all together.
	spread float64
	steady bool // a frequency sounds for most of the time
}

func newSurvey(probe []float32) survey {
	fft := dsp.BorrowFFT(2 * groups)
	defer fft.Return()
	window := slices.Concat(fadeIn(groups), make([]float32, groups))
	f32.Reverse(window[groups:], window[:groups])
	bins := func() []float32 { return make([]float32, groups+1) }
	spectrum, frame := make([]complex64, groups+1), bins()
	power, squares, times, timeSquares := bins(), bins(), bins(), bins()
	var time float32
	for from := 0; from < len(probe); from += groups {
		fft.RFFT(spectrum, probe[from:], window)
		c64.AbsSq(frame, spectrum)
		f32.Add(power, power, frame)
		f32.MulAdd(squares, frame, frame)
		f32.AddScaled(times, time, frame)
		f32.AddScaled(timeSquares, time*time, frame)
		time++
	}
	var within, filled float32
	for k, sum := range power {
		within += timeSquares[k] - times[k]/(sum+tiny)*times[k]
		filled += sum / (squares[k] + tiny) * sum * sum // for noise, half of the frames times the sum
	}
	total := f32.Sum(power) + tiny
	// The window itself blurs time by about two frames.
	overall := f32.Sum(timeSquares) - f32.Sum(times)/total*f32.Sum(times) + 4*total
	// A group lies between two of these bins.
	for g := range groups {
		power[g] += power[g+1] + faintest*total/groups
	}
	return survey{power: power[:groups], spread: float64(within / overall), steady: filled/total > time/4}
}
