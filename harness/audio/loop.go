package audio

import (
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"

	buffers "earmark/harness/internal/base/memory"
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
