package press

import (
	"math"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/signal/dsp"
)

const (
	frameSeconds = 0.0053 // short enough to part a finger's touch from the key's landing
	hopSeconds   = 0.002
	enoughRate   = 20_000 // Hz; twice that or more is halved, which saves work

	blockFrames  = 4096                     // are analysed at once, so that memory does not grow with the recording
	marginFrames = noiseFrames + spanFrames // on either side of a block

	bands = 6
)

// bandEdges are in Hz. They leave out the mains' own frequency, and what a recording at 16 kHz would lack.
var bandEdges = [bands + 1]float64{150, 600, 1200, 2000, 3200, 5000, 8000}

// ear finds the impacts in sound of one rate.
type ear struct {
	rate       float64 // after halving
	halvings   int
	frame, hop int // in samples
	bands      int // that lie under half the rate
	analyser   *kernel.Analyser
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
	e.frame, e.hop = int(frameSeconds*e.rate), int(math.Round(hopSeconds*e.rate))
	fft := dsp.PowerOfTwo(e.frame)
	hann := make([]float32, e.frame)
	for i := range hann {
		sine := math.Sin(math.Pi * (float64(i) + 0.5) / float64(e.frame))
		hann[i] = float32(sine * sine)
	}
	bin := func(hertz float64) int { return min(fft/2, int(math.Round(hertz/e.rate*float64(fft)))) }
	var filters []kernel.Filter
	for band := range bands {
		if low, high := bin(bandEdges[band]), bin(bandEdges[band+1]); low < high {
			filters = append(filters, kernel.Filter{First: low, Weights: slices.Repeat([]float32{1}, high-low)})
		}
	}
	e.bands = len(filters)
	e.analyser = kernel.NewAnalyser(kernel.Framing{Window: hann, Hop: e.hop, FFT: fft, Preemphasis: 1}, filters)
	ears.Store(rate, e)
	return e
}

// impacts goes through a recording of that many samples, a block at a time.
func (e *ear) impacts(length int, read Reader) ([]impact, error) {
	var found []impact
	var samples []float32 // of a block and its margins, which end at the sample held
	held := 0
	length >>= e.halvings
	frames := (length-e.frame)/e.hop + 1
	for block := 0; block < frames && frames > spanFrames; block += blockFrames {
		first, end := max(0, block-marginFrames), min(frames, block+blockFrames+marginFrames)
		upTo := min(length, end*e.hop+e.frame)
		more, err := read(held<<e.halvings, upTo<<e.halvings)
		if err != nil {
			return nil, err
		}
		shared := samples[len(samples)-(held-first*e.hop):]
		samples, held = appendHalved(append(samples[:0], shared...), more, e.halvings), upTo

		room := memory.Borrow(kernel.Stride(end-first) * (e.bands + 2))
		if sound := e.analyse(room.Values, samples, end-first); !sound.isSteady() && !isRounding(samples) {
			for frame := max(block, dipFrames); frame < min(block+blockFrames, end-dipFrames); frame++ {
				if sound.peaksAt(frame - first) {
					found = append(found, sound.describe(frame-first, float64(frame*e.hop+e.frame/2)/e.rate))
				}
			}
		}
		room.Return()
	}
	return found, nil
}

// isRounding reports whether the samples span only a few steps, as digital silence does whose last bit flickers.
func isRounding(samples []float32) bool {
	span := f32.Max(samples) - f32.Min(samples)
	for i := 1; i < len(samples); i++ {
		if step := samples[i] - samples[i-1]; step > 0 && step < span/6 {
			return false
		}
	}
	return true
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

// analyse puts the envelope of some frames into the room.
func (e *ear) analyse(room, samples []float32, frames int) envelope {
	const deepest = 1e-6 // of a band's power to its greatest, since sound may hold digital silence
	stride := kernel.Stride(frames)
	e.analyser.Bands(room, samples, 0, frames)
	sound := envelope{click: room[e.bands*stride:][:frames-1]}
	logs := room[(e.bands+1)*stride:][:frames-1]
	clear(sound.click)
	for band := range e.bands {
		power := room[band*stride:][:frames]
		f32.AddScalar(power, power, deepest*f32.Max(power)+1e-30)
		sound.bands = append(sound.bands, power)
		f32.Add(logs, power[1:], power[:frames-1]) // a peak that falls between two frames is shared by them
		f32.Log10(logs, logs)
		f32.AddScaled(sound.click, 10/float32(e.bands), logs)
	}
	for start := 0; start+spanFrames <= len(sound.click); start += spanFrames {
		sound.tops = append(sound.tops, f32.Max(sound.click[start:start+spanFrames]))
	}
	return sound
}
