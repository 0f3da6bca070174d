package leak_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/data/simulate"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/internal/validity/leak"
)

const rate = 16000

type collection struct {
	takes  []dataset.Take
	sounds []audio.Signal
}

// add rounds the sound to 16 bits, as a file would.
func (c *collection) add(user, session int, sound audio.Signal) {
	samples := make([]float32, len(sound.Samples))
	for i, sample := range sound.Samples {
		samples[i] = float32(math.Round(float64(sample)*32768) / 32768)
	}
	name := strconv.Itoa(len(c.takes))
	take := dataset.Take{User: strconv.Itoa(user), Session: strconv.Itoa(session), Take: name, Path: name}
	c.takes, c.sounds = append(c.takes, take), append(c.sounds, audio.Signal{Rate: sound.Rate, Samples: samples})
}

func (c *collection) twins() []leak.Twins {
	prints := make([]leak.Print, len(c.takes))
	for i, sound := range c.sounds {
		prints[i] = leak.OfSound(audio.Recording{Rate: sound.Rate, Channels: [][]float32{sound.Samples}})
	}
	return leak.Find(c.takes, prints)
}

// collect makes two sessions of some takes for each of four users.
func collect(takes int, sound func(user int, random *rand.Rand) []float32) *collection {
	c := &collection{}
	for i := range 4 * 2 * takes {
		user := i / (2 * takes)
		c.add(user, i/takes%2, audio.Signal{Rate: rate, Samples: sound(user, parallel.Random(i, "take"))})
	}
	return c
}

func noise(n int, level float64, random *rand.Rand) []float32 {
	samples := synth.White(n, random)
	audio.SetLevel(samples, level)
	return samples
}

func pureNoise(_ int, random *rand.Rand) []float32 { return noise(rate/2, 0.1, random) }

// probed plays one probe through a fixed filter for each user, after a wait, in noise of its own.
func probed(wait int, noiseLevel float64) func(int, *rand.Rand) []float32 {
	probe := noise(rate, 0.03, parallel.Random(1, "probe"))
	return func(user int, random *rand.Rand) []float32 {
		heard := make([]float32, len(probe))
		f32.BiquadCascade(heard, probe, []float32{1, 0, 0, float32(0.3*float64(user) - 1), 0.6}, make([]float32, 4))
		take := append(make([]float32, wait+random.IntN(wait+1)), heard...)
		synth.AddWhite(take, noiseLevel, random)
		return take
	}
}

// fromBank sets the same few short sounds at random times.
func fromBank(noiseLevel float64) func(int, *rand.Rand) []float32 {
	return func(_ int, random *rand.Rand) []float32 {
		take := noise(2*rate, noiseLevel, random)
		for press := range 6 {
			sound := noise(rate/20, 0.1, parallel.Random(random.IntN(3), "key", strconv.Itoa(press)))
			f32.AccumulateAdd(take, sound, press*rate/4+random.IntN(rate/5))
		}
		return take
	}
}

// hummed gives each user one steady pitch.
func hummed(user int, random *rand.Rand) []float32 {
	take := noise(rate, 0.003, random)
	for harmonic := 1.0; harmonic <= 8; harmonic++ {
		step := 2 * math.Pi * harmonic * float64(100+20*user) / rate
		for i := range take {
			take[i] += float32(0.05 * math.Sin(step*float64(i)))
		}
	}
	return take
}

func tone(user int, random *rand.Rand) []float32 {
	take, gain := noise(rate, 3e-4, random), 0.2+0.1*random.Float64()
	for i := range take {
		take[i] += float32(gain * math.Sin(2*math.Pi*float64((300+110*user)*i)/rate))
	}
	return take
}

// struck rings a user's own key, nearly the same each time.
func struck(user int, random *rand.Rand) []float32 {
	take := noise(rate/5, 0.1, parallel.Random(user, "key"))
	synth.AddWhite(take, 0.02, random)
	for i := range take {
		take[i] *= float32(math.Exp(-float64(i) / 400))
	}
	return take
}

func simulated(kind string, takes int) *collection {
	set, _ := simulate.New(kind, 2, 1)
	c := &collection{}
	for i := range takes {
		sound := set.Takes[i*len(set.Takes)/takes].Sound().Mono()
		sound.Samples = sound.Samples[:min(len(sound.Samples), 3*sound.Rate)]
		c.add(2*i/takes, 4*i/takes%2, sound)
	}
	return c
}

