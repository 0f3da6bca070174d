package source

import (
	"errors"

	"earmark/harness/audio"
	"earmark/harness/dataset"
)

const (
	// MostHeldSamples, in all channels together, are decoded at once: 6 minutes of mono at 44.1 kHz.
	MostHeldSamples = 1 << 24
	blockSeconds    = 20
)

// stretcher is a file, or a part of one.
type stretcher interface {
	dataset.Source
	open() (*audio.File, error)
	stretch(audio.Header) (from, to int)
	read(*audio.File) (audio.Recording, error)
}

// LoadOrStream returns the recording or, if that is long, one without samples and a stream of them.
func LoadOrStream(from dataset.Source) (audio.Recording, *audio.Stream, error) {
	stored, ok := from.(stretcher)
	if !ok {
		recording, err := from.Load()
		return recording, nil, err
	}
	opened, err := stored.open()
	if err != nil {
		return audio.Recording{}, nil, err
	}
	defer opened.Close()
	first, end := stored.stretch(opened.Header)
	if (end-first)*opened.Channels <= MostHeldSamples || opened.CheckStretch(first, end) != nil {
		recording, err := stored.read(opened)
		return recording, nil, err
	}
	empty, err := opened.Read(first, first)
	blocks := func(length int, visit func(audio.Recording) error) error {
		return readBlocks(stored, first, first+length, visit)
	}
	return empty, &audio.Stream{Rate: opened.Rate, Length: end - first, Blocks: blocks}, err
}

func readBlocks(from stretcher, first, end int, visit func(audio.Recording) error) error {
	opened, err := from.open()
	if err != nil {
		return err
	}
	defer opened.Close()
	size := min(blockSeconds*opened.Rate, MostHeldSamples/opened.Channels)
	for ; first < end; first += size {
		block, err := opened.Read(first, min(first+size, end))
		if err != nil {
			return errors.Unwrap(err) // without the file's name, as the caller names the take
		}
		if err := visit(block); err != nil {
			return err
		}
		Release(from, block)
	}
	return nil
}
