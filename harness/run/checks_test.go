package run_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/signal/synth"
)

const onMeans = "dataset: {path: .}\nsystem: {features: {preset: htk, pool: mean}, classifier: {type: knn}}\n"

// inRoom puts a pause of room noise before a user's voice.
func inRoom(user int, random *rand.Rand) []float32 {
	take := append(make([]float32, rate/2), voice(user, random)...)
	synth.AddWhite(take, 3e-4, random)
	return take
}

// rewrite replaces each take of a session with the channels that change returns.
func rewrite(t *testing.T, dir string, session, sampleRate int, change func([]float32) [][]float32) {
	t.Helper()
	for i := range 12 {
		name := fmt.Sprintf("u%d/%d/%d.wav", i/3, session, i%3+1)
		recording := audio.Recording{Rate: sampleRate, Channels: change(readSound(t, dir, name))}
		must(t, os.Remove(filepath.Join(dir, name)))
		must(t, audio.WriteFloatWAV(filepath.Join(dir, name), recording, ""))
	}
}

func resampled(samples []float32, from, to int) []float32 {
	return audio.Resample(audio.Signal{Rate: from, Samples: samples}, to).Samples
}

func TestABadTakeIsNamedAndTrainsNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for reason, samples := range map[string][]float32{
		"silence":   scaled(synth.White(rate/2, random), 0.05*synth.Gain(-33)),
		"too short": voice(0, random)[:rate/10],
	} {
		dir := writeSounds(t, voice)
		writeSound(t, dir, "u0/1/1.wav", rate, samples)
		const setUp = "dataset: {path: .}\nprotocol: {train: [1]}\n" +
			"system: {features: {preset: htk}, classifier: {type: knn, k: 3}}\n"
		found := evaluate(t, dir, setUp)
		if !warned(found, "u0/1/1.wav ("+reason) || len(found.Points[0].NotAcquired) != 1 {
			t.Errorf("%s: the failures are %q", reason, found.Points[0].NotAcquired)
		}
		kept := evaluate(t, dir, setUp, "audio.bad_takes=keep").Points[0]
		must(t, os.Remove(filepath.Join(dir, "u0/1/1.wav")))
		without := scoresOf(evaluate(t, dir, setUp).Points[0])
		if scoresOf(found.Points[0]) != without || scoresOf(kept) == without || kept.NotAcquired != nil {
			t.Errorf("%s: the take must count for nothing, unless it is kept", reason)
		}
	}
}

func TestNoLimitIsLearntFromTests(t *testing.T) {
	dir, random := writeSounds(t, voice), rand.New(rand.NewPCG(1, 1))
	for i := range 48 { // most takes are now empty rooms, but none of them trains
		name := fmt.Sprintf("u%d/2/%d.wav", i/12, 4+i%12)
		writeSound(t, dir, name, rate, scaled(synth.White(rate/2, random), 0.001))
	}
	if failed := evaluate(t, dir, onMeans, "protocol.train=[1]").Points[0].NotAcquired; len(failed) != 48 {
		t.Errorf("%d takes fail, want 48", len(failed))
	}
}

func TestAnOffsetOrAClickChangesNoScore(t *testing.T) {
	for name, c := range map[string]struct {
		oldWay string
		change func([]float32)
	}{
		"offset": {"audio.offset=keep", func(samples []float32) { f32.AddScalar(samples, samples, 0.06) }},
		"click": {"audio.bumps=keep", func(samples []float32) {
			copy(samples[rate/10:], slices.Repeat([]float32{0.4, -0.4}, rate/400))
		}},
	} {
		dir := writeSounds(t, inRoom)
		const setUp = onMeans + "audio: {start: onset, length: 50ms}\n"
		want := evaluate(t, dir, setUp).Points[0].Scores.Tables[0].Scores
		rewrite(t, dir, 2, rate, func(samples []float32) [][]float32 {
			c.change(samples)
			return [][]float32{samples}
		})
		same := func(set ...string) bool {
			got := evaluate(t, dir, setUp, set...).Points[0].Scores.Tables[0].Scores
			return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.01*math.Abs(b) })
		}
		if !same() || same(c.oldWay) {
			t.Errorf("%s: the scores must stay as they were, unless %s", name, c.oldWay)
		}
	}
}

func TestSetUpsThatCannotWorkAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		rate          int
		change        func([]float32) [][]float32
		steps, remedy string
		says          []string
	}{
		"an inverted channel": {
			rate, func(s []float32) [][]float32 { return [][]float32{s, scaled(slices.Clone(s), -1)} },
			"{}", "audio.channel=left", []string{"/2/", "audio.channel"},
		},
		"16-bit counts as floats": {
			rate, func(s []float32) [][]float32 { return [][]float32{scaled(s, 32768)} },
			"{}", "", []string{"12 takes", "u0/2/1.wav", "32768"},
		},
		"floats that were divided twice": {
			rate, func(s []float32) [][]float32 { return [][]float32{scaled(s, 1.0/32768)} },
			"{}", "", []string{"12 takes", "u0/2/1.wav", "multiply"},
		},
		"mixed rates": {
			rate / 2, func(s []float32) [][]float32 { return [][]float32{resampled(s, rate, rate/2)} },
			"{}", fmt.Sprint("audio.rate=", rate/2), []string{fmt.Sprint("audio.rate to the lowest, ", rate/2)},
		},
		"mixed rates, brought to the highest": {
			2 * rate, func(s []float32) [][]float32 { return [][]float32{resampled(s, rate, 2*rate)} },
			fmt.Sprintf("{rate: %d}", 2*rate), fmt.Sprint("system.features.high=", rate/2),
			[]string{"u0/1/1.wav", fmt.Sprint("audio.rate to the lowest, ", rate)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := writeSounds(t, voice)
			rewrite(t, dir, 2, c.rate, c.change)
			setUp := onMeans + "audio: " + c.steps + "\n"
			wantError(t, dir, setUp, c.says...)
			if c.remedy != "" {
				evaluate(t, dir, setUp, c.remedy)
			}
		})
	}
	other := fmt.Sprintf("test_audio: {rate: %d}\n", 2*rate)
	wantError(t, writeSounds(t, voice), onMeans+other, "test_audio.rate", "other frequencies")
}

func TestARescaledSessionIsALeak(t *testing.T) {
	dir := writeSounds(t, func(_ int, random *rand.Rand) []float32 { return scaled(synth.White(rate/2, random), 0.1) })
	for i := range 12 {
		name := fmt.Sprintf("u%d/1/%d.wav", i/3, i%3+1)
		writeSound(t, dir, strings.Replace(name, "/1/", "/2/", 1), rate, scaled(readSound(t, dir, name), 0.9))
	}
	wantError(t, dir, onMeans, "is an altered copy of", "u0/1/1.wav", "u0/2/1.wav")
}

func TestTheQuietControlShowsRoomsThatDiffer(t *testing.T) {
	ownRoom := func(user int, random *rand.Rand) []float32 {
		take := append(make([]float32, rate/2), voice(0, random)...)
		f32.AddScaled(take, 0.01, append(voice(user, random), voice(user, random)...))
		return take
	}
	found := evaluate(t, writeSounds(t, ownRoom), onMeans)
	if quiet := found.Points[0].QuietControl; quiet == nil || quiet.Value != 1 || !warned(found, "quiet_control") {
		t.Errorf("with a room each, the quiet control is %v; warnings: %q", quiet, found.Warnings)
	}
	found = evaluate(t, writeSounds(t, inRoom), onMeans)
	if quiet := found.Points[0].QuietControl; quiet == nil || quiet.Value > 0.5 || warned(found, "quiet_control") {
		t.Errorf("with one room, the quiet control is %v; warnings: %q", quiet, found.Warnings)
	}
	if quiet := evaluate(t, writeSounds(t, voice), onMeans).Points[0].QuietControl; quiet != nil {
		t.Errorf("without pauses, the quiet control is %v", quiet)
	}
}

func TestAModelThatFindsTheProbeAcceptsItInLoudNoise(t *testing.T) {
	probe := scaled(synth.White(rate, rand.New(rand.NewPCG(9, 9))), 0.02)
	played := func(user int, random *rand.Rand) []float32 {
		heard := make([]float32, len(probe))
		resonance := []float32{1, 0, 0, float32(-1.6 * math.Cos(0.5+0.6*float64(user))), 0.64}
		f32.BiquadCascade(heard, probe, resonance, make([]float32, 4))
		synth.AddWhite(heard, 0.001, random)
		return heard
	}
	dir, elsewhere, random := writeSounds(t, played), t.TempDir(), rand.New(rand.NewPCG(1, 1))
	writeSound(t, elsewhere, "probe.wav", rate, probe)
	m := enrol(t, dir, fmt.Sprintf("dataset: {path: ., probe: %q}\n", filepath.Join(elsewhere, "probe.wav"))+
		"system: {features: {preset: response, filters: 12}, classifier: {type: knn}}\n", nil)
	m.IdentifyThreshold = -1e300
	noisy := played(1, random)
	synth.AddWhite(noisy, 3*audio.Level(noisy), random)
	for want, samples := range map[string][]float32{"u1": noisy, "unknown": voice(1, random)} {
		writeSound(t, elsewhere, "take.wav", rate, samples)
		if d := decide(t, m, "", filepath.Join(elsewhere, "take.wav"))[0]; d.User != want {
			t.Errorf("got %+v, want %s", d, want)
		}
	}
}
