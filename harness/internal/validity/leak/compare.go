package leak

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
)

const (
	lagSlack = 4 // samples by which the marks of two copies may be out of step

	frameLength = 64 // 32 ms
	frameHop    = frameLength / 2
	firstBin    = 7  // 220 Hz
	binCount    = 18 // up to 750 Hz
)

// match says how alike two sketches are where they overlap.
type match struct {
	length     int     // of the overlap, in samples
	loudFrames float64 // the energy of the first in the overlap, in units of its loudest frame
	lag        int
	coversMost bool    // the overlap holds most of the length and of the sound of one of them
	residual   float64 // the share of one's energy that is not a multiple of the other
	waveform   float64 // from 0 for unrelated sound to 1 for the same sound through any short filter
	unchanged  float64 // likewise, for the same sound through no filter at all
	pauses     float64 // likewise for their quietest frames; 0 where there are no pauses
	ownNoise   bool    // their pauses hold unrelated noise of one level, as those of two recordings do
}

// comparer holds the working memory for comparing sketches.
type comparer struct {
	short, long *transform
	a, b        []float32
	spectrum    []complex64
}

func newComparer() *comparer {
	const longest = sketchRate * sketchSeconds
	long := newTransform(8192) // holds two sketches
	long.window = nil
	return &comparer{
		short: newTransform(frameLength), long: long,
		a: make([]float32, longest), b: make([]float32, longest), spectrum: make([]complex64, len(long.bins)),
	}
}

func widen(buffer []float32, s Sketch) []float32 {
	f32.Int16ToFloat32Scale(buffer[:len(s.Samples)], s.Samples, 1.0/math.MaxInt16)
	return buffer[:len(s.Samples)]
}

// overlap returns the parts of a and b that meet if a[i] lies on b[i+lag].
func overlap(a, b []float32, lag int) (x, y []float32) {
	x, y = a[min(max(-lag, 0), len(a)):], b[min(max(lag, 0), len(b)):]
	n := min(len(x), len(y))
	return x[:n], y[:n]
}

// bestLag tries every lag, and returns the one with the highest correlation.
func (c *comparer) bestLag(a, b Sketch) int {
	copy(c.spectrum, c.long.of(widen(c.b, b), 0))
	c64.MulConj(c.spectrum, c.spectrum, c.long.of(widen(c.a, a), 0))
	correlation := c.long.frame
	c.long.plan.IRFFT(correlation, c.spectrum)
	f32.Abs(correlation, correlation)
	lag := f32.MaxIdx(correlation)
	if lag > len(correlation)/2 {
		lag -= len(correlation)
	}
	return lag
}

// compare looks for the best lag near the given one. From a residual of unrelated on, it looks no closer.
func (c *comparer) compare(first, second Sketch, near int, unrelated float64) (m match) {
	const pitchPeriod = 24 // samples: in a vowel, the marks of copies may be out of step by one of these
	a, b := widen(c.a, first), widen(c.b, second)
	m.lag, m.residual = closest(a, b, near, lagSlack)
	if m.residual >= unrelated {
		return m
	}
	if m.residual > 0.1 {
		m.lag, m.residual = closest(a, b, near, 2*pitchPeriod)
	}
	x, y := overlap(a, b, m.lag)
	m.length, m.coversMost = len(x), isMostOf(x, a) || isMostOf(y, b)
	if !first.Unfiltered {
		c.compareFrames(&m, x, y)
	}
	return m
}

// closest returns the lag with the highest correlation, of those within a slack of one, and its residual.
func closest(a, b []float32, near, slack int) (best int, left float64) {
	var highest float32
	for lag := near - slack; lag <= near+slack; lag++ {
		if product := f32.DotProduct(overlap(a, b, lag)); product*product >= highest {
			best, highest = lag, product*product
		}
	}
	return best, residual(overlap(a, b, best))
}

func isMostOf(part, whole []float32) bool {
	return 2*len(part) >= len(whole) && 2*f32.SumOfSquares(part) >= f32.SumOfSquares(whole)
}

// residual leaves out both ends, where the filter saw other samples if one take was trimmed.
func residual(x, y []float32) float64 {
	const end = 8
	if len(x) < frameLength {
		return 1
	}
	x, y = x[end:len(x)-end], y[end:len(y)-end]
	energyX, energyY := f32.SumOfSquares(x), f32.SumOfSquares(y)
	if energyX == 0 || energyY == 0 {
		return 1
	}
	work := memory.Borrow(len(y))
	defer work.Return()
	copy(work.Values, y)
	f32.AddScaled(work.Values, -f32.DotProduct(x, y)/energyX, x)
	return float64(f32.SumOfSquares(work.Values) / energyY)
}

// frame is a short spectrum of a sketch.
type frame struct {
	bins   [binCount]complex128
	energy float64 // as a share of the loudest frame's
}

