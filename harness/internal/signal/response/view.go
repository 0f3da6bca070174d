package response

import (
	"math"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/signal/dsp"
)

// view holds a span of a take and the probe that lines up with it, each as the spectra of frames.
// Frames overlap by half under a sine window, so that every sample counts equally.
type view struct {
	*job
	clock    clock
	span     span
	evidence float64 // that the probe is there, in standard deviations of what chance gives
	taps     int     // the gate, or less in a short span
	lead     int     // taps before the strongest arrival

	fade   []float32 // at both ends of the span, so that loud bands do not leak into weak ones
	filled []float32 // the share of each frame's window that lies on the span

	sound, source     []float32 // the take's span, and the probe with what all taps need around it
	recorded, emitted [][]complex64
	emittedPower      [][]float32
	weights           [][]float32 // the inverse of the noise's power, as [view.weigh] last found it
}

func (j *job) view(s span, c clock) *view {
	v := &view{job: j, clock: c, span: s, taps: min(j.gate, s.length()/gatesPerFrame), sound: j.take[s.from:s.to]}
	v.lead = int(leadShare * float64(v.taps))
	v.fade = fadeIn(v.taps / 2)

	v.source = v.sourceOf(s)
	v.recorded = v.spectra(nil, v.sound)
	v.emitted = v.spectra(nil, v.source[v.taps-1-v.lead:][:s.length()])
	v.emittedPower = table(v.memory.Floats, v.frames(), v.Bins())
	v.weights = table(v.memory.Floats, v.frames(), v.Bins())
	whole := f32.SumOfSquares(v.window)
	for m, spectrum := range v.emitted {
		c64.AbsSq(v.emittedPower[m], spectrum)
		start := v.frameStart(m)
		on := span{len(v.fade)/2 - start, s.length() - len(v.fade)/2 - start}.within(span{0, v.frame})
		v.filled = append(v.filled, f32.SumOfSquares(v.window[on.from:on.to])/whole)
	}
	return v
}

// sourceOf returns the samples of the probe that reach a span through the taps.
func (v *view) sourceOf(s span) []float32 {
	return v.played(v.clock, span{s.from - (v.taps - 1 - v.lead), s.to + v.lead})
}

// frames is so many that the outer ones have their middles at the ends of the span, or just inside.
func (v *view) frames() int { return v.span.length()/(v.frame/2) + 1 }

func (v *view) frameStart(m int) int {
	hop := v.frame / 2
	return v.span.length()%hop/2 + (m-1)*hop
}

// spectra transforms a signal as long as the span. It fills dst, unless that is nil.
func (v *view) spectra(dst [][]complex64, signal []float32) [][]complex64 {
	if dst == nil {
		dst = table(v.memory.Bins, v.frames(), v.Bins())
	}
	fft := dsp.BorrowFFT(v.frame)
	defer fft.Return()
	edge := make([]float32, v.frame)
	for m, spectrum := range dst {
		start := v.frameStart(m)
		if start >= len(v.fade) && start+v.frame <= len(signal)-len(v.fade) {
			fft.RFFT(spectrum, signal[start:], v.window)
			continue
		}
		for i := range edge {
			switch inside := min(start+i, len(signal)-1-start-i); {
			case inside < 0:
				edge[i] = 0
			case inside < len(v.fade):
				edge[i] = signal[start+i] * v.fade[inside]
			default:
				edge[i] = signal[start+i]
			}
		}
		fft.RFFT(spectrum, edge, v.window)
	}
	return dst
}

func fadeIn(n int) []float32 {
	rise := make([]float32, n)
	for i := range rise {
		rise[i] = float32(square(math.Sin(math.Pi / 2 * (float64(i) + 0.5) / float64(n))))
	}
	return rise
}

// table lays out rows in borrowed memory.
func table[T any](borrow func(n int) []T, rows, columns int) [][]T {
	values, t := borrow(rows*columns), make([][]T, rows)
	for i := range t {
		t[i] = values[i*columns:][:columns:columns]
	}
	return t
}
