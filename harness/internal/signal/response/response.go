// Package response estimates the path from a known probe to a recording of it.
//
// [Estimator.Estimate] works in five steps:
//
//  1. locate finds the delay, by correlating the take with the probe.
//  2. follow finds how fast the recorder's clock runs against the player's.
//  3. arrivals finds lost samples, and takes out the echoes that lie beyond the gate.
//  4. fit finds the impulse response within the gate by least squares, in which each moment
//     and frequency counts by the inverse of its noise.
//  5. heard finds where the probe really plays, as it may repeat or stop early. If that differs
//     from what was assumed, steps 2 and 4 are done again.
//
// A [Response] then gives its bands or its impulse response, with the variance of each value.
package response

import (
	"errors"
	"math"
	"sync"

	"github.com/tphakala/simd/f64"

	"earmark/harness/internal/signal/dsp"
)

const (
	// LeastGate is the shortest response, in samples.
	LeastGate = 16
	// leadShare of the gate lies before the strongest arrival.
	leadShare = 0.2
	// gatesPerFrame makes a frame long enough for a filter to act on it almost as a product of spectra.
	gatesPerFrame = 4
	// leastSamples is the shortest stretch that is fitted.
	leastSamples = 64
	// mostSamples is the longest. It bounds memory, and is 44 s at 48 kHz.
	mostSamples = 1 << 21
	// growth is the factor by which a stretch may grow before the clock's drift is measured again.
	growth = 4
	// leastEvidence is by how many standard deviations take and probe must agree better than by chance.
	leastEvidence = 6
	// mostRounds of growth lead from a short probe to mostSamples.
	mostRounds = 8
)

// The reasons for which a take has no response.
var (
	ErrNotFound    = errors.New("probe not found")
	ErrErased      = errors.New("probe erased")
	ErrLostSamples = errors.New("lost samples")
)

// Estimator knows one probe at one rate. It is safe for concurrent use.
type Estimator struct {
	probe   []float32
	gate    int
	frame   int // the size of the FFT in which responses are given
	window  []float32
	precise sync.Pool // of *f64.STFTPlan, as long as a frame

	survey
	locators map[int]func() *locator // by the length of their pieces
}

// New prepares for responses that last for gate samples. The probe must hold sound.
func New(probe []float32, gate int) *Estimator {
	e := &Estimator{probe: probe, gate: gate, frame: dsp.PowerOfTwo(gatesPerFrame * gate)}
	e.survey = newSurvey(probe)
	e.locators = map[int]func() *locator{}
	for piece := shortPiece; piece <= mostSamples; piece *= 2 {
		e.locators[piece] = sync.OnceValue(func() *locator { return e.newLocator(piece) })
	}
	for i := range e.frame {
		e.window = append(e.window, float32(math.Sin(math.Pi*(float64(i)+0.5)/float64(e.frame))))
	}
	e.precise.New = func() any {
		plan, _ := f64.NewSTFTPlan(e.frame) // it refuses only what is no power of two
		return plan
	}
	return e
}

// Bins is the number of frequencies, from 0 to half the rate, at which a response is known.
func (e *Estimator) Bins() int { return e.frame/2 + 1 }

// Estimate returns the response that turns the probe into the take. Its error is one of this package's three.
func (e *Estimator) Estimate(take []float32) (*Response, error) {
	c, peak := e.locate(take)
	if peak < leastPeak {
		return nil, ErrNotFound
	}
	j := &job{e, take, dsp.BorrowMemory()}
	defer j.memory.Return()
	anchor := int(c.take)
	limits := span{anchor - mostSamples/2, anchor + mostSamples/2}.within(span{0, len(take)})
	playing := e.playing(c).within(limits)

	known := span{anchor - longPiece/2, anchor + longPiece/2}.within(playing)
	v := j.follow(known, c, mostDrift)
	for known != playing {
		doubt := known.doubt()
		known = known.grown().within(playing)
		v = j.follow(known, v.clock, doubt)
	}

	a := j.arrivals(playing, v.clock)
	defer a.fft.Return()
	_, sharpness := peakOf(a.heights)
	sharp := sharpness >= clearPeak
	if sharp {
		if a.slipped() {
			return nil, ErrLostSamples
		}
		if dry, delay, changed := a.withoutEchoes(); changed {
			j.take, c = dry, v.clock
			c.take += float64(delay - a.reach)
			v = j.follow(e.playing(c).within(limits), c, 0)
		}
	}

	f := newFit(v)
	if (sharp || f.evidence >= leastEvidence) && f.erased() {
		return nil, ErrErased
	}
	for range mostRounds {
		heard := f.heard(f.span.grown().within(limits))
		if heard == f.span || heard.length() < leastSamples {
			break
		}
		f = newFit(j.follow(heard, f.clock, f.span.doubt()))
	}
	if !sharp && f.evidence < leastEvidence {
		return nil, ErrNotFound
	}
	return f.finish(), nil
}

// playing returns where the clock puts one playing of the probe.
func (e *Estimator) playing(c clock) span {
	start := int(c.take) - int(c.probe)
	return span{start, start + len(e.probe)}
}

// job is the work on one take.
type job struct {
	*Estimator
	take   []float32
	memory *dsp.Memory
}

// span is a range of a take's samples.
type span struct{ from, to int }

func (s span) length() int { return s.to - s.from }

func (s span) holds(i int) bool { return s.from <= i && i < s.to }

func (s span) within(limits span) span { return span{max(s.from, limits.from), min(s.to, limits.to)} }

func (s span) grown() span {
	more := s.length() * (growth - 1) / 2
	return span{s.from - more, s.to + more}
}

// doubt is the drift that can have gone unnoticed over the span.
func (s span) doubt() float64 { return min(mostDrift, 8/float64(s.length())) }

// clock ties a take's samples to the probe's.
type clock struct {
	take, probe float64 // one moment, in the samples of each
	drift       float64 // the probe advances by 1+drift for each sample of the take
}

// played returns the probe, repeated without end, as it lines up with a span of the take.
func (e *Estimator) played(c clock, s span) []float32 {
	repeated := func(from, count int) []float32 { return dsp.Repeat(e.probe, from, count) }
	return dsp.Stretch(repeated, c.probe+(float64(s.from)-c.take)*(1+c.drift), 1+c.drift, s.length())
}

// tiny keeps digital silence from dividing by zero.
const tiny = 1e-20

func square[T float32 | float64](x T) T { return x * x }

func power(z complex64) float64 { return square(float64(real(z))) + square(float64(imag(z))) }

func turn(angle float64) complex64 {
	sin, cos := math.Sincos(angle)
	return complex(float32(cos), float32(sin))
}
