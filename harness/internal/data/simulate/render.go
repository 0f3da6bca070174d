package simulate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/tphakala/simd/f32"
	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/signal/dsp"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/setting"
)

// MaxResponse is the longest impulse response that is rendered.
const MaxResponse = 20 * time.Second

// Rendering says how impulse responses become recordings.
type Rendering struct {
	Probe     string        `key:"probe" default:"white" oneof:"white chirp jingle file" help:"The sound that is played: white noise, an exponential sweep, four plucked notes, or probe_file."`
	ProbeFile setting.Path  `key:"probe_file" help:"A recording to play, looped if it is shorter than the take. It implies probe: file."`
	Length    time.Duration `key:"length" default:"1s" min:"1ms" max:"10m" help:"How long each take lasts."`
	SNR       float64       `key:"snr" default:"40" min:"-100" max:"200" unit:"dB" help:"The signal-to-noise ratio of the white noise that simulates the microphone."`
	Delay     time.Duration `key:"delay" default:"0s" min:"0s" max:"1m" help:"The longest playback delay: each take starts at a random point up to this far into the probe. With 0s, all start at its beginning."`
	Drift     float64       `key:"drift" default:"0" min:"0" max:"1000" unit:"ppm" help:"The largest error of the recorder's clock, in parts per million. Each take gets a random error up to this."`
	Takes     int           `key:"takes" default:"1" min:"1" max:"1000" help:"Takes to render from each response. They differ only in noise, delay and drift."`
}

// Check refuses a probe that contradicts the file.
func (r Rendering) Check() error {
	switch {
	case r.ProbeFile != "" && r.Probe != "white" && r.Probe != "file":
		return setting.Errorf("probe_file", "give either %s or a file, not both", r.Probe)
	case r.ProbeFile == "" && r.Probe == "file":
		return setting.Errorf("probe", "name the recording with the key probe_file")
	}
	return nil
}

// Renderer plays a probe through impulse responses. It is safe for concurrent use.
type Renderer struct {
	settings Rendering
	seed     int
	probe    *audio.Loop
}

// NewRenderer reads the probe's file, if there is one.
func NewRenderer(r Rendering, seed int) (*Renderer, error) {
	if r.ProbeFile == "" {
		return &Renderer{r, seed, builtInProbe(r.Probe, r.Length+r.Delay, seed)}, nil
	}
	probe, err := audio.ReadLoop(string(r.ProbeFile))
	if err != nil {
		return nil, fmt.Errorf("probe file: %w", err)
	}
	return &Renderer{r, seed, probe}, nil
}

// Probe returns what is played: enough for a take's length and the longest delay.
func (r *Renderer) Probe(rate int) audio.Signal {
	n := audio.Samples(r.settings.Length+r.settings.Delay, rate)
	return audio.Signal{Rate: rate, Samples: r.probe.Play(rate, 0, n)}
}

// Digest covers the settings, the seed and the probe file's sound, but not its name.
func (r *Renderer) Digest() xxh3.Uint128 {
	// run.json records this, so the text stays the same wherever the takes do.
	s := r.settings
	text := fmt.Appendf(nil, "{%v  %v %v %v %v} %v %v",
		s.Probe, s.Length, s.SNR, s.Delay, s.Takes, r.seed, r.probe.Digest())
	if s.Drift > 0 {
		text = fmt.Append(text, " drift ", s.Drift)
	}
	return xxh3.Hash128(text)
}

// Render returns what a microphone would hear once the probe has filled the response. Each
// channel is aligned on its first arrival and brought to one level, so the delay and gain of
// the equipment are lost. The identity names the take, and decides its noise, delay and drift.
func (r *Renderer) Render(response audio.Recording, identity string) (audio.Recording, error) {
	rate := response.Rate
	n := audio.Samples(r.settings.Length, rate)
	delay := parallel.Random(r.seed, "render delay", identity).IntN(audio.Samples(r.settings.Delay, rate) + 1)
	drift := r.settings.Drift / 1e6 * (2*parallel.Random(r.seed, "render drift", identity).Float64() - 1)
	rendered := audio.Recording{Rate: rate, Channels: make([][]float32, len(response.Channels))}
	work := dsp.BorrowMemory()
	defer work.Return()
	for c, taps := range response.Channels {
		if len(taps) == 0 || len(taps) > audio.Samples(MaxResponse, rate) {
			length := audio.Signal{Rate: rate, Samples: taps}.Duration()
			return audio.Recording{}, fmt.Errorf("an impulse response has from one sample to %s, and this lasts %s; "+
				"if it is a recording, leave out render", MaxResponse, length)
		}
		history := len(taps) - 1
		play := func(from, count int) []float32 {
			played := r.probe.Play(rate, from+arrival(taps)-history, history+count)
			return dsp.NewConvolver(work, played, len(taps)).Apply(taps)
		}
		heard := memory.Samples(n)
		copy(heard, dsp.Stretch(play, float64(delay), 1+drift, n))
		audio.SetLevel(heard, probeLevel)
		random := parallel.Random(r.seed, "render noise", identity, strconv.Itoa(c))
		synth.AddWhite(heard, audio.Level(heard)*synth.Gain(-r.settings.SNR), random)
		rendered.Channels[c] = heard
	}
	return rendered, nil
}

// arrival is the first tap that reaches half the peak.
func arrival(taps []float32) int {
	half := float64(f32.MaxAbs(taps)) / 2
	return slices.IndexFunc(taps, func(tap float32) bool { return math.Abs(float64(tap)) >= half })
}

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
