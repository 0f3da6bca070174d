package press

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/floats"
)

const (
	// These count frames.
	peakFrames  = 5               // on either side, an impact is the highest
	dipFrames   = 8               // hold the dip from which it rises
	tailFrames  = 20              // hold its ringing, and before it the touch of the finger
	spanFrames  = 16              // hold a whole period of the mains' buzz
	noiseFrames = 24 * spanFrames // on either side, are searched for the noise

	// These are in dB.
	leastRise     = 4
	leastContrast = 2.5 // to the highest moments of the noise
)

// impact is a sudden peak of sound. A press or a release makes one or several, and so do other noises.
// All but its time is in dB.
type impact struct {
	time       float64 // of its greatest power
	click      float64 // the mean of the bands' levels, so that a microphone's colour changes all impacts alike
	power      float64 // the level of all bands together, with high frequencies stressed
	rise       float64 // from the dip before it
	prominence float64 // over the dips on both sides
	timbre     timbre
}

// timbre holds each band at an impact's peak, each band in its tail, and the sound before it, all less its click.
type timbre [2*bands + 1]float64

// level weighs the click and the low thump after it alike. Some keys click as loudly when they come up, but only
// a press has the weight of a finger, which shakes the desk.
func (i *impact) level() float64 { return i.click + i.timbre[bands]/2 }

// fall is how far the bands drop from the peak to the tail.
func (i *impact) fall() float64 {
	return (floats.Sum(i.timbre[:bands]) - floats.Sum(i.timbre[bands:2*bands])) / bands
}

// envelope describes each frame of a block.
type envelope struct {
	bands [][]float32 // their power
	click []float32
	tops  []float32 // the highest click in each spanFrames
}

// isSteady reports whether the block is steady noise. In dB, such noise falls further under its median than it
// rises over it, and in the narrowest band it hardly ever rises 19 dB.
func (e *envelope) isSteady() bool {
	const highest, skew, sampled = 19, 4, 256
	some := make([]float32, 0, sampled)
	for _, power := range slices.Backward(e.bands) {
		some = some[:0]
		for i := 0; i < len(power); i += 1 + len(power)/sampled {
			some = append(some, power[i])
		}
		slices.Sort(some)
		middle, low := some[len(some)/2], some[len(some)/20]
		if decibels(f32.Max(power))-decibels(middle) > min(highest, skew*decibels(middle/low)) {
			return false
		}
	}
	return true
}

// noise is as high as the click gets in the quietest moment nearby. It is the higher of both sides, so that
// a noise that starts or stops is no impact.
func (e *envelope) noise(frame int) float32 {
	const reach = noiseFrames / spanFrames
	span := min(frame/spanFrames, len(e.tops)-1)
	return max(f32.Min(part(e.tops, span-reach, span+1)), f32.Min(part(e.tops, span, span+reach+1)))
}

func (e *envelope) peaksAt(frame int) bool {
	click := e.click[frame]
	return click > e.click[frame-1] && click >= e.click[frame+1] &&
		click > f32.Min(e.click[frame-dipFrames:frame])+leastRise &&
		click == f32.Max(e.click[frame-peakFrames:frame+peakFrames+1]) &&
		click > e.noise(frame)+leastContrast
}

func (e *envelope) describe(frame int, time float64) impact {
	const valleyFrames = 15
	click := float64(e.click[frame])
	dip := func(from, to int) float64 { return click - float64(f32.Min(part(e.click, frame+from, frame+to))) }
	found := impact{
		click:      click,
		rise:       dip(-dipFrames, 0),
		prominence: (dip(-valleyFrames, 0) + dip(0, valleyFrames)) / 2,
	}
	var greatest float32
	for at := frame - peakFrames; at <= frame+peakFrames+1; at++ {
		if power := e.powerAt(at) + 0.3*max(e.powerAt(at-1), e.powerAt(at+1)); power > greatest {
			greatest, found.time = power, time+float64(at-frame)*hopSeconds
		}
	}
	found.power = decibels(greatest)
	for band, power := range e.bands {
		level := func(from, to int) float64 { return decibels(f32.Mean(part(power, frame+from, frame+to))) - click }
		found.timbre[band], found.timbre[bands+band] = level(-1, 3), level(5, tailFrames)
		found.timbre[2*bands] += level(-tailFrames, -3) / float64(len(e.bands))
	}
	return found
}

func (e *envelope) powerAt(frame int) (sum float32) {
	for _, power := range e.bands {
		sum += power[frame]
	}
	return sum
}

// part is values[from:to], as far as there are values.
func part(values []float32, from, to int) []float32 { return values[max(0, from):min(len(values), to)] }

func decibels(power float32) float64 { return 10 / math.Ln10 * math.Log(float64(power)) }