func TestTakesThatOnlyShareSoundsAreNoTwins(t *testing.T) {
	cases := map[string]*collection{"skulls": simulated("skull", 12), "typists": simulated("keystroke", 40)}
	for _, takes := range []int{1, 4} {
		for name, sound := range map[string]func(int, *rand.Rand) []float32{
			"noise": pureNoise, "a steady pitch": hummed, "one key": struck, "a clean tone": tone,
			"a probe": probed(0, 1e-3), "a probe in loud noise": probed(0, 0.03), "a late probe": probed(2000, 1e-4),
			"a bank of sounds": fromBank(1e-3), "a bank of sounds in silence": fromBank(0),
		} {
			cases[fmt.Sprint(name, ", ", takes, " a session")] = collect(takes, sound)
		}
	}
	for name, c := range cases {
		if twins := c.twins(); twins != nil {
			t.Errorf("%s: %v", name, twins)
		}
	}
}

func throughMP3(t *testing.T, s audio.Signal) audio.Signal {
	name := filepath.Join(t.TempDir(), "take")
	recording := audio.Recording{Rate: s.Rate, Channels: [][]float32{s.Samples}}
	if err := audio.WriteWAV(name+".wav", recording, ""); err != nil {
		t.Fatal(err)
	}
	// Without the Xing header, the decoder leaves the encoder's delay in.
	output, err := exec.Command("ffmpeg", "-nostdin", "-i", name+".wav", "-b:a", "64k", "-write_xing", "0",
		name+".mp3").CombinedOutput()
	if err == nil {
		output, err = exec.Command("ffmpeg", "-nostdin", "-i", name+".mp3", name+"2.wav").CombinedOutput()
	}
	if err != nil {
		t.Fatalf("ffmpeg: %v\n%s", err, output)
	}
	decoded, err := audio.Read(name+"2.wav", nil)
	if err != nil {
		t.Fatal(err)
	}
	return decoded.Mono()
}

func TestAlteredCopiesAreTwins(t *testing.T) {
	scaled := func(s audio.Signal, from int, gain float32) audio.Signal {
		samples := slices.Clone(s.Samples[from:])
		f32.Scale(samples, samples, gain)
		return audio.Signal{Rate: s.Rate, Samples: samples}
	}
	changes := map[string]func(audio.Signal) audio.Signal{
		"rescaled":             func(s audio.Signal) audio.Signal { return scaled(s, 0, 0.9) },
		"trimmed and inverted": func(s audio.Signal) audio.Signal { return scaled(s, 301, -0.5) },
		"resampled":            func(s audio.Signal) audio.Signal { return audio.Resample(s, 11025) },
		"through MP3":          func(s audio.Signal) audio.Signal { return throughMP3(t, s) },
		"dithered": func(s audio.Signal) audio.Signal {
			s = scaled(s, 0, 1)
			synth.AddWhite(s.Samples, 0.5/32768, parallel.Random(1))
			return s
		},
	}
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		delete(changes, "through MP3")
	}
	for kind, clean := range map[string]*collection{
		"noise": collect(3, pureNoise), "typing": simulated("keystroke", 12), "a probe": collect(3, probed(2000, 1e-3)),
	} {
		for name, change := range changes {
			c := &collection{slices.Clone(clean.takes), slices.Clone(clean.sounds)}
			c.add(0, 9, change(c.sounds[1]))
			twins := c.twins()
			if len(twins) != 1 || !slices.Equal(twins[0].Takes, []int{1, len(clean.takes)}) {
				t.Errorf("%s, %s: %v", kind, name, twins)
			}
		}
	}
}

func TestRescaledCopiesAreFoundAmongSimilarTakes(t *testing.T) {
	short := func(_ int, random *rand.Rand) []float32 { return noise(512, 0.1, random) }
	for name, c := range map[string]*collection{
		"probe": collect(3, probed(0, 1e-3)), "response": collect(3, short), "a steady pitch": collect(3, hummed),
	} {
		samples := slices.Clone(c.sounds[0].Samples)
		f32.Scale(samples, samples, 0.9)
		c.add(0, 9, audio.Signal{Rate: rate, Samples: samples})
		if twins := c.twins(); len(twins) != 1 || !twins[0].Altered {
			t.Errorf("%s: %v", name, twins)
		}
	}
}
