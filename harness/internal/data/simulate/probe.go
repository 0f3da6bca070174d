package simulate

import (
	"math"
	"time"

	"earmark/harness/audio"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/signal/synth"
)

// probeLevel is the root mean square of built-in probes and of rendered takes.
const probeLevel = 0.1

// builtInProbe returns the probe of that name, for a playback of that duration.
func builtInProbe(name string, duration time.Duration, seedValue int) *audio.Loop {
	return audio.NewLoop(func(rate int) (samples []float32) {
		switch name {
		case "chirp":
			samples = chirp(audio.Samples(duration, rate), rate)
		case "jingle":
			samples = jingle(rate)
		default:
			// The spare second leads into the take, so that no noise is heard twice.
			samples = synth.White(audio.Samples(duration+time.Second, rate), parallel.Random(seedValue, "probe"))
		}
		audio.SetLevel(samples, probeLevel)
		return samples
	})
}

// chirp rises by equal intervals in equal times, from 100 Hz to just below half the rate.
func chirp(n, rate int) []float32 {
	const lowest, fadeSeconds = 100, 0.005
	growth := math.Log(0.49*float64(rate)/lowest) / float64(n)
	samples := make([]float32, n)
	for i := range samples {
		cycles := lowest / float64(rate) * math.Expm1(growth*float64(i)) / growth
		fade := min(1, float64(min(i+1, n-i))/(fadeSeconds*float64(rate)))
		samples[i] = float32(fade * math.Sin(2*math.Pi*cycles))
	}
	return samples
}

// jingle is a second of a plucked string playing a rising major chord, C4 to C5. Its last
// notes ring on into its beginning, so it loops without a click.
func jingle(rate int) []float32 {
	const middleC, attackSeconds = 261.63, 0.003
	samples := make([]float32, rate)
	for note, semitones := range []float64{0, 4, 7, 12} {
		pitch := middleC * math.Exp2(semitones/12)
		for harmonic := 1.0; harmonic*pitch < min(16000, 0.49*float64(rate)); harmonic++ {
			lifetime := 0.2 / math.Sqrt(harmonic)
			step := 2 * math.Pi * harmonic * pitch / float64(rate)
			turn := complex(math.Cos(step), math.Sin(step)) * complex(math.Exp(-1/(lifetime*float64(rate))), 0)
			partial := complex(math.Pow(harmonic, -1.5), 0)
			for i := range rate {
				partial *= turn
				attack := min(1, float64(i)/(attackSeconds*float64(rate)))
				samples[(note*rate/4+i)%rate] += float32(attack * imag(partial))
			}
		}
	}
	return samples
}
