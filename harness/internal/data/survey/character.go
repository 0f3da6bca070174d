package survey

import (
	"math"
	"slices"
	"time"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
)

// character is what decides the system that is drafted.
type character struct {
	impulsive bool // nearly all of its energy comes at once
	steady    bool // its level hardly changes after the onset
	low       bool // most of its energy lies at low frequencies, as that of speech does
	clicks    bool // it is short bursts, as typing is
	length    time.Duration
}

func characterOf(s audio.Signal, onset int) *character {
	return &character{
		impulsive: isImpulsive(s), low: isLow(s), clicks: isClicks(s), length: s.Duration(),
		steady: isSteady(audio.Signal{Rate: s.Rate, Samples: s.Samples[onset:]}),
	}
}

func (s *Survey) mostly(test func(*character) bool) bool {
	known := slice.Filter(s.sounds, func(one *sound) bool { return one.character != nil })
	return share(known, func(one *sound) bool { return test(one.character) }) > 0.8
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
