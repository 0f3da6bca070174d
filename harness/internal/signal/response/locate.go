package response

import (
	"math"
	"slices"
	"sync"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/signal/dsp"
)

const (
	// A take is correlated a piece at a time. Short pieces bear much drift, and long ones find a fainter probe.
	shortPiece = 1 << 14
	longPiece  = 1 << 16
	// groups of a spectrum's bins share one weight each.
	groups = 512

	// A correlation's peak is measured in standard deviations of what chance gives. From leastPeak on
	// it is worth a fit, and from clearPeak on no other piece is tried.
	leastPeak = 5
	clearPeak = 12
	// From surePeak on, the rest of a long probe is not searched, once leastSegments have been.
	surePeak      = 40.0
	leastSegments = 4

	// mostCorrelations of a piece with a segment bound the search of a long take for a long probe.
	mostCorrelations = 1024
)

// locator finds a probe's delay.
type locator struct {
	piece    int
	length   int                  // of the probe
	padding  int                  // zeros before the probe, for a piece that starts earlier
	segments []func() []complex64 // spectra of the padded probe, two pieces long and one piece apart
	power    []float32            // of the probe, by group
}

func (e *Estimator) newLocator(piece int) *locator {
	probe := e.probe
	l := &locator{piece: piece, length: len(probe), power: e.power}
	l.padding = piece - l.leastOverlap(piece)
	for from := -l.padding; from < len(probe); from += piece {
		l.segments = append(l.segments, sync.OnceValue(func() []complex64 {
			fft := dsp.BorrowFFT(2 * piece)
			defer fft.Return()
			segment := make([]float32, 2*piece)
			faded(segment[max(0, -from):], probe[max(0, from):])
			return fft.Spectrum(segment)
		}))
	}
	return l
}

// leastOverlap is how much of a piece must meet the probe.
func (l *locator) leastOverlap(piece int) int { return min(piece, l.length) / 4 }

// faded copies samples to dst, with soft ends. Once whitened, a hard end would be a loud click.
func faded(dst, samples []float32) []float32 {
	samples = dst[:copy(dst, samples)]
	for i, gain := range fadeIn(min(256, len(samples)/8)) {
		samples[i] *= gain
		samples[len(samples)-1-i] *= gain
	}
	return samples
}

func group(spectrum []complex64, g int) []complex64 {
	size := len(spectrum) / groups
	return spectrum[g*size:][:size]
}

func groupPower(spectrum []complex64) []float32 {
	sums := make([]float32, groups)
	for g := range sums {
		bins := group(spectrum, g)
		sums[g] = real(c64.DotProductConj(bins, bins)) + tiny
	}
	return sums
}

// locate returns a moment at which the take and the probe line up, and the height of that peak. Unless the
// probe is steady, it begins with pieces that hold all of it: a part of a slow sweep is little more than a tone.
func (e *Estimator) locate(take []float32) (best clock, highest float64) {
	enough := float64(clearPeak)
	if !e.steady {
		whole := min(max(dsp.PowerOfTwo(min(len(take), len(e.probe))), shortPiece), mostSamples)
		best, highest = e.locators[whole]().locate(take, math.Inf(1))
		enough = surePeak
	}
	for _, piece := range []int{shortPiece, longPiece} {
		if highest < enough && (piece == shortPiece || len(take) > shortPiece) {
			if c, peak := e.locators[piece]().locate(take, clearPeak); peak > highest {
				best, highest = c, peak
			}
		}
	}
	return best, highest
}

// locate tries pieces of the take that overlap by half, from its middle outwards, until a peak is high enough.
func (l *locator) locate(take []float32, enough float64) (best clock, highest float64) {
	size := min(l.piece, len(take))
	if min(size, l.length) < leastSamples {
		return clock{}, 0
	}
	spare := len(take) - size
	steps := min((spare+l.piece-1)/l.piece, mostCorrelations/2/len(l.segments))
	for i := 0; i <= 2*steps && highest < enough; i++ {
		outwards := (i + 1) / 2 * (1 - i%2*2) // 0, -1, 1, -2, 2...
		from := spare * (steps + outwards) / max(1, 2*steps)
		lag, peak := l.correlate(take[from:][:size])
		if peak > highest {
			overlap := span{-lag, l.length - lag}.within(span{0, size})
			middle := (overlap.from + overlap.to) / 2
			best, highest = clock{take: float64(from + middle), probe: float64(middle + lag)}, peak
		}
	}
	return best, highest
}

// correlate returns the sample of the probe at which the piece most likely starts, and the height of that peak.
func (l *locator) correlate(piece []float32) (lag int, peak float64) {
	fft := dsp.BorrowFFT(2 * l.piece)
	defer fft.Return()
	memory := dsp.BorrowMemory()
	defer memory.Return()
	spectrum, even := memory.Bins(fft.NumBins()), memory.Bins(fft.NumBins())
	fft.RFFT(spectrum, faded(memory.Floats(len(piece)), piece), nil)
	whiten(spectrum, groupPower(spectrum))
	// With the probe whitened too, its weak bands count fully. That suits all but a tune in broadband noise.
	copy(even, spectrum)
	whiten(even, l.power)
	if lag, peak = l.search(fft, memory, even, len(piece)); peak >= clearPeak {
		return lag, peak
	}
	if otherLag, otherPeak := l.search(fft, memory, spectrum, len(piece)); otherPeak > peak {
		return otherLag, otherPeak
	}
	return lag, peak
}

func whiten(spectrum []complex64, power []float32) {
	spectrum[0], spectrum[len(spectrum)-1] = 0, 0 // an offset is no sound, and the last bin is in no group
	for g := range power {
		bins := group(spectrum, g)
		c64.Scale(bins, bins, complex(float32(1/math.Sqrt(float64(power[g]))), 0))
	}
}

// search correlates the spectrum of a piece of that length with each segment.
func (l *locator) search(fft dsp.FFT, memory *dsp.Memory, spectrum []complex64, length int) (lag int, peak float64) {
	least := l.leastOverlap(length)
	lags := span{least - length, l.length - least}
	product, correlation := memory.Bins(len(spectrum)), memory.Floats(fft.NFFT())
	energy := tiny
	for i, segment := range l.segments {
		first := i*l.piece - l.padding
		wanted := lags.within(span{first, first + l.piece})
		if wanted.length() <= 0 {
			continue
		}
		c64.MulConj(product, segment(), spectrum)
		fft.IRFFT(correlation, product)
		heights := correlation[wanted.from-first : wanted.to-first]
		energy += float64(f32.SumOfSquares(heights))
		f32.Abs(heights, heights)
		if height := f32.Max(heights); float64(height) > peak {
			lag, peak = wanted.from+slices.Index(heights, height), float64(height)
		}
		searched := wanted.to - lags.from
		if i >= leastSegments-1 && square(peak) > square(surePeak)*energy/float64(searched) {
			return lag, surePeak
		}
	}
	return lag, peak / math.Sqrt(energy/float64(max(length, l.length)))
}
