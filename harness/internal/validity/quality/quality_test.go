package quality_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/internal/validity/quality"
)

func TestFactsOfAKnownSound(t *testing.T) {
	// A second of noise at -60 dB, then a second of a tone whose level is 0.5/√2, or -9.03 dB.
	tone := generate(rate, func(t float64) float64 { return 0.5 * math.Sin(2*math.Pi*1000*t) })
	take := recording{samples: slices.Concat(atLevel(synth.White(rate, parallel.Random(1)), 0.001), tone)}.take()
	if take.Seconds != 2 || take.Peak != 0.5 || take.Clipped || take.Bandwidth != rate/2 || !take.HasPauses ||
		math.Abs(float64(take.Level)+9.03) > 0.05 || math.Abs(float64(take.Floor)+60) > 1 {
		t.Errorf("got %+v", *take.Facts)
	}
	// White noise of power 1e-6 over 8 kHz has a density of -99 dB per Hz.
	if pauses := take.PauseSpectrum(); math.Abs(float64(pauses[len(pauses)-1])+99) > 1.5 {
		t.Errorf("the spectrum of the pauses is %v", pauses)
	}
	if probed()[0].take().HasPauses {
		t.Error("a steady probe has pauses")
	}
	for _, samples := range [][]float32{nil, {0.5}, make([]float32, 999), slices.Repeat([]float32{0.25}, 999)} {
		if !(recording{samples: samples}).take().Silent() {
			t.Errorf("%d equal samples are not silent", len(samples))
		}
	}
}

func TestBadTakesFailAndGoodOnesPass(t *testing.T) {
	for name, good := range map[string][]recording{"typing": typists(), "probe": probed()} {
		first, random := good[0], parallel.Random(1, name)
		n, level := len(first.samples), audio.Level(first.samples)
		room := func(decibels float64) []float32 {
			return atLevel(synth.Pink(n, rate, random), level*synth.Gain(-decibels))
		}
		onset, _ := audio.Onset(audio.Signal{Rate: rate, Samples: first.samples})
		knocked := slices.Clone(first.samples)
		copy(knocked[rate:], atLevel(synth.White(rate/25, random), 30*level))
		training := slice.Map(good, recording.take)
		cases := []struct {
			what, reason string
			samples      []float32
		}{
			{"a quiet take", "", atLevel(first.samples, level/50)},
			{"a loud take", "", atLevel(first.samples, level*10)},
			{"a take with a loud knock", "", knocked},
			{"zeros", "silence", make([]float32, n)},
			{"an empty room", "silence", room(33)},
			{"a noisy empty room", "silence", room(16)},
			{"a hiss", "silence", atLevel(synth.White(n, random), level/45)},
			{"a rumble", "silence", atLevel(nobody(n, random)["rumble"], level/20)},
			{"a take that stops early", "too short", slices.Concat(first.samples[onset:][:rate/10], room(20))},
			{"a take cut to 0.1 s", "too short", first.samples[:rate/10]},
			{"a take cut to an eighth", "too short", first.samples[onset:][:n/8]},
		}
		for _, c := range cases {
			training = append(training, first.with(c.samples).take())
		}
		limits := quality.Learn(training) // the bad takes are among the training takes
		for i, take := range training {
			what, want := "a good take", ""
			if i >= len(good) {
				what, want = cases[i-len(good)].what, cases[i-len(good)].reason
			}
			if got := limits.Judge(take); string(got.Kind) != want {
				t.Errorf("%s, %s: got %q, want %q", name, what, got, want)
			}
		}
	}
}

func TestAProbeThatStopsEarlyFailsUnlessEnoughOfItIsUsed(t *testing.T) {
	good := probed()
	stopped := slices.Concat(good[0].samples[:rate/2], atLevel(synth.White(3*rate/2, parallel.Random(1)), 1e-3))
	for kept, want := range map[float32]bool{2: false, 0.5: true, 0.05: true} {
		takes := slice.Map(append(good, good[0].with(stopped)), recording.take)
		for i := range takes {
			takes[i].Kept = kept
		}
		limits := quality.Learn(takes)
		if reason := limits.Judge(takes[len(good)]); (reason.Kind == "") != want {
			t.Errorf("with %v s used: %q", kept, reason)
		}
	}
}

