package press

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/kernel"
)

const (
	frameSeconds = 0.0053 // short enough to part a finger's touch from the key's landing
	hopSeconds   = 0.002
	enoughRate   = 20_000 // Hz; twice that or more is halved, which saves work

	// These count frames.
	blockFrames  = 2048 // are analysed at once, so that memory does not grow with the recording
	floorFrames  = 16   // are averaged to measure the background
	floorReach   = 6 * floorFrames
	marginFrames = floorReach + floorFrames // on either side of a block
	tailFrames   = 12
	thumpFrames  = 4 // make one of the longer frames that low sound needs

	// These are ratios of power.
	leastContrast = 2.5  // of an impact to the background
	leastRise     = 2    // of an impact to the dip before it
	deepestFloor  = 1e-6 // of anything to an impact, since sound may hold digital silence

	bands = 6
)

// The edges are in Hz. They leave out the mains' own frequency, and what a recording at 16 kHz would lack.
var (
	bandEdges  = []float64{200, 600, 1200, 2000, 3200, 5000, 8000}
	thumpEdges = []float64{150, 400}
)

// impact is a sudden peak of sound. A press or a release makes one or several, and so do
// other noises. All but its time is in dB.
type impact struct {
	time      float64
	level     float64
	rise      float64 // from the 10 ms before it
	fall      float64 // to the 25 ms after it
	contrast  float64 // to the quietest moment nearby
	thump     float64 // the level of low sound in the 30 ms after it
	thumpRise float64
	timbre    timbre
}

// timbre holds each band at an impact's peak, then each band in its tail, less its level.
type timbre [2 * bands]float32

// bank measures the power in some bands, with high frequencies stressed.
type bank struct {
	frame, hop int // in samples
	bands      int // that lie under half the rate
	analyser   *kernel.Analyser
}

func newBank(rate float64, frame, hop int, edges []float64) bank {
	fft := 1 << bits.Len(uint(frame-1))
	hann := make([]float32, frame)
	for i := range hann {
		sine := math.Sin(math.Pi * (float64(i) + 0.5) / float64(frame))
		hann[i] = float32(sine * sine)
	}
	bin := func(hertz float64) int { return min(fft/2, int(math.Round(hertz/rate*float64(fft)))) }
	var filters []kernel.Filter
	for i := range len(edges) - 1 {
		if low, high := bin(edges[i]), bin(edges[i+1]); low < high {
			filters = append(filters, kernel.Filter{First: low, Weights: slices.Repeat([]float32{1}, high-low)})
		}
	}
	framing := kernel.Framing{Window: hann, Hop: hop, FFT: fft, Preemphasis: 1}
	return bank{frame, hop, len(filters), kernel.NewAnalyser(framing, filters)}
}

// ear finds the impacts in sound of one rate.
type ear struct {
	rate          float64 // after halving
	halvings      int
	click, thumps bank
}

var ears sync.Map // by rate

func earFor(rate int) *ear {
	if known, ok := ears.Load(rate); ok {
		return known.(*ear)
	}
	e := &ear{rate: float64(rate)}
	for e.rate >= 2*enoughRate {
		e.rate, e.halvings = e.rate/2, e.halvings+1
	}
	frame, hop := int(frameSeconds*e.rate), int(math.Round(hopSeconds*e.rate))
	e.click = newBank(e.rate, frame, hop, bandEdges)
	e.thumps = newBank(e.rate, thumpFrames*frame, 2*thumpFrames*hop, thumpEdges)
	ears.Store(rate, e)
	return e
}

// impacts goes through a recording of that many samples, a block at a time.
func (e *ear) impacts(length int, read Reader) ([]impact, error) {
	var found []impact
	var samples []float32 // of a block and its margins, which end at the sample held
	hop, held := e.click.hop, 0
	length >>= e.halvings
	frames := (length-e.click.frame)/hop + 1
	for block := 0; block < frames && frames >= floorFrames; block += blockFrames {
		first, end := max(0, block-marginFrames), min(frames, block+blockFrames+marginFrames)
		upTo := min(length, end*hop+e.click.frame)
		more, err := read(held<<e.halvings, upTo<<e.halvings)
		if err != nil {
			return nil, err
		}
		shared := samples[len(samples)-(held-first*hop):]
		samples, held = appendHalved(append(samples[:0], shared...), more, e.halvings), upTo

		room := memory.Borrow(kernel.Stride(end-first) * (e.click.bands + 3))
		power := e.analyse(room.Values, samples, end-first)
		for frame := max(block, dipFrames); frame < min(block+blockFrames, end-peakReach); frame++ {
			if power.peaksAt(frame - first) {
				time := float64(frame*hop+e.click.frame/2) / e.rate
				found = append(found, power.describe(frame-first, time))
			}
		}
		room.Return()
	}
	return found, nil
}