func (c *comparer) frames(samples []float32) []frame {
	frames := make([]frame, (len(samples)-frameLength)/frameHop+1)
	loudest := math.SmallestNonzeroFloat64
	for t := range frames {
		for k, bin := range c.short.of(samples, t*frameHop)[firstBin:][:binCount] {
			frames[t].bins[k] = complex128(bin)
			frames[t].energy += float64(power(bin))
		}
		loudest = max(loudest, frames[t].energy)
	}
	for t := range frames {
		frames[t].energy /= loudest
	}
	return frames
}

func (c *comparer) compareFrames(m *match, x, y []float32) {
	const (
		fewestFrames = 4
		shift        = 2    // frames: what still matches after such a shift is a steady tone, or chance
		faint        = 1e-3 // frames below this energy count for less, as codecs and dither spoil them
	)
	if len(x) < frameLength+(fewestFrames-1)*frameHop {
		return
	}
	a, b := c.frames(x), c.frames(y)
	for t := range a {
		m.loudFrames += a[t].energy
	}
	// The loud frames must match, and so must most frames: neither one shared sound is enough, nor
	// a shared background.
	m.waveform, m.unchanged = 1, 1
	for _, floor := range []float64{1, faint} {
		aligned, byChance := coherence(a, b, 0, floor), coherence(a, b, shift, floor)
		var excess [binCount]float64
		for k := range excess {
			excess[k] = magnitudeSquared(aligned[k]) - magnitudeSquared(byChance[k])
		}
		slices.Sort(excess[:])
		m.waveform = min(m.waveform, excess[binCount/2])
		m.unchanged = min(m.unchanged, afterDelay(aligned))
	}
	comparePauses(m, a, b)
}

// coherence returns the complex coherence in each bin, with b rotated by some frames.
// Frames whose energy is above the floor count alike.
func coherence(a, b []frame, shift int, floor float64) (cross [binCount]complex128) {
	var powerA, powerB [binCount]float64
	for t := range a {
		first, second := &a[t], &b[(t+shift)%len(b)]
		weight := 1 / max(first.energy, second.energy, floor)
		for k := range binCount {
			x, y := first.bins[k], second.bins[k]
			cross[k] += x * cmplx.Conj(y) * complex(weight, 0)
			powerA[k] += weight * magnitudeSquared(x)
			powerB[k] += weight * magnitudeSquared(y)
		}
	}
	for k := range cross {
		cross[k] *= complex(1/math.Sqrt(powerA[k]*powerB[k]+1e-300), 0)
	}
	return cross
}

// afterDelay returns the mean coherence that is left if only a delay of a sample or two and an
// inversion are allowed for. A speaker who repeats a word at the same pitch does not reach it.
func afterDelay(cross [binCount]complex128) (best float64) {
	for tenths := -26; tenths <= 26; tenths += 2 {
		step := cmplx.Rect(1, 2*math.Pi*float64(tenths)/10/frameLength)
		turn, sum := cmplx.Rect(1, 2*math.Pi*float64(tenths)/10*firstBin/frameLength), 0.0
		for _, bin := range cross {
			sum += real(bin * turn)
			turn *= step
		}
		best = max(best, math.Abs(sum)/binCount)
	}
	return best
}

func magnitudeSquared(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

// comparePauses asks whether the phases of the quietest frames differ as those of the loud ones do.
func comparePauses(m *match, a, b []frame) {
	const (
		pauseEnergy  = 0.01 // at most
		faintest     = 1e-8 // below this, a sketch holds only its own rounding and the skirts of a sweep
		aboveFloor   = 10   // a pause holds at most this many times the energy of the quietest frame
		fewestFrames = 3
		sameLevel    = 2 // 3 dB
	)
	quietest := pauseEnergy
	for t := range a {
		if a[t].energy > 0 && b[t].energy > 0 {
			quietest = min(quietest, max(a[t].energy, b[t].energy))
		}
	}
	limit, delay := min(aboveFloor*quietest, pauseEnergy), coherence(a, b, 0, 1)
	var frames, agreement, energyA, energyB float64
	for t := range a {
		if min(a[t].energy, b[t].energy) == 0 || max(a[t].energy, b[t].energy) > limit {
			continue
		}
		frames, energyA, energyB = frames+1, energyA+a[t].energy, energyB+b[t].energy
		for k := range binCount {
			turn := a[t].bins[k] * cmplx.Conj(b[t].bins[k]*delay[k])
			agreement += real(turn) / math.Sqrt(magnitudeSquared(turn)+1e-300)
		}
	}
	if frames >= fewestFrames {
		agreement /= frames * binCount
		m.ownNoise = agreement < similarPauses && max(energyA, energyB) < sameLevel*min(energyA, energyB)
		if quietest > faintest {
			m.pauses = agreement
		}
	}
}
