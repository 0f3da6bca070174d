package audio_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/internal/base/parallel"
)

const onsetRate = 16000

// burst is noise that begins at a second, and that dies away with a time constant if it has one.
type burst struct{ at, seconds, level, lifetime float64 }

func inRoom(trial int, bursts ...burst) audio.Signal {
	random := parallel.Random(trial, "room")
	take := hiss(3*onsetRate, 0.001, random)
	for _, b := range bursts {
		for i, x := range hiss(int(b.seconds*onsetRate), b.level, random) {
			if b.lifetime > 0 {
				x *= float32(math.Exp(-float64(i) / onsetRate / b.lifetime))
			}
			take[int(b.at*onsetRate)+i] += x
		}
	}
	return audio.Signal{Rate: onsetRate, Samples: take}
}

func TestOnsetIsWhereTheTakesOwnSoundBegins(t *testing.T) {
	probe := burst{0.8, 1.5, 0.05, 0}
	click := func(at, level float64) burst { return burst{at, 0.005, level, 0} }
	press := func(at float64) burst { return burst{at, 0.09, 0.2, 0.012} }
	for name, bursts := range map[string][]burst{
		"a click before a probe":      {click(0.4, 0.1), probe},
		"a very loud click":           {click(0.4, 2), probe},
		"a faint click":               {click(0.4, 0.015), probe},
		"a click in the first sample": {click(0, 0.3), probe},
		"a click just before":         {click(0.73, 0.1), probe},
		"three clicks":                {click(0.1, 0.5), click(0.3, 0.03), click(0.6, 0.2), probe},
		"a knock that rings":          {{0.2, 0.4, 0.5, 0.03}, probe},
		"a click before a word":       {click(0.4, 0.3), {0.8, 0.25, 0.1, 0}},
		"a word before a longer one":  {{0.8, 0.15, 0.1, 0}, {1.2, 1, 0.1, 0}},
		"one key press":               {press(0.8)},
		"a key press before a pause":  {press(0.8), press(1.4), press(1.5), press(1.7), press(1.8)},
		"a key press before a flurry": {press(0.8), press(1.2), press(1.25), press(1.3), press(1.35), press(1.4)},
	} {
		for trial := range 5 {
			onset, _ := audio.Onset(inRoom(trial, bursts...))
			if seconds := float64(onset) / onsetRate; math.Abs(seconds-0.8) > 0.003 {
				t.Errorf("%s: the onset is at %.3f s, want 0.8", name, seconds)
			}
		}
	}
	silent := make([]float32, 2*onsetRate) // digital silence between the click and the sound
	silent[999] = 0.9
	copy(silent[12345:], hiss(onsetRate, 0.05, parallel.Random(1)))
	if onset, _ := audio.Onset(audio.Signal{Rate: onsetRate, Samples: silent}); onset != 12345 {
		t.Errorf("in digital silence, the onset is at sample %d, want 12345", onset)
	}
	for trial := range 20 {
		with, _ := audio.Onset(inRoom(trial, probe, click(0.4013, 0.1)))
		if without, _ := audio.Onset(inRoom(trial, probe)); with != without {
			t.Errorf("a click moves the onset from sample %d to %d", without, with)
		}
	}
	onset, _ := readSteps(t, "bumps: keep").Onset(inRoom(1, click(0.4, 0.1), probe))
	if math.Abs(float64(onset)/onsetRate-0.4) > 0.003 {
		t.Errorf("with bumps: keep, the onset is at sample %d, want 6400", onset)
	}
}

func TestRemoveOffset(t *testing.T) {
	for _, c := range [][2][]float32{
		{{1, 2, 6}, {-2, -1, 3}},
		{{0, 0, 1, 0, 5, 0}, {0, 0, -1, -2, 3, 0}},
		{{0.1, 0.1, 0.1}, {0, 0, 0}},
		{{0, 0}, {0, 0}},
		{{}, {}},
	} {
		got := slices.Clone(c[0])
		audio.RemoveOffset(got)
		if !slices.Equal(got, c[1]) {
			t.Errorf("%v becomes %v, want %v", c[0], got, c[1])
		}
	}
}

func TestChannelsThatCancelAreRefused(t *testing.T) {
	left, other := hiss(4000, 0.1, parallel.Random(1)), hiss(4000, 0.1, parallel.Random(2))
	for _, c := range []struct {
		gain, unrelated float32 // of the right channel
		cancels         bool
	}{{-1, 0, true}, {-0.8, 0.05, true}, {1, 0, false}, {0, 1, false}, {0, 0, false}, {-0.3, 1, false}} {
		right := make([]float32, len(left))
		for i := range right {
			right[i] = c.gain*left[i] + c.unrelated*other[i]
		}
		_, err := audio.Recording{Rate: 8000, Channels: [][]float32{left, right}}.Pick(audio.Mean)
		if c.cancels != (err != nil && strings.Contains(err.Error(), "audio.channel")) {
			t.Errorf("%+v: the error is %v", c, err)
		}
	}
}