// appendHalved lowers the rate by adding neighbours. What that folds into the bands is part of the same clicks.
func appendHalved(to, samples []float32, halvings int) []float32 {
	if halvings == 0 {
		return append(to, samples...)
	}
	room := memory.Borrow(len(samples))
	defer room.Return()
	even, odd := room.Values[:len(samples)/2], room.Values[len(samples)/2:]
	f32.Deinterleave2(even, odd, samples)
	f32.Add(even, even, odd)
	return appendHalved(to, even, halvings-1)
}

// envelope is the power of each frame of a block.
type envelope struct {
	bands  [][]float32
	total  []float32
	thumps []float32 // for each 2*thumpFrames
	floor  []float32 // for each floorFrames: the least mean of the total nearby
}

func (e *ear) analyse(room, samples []float32, frames int) envelope {
	stride := kernel.Stride(frames)
	e.click.analyser.Bands(room, samples, 0, frames)
	power := envelope{total: room[e.click.bands*stride:][:frames]}
	clear(power.total)
	for band := range e.click.bands {
		power.bands = append(power.bands, room[band*stride:][:frames])
		f32.Add(power.total, power.total, power.bands[band])
	}

	room = room[(e.click.bands+1)*stride:]
	power.thumps = room[:frames/(2*thumpFrames)+1]
	e.thumps.analyser.Bands(room, samples, (e.click.frame-e.thumps.frame)/2, len(power.thumps))

	var means []float32
	for start := 0; start < frames; start += floorFrames {
		means = append(means, meanOf(power.total, min(start, frames-floorFrames), start+floorFrames-1))
	}
	const reach = floorReach / floorFrames
	for i := range means {
		power.floor = append(power.floor, slices.Min(means[max(0, i-reach):min(len(means), i+reach+1)]))
	}
	return power
}

// An impact is the highest frame within peakReach, and rises from a dip within dipFrames.
const peakReach, dipFrames = 3, 6

func (e *envelope) peaksAt(frame int) bool {
	power := e.total[frame]
	return power > leastContrast*e.floor[frame/floorFrames] &&
		power > e.total[frame-1] && power >= e.total[frame+1] &&
		power == slices.Max(e.total[frame-peakReach:frame+peakReach+1]) &&
		power > leastRise*slices.Min(e.total[frame-dipFrames:frame])
}

func (e *envelope) describe(frame int, time float64) impact {
	// A peak that falls between two frames is shared by them.
	peak := float64(e.total[frame] + 0.3*max(e.total[frame-1], e.total[frame+1]))
	under := func(power float32) float64 { return decibels(peak / max(float64(power), deepestFloor*peak)) }
	found := impact{
		time:     time,
		level:    decibels(peak),
		rise:     under(meanOf(e.total, frame-5, frame-2)),
		fall:     under(meanOf(e.total, frame+3, frame+tailFrames)),
		contrast: under(e.floor[frame/floorFrames]),
	}
	before, after := under(e.thumpAt(frame-2)), under(e.thumpAt(frame+7)/2+e.thumpAt(frame+13)/2)
	found.thump, found.thumpRise = found.level-after, before-after
	for band, power := range e.bands {
		found.timbre[band] = float32(-under(meanOf(power, frame-1, frame+2)))
		found.timbre[bands+band] = float32(-under(meanOf(power, frame+3, frame+tailFrames)))
	}
	return found
}

// thumpAt interpolates between the long frames.
func (e *envelope) thumpAt(frame int) float32 {
	const step = 2 * thumpFrames
	last, share := len(e.thumps)-1, float32(frame%step)/step
	return (1-share)*e.thumps[min(frame/step, last)] + share*e.thumps[min(frame/step+1, last)]
}

// meanOf averages from first to last, as far as there are values.
func meanOf(values []float32, first, last int) float32 {
	return f32.Mean(values[max(0, first):min(len(values), last+1)])
}

func decibels(ratio float64) float64 { return 10 / math.Ln10 * math.Log(ratio) }
