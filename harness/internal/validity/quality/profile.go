package quality

import (
	"math"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/dsp/window"

	"earmark/harness/audio"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/slice"
)

// The traits of a sound. Each is scaled so that a difference of 1 is slight.
const (
	contrast = iota // of the loud blocks to the quiet ones
	fullness        // the share of the blocks that hold the sound
	unrest          // how much the level of the sound changes from block to block
	attacks         // how often the level leaps
	breadth         // how many bins the energy of a frame spreads over: few in a tone
	voicing         // how clearly a frame has a pitch
	movement        // how much the spectrum changes between frames: much in a sweep
	traitCount
)

// Profile says what kind of sound a cut holds, whatever its level.
type Profile struct {
	Rate   int32
	Bands  [bandCount]float32
	Traits [traitCount]float32
}

// ProfileOf describes a cut. That of a silent one is zero.
func ProfileOf(s audio.Signal) (p Profile) {
	if len(s.Samples) == 0 {
		return p
	}
	e := newEnvelope(s)
	if e.level <= silence {
		return p
	}
	sounding := e.sounding()
	p.Rate, p.Bands = int32(s.Rate), e.spectrum(sounding, 2*fewFrames).bands()
	e.describeRhythm(&p, len(sounding))
	e.describeTexture(&p, slice.Sample(sounding, fewFrames))
	return p
}

func (e envelope) describeRhythm(p *Profile, sounding int) {
	const deepest, leap = 30, 6 // dB; what lies deeper under the level depends on the room
	levels := make([]float32, len(e.levels))
	f32.Clamp(levels, e.levels, max(e.floor, e.level-deepest), math.MaxFloat32)
	var change float32
	leaps := 0
	for i := 1; i < len(levels); i++ {
		if max(levels[i], levels[i-1]) >= e.level-soundRange {
			change += max(levels[i]-levels[i-1], levels[i-1]-levels[i])
		}
		if levels[i]-levels[i-1] > leap {
			leaps++
		}
	}
	p.Traits[contrast] = 4 * log2(2+min(e.level-e.floor, deepest))
	p.Traits[fullness] = 2 * log2(float32(sounding)/float32(len(levels)))
	p.Traits[unrest] = 3 * log2(0.3+change/float32(sounding))
	p.Traits[attacks] = 2 * log2(1+float32(leaps))
}

func (e envelope) describeTexture(p *Profile, blocks []int) {
	t := borrowTexture(e.Rate)
	defer t.pool.Put(t)
	frame := len(t.window)
	frames := memory.Borrow(frame * len(blocks))
	defer frames.Return()
	e.gather(frames.Values, blocks)

	first := int(bandEdges[0]) * frame / e.Rate
	sum := make([]float32, len(t.power)-first)
	var spread, voiced float32
	for samples := range slices.Chunk(frames.Values, frame) {
		t.plan.STFTPowerInto(t.power, samples, t.window, frame, f32.NoPad)
		voiced += t.cepstralPeak(e.Rate)
		unit := t.power[first:] // becomes the magnitudes, scaled to a length of 1
		f32.Scale(unit, unit, 1/max(f32.Sum(unit), 1e-30))
		f32.Sqrt(unit, unit)
		spread += 2 * log2(max(f32.Sum(unit), 1))
		f32.Add(sum, sum, unit)
	}
	n := float32(len(blocks))
	p.Traits[breadth] = 3 * spread / n
	p.Traits[voicing] = 6 * log2(0.02+voiced/n)
	p.Traits[movement] = 3 * log2(1.02-f32.SumOfSquares(sum)/(n*n))
}

// texture holds the transforms and the working memory for frames that resolve the harmonics of a voice.
type texture struct {
	pool                  *sync.Pool
	plan, inverse         *f32.STFTPlan
	window, power, levels []float32
	spectrum              []complex64
	cepstrum              []float32
}

var textures sync.Map // frame length to *sync.Pool

func borrowTexture(rate int) *texture {
	const cepstrumSize = 512 // of the bins up to about 4 kHz
	frame := 4 * frameAt(rate)
	if frame > rate/15 {
		frame /= 2
	}
	pool, _ := textures.LoadOrStore(frame, &sync.Pool{})
	if t, ok := pool.(*sync.Pool).Get().(*texture); ok {
		return t
	}
	t := &texture{pool: pool.(*sync.Pool), cepstrum: make([]float32, min(cepstrumSize, frame))}
	t.plan, _ = f32.NewSTFTPlan(frame) // it refuses only what is no power of two
	t.inverse, _ = f32.NewSTFTPlan(len(t.cepstrum))
	t.window, t.power = taper(window.Hann, frame), make([]float32, t.plan.NumBins())
	t.levels, t.spectrum = make([]float32, t.inverse.NumBins()), make([]complex64, t.inverse.NumBins())
	return t
}

// cepstralPeak returns how strongly the latest frame's spectrum shows the harmonics of a pitch.
func (t *texture) cepstralPeak(rate int) float32 {
	const lowestPitch, highestPitch, dynamicRange = 70, 400, 1e-6
	power := t.power[:len(t.levels)]
	f32.Log10Floored(t.levels, power, max(dynamicRange*f32.Max(power), 1e-30))
	for i, level := range t.levels {
		t.spectrum[i] = complex(level, 0)
	}
	t.inverse.IRFFT(t.cepstrum, t.spectrum)
	span := rate * len(t.cepstrum) / len(t.window) // Hz
	return max(f32.Max(t.cepstrum[span/highestPitch:min(span/lowestPitch+1, len(t.cepstrum))]), 0)
}

func log2(x float32) float32 { return float32(math.Log2(float64(x))) }
