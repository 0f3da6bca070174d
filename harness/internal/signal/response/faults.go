package response

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
)

const (
	// parts of the probe are compared with each other.
	parts = 64
	// rivals is how many of the strongest other arrivals may be the main one after a slip.
	rivals = 16
	// leastSlip is the fewest samples that count as lost. Drift can explain fewer.
	leastSlip = 4
	// absent is the share of its height, or of its time, below which the probe counts as not there.
	absent = 1.0 / 3
	// faintestTrace is one step of 16-bit sound.
	faintestTrace = float32(1.0 / (1 << 15))
)

// slipped tells whether the take lost or gained samples: the probe arrives at one delay up to some moment,
// and at another from then on. An echo is there both before and after.
func (a *arrivals) slipped() bool {
	least, clearly := leastSlip, float64(clearPeak)
	switch {
	case a.sweep:
		// A path may delay one frequency more than another, and a voice may match a stretch of the sweep.
		least, clearly = a.lead(), 2*clearPeak
	case !a.steady:
		return false // a note of a tune matches at many delays
	}
	moment := a.likeliestSlip(least)
	if moment == 0 {
		return false
	}
	before := a.correlate(a.whitened, a.spectrum(a.source[:moment]))[:len(a.heights)]
	after := a.memory.Floats(len(before))
	f32.Sub(after, a.heights, before)
	main, _ := peakOf(a.heights)
	first, _ := peakOf(before)
	second, _ := peakOf(after)
	slip := apart(first, second)
	if slip < least || min(apart(first, main), apart(second, main)) > a.lead() {
		return false
	}
	// A knock matches a part of the probe at as many delays as the part is long.
	_, firstSharpness := peakOf(near(before, first, moment/2))
	_, secondSharpness := peakOf(near(after, second, (len(a.source)-moment)/2))
	balance := math.Abs(math.Log10(math.Abs(float64(before[first] / after[second]))))
	if min(firstSharpness, secondSharpness) < clearly || balance > 1 { // one peak is a tenth of the other
		return false
	}
	lacks := func(heights []float32, own, other int) bool {
		there := f32.MaxAbs(near(heights, other, min(slip/4, least)))
		return float64(there) < absent*math.Abs(float64(heights[own]))
	}
	if slip < a.lead() { // the earlier arrival still rings when the later one comes
		return lacks(before, first, second) || lacks(after, second, first)
	}
	return lacks(before, first, second) && lacks(after, second, first)
}

func apart(i, j int) int { return max(i-j, j-i) }

func near(values []float32, place, reach int) []float32 {
	return values[max(0, place-reach):min(len(values), place+reach+1)]
}

// likeliestSlip returns the sample of the source that best parts the main arrival from a rival at least
// so far away. It is 0 if they all sound together.
func (a *arrivals) likeliestSlip(least int) (moment int) {
	sound, size := a.samples(a.whitened), len(a.source)/parts+1
	sound = append(sound, sound[:len(a.heights)]...) // the transform is circular
	// course is the share of an arrival's height that it has reached after each part.
	course := func(delay int) (shares []float32) {
		var sum float32
		for from := 0; from+size < len(a.source); from += size {
			sum += f32.DotProduct(a.source[from:][:size], sound[from+delay:])
			shares = append(shares, sum/a.heights[delay])
		}
		return shares
	}
	left := a.memory.Floats(len(a.heights))
	f32.Abs(left, a.heights)
	strongest := func(width int) int {
		delay := slices.Index(left, f32.Max(left))
		clear(near(left, delay, width-1))
		return delay
	}
	main, widest := course(strongest(least)), 0.5
	for range rivals {
		for i, share := range course(strongest(LeastGate)) {
			// The gap is 1 where one arrival is complete and the other has not begun.
			if gap := math.Abs(float64(min(max(share, 0), 1) - min(max(main[i], 0), 1))); gap > widest {
				moment, widest = (i+1)*size, gap
			}
		}
	}
	return moment
}

// erased tells whether the take lacks the probe for most of the span, though the fit found some of it.
// An echo canceller leaves only short bursts of a probe, or a faint trace under noise of its own.
func (f *fit) erased() bool {
	var present, total float32
	size := len(f.sound)/parts + 1
	for from := 0; from < len(f.sound); from += size {
		predicted := f.predicted[from:min(from+size, len(f.sound))]
		energy := f32.SumOfSquares(predicted)
		total += energy
		if f32.DotProduct(predicted, f.sound[from:]) > energy/2 {
			present += energy
		}
	}
	trace := total < square(faintestTrace)*float32(len(f.sound)) && total < absent*f32.SumOfSquares(f.sound)
	// Where each moment has its own frequencies, the fit explains any change of gain.
	return trace || f.steady && present < absent*total
}
