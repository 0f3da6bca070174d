package response

import (
	"slices"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/signal/dsp"
)

// sweepSpread is the most that a sweep has of the variance of time within a frequency.
const sweepSpread = 0.02

// survey tells when the frequencies of a probe sound.
type survey struct {
	power []float32 // Welch's estimate, at any level, by group
	// sweep says that each frequency sounds at one moment: its times vary far less than those of all together.
	sweep  bool
	steady bool // as in noise, many frequencies sound for most of the time that the probe does
}

func newSurvey(probe []float32) survey {
	fft := dsp.BorrowFFT(2 * groups)
	defer fft.Return()
	window := slices.Concat(fadeIn(groups), make([]float32, groups))
	f32.Reverse(window[groups:], window[:groups])
	bins := func() []float32 { return make([]float32, groups+1) }
	spectrum, frame := make([]complex64, groups+1), bins()
	power, squares, times, timeSquares := bins(), bins(), bins(), bins()
	var time, sounding float32
	for from := 0; from < len(probe); from += groups {
		fft.RFFT(spectrum, probe[from:], window)
		c64.AbsSq(frame, spectrum)
		f32.Add(power, power, frame)
		f32.MulAdd(squares, frame, frame)
		f32.AddScaled(times, time, frame)
		f32.AddScaled(timeSquares, time*time, frame)
		time++
		if f32.Sum(frame) > 0 {
			sounding++
		}
	}
	var within, filled float32
	tilted := bins() // flat for pink noise
	for k, sum := range power {
		tilted[k] = sum * float32(k)
		if k > 1 { // the lowest bins hold whole octaves of a sweep
			within += timeSquares[k] - times[k]/(sum+tiny)*times[k]
		}
		filled += sum / (squares[k] + tiny) * sum * sum // for noise, half of the frames times the sum
	}
	total := f32.Sum(power) + tiny
	// The window itself blurs time by about two frames.
	overall := f32.Sum(timeSquares) - f32.Sum(times)/total*f32.Sum(times) + 4*total
	broad := f32.Sum(tilted)/(f32.SumOfSquares(tilted)+tiny)*f32.Sum(tilted) > groups/10
	// A group lies between two of these bins.
	for g := range groups {
		power[g] += power[g+1] + faintest*faintest*total/groups
	}
	return survey{
		power: power[:groups], sweep: within < sweepSpread*overall, steady: broad && filled/total > sounding/3,
	}
}
