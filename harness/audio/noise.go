package audio

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tphakala/simd/f32"
	"github.com/zeebo/xxh3"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/signal/dsp"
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

// Loop is a sound that repeats without end, at any rate. It is safe for concurrent use.
type Loop struct {
	period  func(rate int) []float32
	periods sync.Map // rate to func() []float32
	digest  xxh3.Uint128
}

// NewLoop repeats what period returns, which it asks for once for each rate.
func NewLoop(period func(rate int) []float32) *Loop { return &Loop{period: period} }

// ReadLoop repeats the mean of a file's channels.
func ReadLoop(path string) (*Loop, error) {
	recording, err := Read(path, nil)
	if err != nil {
		return nil, err
	}
	sound := recording.Mono()
	if Level(sound.Samples) == 0 {
		return nil, fmt.Errorf("%s is silent; choose a file that holds sound", path)
	}
	loop := NewLoop(func(rate int) []float32 { return Resample(sound, rate).Samples })
	loop.digest = xxh3.Hash128Seed(memory.Bytes(sound.Samples), uint64(sound.Rate))
	return loop, nil
}

// Digest is a hash of the sound that ReadLoop read. It is zero for any other loop.
func (l *Loop) Digest() xxh3.Uint128 { return l.digest }

// Play returns a new slice of n samples of the loop. from may be any sample, even a negative one.
func (l *Loop) Play(rate, from, n int) []float32 {
	once, _ := l.periods.LoadOrStore(rate, sync.OnceValue(func() []float32 { return l.period(rate) }))
	period := once.(func() []float32)()
	return dsp.Repeat(period, from, n)
}

// medleyLength is enough for takes to meet different stretches, and little enough to keep in memory.
const medleyLength = time.Minute

// readMedley joins recordings from a folder, drawn in one fixed order and brought to one level.
func readMedley(folder string) (*Loop, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && HasSoundName(name) && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	var sounds []Signal
	var length time.Duration
	for _, i := range parallel.Random(0, "medley").Perm(len(names)) {
		recording, err := Read(filepath.Join(folder, names[i]), nil)
		if err != nil {
			return nil, err
		}
		if sound := recording.Mono(); Level(sound.Samples) > 0 {
			SetLevel(sound.Samples, 1)
			sounds = append(sounds, sound)
			length += sound.Duration()
		}
		if length >= medleyLength {
			break
		}
	}
	if length == 0 {
		return nil, fmt.Errorf("%s holds no recording with sound; choose a folder that does", folder)
	}
	return NewLoop(func(rate int) (samples []float32) {
		for _, sound := range sounds {
			samples = append(samples, Resample(sound, rate).Samples...)
		}
		return samples
	}), nil
}
