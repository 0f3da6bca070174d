package survey

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/check"
	"earmark/harness/internal/confound"
	"earmark/harness/internal/leak"
	"earmark/harness/internal/parallel"
	"earmark/harness/internal/slice"
)

// sound is what one take's audio is like.
type sound struct {
	*dataset.Take
	confound.Recorder
	facts     check.Facts
	failure   string  // why the check of takes fails it
	onset     float32 // seconds
	impulsive bool    // nearly all of its energy comes at once
	steady    bool    // its level hardly changes after the onset
	low       bool    // nearly all of its energy lies below 8 kHz, as that of speech does
	unpicked  error   // why the wanted channel cannot be used, so that the first was measured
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
	sounds := make([]sound, len(takes))
	var done atomic.Int64
	err := parallel.ForAtMost(ctx, heldAtOnce, len(takes), func(i int) error {
		sounds[i] = measure(&takes[i], s.channel)
		if progress != nil {
			progress(int(done.Add(1)), len(takes))
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.unreadable = slice.Filter(sounds, func(one sound) bool { return one.err != nil })
	s.sounds = slices.DeleteFunc(sounds, func(one sound) bool { return one.err != nil })
	for i, reason := range check.Failures(s.forChecks(), s.forChecks()) {
		s.sounds[i].failure = reason
	}
	return nil
}

func measure(take *dataset.Take, channel audio.Channel) sound {
	recording, err := take.Audio.Load()
	s := sound{Take: take, Recorder: confound.RecorderOf(recording), err: err}
	if err != nil {
		return s
	}
	signal, err := recording.Pick(channel)
	if err != nil {
		s.unpicked, signal = err, audio.Signal{Rate: recording.Rate, Samples: recording.Channels[0]}
	}
	s.print = leak.OfSound(recording)
	audio.RemoveOffset(signal.Samples) // in place, as the recording is needed no more
	s.facts = check.Measure(signal)
	if onset, found := audio.Onset(signal); found {
		s.onset, s.impulsive = float32(onset)/float32(s.Rate), isImpulsive(signal)
		s.low = isLow(signal)
		s.steady = isSteady(audio.Signal{Rate: s.Rate, Samples: signal.Samples[onset:]})
	}
	return s
}

func (s *Survey) forChecks() []check.Take {
	takes := make([]check.Take, len(s.sounds))
	for i := range s.sounds {
		one := &s.sounds[i]
		takes[i] = check.Take{User: one.User, Session: one.Session, Place: one.Place(), Facts: &one.facts}
	}
	return takes
}

// heard leaves out the silent takes.
func (s *Survey) heard() []sound {
	return slice.Filter(s.sounds, func(one sound) bool { return !one.facts.Silent() })
}

func (s *Survey) mostly(test func(sound) bool) bool { return share(s.heard(), test) > 0.8 }

func isImpulsive(s audio.Signal) bool {
	const longest, share = 2 * time.Second, 0.9
	if s.Duration() > longest {
		return false
	}
	reach, peak := audio.Samples(3*time.Millisecond, s.Rate), f32.MaxIdx(s.Samples)
	near := s.Samples[max(0, peak-reach):min(len(s.Samples), peak+reach)]
	return len(s.Samples) > 3*reach && f32.SumOfSquares(near) > share*f32.SumOfSquares(s.Samples)
}

// isLow goes by how alike neighbouring samples are: for a tone, that is the cosine of its step in phase.
func isLow(s audio.Signal) bool {
	const meanFrequency = 4000 // Hz
	power := float64(f32.SumOfSquares(s.Samples))
	correlation := float64(f32.DotProduct(s.Samples[1:], s.Samples)) / power
	return s.Rate > speechRate && correlation > math.Cos(2*math.Pi*meanFrequency/float64(s.Rate))
}

func isSteady(s audio.Signal) bool {
	const fewestBlocks, spread = 8, 2
	var levels []float64
	for block := range slices.Chunk(s.Samples, audio.Samples(50*time.Millisecond, s.Rate)) {
		levels = append(levels, audio.Level(block))
	}
	slices.Sort(levels)
	return len(levels) >= fewestBlocks && levels[len(levels)-1] < spread*levels[len(levels)/4]
}
