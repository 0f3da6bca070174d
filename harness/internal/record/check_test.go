package record_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/internal/signal/synth"
)

// faults spoil a take in which the sound lies between 0.3 s and at least 0.8 s.
var faults = []struct {
	reason string
	spoil  func(take fields, sound []float32) []float32
}{
	{"silence", func(_ fields, sound []float32) []float32 { return make([]float32, len(sound)) }},
	{"browser processing", func(take fields, sound []float32) []float32 {
		take["processing"] = []string{"echoCancellation"}
		return sound
	}},
	{"clipping", func(_ fields, sound []float32) []float32 {
		for i := range sound {
			sound[i] = min(max(20*sound[i], -1), 1)
		}
		return sound
	}},
	{"noise", func(_ fields, sound []float32) []float32 {
		synth.AddWhite(sound, 0.025, random(1))
		return sound
	}},
	{"narrow band", func(_ fields, sound []float32) []float32 {
		return audio.Resample(audio.Resample(audio.Signal{Rate: rate, Samples: sound}, 16000), rate).Samples
	}},
	{"narrow band", func(take fields, sound []float32) []float32 {
		take["rate"] = 16000
		return audio.Resample(audio.Signal{Rate: rate, Samples: sound}, 16000).Samples
	}},
	{"lost samples", func(_ fields, sound []float32) []float32 {
		clear(sound[rate/2:][:480])
		return sound
	}},
}

func (p page) wantRejected(reason string, take fields, sound []float32) {
	p.Helper()
	a := p.post("takes", take, sound...)
	if a.Verdict.Reason != reason || a.Verdict.Advice == "" || a.Overview.Participants[0].Done > 0 {
		p.Errorf("want %s, got %+v", reason, a)
	}
}

func TestFaultsOfAProbeAreNamed(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"white", "chirp"} {
		dir := filepath.Join(t.TempDir(), "lab")
		p := serve(t, recording(dir, "{probe: {type: "+kind+", length: 600ms}}")...)
		user, probe := p.admit(nil), p.probe(rate)
		for _, fault := range faults {
			take := at(user, 1, 1)
			p.wantRejected(fault.reason, take, fault.spoil(take, heard(probe, ear(1), 0)))
		}
		p.wantRejected("probe not found", at(user, 1, 1), heard(probe, nil, 0))
		lag := map[string]float64{"chirp": 1024.0 / rate}[kind] // noise needs no clock
		p.wantRejected("lost samples", at(user, 1, 1).with("lag", lag),
			slices.Delete(heard(probe, ear(1), 0), 28000, 29024))
		p.wantRejected("probe cut short", at(user, 1, 1), heard(probe, ear(1), 0)[:3*rate/4])
		if files := contents(t, dir); files["rejected/p01/1/1-10.wav"] == "" || files["p01/1/1.wav"] != "" {
			t.Error("the rejected takes are not kept apart")
		}
	}
}

func TestFaultsOfTypingAreNamed(t *testing.T) {
	t.Parallel()
	p := serve(t, "record", "keystroke", "--out", filepath.Join(t.TempDir(), "lab"))
	user, password := p.admit(nil), strings.Split("password", "")
	for _, fault := range faults {
		take, sound := typed(at(user, 1, 1), 0, password...)
		p.wantRejected(fault.reason, take, fault.spoil(take, sound))
	}
	take, sound := typed(at(user, 1, 1), 0, password...)
	p.wantRejected("lost samples", take.with("lag", 1024.0/rate), sound)
	p.wantRejected("no keys", at(user, 1, 1).with("text", "password"), sound)
	take, sound = typed(at(user, 1, 1), 0, strings.Split("passwrod", "")...)
	p.wantRejected("mistyped", take, sound)
	take, sound = typed(at(user, 1, 1), 0, append([]string{"o", "Backspace"}, password...)...)
	p.wantRejected("mistyped", take.with("text", "password"), sound)
	take, sound = typed(at(user, 1, 1), 0, append([]string{"Shift"}, password...)...)
	p.save(take.with("text", "password"), sound)
}

func TestEchoesAreNotNoiseButAVoiceIs(t *testing.T) {
	t.Parallel()
	p := serve(t, recording(filepath.Join(t.TempDir(), "lab"), "{probe: {length: 500ms}}")...)
	probe, source := p.probe(rate), random(1)
	// The room's echoes have a quarter of the direct sound's energy, and fall by 60 dB in 0.4 s.
	room := heard(probe, []float32{1}, 0)
	for range 200 {
		delay := source.IntN(rate / 5)
		gain := float32(0.09 * source.NormFloat64() * synth.Gain(-150*float64(delay)/rate))
		for i, sample := range probe {
			room[3*rate/10+delay+i] += gain * sample
		}
	}
	if a := p.post("check", nil, room...); a.Verdict.Reason != "" {
		t.Errorf("a room: %+v", a)
	}
	for name, span := range map[string][2]int{"a cough": {rate / 2, 7 * rate / 10}, "talk": {rate / 2, rate}} {
		sound := heard(probe, []float32{1}, 0)
		synth.AddWhite(sound[span[0]:span[1]], 0.07, source)
		if a := p.post("check", nil, sound...); a.Verdict.Reason != "noise" {
			t.Errorf("%s: %+v", name, a)
		}
	}
}

func TestGoodTakesPass(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"white", "chirp", "jingle"} {
		p := serve(t, recording(filepath.Join(t.TempDir(), "lab"), "{probe: {type: "+kind+", length: 300ms}}")...)
		for n := range 8 {
			rate := []int{48000, 44100, 32000, 96000}[n%4]
			sound := heard(p.probe(rate), ear(n), n)
			synth.AddWhite(sound, audio.Level(sound)*synth.Gain(-25), random(n))
			if a := p.post("check", fields{"rate": rate}, sound...); a.Status != 200 || a.Verdict.Reason != "" {
				t.Errorf("%s at %d Hz: %+v", kind, rate, a)
			}
		}
	}
	// A hum without a pause, after the quiet lead.
	p := serve(t, recording(filepath.Join(t.TempDir(), "lab"), "{task: prompt, prompts: [hum], length: 5s}")...)
	hum := heard(synth.Pink(5*rate, rate, random(1)), []float32{1}, 0)[:5*rate]
	audio.SetLevel(hum[3*rate/10:], 0.05)
	p.save(at(p.admit(nil), 1, 1), hum)
}
