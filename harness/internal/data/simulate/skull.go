package simulate

import (
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/signal/synth"
)

const (
	skullUsers      = 10
	skullPlacements = 2
	skullTakes      = 5
	skullSeconds    = 23

	skullProbeLevel = 0.1
	pathLoss        = -14 // dB from the probe to the microphone, away from resonances
	skullNoise      = -68 // dB of the microphone's hiss against full scale

	leastLatency = 0.04 // seconds, as are the rest
	mostLatency  = 0.2
	mostWaking   = 0.03 // of the probe that is lost while the amplifier wakes
	swaySeconds  = 0.4  // between small movements of head and jaw
)

// resonance is a peak, or with a negative gain a notch.
type resonance struct{ hertz, decibels, q float64 }

// averageSkull is the head about which users vary.
var averageSkull = []resonance{
	{1200, 4, 3}, {2100, 9, 4}, {2750, -8, 5}, {3500, 10, 4}, {4900, -4, 4}, {6600, 4, 3},
}

// head is the path from the bone conduction speaker to the microphone.
type head struct {
	resonances []resonance
	contact    float64 // Hz above which the skin no longer passes the speaker's vibration on
	decibels   float64
}

// variation holds standard deviations. All are relative, except decibels.
type variation struct {
	hertz, q, contact float64
	share             float64 // of each resonance's gain in dB
	decibels          float64
}

var (
	betweenSkulls     = variation{hertz: 0.12, q: 0.25, contact: 0.12, share: 0.35, decibels: 1.5}
	betweenPlacements = variation{hertz: 0.02, q: 0.08, contact: 0.06, share: 0.1, decibels: 1.5}
	betweenTakes      = variation{hertz: 0.006, q: 0.03, contact: 0.025, share: 0.04, decibels: 0.3}
	betweenMoments    = variation{hertz: 0.02, q: 0.08, contact: 0.08, share: 0.12, decibels: 0.3}
)

func (h head) vary(by variation, d dice) head {
	h.resonances = slices.Clone(h.resonances)
	for i, r := range h.resonances {
		h.resonances[i] = resonance{r.hertz * d.factor(by.hertz), r.decibels * d.factor(by.share), r.q * d.factor(by.q)}
	}
	h.contact *= d.factor(by.contact)
	h.decibels += d.normal(by.decibels)
	return h
}

func skulls(users, seedValue int) *Set {
	probe := sync.OnceValue(func() []float32 {
		samples := make([]float32, skullSeconds*rate)
		synth.AddWhite(samples, skullProbeLevel, parallel.Random(seedValue, "skull probe"))
		return record(samples).Channels[0]
	})
	set := &Set{Name: "simulated skulls", Probe: func() audio.Recording { return record(slices.Clone(probe())) }}
	for u := range users {
		user := userName(u)
		anatomy := dice{parallel.Random(seedValue, "skull", user)}
		skull := head{averageSkull, 8000, pathLoss}.vary(betweenSkulls, anatomy)
		for p := range skullPlacements {
			placed := skull.vary(betweenPlacements, anatomy)
			for t := range skullTakes {
				session, take := strconv.Itoa(p+1), strconv.Itoa(t+1)
				sound := func() audio.Recording {
					return placed.listen(probe(), dice{parallel.Random(seedValue, "skull", user, session, take)})
				}
				set.Takes = append(set.Takes, Recipe{User: user, Session: session, Take: take, Sound: sound})
			}
		}
	}
	set.Attacks = func(count int) []Recipe { return replays(set.Takes, count, seedValue) }
	return set
}

// listen records for as long as the probe lasts, though playback starts late.
func (h head) listen(probe []float32, d dice) audio.Recording {
	samples := make([]float32, len(probe))
	latency := samplesIn(d.between(leastLatency, mostLatency))
	probe = probe[samplesIn(d.between(0, mostWaking)):]
	h = h.vary(betweenTakes, d)
	state := make([]float32, 4*len(h.filter())/5)
	for moment := range slices.Chunk(samples[latency:], samplesIn(swaySeconds)) {
		f32.BiquadCascade(moment, probe, h.vary(betweenMoments, d).filter(), state)
		probe = probe[len(moment):]
	}
	synth.AddWhite(samples, synth.Gain(skullNoise+d.normal(1)), d.Rand)
	return record(samples)
}

// filter is a cascade of biquads that joins the speaker's high-pass, the contact's low-pass
// and the resonances. All are bilinear transforms of second-order analogue sections.
func (h head) filter() []float32 {
	const speakerCorner, flat = 400, math.Sqrt2
	filter := slices.Concat(
		section(speakerCorner, [3]float64{synth.Gain(h.decibels), 0, 0}, flat),
		section(h.contact, [3]float64{0, 0, 1}, flat))
	for _, r := range h.resonances {
		half := synth.Gain(r.decibels / 2)
		filter = append(filter, section(r.hertz, [3]float64{1, half / r.q, 1}, 1/(half*r.q))...)
	}
	return filter
}

// section is the biquad of (top[0] s² + top[1] s + top[2]) / (s² + damping s + 1), where s is i at hertz.
func section(hertz float64, top [3]float64, damping float64) []float32 {
	k := math.Tan(math.Pi * hertz / rate)
	digital := func(p [3]float64) [3]float64 {
		return [3]float64{p[0] + p[1]*k + p[2]*k*k, 2 * (p[2]*k*k - p[0]), p[0] - p[1]*k + p[2]*k*k}
	}
	b, a := digital(top), digital([3]float64{1, damping, 1})
	return []float32{
		float32(b[0] / a[0]), float32(b[1] / a[0]), float32(b[2] / a[0]), float32(a[1] / a[0]), float32(a[2] / a[0]),
	}
}

// replays plays each user's own recordings back to the microphone, through a small loudspeaker.
func replays(honest []Recipe, count, seedValue int) (attacks []Recipe) {
	const takesOfAUser = skullPlacements * skullTakes
	loudspeaker := head{[]resonance{{900, 2, 1}, {3000, -2, 2}, {7000, 2, 2}}, 14000, 0}
	betweenLoudspeakers := variation{hertz: 0.3, q: 0.2, contact: 0.1, share: 0.6, decibels: 1.5}
	for first := 0; first < len(honest); first += takesOfAUser {
		for i := range count {
			stolen, name := honest[first+i%takesOfAUser], "replay"+strconv.Itoa(i+1)
			sound := func() audio.Recording {
				d := dice{parallel.Random(seedValue, "replay", stolen.User, name)}
				samples, filter := stolen.Sound().Channels[0], loudspeaker.vary(betweenLoudspeakers, d).filter()
				f32.BiquadCascade(samples, samples, filter, make([]float32, 4*len(filter)/5))
				synth.AddWhite(samples, synth.Gain(skullNoise), d.Rand)
				return record(samples)
			}
			attacks = append(attacks, Recipe{
				User: stolen.User, Session: strconv.Itoa(skullPlacements), Take: name, Sound: sound,
				Attack: "replay", Victim: stolen.User,
			})
		}
	}
	return attacks
}