func TestAUserWhoIsAlwaysQuietPasses(t *testing.T) {
	recordings := probed()
	for i := range 6 {
		recordings[i].samples = atLevel(recordings[i].samples, 0.001)
	}
	takes := slice.Map(recordings, recording.take)
	limits := quality.Learn(takes)
	if reason := limits.Judge(takes[0]); reason.Kind != "" {
		t.Error(reason)
	}
}

func TestTakesInAnotherScaleAreNamed(t *testing.T) {
	usual := probed()
	large := slice.Map(usual, func(r recording) quality.Take { return r.with(atLevel(r.samples, 1600)).take() })
	if err := quality.Scale(large); err != nil {
		t.Errorf("takes in one scale: %v", err)
	}
	err := quality.Scale(append(slice.Map(usual[3:], recording.take), large[:3]...))
	if err == nil || !strings.Contains(err.Error(), "3 takes") || !strings.Contains(err.Error(), "0/0") {
		t.Errorf("got %v", err)
	}
}

func TestABandThatOnlySomeSessionsHaveIsRefused(t *testing.T) {
	through := func(lower int, r recording) quality.Take {
		samples := audio.Resample(audio.Resample(audio.Signal{Rate: rate, Samples: r.samples}, lower), rate).Samples
		for i, sample := range samples {
			samples[i] = float32(math.Round(float64(sample)*32768) / 32768)
		}
		return r.with(samples).take()
	}
	for name, recordings := range map[string][]recording{"typing": typists(), "probe": probed()} {
		var mixed, narrow []quality.Take
		for _, r := range recordings {
			narrow, mixed = append(narrow, through(8000, r)), append(mixed, r.take())
			if r.session == "1" {
				mixed[len(mixed)-1] = narrow[len(narrow)-1]
			}
		}
		if got := narrow[0].Bandwidth; got < 3600 || got > 4200 {
			t.Errorf("%s: a take from 8 kHz has a bandwidth of %v Hz", name, got)
		}
		if err := quality.Band(mixed, 8000); err == nil || !strings.Contains(err.Error(), "audio.rate to 8000") {
			t.Errorf("%s: got %v", name, err)
		}
		for _, err := range []error{quality.Band(mixed, 4000), quality.Band(narrow, 8000)} {
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestTheGuardAdmitsUsersAndNothingElse(t *testing.T) {
	profile := func(samples []float32) quality.Profile {
		return quality.ProfileOf(audio.Signal{Rate: rate, Samples: samples})
	}
	for name, recordings := range map[string][]recording{"typing": typists(), "probe": probed()} {
		n := len(recordings[0].samples)
		noise := nobody(n, parallel.Random(99))["pink noise"]
		// One bad take among the examples must not let its kind in.
		examples := []quality.Example{{User: recordings[0].user, Session: "1", Profile: profile(noise)}}
		var unseen []recording
		for i, r := range recordings {
			if i%3 == 0 {
				unseen = append(unseen, r)
			} else {
				example := quality.Example{User: r.user, Session: r.session, Profile: profile(r.samples)}
				examples = append(examples, example)
			}
		}
		guard := quality.NewGuard(examples)
		for _, r := range unseen {
			if !guard.Admits(profile(atLevel(r.samples, 0.003))) {
				t.Errorf("%s: a take of %s is refused", name, r.user)
			}
		}
		for trial := range 4 {
			for kind, sound := range nobody(n, parallel.Random(trial)) {
				if guard.Admits(profile(sound)) {
					t.Errorf("%s: %s is admitted", name, kind)
				}
			}
		}
	}
}

func BenchmarkMeasure(b *testing.B) {
	sound := audio.Signal{Rate: rate, Samples: typists()[0].samples}
	for b.Loop() {
		quality.Measure(sound)
	}
}
