package simulate

import (
	"math"
	"math/cmplx"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/signal/synth"
)

const (
	bandCount    = 6 // octaves of a key's modes
	lowestMode   = 250
	modesInBand  = 8
	clickSeconds = 0.06
	clickLevel   = 0.012 // of one mode, at a force of 1

	keyTravel   = 0.012 // seconds from the finger's touch to the key's landing, at a force of 1
	roomSeconds = 12
	roomNoise   = -58 // dB against full scale: ventilation, pink
	webcamNoise = -68 // dB against full scale: the microphone's hiss, white
)

// click is the ringing that one impact leaves, an octave at a time.
type click [bandCount][]float32

// key holds the sounds of a finger touching the cap, the cap landing, and its return.
type key struct{ touch, landing, release click }

// keyboard is the one keyboard, in the one room, that all typists use.
type keyboard struct {
	keys map[byte]*key
	room *audio.Loop
}

func newKeyboard(d dice) *keyboard {
	k := &keyboard{keys: map[byte]*key{}}
	for _, letter := range []byte(word) {
		if k.keys[letter] == nil {
			k.keys[letter] = &key{newClick(d), newClick(d), newClick(d)}
		}
	}
	k.room = audio.NewLoop(func(int) []float32 {
		noise := synth.Pink(roomSeconds*rate, rate, d.Rand)
		audio.SetLevel(noise, 1)
		return noise
	})
	return k
}

// newClick sums damped modes. High ones die sooner.
func newClick(d dice) (c click) {
	for band := range c {
		c[band] = make([]float32, samplesIn(clickSeconds))
		for range modesInBand {
			hertz := lowestMode * math.Exp2(float64(band)+d.Float64())
			lifetime := 0.007 * math.Sqrt(1000/hertz) * d.factor(0.25)
			turn := cmplx.Exp(complex(-1/lifetime, 2*math.Pi*hertz) / rate)
			mode := complex(clickLevel*d.NormFloat64(), 0)
			for i := range c[band] {
				mode *= turn
				c[band][i] += float32(imag(mode))
			}
		}
	}
	return c
}

// listen records one word, with a pause before and after, in a room of that level in dB.
func (k *keyboard) listen(t typing, room float64, d dice) audio.Recording {
	var presses [len(word)]float64
	presses[0] = d.between(0.4, 0.9)
	for i := 1; i < len(t); i++ {
		presses[i] = presses[i-1] + t[i].gap
	}
	last := len(t) - 1
	samples := k.room.Play(rate, d.Int(), samplesIn(presses[last]+t[last].hold+d.between(0.6, 1)))
	f32.Scale(samples, samples, float32(synth.Gain(room)))
	synth.AddWhite(samples, synth.Gain(webcamNoise), d.Rand)

	const springHardness = 4000 // the return is plastic on plastic, whoever types
	for i, s := range t {
		key, at := k.keys[word[i]], presses[i]
		key.touch.ring(samples, at-keyTravel/math.Sqrt(s.force), 0.3*s.force, s.hardness, s.place)
		key.landing.ring(samples, at, s.force, s.hardness*math.Sqrt(s.force), s.place)
		key.release.ring(samples, at+s.hold, 0.45*s.lift, springHardness, s.place)
	}
	return record(samples)
}

// ring adds an impact at that second. A soft one excites little above its hardness.
func (c *click) ring(samples []float32, second, force, hardness float64, place [bandCount]float64) {
	from := min(samplesIn(second), len(samples))
	for band, sound := range c {
		centre := lowestMode * math.Exp2(float64(band)+0.5)
		f32.AddScaled(samples[from:], float32(force*place[band]/math.Hypot(1, centre/hardness)), sound)
	}
}
