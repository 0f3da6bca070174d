package audio

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	buffers "earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/signal/dsp"
)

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
	loop.digest = xxh3.Hash128Seed(buffers.Bytes(sound.Samples), uint64(sound.Rate))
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
