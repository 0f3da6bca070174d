package response

import (
	"math"
	"slices"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/signal/dsp"
)

const (
	// mostReach is how many samples before and after the main arrival are searched for others.
	mostReach = 1 << 14
	// faintest is the share of the probe's mean power below which a frequency is not made up for.
	faintest = 2e-3
	// leastEcho is how many times the power of chance an echo has.
	leastEcho = 4
	// leastEchoes is the share of the response's energy from which echoes are worth taking out.
	leastEchoes = 0.01
)

// arrivals tells at which delays one playing of the probe reaches the take. Delays are given as
// places from 0 to 2*reach, with that of the clock in the middle.
type arrivals struct {
	*job
	fft   dsp.FFT
	reach int
	from  int // the sample of the take that the transform starts with; it may lie before the take

	source            []float32 // the probe, where the take covers it
	recorded, emitted []complex64
	powers            []float32   // of the source, by group
	whitened          []complex64 // the take, weighted so that all of the probe's frequencies count alike
	heights           []float32   // its correlation with the probe, by delay
}

func (j *job) arrivals(playing span, c clock) *arrivals {
	a := &arrivals{job: j, reach: min(max(mostReach, j.frame), playing.length()/2), source: j.played(c, playing)}
	a.from = playing.from - a.reach
	around := span{a.from, playing.to + a.reach}.within(span{0, len(j.take)})
	size := playing.length() + a.reach + max(playing.from-around.from, around.to-playing.to)
	a.fft = dsp.BorrowFFT(max(size, 2*groups))
	sound := j.memory.Floats(around.to - a.from)
	clear(sound)
	faded(sound[around.from-a.from:], j.take[around.from:around.to])
	a.recorded, a.emitted = a.spectrum(sound), a.spectrum(a.source)

	a.powers = groupPower(a.emitted)
	f32.AddScalar(a.powers, a.powers, faintest*f32.Mean(a.powers))
	a.whitened = j.memory.Bins(len(a.recorded))
	copy(a.whitened, a.recorded)
	whiten(a.whitened, groupPower(a.recorded))
	whiten(a.whitened, a.powers)
	a.heights = a.correlate(a.whitened, a.emitted)[:2*a.reach]
	return a
}

func (a *arrivals) spectrum(samples []float32) []complex64 {
	spectrum := a.memory.Bins(a.fft.NumBins())
	a.fft.RFFT(spectrum, samples, nil)
	return spectrum
}

func (a *arrivals) samples(spectrum []complex64) []float32 {
	samples := a.memory.Floats(a.fft.NFFT())
	a.fft.IRFFT(samples, spectrum)
	return samples
}

func (a *arrivals) correlate(recorded, emitted []complex64) []float32 {
	product := a.memory.Bins(len(recorded))
	c64.MulConj(product, recorded, emitted)
	return a.samples(product)
}

// peakOf returns the place of the greatest magnitude, and how many times the root mean square that is.
func peakOf(values []float32) (place int, sharpness float64) {
	place = f32.MaxIdx(values)
	if lowest := f32.MinIdx(values); -values[lowest] > values[place] {
		place = lowest
	}
	mean := float64(f32.SumOfSquares(values)) / float64(len(values))
	if mean == 0 {
		return place, 0
	}
	return place, math.Abs(float64(values[place])) / math.Sqrt(mean)
}

func (a *arrivals) lead() int { return int(leadShare * float64(a.gate)) }

// gateAt returns the delays that a response holds whose strongest arrival lies there.
func (a *arrivals) gateAt(peak int) span {
	from := peak - a.lead()
	return span{from, from + a.gate}.within(span{0, len(a.heights)})
}

// blockPowers sums the squares over each gate's length.
func (a *arrivals) blockPowers(values []float32) (powers []float64) {
	for block := range slices.Chunk(values, a.gate) {
		powers = append(powers, float64(f32.SumOfSquares(block)))
	}
	return powers
}

// repeats tells whether the source is like itself at a delay within reach, which would pass for an echo.
func (a *arrivals) repeats() bool {
	even := slices.Clone(a.emitted)
	whiten(even, a.powers)
	likeness := a.correlate(even, even)
	return a.reach <= a.gate || f32.MaxAbs(likeness[a.gate:a.reach]) > absent*likeness[0]
}

// withoutEchoes returns the take less what arrives outside the gate, and the delay of the strongest arrival.
// The fit could count echoes as noise, but a sweep's are much like the sweep, and would bend the response.
func (a *arrivals) withoutEchoes() (take []float32, peak int, changed bool) {
	peak, _ = peakOf(a.heights)
	gate := a.gateAt(peak)
	// Noise and whitening put as much before the gate as after it.
	excess := f32.SumOfSquares(a.heights[gate.to:]) - f32.SumOfSquares(a.heights[:gate.from])
	if max(excess, -excess) < leastEchoes*f32.SumOfSquares(a.heights) || a.repeats() {
		return nil, 0, false
	}
	powers := a.blockPowers(a.heights)
	chance := slice.Median(powers[:peak/a.gate+1])

	inverse, floor := a.memory.Bins(len(a.emitted)), faintest*f32.SumOfSquares(a.source)
	for k, value := range a.emitted {
		inverse[k] = value * complex(1/(float32(power(value))+floor), 0)
	}
	impulse := a.correlate(a.recorded, inverse)[:len(a.heights)]
	// Without whitening, a voice may outweigh the probe at any delay.
	loudness := a.blockPowers(impulse)
	noise := slices.Max(loudness[:peak/a.gate/2+1])
	if peak, _ = peakOf(impulse); powers[peak/a.gate] < square(absent)*slices.Max(powers) ||
		loudness[peak/a.gate]*leastEchoes < noise {
		return nil, 0, false
	}
	for i, power := range powers {
		if power <= leastEcho*chance || loudness[i] <= leastEcho*noise {
			clear(impulse[i*a.gate : min((i+1)*a.gate, len(impulse))])
		}
	}
	gate = a.gateAt(peak)
	gated := f32.SumOfSquares(impulse[gate.from:gate.to])
	clear(impulse[gate.from:gate.to])
	if f32.SumOfSquares(impulse) < leastEchoes*gated {
		return nil, 0, false
	}
	spectrum := a.spectrum(impulse)
	c64.Mul(spectrum, spectrum, a.emitted)
	take = slices.Clone(a.take)
	around := span{a.from, a.from + min(a.fft.NFFT(), len(a.source)+2*a.reach)}.within(span{0, len(take)})
	f32.Sub(take[around.from:around.to], take[around.from:], a.samples(spectrum)[around.from-a.from:])
	return take, peak, true
}
