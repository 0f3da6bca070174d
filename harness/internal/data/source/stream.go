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

// LoadOrStream returns the recording or, if that is long, one without samples and a stream of them.
func LoadOrStream(from dataset.Source) (audio.Recording, *audio.Stream, error) {
	stored, ok := from.(stretch)
	if !ok {
		recording, err := from.Load()
		return recording, nil, err
	}
	opened, err := stored.open()
	if err != nil {
		return audio.Recording{}, nil, err
	}
	defer opened.Close()
	first, end, err := stored.samples(opened)
	if err != nil {
		return audio.Recording{}, nil, err
	}
	if (end-first)*opened.Channels <= MostHeldSamples || opened.CheckStretch(first, end) != nil {
		recording, err := opened.Read(first, end)
		return recording, nil, err
	}
	empty, err := opened.Read(first, first)
	blocks := func(length int, visit func(audio.Recording) error) error {
		return readBlocks(stored, first, first+length, visit)
	}
	return empty, &audio.Stream{Rate: opened.Rate, Length: end - first, Blocks: blocks}, err
}

func readBlocks(from stretch, first, end int, visit func(audio.Recording) error) error {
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
