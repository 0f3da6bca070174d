package survey

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tphakala/simd/f32"
	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/parallel"
	"earmark/harness/internal/source"
)

// sound is what one take's audio is like.
type sound struct {
	*dataset.Take
	audio.Header
	fingerprint     xxh3.Uint128
	duration, onset float64 // seconds
	level           float64 // dB below full scale
	silent, clipped bool
	impulsive       bool // nearly all of its energy comes at once
	steady          bool // its level hardly changes after the onset
	err             error
}

func (s *Survey) listen(ctx context.Context, progress func(done, total int)) error {
	takes := s.Data.Takes
	if takes[0].Audio == nil {
		return nil
	}
	const heldAtOnce = 4 // a take may last an hour
	sounds := make([]sound, len(takes))
	var done atomic.Int64
	err := parallel.ForAtMost(ctx, heldAtOnce, len(takes), func(i int) error {
		sounds[i] = measure(&takes[i])
		if progress != nil {
			progress(int(done.Add(1)), len(takes))
		}
		return nil
	})
	for _, one := range sounds {
		if one.err != nil {
			s.unreadable, s.spoilt = append(s.unreadable, one.err.Error()), append(s.spoilt, one.Take)
		}
	}
	const mostShown = 5
	for _, message := range s.unreadable[:min(mostShown, len(s.unreadable))] {
		s.problem("unreadable: %s", message)
	}
	if len(s.unreadable) > mostShown {
		s.problem("unreadable: %d more", len(s.unreadable)-mostShown)
	}
	s.sounds = slices.DeleteFunc(sounds, func(one sound) bool { return one.err != nil })
	return err
}

func measure(take *dataset.Take) sound {
	recording, err := take.Audio.Load()
	s := sound{Take: take,
		Header: audio.Header{Format: "simulated", Rate: recording.Rate, Channels: len(recording.Channels)}, err: err}
	if stored, ok := take.Audio.(source.Stored); ok && err == nil {
		s.Header, s.err = stored.Header()
	}
	if s.err != nil {
		return s
	}
	s.fingerprint, s.clipped = recording.Fingerprint(), slices.ContainsFunc(recording.Channels, isClipped)
	signal := recording.Mono()
	onset, sounds := audio.Onset(signal)
	s.duration, s.onset = float64(len(signal.Samples))/float64(s.Rate), float64(onset)/float64(s.Rate)
	s.silent = !sounds
	if sounds {
		s.level = 20 * math.Log10(max(audio.Level(signal.Samples), 1e-20))
		s.impulsive, s.steady = isImpulsive(signal), isSteady(audio.Signal{Rate: s.Rate,
			Samples: signal.Samples[onset:]})
	}
	return s
}

// isClipped looks for a flat top at full scale, or for many samples there. One alone is a normalised peak.
func isClipped(samples []float32) bool {
	const fullScale, flatTop, many = 0.99, 3, 10
	peak := f32.MaxAbs(samples)
	if peak < fullScale {
		return false
	}
	run, all := 0, 0
	for _, sample := range samples {
		if max(sample, -sample) < peak*(1-1.0/(1<<14)) {
			run = 0
			continue
		}
		run, all = run+1, all+1
		if run == flatTop || all == many {
			return true
		}
	}
	return false
}

func isImpulsive(s audio.Signal) bool {
	const longest, share = 2 * time.Second, 0.9
	if s.Duration() > longest {
		return false
	}
	reach, peak := audio.Samples(3*time.Millisecond, s.Rate), f32.MaxIdx(s.Samples)
	near := s.Samples[max(0, peak-reach):min(len(s.Samples), peak+reach)]
	return len(s.Samples) > 3*reach && f32.SumOfSquares(near) > share*f32.SumOfSquares(s.Samples)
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

// places says where the sounds lie that pass a test.
func places(sounds []sound, test func(sound) bool) (found []string) {
	for _, s := range sounds {
		if test(s) {
			found = append(found, s.Place())
		}
	}
	return found
}

func (s *Survey) mostly(test func(sound) bool) bool {
	return 10*len(places(s.sounds, test)) > 9*len(s.sounds)
}

// heard leaves out the silent takes.
func (s *Survey) heard() []sound {
	return slices.DeleteFunc(slices.Clone(s.sounds), func(one sound) bool { return one.silent })
}
