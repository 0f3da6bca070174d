package simulate

import (
	"math"
	"strconv"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/signal/synth"
)

// The labels of a set that has attacks.
const (
	KindLabel   = "kind"
	VictimLabel = "victim"
	Honest      = "honest"
)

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

// mimics has each typist, given by their usual typing, imitate the next one after watching them type.
func mimics(typists []typing, desk func() *keyboard, count, seedValue int) (attacks []Recipe) {
	for u, own := range typists {
		user, victim := userName(u), (u+1)%len(typists)
		imitation := own.imitate(typists[victim])
		for i := range count {
			name := "mimic" + strconv.Itoa(i+1)
			recipe := imitation.recipe(desk, roomNoise, seedValue, "mimic", user, name)
			recipe.User, recipe.Session, recipe.Take = user, strconv.Itoa(typistSessions), name
			recipe.Attack, recipe.Victim = "mimic", userName(victim)
			attacks = append(attacks, recipe)
		}
	}
	return attacks
}

// imitate moves the rhythm most of the way to the victim's, and holds and force half of it.
// Where and how hard a fingertip lands cannot be seen, and stays the mimic's own.
func (t typing) imitate(victim typing) typing {
	towards := func(own, other, share float64) float64 { return own * math.Pow(other/own, share) }
	for i, other := range victim {
		t[i].gap = towards(t[i].gap, other.gap, 0.8)
		t[i].hold, t[i].force = towards(t[i].hold, other.hold, 0.5), towards(t[i].force, other.force, 0.5)
	}
	return t
}
