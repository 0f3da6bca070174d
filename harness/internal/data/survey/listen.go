package survey

import (
	"context"
	"slices"
	"sync/atomic"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/validity/leak"
	"earmark/harness/internal/validity/quality"
)

// sound is what one take's audio is like.
type sound struct {
	*dataset.Take
	quality.Recorder
	facts     quality.Facts
	failure   string     // why the check of takes fails it
	onset     float32    // seconds
	unpicked  error      // why the wanted channel cannot be used, so that the first was measured
	character *character // only for some takes, spread over all
	print     leak.Print
	err       error
}

// listen reads every take, and judges it as a run does.
func (s *Survey) listen(ctx context.Context, progress func(done, total int)) error {
	takes := s.Data.Takes
	if takes[0].Audio == nil {
		return nil
	}
	const heldAtOnce = 4 // a take may last an hour
	const characterised = 200
	sounds := make([]*sound, len(takes))
	var done atomic.Int64
	err := parallel.ForAtMost(ctx, heldAtOnce, len(takes), func(i int) error {
		sounds[i] = measure(&takes[i], s.channel, i%(1+len(takes)/characterised) == 0)
		if progress != nil {
			progress(int(done.Add(1)), len(takes))
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.unreadable = slice.Filter(sounds, func(one *sound) bool { return one.err != nil && one.Failure == "" })
	s.sounds = slices.DeleteFunc(sounds, func(one *sound) bool { return one.err != nil })
	checked := s.forChecks()
	for i, reason := range quality.Failures(checked, checked) {
		s.sounds[i].failure = reason.String()
	}
	return nil
}

func measure(take *dataset.Take, channel audio.Channel, characterise bool) *sound {
	recording, err := take.Audio.Load()
	s := &sound{Take: take, Recorder: quality.RecorderOf(recording), err: err}
	if err != nil {
		return s
	}
	defer source.Release(take.Audio, recording)
	signal, err := recording.Pick(channel)
	if err != nil {
		s.unpicked, signal = err, audio.Signal{Rate: recording.Rate, Samples: recording.Channels[0]}
	}
	s.print = leak.OfSound(recording)
	audio.RemoveOffset(signal.Samples) // in place, as the recording is needed no more
	s.facts = quality.Measure(signal)
	onset, found := audio.Onset(signal)
	s.onset = float32(onset) / float32(s.Rate)
	if found && characterise {
		s.character = &character{
			impulsive: isImpulsive(signal), low: isLow(signal), clicks: isClicks(signal),
			seconds: s.facts.Seconds,
			steady:  isSteady(audio.Signal{Rate: s.Rate, Samples: signal.Samples[onset:]}),
		}
	}
	return s
}

func (s *Survey) forChecks() []quality.Take {
	return slice.Map(s.sounds, func(one *sound) quality.Take {
		return quality.Take{
			User: one.User, Session: one.Session, Place: one.Place(), Recorded: one.Recorder, Facts: &one.facts,
		}
	})
}

// heard leaves out the silent takes.
func (s *Survey) heard() []*sound {
	return slice.Filter(s.sounds, func(one *sound) bool { return !one.facts.Silent() })
}
