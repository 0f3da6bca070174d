package audio

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/signal/synth"
	"earmark/harness/setting"
)

// Noise is what the last audio step adds.
type Noise struct {
	Type string       `key:"type" default:"white" oneof:"white pink speech file" help:"The kind of noise. Pink falls by 3 dB an octave from 20 Hz. Speech comes from the dataset fsdd, which has nothing above 4 kHz."`
	File setting.Path `key:"file" help:"A recording of noise, or a folder of them; it implies type: file. Each take gets a random stretch of it, looped if need be."`
	SNR  float64      `key:"snr" required:"true" min:"-100" max:"200" unit:"dB" help:"The signal-to-noise ratio: the level of the cut minus that of the noise."`
}

// Check refuses a type that contradicts the file.
func (n Noise) Check() error {
	switch {
	case n.File != "" && n.Type == "pink":
		return setting.Errorf("file", "give either pink or a file, not both")
	case n.File == "" && n.Type == "file":
		return setting.Errorf("type", "name the recording with the key file")
	}
	return nil
}

// NoiseSource adds one kind of noise. It is safe for concurrent use.
type NoiseSource struct {
	noise Noise
	file  *Loop
}

// Prepare reads the noise's file, if it has one.
func (n Noise) Prepare() (*NoiseSource, error) {
	switch {
	case n.File == "" && n.Type == "speech":
		return nil, errors.New("speech as noise needs the dataset fsdd; get it with `earmark fetch fsdd`, " +
			"or name your own recordings with the key noise.file")
	case n.File == "":
		return &NoiseSource{noise: n}, nil
	}
	read := ReadLoop
	if info, err := os.Stat(string(n.File)); err == nil && info.IsDir() {
		read = readMedley
	}
	file, err := read(string(n.File))
	if err != nil {
		return nil, fmt.Errorf("noise file: %w", err)
	}
	return &NoiseSource{n, file}, nil
}

// Add returns a copy of the signal with noise whose level lies exactly the SNR below its own.
func (s *NoiseSource) Add(sig Signal, random *rand.Rand) Signal {
	noisy := s.draw(len(sig.Samples), sig.Rate, random)
	SetLevel(noisy, Level(sig.Samples)*synth.Gain(-s.noise.SNR))
	f32.Add(noisy, noisy, sig.Samples)
	return Signal{sig.Rate, noisy}
}

func (s *NoiseSource) draw(n, rate int, random *rand.Rand) []float32 {
	switch {
	case s.file != nil:
		return s.file.Play(rate, random.Int(), n)
	case s.noise.Type == "pink":
		return synth.Pink(n, rate, random)
	}
	return synth.White(n, random)
}
