package response

import (
	"math"
	"slices"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/dsp"
)

const (
	// pieceSize is how much of a take is correlated at once. Drift would smear the peak of more.
	pieceSize = 1 << 14
	// binsPerGroup of a piece's spectrum share one weight.
	binsPerGroup = 32
	groups       = pieceSize / binsPerGroup

	// A correlation's peak is measured in standard deviations of what chance gives. From leastPeak on
	// it is worth a fit, and from clearPeak on no other piece is tried.
	leastPeak = 5
	clearPeak = 12

	// mostCorrelations of a piece with a segment bound the search of a long take for a long probe.
	mostCorrelations = 2048
)

// locator finds a probe's delay.
type locator struct {
	length   int
	padding  int           // zeros before the probe, for a piece that starts earlier
	segments [][]complex64 // spectra of the padded probe, two pieces long and one piece apart
	power    []float32     // of the probe, by group
}

func newLocator(probe []float32) *locator {
	fft := dsp.BorrowFFT(2 * pieceSize)
	defer fft.Return()
	l := &locator{length: len(probe), power: make([]float32, groups)}
	l.padding = pieceSize - l.leastOverlap(pieceSize)
	padded := append(make([]float32, l.padding), faded(probe)...)
	for from := 0; from < len(padded); from += pieceSize {
		segment := fft.Spectrum(faded(padded[from:min(from+2*pieceSize, len(padded))]))
		l.segments = append(l.segments, segment)
		f32.Add(l.power, l.power, groupPower(segment))
	}
	return l
}

// leastOverlap is how much of a piece must meet the probe.
func (l *locator) leastOverlap(piece int) int { return min(piece, l.length) / 4 }

// faded returns a copy with soft ends. Once whitened, a hard end would be a loud click.
func faded(samples []float32) []float32 {
	samples = slices.Clone(samples)
	for i, gain := range fadeIn(min(256, len(samples)/8)) {
		samples[i] *= gain
		samples[len(samples)-1-i] *= gain
	}
	return samples
}

func groupPower(spectrum []complex64) []float32 {
	sums := make([]float32, groups)
	for g := range sums {
		bins := spectrum[g*binsPerGroup:][:binsPerGroup]
		sums[g] = real(c64.DotProductConj(bins, bins)) + tiny
	}
	return sums
}

// locate tries pieces of the take that overlap by half, from its middle outwards.
func (l *locator) locate(take []float32) (best clock, found bool) {
	size := min(pieceSize, len(take))
	if min(size, l.length) < leastSamples {
		return clock{}, false
	}
	spare := len(take) - size
	steps := min((spare+pieceSize-1)/pieceSize, mostCorrelations/2/len(l.segments))
	highest := 0.0
	for i := 0; i <= 2*steps && highest < clearPeak; i++ {
		outwards := (i + 1) / 2 * (1 - i%2*2) // 0, -1, 1, -2, 2...
		from := spare * (steps + outwards) / max(1, 2*steps)
		lag, peak := l.correlate(take[from:][:size])
		if peak > highest {
			overlap := span{-lag, l.length - lag}.within(span{0, size})
			middle := (overlap.from + overlap.to) / 2
			best, highest = clock{take: float64(from + middle), probe: float64(middle + lag)}, peak
		}
	}
	return best, highest >= leastPeak
}

// correlate returns the sample of the probe at which the piece most likely starts, and the height of that peak.
func (l *locator) correlate(piece []float32) (lag int, peak float64) {
	fft := dsp.BorrowFFT(2 * pieceSize)
	defer fft.Return()
	spectrum := fft.Spectrum(faded(piece))
	whiten(spectrum, groupPower(spectrum))
	spectrum[0], spectrum[pieceSize] = 0, 0
	// With the probe whitened too, its weak bands count fully. That suits all but a tune in broadband noise.
	even := slices.Clone(spectrum)
	whiten(even, l.power)
	if lag, peak = l.search(fft, even, len(piece)); peak >= clearPeak {
		return lag, peak
	}
	if otherLag, otherPeak := l.search(fft, spectrum, len(piece)); otherPeak > peak {
		return otherLag, otherPeak
	}
	return lag, peak
}

func whiten(spectrum []complex64, power []float32) {
	for g := range power {
		bins := spectrum[g*binsPerGroup:][:binsPerGroup]
		c64.Scale(bins, bins, complex(float32(1/math.Sqrt(float64(power[g]))), 0))
	}
}

// search correlates the spectrum of a piece of that length with each segment.
func (l *locator) search(fft dsp.FFT, spectrum []complex64, length int) (lag int, peak float64) {
	least := l.leastOverlap(length)
	lags := span{least - length, l.length - least}
	product, correlation := make([]complex64, len(spectrum)), make([]float32, pieceSize)
	energy := tiny
	for i, segment := range l.segments {
		first := i*pieceSize - l.padding
		wanted := lags.within(span{first, first + pieceSize})
		if wanted.length() <= 0 {
			continue
		}
		c64.MulConj(product, segment, spectrum)
		fft.IRFFT(correlation, product)
		heights := correlation[wanted.from-first : wanted.to-first]
		energy += float64(f32.SumOfSquares(heights))
		f32.Abs(heights, heights)
		if height := f32.Max(heights); float64(height) > peak {
			lag, peak = wanted.from+slices.Index(heights, height), float64(height)
		}
	}
	return lag, peak / math.Sqrt(energy/float64(max(length, l.length)))
}
