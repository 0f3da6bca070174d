package audio_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
	"pgregory.net/rapid"

	"earmark/harness/audio"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/setting"
)

func readSteps(t testing.TB, text string) audio.Settings {
	t.Helper()
	settings, err := setting.Read[audio.Settings](text, setting.Source{Name: "test"})
	if err != nil {
		t.Fatal(err)
	}
	return *settings
}

func hiss(n int, level float64, random *rand.Rand) []float32 {
	samples := make([]float32, n)
	for i := range samples {
		samples[i] = float32(level * random.NormFloat64())
	}
	return samples
}

func TestStepsCutWhereAsked(t *testing.T) {
	ramp := audio.Signal{Rate: 10, Samples: []float32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}
	for text, want := range map[string][]float32{
		"{}":                          ramp.Samples,
		"{start: 700ms}":              {7, 8, 9},
		"{start: 0.2s, end: 0.5s}":    {2, 3, 4},
		"{start: 0.2s, length: 0.2s}": {2, 3},
		"{start: 0.8s, end: 1min}":    {8, 9},
		"{start: 0.9s, length: 5s}":   {9},
		"{start: 5s}":                 {},
	} {
		settings := readSteps(t, text)
		cut := settings.Trim(ramp)
		if got := cut.Samples[:settings.Keep(cut)]; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestStepsRefuseWrongSettings(t *testing.T) {
	for text, want := range map[string]string{
		"{start: 5}":                             "500ms",
		"{start: -1s}":                           "neither onset",
		"{start: 2s, end: 1s}":                   "empty",
		"{start: onset, end: onset}":             "empty",
		"{channel: 0}":                           "counted from 1",
		"{rate: 16}":                             "16000",
		"{noise: {type: file, snr: 3}}":          "name the recording",
		"{noise: {type: pink}}":                  "snr",
		"{noise: {type: pink, file: a, snr: 3}}": "not both",
	} {
		_, err := setting.Read[audio.Settings](text, setting.Source{Name: "test"})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one with %q", text, err, want)
		}
	}
}

func FuzzStepsText(f *testing.F) {
	for _, text := range []string{"onset", "1.5s", "mean", "right", "3", "-1"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var mark, markAgain audio.Mark
		if err := mark.UnmarshalText(text); err == nil {
			if err := markAgain.UnmarshalText([]byte(mark.String())); err != nil || markAgain != mark {
				t.Errorf("%q does not survive as %q", text, mark)
			}
		}
		var channel, channelAgain audio.Channel
		if err := channel.UnmarshalText(text); err == nil {
			if err := channelAgain.UnmarshalText([]byte(channel.String())); err != nil || channelAgain != channel {
				t.Errorf("%q does not survive as %q", text, channel)
			}
		}
		audio.Settings{Start: mark}.Trim(audio.Signal{Rate: 48000, Samples: make([]float32, 9)})
	})
}

func TestPickChoosesAChannel(t *testing.T) {
	recording := audio.Recording{Rate: 8000, Channels: [][]float32{{1}, {2}, {4}, {9}}}
	for name, want := range map[string]float32{"mean": 4, "left": 1, "right": 2, "4": 9} {
		if got, err := recording.Pick(readSteps(t, "channel: "+name).Channel); err != nil || got.Samples[0] != want {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
		}
	}
	if _, err := recording.Pick(5); err == nil {
		t.Error("a fifth channel of four was accepted")
	}
}

func TestLevelIsTheRootMeanSquare(t *testing.T) {
	if got := audio.Level(slices.Repeat([]float32{1, -7}, 500_001)); got != 5 || audio.Level(nil) != 0 {
		t.Errorf("got %v and %v, want 5 and 0", got, audio.Level(nil))
	}
}

func TestOnsetFindsTheSound(t *testing.T) {
	const rate = 16000
	for name, c := range map[string]struct {
		silence                   int
		room, sound, offset, fade float64
		pink                      bool
	}{
		"digital silence":     {silence: 8000, sound: 0.1},
		"room noise":          {silence: 4321, room: 0.001, sound: 0.1},
		"a loud room":         {silence: 4321, room: 0.02, sound: 0.1},
		"a rumbling room":     {silence: 9000, room: 0.01, sound: 0.1, pink: true},
		"an offset":           {silence: 777, room: 0.001, sound: 0.05, offset: 0.3},
		"only an offset":      {silence: 777, sound: 0.05, offset: 0.3},
		"a quiet take":        {silence: 5000, room: 1e-7, sound: 1e-5},
		"a click":             {silence: 6543, room: 0.001, sound: 0.2, fade: 1.0 / 80},
		"a long wait":         {silence: 6 * rate, room: 0.001, sound: 0.1},
		"a steady probe":      {room: 0.001, sound: 0.1},
		"a click at once":     {room: 0.001, sound: 0.2, fade: 1.0 / 80},
		"nothing but rumble ": {room: 0.01, pink: true},
	} {
		for trial := range 10 {
			random := parallel.Random(trial, name)
			take := hiss(c.silence+rate, 1, random)
			if c.pink {
				take = synth.Pink(len(take), rate, random)
			}
			audio.SetLevel(take, c.room)
			for i := range take {
				take[i] += float32(c.offset)
			}
			for i, x := range hiss(rate, c.sound, random) {
				take[c.silence+i] += x * float32(math.Exp(-c.fade*float64(i)))
			}
			signal := audio.Signal{Rate: rate, Samples: take}
			got, found := audio.Onset(signal)
			if !found || max(got-c.silence, c.silence-got) > min(c.silence, rate/250) {
				t.Errorf("%s: onset %d, %v; want %d", name, got, found, c.silence)
			}
			kept := len(readSteps(t, "end: onset").Trim(signal).Samples)
			if kept > c.silence || kept < c.silence-rate/50 {
				t.Errorf("%s: end: onset keeps %d samples of a silence of %d", name, kept, c.silence)
			}
		}
	}
	if _, found := audio.Onset(audio.Signal{Rate: rate, Samples: make([]float32, 5000)}); found {
		t.Error("zeros have an onset")
	}
}

