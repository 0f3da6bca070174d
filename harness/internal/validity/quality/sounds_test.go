package quality_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/data/simulate"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/internal/validity/quality"
)

const rate = 16000

// recording is a take with its sound.
type recording struct {
	user, session string
	samples       []float32
}

func (r recording) take() quality.Take {
	facts := quality.Measure(audio.Signal{Rate: rate, Samples: r.samples})
	return quality.Take{User: r.user, Session: r.session, Place: r.user + "/" + r.session, Facts: &facts}
}

func (r recording) with(samples []float32) recording { return recording{r.user, r.session, samples} }

// typists returns 24 simulated takes of each of three users.
func typists() (all []recording) {
	set, _ := simulate.New("keystroke", 3, 1)
	for _, take := range set.Takes {
		if number, _ := strconv.Atoi(take.Take); number <= 6 {
			all = append(all, recording{take.User, take.Session, audio.Resample(take.Sound().Mono(), rate).Samples})
		}
	}
	return all
}

// probed returns six takes of each of four users: one probe through each user's own resonance.
func probed() (all []recording) {
	probe := synth.White(2*rate, parallel.Random(1, "probe"))
	for user := range 4 {
		for take := range 6 {
			random := parallel.Random(take, "probed", strconv.Itoa(user))
			sound := resonate(probe, float64(600+700*user)*(1+0.02*random.NormFloat64()), 0.9)
			audio.SetLevel(sound, 0.05*math.Exp(0.2*random.NormFloat64()))
			synth.AddWhite(sound, 1e-4, random)
			all = append(all, recording{strconv.Itoa(user), strconv.Itoa(take / 3), sound})
		}
	}
	return all
}

func resonate(samples []float32, hz, radius float64) []float32 {
	filter := []float32{1, 0, 0, float32(-2 * radius * math.Cos(2*math.Pi*hz/rate)), float32(radius * radius)}
	out := make([]float32, len(samples))
	f32.BiquadCascade(out, samples, filter, make([]float32, 4))
	return out
}

func atLevel(samples []float32, level float64) []float32 {
	samples = slices.Clone(samples)
	audio.SetLevel(samples, level)
	return samples
}

func generate(n int, at func(second float64) float64) []float32 {
	samples := make([]float32, n)
	for i := range samples {
		samples[i] = float32(at(float64(i) / rate))
	}
	return samples
}

// nobody returns sounds of n samples that nobody made, each of its own kind.
func nobody(n int, random *rand.Rand) map[string][]float32 {
	hz, knockAt := 150+2000*random.Float64(), 0.3+0.4*random.Float64()
	knock := func(t float64) float64 {
		if t < 0 {
			return 0
		}
		return math.Sin(2*math.Pi*hz/4*t) * math.Exp(-t/0.02)
	}
	sounds := map[string][]float32{
		"white noise": synth.White(n, random),
		"pink noise":  synth.Pink(n, rate, random),
		"rumble":      resonate(synth.White(n, random), 40, 0.98),
		"a tone":      generate(n, func(t float64) float64 { return math.Sin(2 * math.Pi * hz * t) }),
		"hum":         generate(n, func(t float64) float64 { return math.Mod(50*t, 1) - 0.5 }),
		"a sweep":     generate(n, func(t float64) float64 { return math.Sin(2 * math.Pi * (100 + hz/2*t) * t) }),
		"a knock":     generate(n, func(t float64) float64 { return knock(t - knockAt) }),
		"knocks":      generate(n, func(t float64) float64 { return knock(math.Mod(t, knockAt/2)) }),
	}
	for _, sound := range sounds {
		audio.SetLevel(sound, 0.01)
		synth.AddWhite(sound, 1e-4, random)
	}
	return sounds
}
