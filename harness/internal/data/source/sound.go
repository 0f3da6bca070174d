package source

import (
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/signal/press"
)

// sound is a recording that is open for cutting. Of a file, it never holds more than a block.
type sound struct {
	name         string
	rate, length int
	fileEnd      time.Duration // the length of the file, of which the recording may be a stretch
	read         func(from, to int) (audio.Recording, error)
	stretch      func(start, end time.Duration) dataset.Source // counted from the start of the file
	close        func()
}

func openSound(take dataset.Take) (*sound, error) {
	if stored, ok := take.Audio.(stretch); ok {
		return stored.openSound()
	}
	recording, err := take.Audio.Load()
	if err != nil {
		return nil, err
	}
	s := &sound{name: take.Path, rate: recording.Rate, length: len(recording.Channels[0]), close: func() {}}
	s.fileEnd = s.duration()
	s.read = func(from, to int) (audio.Recording, error) { return samplesOf(recording, from, to), nil }
	s.stretch = func(start, end time.Duration) dataset.Source { return excerpt{take.Audio, start, end} }
	return s, nil
}

func (s stretch) openSound() (*sound, error) {
	opened, err := s.open()
	if err != nil {
		return nil, err
	}
	first, end, err := s.samples(opened)
	if err != nil {
		opened.Close()
		return nil, err
	}
	return &sound{
		name: s.path, rate: opened.Rate, length: end - first, close: opened.Close,
		fileEnd: time.Duration(opened.Length) * time.Second / time.Duration(opened.Rate),
		read:    func(from, to int) (audio.Recording, error) { return opened.Read(first+from, first+to) },
		stretch: func(start, end time.Duration) dataset.Source { return stretch{s.file, start, end} },
	}, nil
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
	s, err := openSound(dataset.Take{Audio: recording})
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.strokes()
}

// Excerpt returns up to that much of a recording, in one channel.
func Excerpt(recording dataset.Source, start, length time.Duration) (audio.Signal, error) {
	s, err := openSound(dataset.Take{Audio: recording})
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

// excerpt is a stretch of a sound that lies in no file.
type excerpt struct {
	whole      dataset.Source
	start, end time.Duration
}

func (e excerpt) Digest() (xxh3.Uint128, error) {
	whole, err := e.whole.Digest()
	return derive(whole, e.start.String(), e.end.String()), err
}

func (e excerpt) Load() (audio.Recording, error) {
	whole, err := e.whole.Load()
	return samplesOf(whole, audio.Samples(e.start, whole.Rate), audio.Samples(e.end, whole.Rate)), err
}

func samplesOf(r audio.Recording, from, to int) audio.Recording {
	r.Channels = slice.Map(r.Channels, func(channel []float32) []float32 { return channel[from:to] })
	return r
}

// failedCut is the start of a recording that gave no cut. Its digest is not that of a usable take.
type failedCut struct {
	dataset.Source
	failure string
}

func (f failedCut) Digest() (xxh3.Uint128, error) {
	start, err := f.Source.Digest()
	return derive(start, f.failure), err
}