func TestOpeningSilenceMakesNoDifferenceAfterOnset(t *testing.T) {
	settings := readSteps(t, "start: onset")
	rapid.Check(t, func(t *rapid.T) {
		random := parallel.Random(rapid.Int().Draw(t, "seed"))
		take := []float32{0.001}
		for _, level := range rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1e-4, 0.01, 0.3}), 0, 5).Draw(t, "levels") {
			take = append(take, hiss(random.IntN(900), level, random)...)
		}
		padded := append(make([]float32, rapid.IntRange(0, 4000).Draw(t, "zeros")), take...)
		with := settings.Trim(audio.Signal{Rate: 8000, Samples: padded})
		without := settings.Trim(audio.Signal{Rate: 8000, Samples: take})
		if !slices.Equal(with.Samples, without.Samples) {
			t.Fatalf("%d samples are kept with the silence, and %d without", len(with.Samples), len(without.Samples))
		}
	})
}

// addedNoise returns what the noise adds to a constant signal of level 0.5.
func addedNoise(t *testing.T, noise audio.Noise, rate, n int) []float64 {
	source, err := noise.Prepare()
	if err != nil {
		t.Fatal(err)
	}
	clean := audio.Signal{Rate: rate, Samples: slices.Repeat([]float32{0.5}, n)}
	added := make([]float64, n)
	var energy float64
	for i, x := range source.Add(clean, parallel.Random(1)).Samples {
		added[i] = float64(x - clean.Samples[i])
		energy += added[i] * added[i]
	}
	if snr := 10 * math.Log10(0.25*float64(n)/energy); math.Abs(snr-noise.SNR) > 0.01 {
		t.Errorf("%+v: the SNR is %v", noise, snr)
	}
	return added
}

func TestNoiseHasItsLevelAndColour(t *testing.T) {
	const n = 1 << 18
	for colour, step := range map[string]float64{"white": 3.01, "pink": 0} {
		spectrum := fourier.NewFFT(n).Coefficients(nil, addedNoise(t, audio.Noise{Type: colour, SNR: 12}, 48000, n))
		octave := func(from int) (decibels float64) {
			for _, bin := range spectrum[from : 2*from] {
				decibels += real(bin * cmplx.Conj(bin))
			}
			return 10 * math.Log10(decibels)
		}
		for k := 1; k < 8; k++ {
			if got := octave(512<<k) - octave(512); math.Abs(got-step*float64(k)) > 1 {
				t.Errorf("%s: %d octaves up, the power is %+.1f dB", colour, k, got)
			}
		}
	}
}

func TestNoiseFromAFileIsResampledAndLooped(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hum.wav")
	noise := audio.Noise{File: setting.Path(path), SNR: -3}
	prepare := func(level float32) (*audio.NoiseSource, error) {
		hum := slices.Repeat([]float32{0, level, 0, -level}, 200) // 2 kHz
		if err := audio.WriteWAV(path, audio.Recording{Rate: 8000, Channels: [][]float32{hum}}, ""); err != nil {
			t.Fatal(err)
		}
		return noise.Prepare()
	}
	if _, err := prepare(0); err == nil || !strings.Contains(err.Error(), "hum.wav is silent") {
		t.Errorf("a silent file gives the error %v", err)
	}
	if _, err := prepare(0.5); err != nil {
		t.Fatal(err)
	}
	spectrum := fourier.NewFFT(16000).Coefficients(nil, addedNoise(t, noise, 16000, 16000))
	if got, want := cmplx.Abs(spectrum[2000])/8000, 0.5*synth.Gain(3)*math.Sqrt2; math.Abs(got-want) > 0.01 {
		t.Errorf("the amplitude at 2 kHz is %v, want %v", got, want)
	}
}

func BenchmarkOnset(b *testing.B) {
	random := parallel.Random(1)
	take := audio.Signal{Rate: 44100, Samples: append(hiss(5000, 0.001, random), hiss(995_000, 0.1, random)...)}
	for b.Loop() {
		audio.Onset(take)
	}
}
