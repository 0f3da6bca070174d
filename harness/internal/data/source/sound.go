package source

import (
	"errors"
	"fmt"
	"time"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/signal/press"
)

// sound is a recording that is open for reading in parts. Of a file, it never holds more than was asked for.
type sound struct {
	name         string
	rate, length int
	file         *audio.File     // nil for a simulated sound
	first        int             // the sample of the file at which the recording begins
	held         audio.Recording // where there is no file
}

func openSound(name string, from dataset.Source) (*sound, error) {
	if stored, ok := from.(stretch); ok {
		return stored.openSound()
	}
	held, err := from.Load()
	if err != nil {
		return nil, err
	}
	return &sound{name: name, rate: held.Rate, length: len(held.Channels[0]), held: held}, nil
}

func (s *sound) close() {
	if s.file != nil {
		s.file.Close()
	}
}

func (s *sound) read(from, to int) (audio.Recording, error) {
	if s.file == nil {
		return samplesOf(s.held, from, to), nil
	}
	return s.file.Read(s.first+from, s.first+to)
}

// fileEnd is the length of the file, of which the recording may be a stretch.
func (s *sound) fileEnd() time.Duration {
	if s.file == nil {
		return s.duration()
	}
	return time.Duration(s.file.Length) * time.Second / time.Duration(s.rate)
}

func (s *sound) duration() time.Duration {
	return time.Duration(s.length) * time.Second / time.Duration(s.rate)
}

// mono reads the mean of the channels or, where they cancel, the first.
func (s *sound) mono(from, to int) ([]float32, error) {
	block, err := s.read(from, to)
	if err != nil {
		return nil, err
	}
	if mean, err := block.Pick(audio.Mean); err == nil {
		return mean.Samples, nil
	}
	return block.Channels[0], nil
}

func (s *sound) strokes() ([]press.Stroke, error) {
	if err := press.CheckRate(s.rate); err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	return press.Find(s.rate, s.length, s.mono)
}

func (s *sound) presses() (marks []Mark, unsettled bool, err error) {
	strokes, err := s.strokes()
	_, unsettled = press.Unsettled(strokes)
	return slice.Map(strokes, func(stroke press.Stroke) Mark {
		at := time.Duration(stroke.Press * float64(time.Second)).Round(time.Millisecond)
		return Mark{Start: at, End: at}
	}), unsettled, err
}

// Strokes returns the key presses in a recording of any length.
func Strokes(recording dataset.Source) ([]press.Stroke, error) {
	s, err := openSound("", recording)
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.strokes()
}

// Excerpt returns up to that much of a recording, in one channel.
func Excerpt(recording dataset.Source, start, length time.Duration) (audio.Signal, error) {
	s, err := openSound("", recording)
	if err != nil {
		return audio.Signal{}, err
	}
	defer s.close()
	from := audio.Samples(start, s.rate)
	if from >= s.length {
		return audio.Signal{}, fmt.Errorf("%s lasts %v, so it has nothing from %v on", s.name, s.duration(), start)
	}
	samples, err := s.mono(from, min(s.length, from+audio.Samples(length, s.rate)))
	return audio.Signal{Rate: s.rate, Samples: samples}, err
}

func samplesOf(r audio.Recording, from, to int) audio.Recording {
	r.Channels = slice.Map(r.Channels, func(channel []float32) []float32 { return channel[from:to] })
	return r
}

const (
	// MostHeldSamples, in all channels together, are decoded at once: 6 minutes of mono at 44.1 kHz.
	MostHeldSamples = 1 << 24
	blockSeconds    = 20
)

// LoadOrStream returns the recording or, if that is a long one in a file, one without samples and a stream of them.
func LoadOrStream(from dataset.Source) (audio.Recording, *audio.Stream, error) {
	s, err := openSound("", from)
	if err != nil {
		return audio.Recording{}, nil, err
	}
	defer s.close()
	if s.file == nil || s.length*s.file.Channels <= MostHeldSamples ||
		s.file.CheckStretch(s.first, s.first+s.length) != nil {
		recording, err := s.read(0, s.length)
		return recording, nil, err
	}
	empty, err := s.read(0, 0)
	return empty, &audio.Stream{Rate: s.rate, Length: s.length, Blocks: from.(stretch).blocks}, err
}

func (s stretch) blocks(length int, visit func(audio.Recording) error) error {
	sound, err := s.openSound()
	if err != nil {
		return err
	}
	defer sound.close()
	size := min(blockSeconds*sound.rate, MostHeldSamples/sound.file.Channels)
	for at := 0; at < length; at += size {
		block, err := sound.read(at, min(at+size, length))
		if err != nil {
			return errors.Unwrap(err) // without the file's name, as the caller names the take
		}
		if err := visit(block); err != nil {
			return err
		}
		Release(s, block)
	}
	return nil
}
