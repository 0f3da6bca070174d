// Package simulate makes the embedded datasets, and renders impulse responses into recordings.
//
// The simulators' parameters are plausible guesses. None was fitted to a paper's results.
package simulate

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/setting"
)

const (
	// MaxUsers is the most users that can be simulated.
	MaxUsers = 10_000

	rate = 44100 // of both papers' recordings
)

// The labels of a set that has attacks.
const (
	KindLabel   = "kind"
	VictimLabel = "victim"
	Honest      = "honest"
)

// Set is a simulated dataset, in order of user, session and take.
type Set struct {
	Name  string
	Takes []Recipe
	// Attacks makes that many further takes for each user: replays of skulls, or mimics of typists.
	Attacks func(count int) []Recipe
	Columns []string               // the names of each take's Timings
	Probe   func() audio.Recording // what was played; nil for typists
}

// Recipe says how to make one take.
type Recipe struct {
	User, Session, Take string
	// Sound makes the recording anew. It is safe for concurrent use, and its samples
	// are multiples of 1/32768, so that a 16-bit file holds them exactly.
	Sound   func() audio.Recording
	Timings []float32 // in seconds; nil for skulls

	Attack, Victim string // both empty for an honest take
}

// New returns the "skull" or "keystroke" dataset. With 0 users it has as many as its paper
// had. A user's takes depend on the seed, and not on how many other users there are.
func New(kind string, users, seed int) (*Set, error) {
	if users < 0 || users > MaxUsers {
		return nil, fmt.Errorf("cannot simulate %d users; choose 1 to %d", users, MaxUsers)
	}
	switch kind {
	case "skull":
		return skulls(cmp.Or(users, skullUsers), seed), nil
	case "keystroke":
		return typists(cmp.Or(users, typistUsers), seed), nil
	}
	return nil, fmt.Errorf("unknown simulation %q; %s", kind, setting.Suggest(kind, []string{"skull", "keystroke"}))
}

func userName(i int) string { return fmt.Sprintf("user%02d", i+1) }

// record rounds samples in place as a 16-bit converter would, clipping included.
func record(samples []float32) audio.Recording {
	const fullScale, stretch = 1 << 15, 1 << 12
	pcm := make([]int16, stretch)
	for at := 0; at < len(samples); at += stretch {
		f32.Float32ToInt16Scale(pcm, samples[at:], fullScale)
		f32.Int16ToFloat32Scale(samples[at:], pcm, 1.0/fullScale)
	}
	return audio.Recording{Rate: rate, Channels: [][]float32{samples}}
}

// dice draws the simulators' random quantities.
type dice struct{ *rand.Rand }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }
func (d dice) normal(sd float64) float64         { return sd * d.NormFloat64() }

// factor is log-normal about 1; a small sd is its relative spread.
func (d dice) factor(sd float64) float64 { return math.Exp(d.normal(sd)) }

func samplesIn(seconds float64) int { return int(math.Round(seconds * rate)) }
