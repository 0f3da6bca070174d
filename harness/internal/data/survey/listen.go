package survey

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/lfs"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/validity/quality"
)

// sound is what one take's audio is like.
type sound struct {
	*dataset.Take
	quality.Recorder
	facts     quality.Facts
	err       error
	cancels   bool       // the wanted channel cannot be used, so that the first was measured
	onset     float32    // seconds
	character *character // only for some takes, spread over all
}

// listen reads the takes, so that all that cannot be read are known at once. It judges none: the trial does.
func (s *Survey) listen(ctx context.Context, takes []dataset.Take, channel audio.Channel) error {
	s.checkClock(ctx)
	if takes[0].Audio == nil {
		return nil
	}
	const heldAtOnce = 4 // a take may last an hour
	const characterised = 200
	sounds := make([]*sound, len(takes))
	var done atomic.Int64
	err := parallel.ForAtMost(ctx, heldAtOnce, len(takes), func(i int) error {
		sounds[i] = &sound{Take: &takes[i]}
		sounds[i].read(channel, i%(1+len(takes)/characterised) == 0)
		if s.Progress != nil {
			s.Progress("listening", int(done.Add(1)), len(takes))
		}
		return nil
	})
	if err != nil {
		return err
	}
	var clipped, pointers, damaged []string
	for _, one := range sounds {
		switch {
		case one.err == nil:
			s.sounds = append(s.sounds, one)
			if one.facts.Clipped {
				clipped = append(clipped, one.Place())
			}
		case errors.Is(one.err, lfs.ErrPointer): // leaving them out would hide a part of the data
			pointers, s.refusal = append(pointers, one.Place()), one.err
		case one.Failure == "":
			damaged, s.unreadable = append(damaged, one.err.Error()), append(s.unreadable, one)
		}
	}
	s.list("Git LFS pointers in place of the recordings (run `git lfs pull`)", "take", pointers)
	s.list("sound that cannot be read", "take", damaged)
	s.list("clipping", "take", clipped)
	if s.channelsCancel() {
		s.problem("the channels of some takes cancel in their mean, or the chosen one is missing")
	}
	if low, high := s.rates(); low < high {
		s.problem("mixed rates: %s", s.tally(rateOf))
	}
	return nil
}

func (s *sound) read(channel audio.Channel, characterise bool) {
	recording, err := s.Audio.Load()
	if s.err = err; err != nil {
		return
	}
	defer source.Release(s.Audio, recording)
	s.Recorder = quality.RecorderOf(recording)
	signal, err := recording.Pick(channel)
	if err != nil {
		s.cancels, signal = true, audio.Signal{Rate: recording.Rate, Samples: recording.Channels[0]}
	}
	audio.RemoveOffset(signal.Samples) // in place, as the recording is needed no more
	s.facts = quality.Measure(signal)
	onset, found := audio.Onset(signal)
	s.onset = float32(onset) / float32(s.Rate)
	if found && characterise {
		s.character = characterOf(signal, onset)
	}
}

// heard lists the takes that are not silent.
func (s *Survey) heard() []*sound {
	return slice.Filter(s.sounds, func(one *sound) bool { return !one.facts.Silent() })
}

func (s *Survey) channelsCancel() bool {
	return slices.ContainsFunc(s.sounds, func(one *sound) bool { return one.cancels })
}

// rates returns the lowest and the highest.
func (s *Survey) rates() (low, high int) {
	for _, one := range s.sounds {
		low, high = min(cmp.Or(low, one.Rate), one.Rate), max(high, one.Rate)
	}
	return low, high
}
