package survey

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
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

// pressesIn counts the key presses at the beginning of a take. It is 0 unless the take sounds like typing.
func pressesIn(take dataset.Take) int {
	const fewestPresses = 4
	signal, err := source.Excerpt(take.Audio, 0, 20*time.Second)
	if err != nil || !isClicks(signal) {
		return 0
	}
	strokes, err := source.Strokes(take.Audio)
	if err != nil || len(strokes) < fewestPresses {
		return 0
	}
	return len(strokes)
}

// isClicks tells typing from speech: its loud stretches are all far shorter than a syllable.
func isClicks(s audio.Signal) bool {
	const block, longestClick = 10 * time.Millisecond, 4 // blocks
	var levels []float64
	for samples := range slices.Chunk(s.Samples, max(audio.Samples(block, s.Rate), 2)) {
		levels = append(levels, float64(f32.Variance(samples)))
	}
	if levels == nil {
		return false
	}
	loud := slices.Sorted(slices.Values(levels))[len(levels)*98/100] / 4
	var blocks, stretches int
	for i, level := range levels {
		if level >= loud {
			blocks++
			if i == 0 || levels[i-1] < loud {
				stretches++
			}
		}
	}
	return blocks < longestClick*stretches
}

// phraseLength is the number of keys in each take, if all are of one typed phrase, and otherwise 0.
func (s *Survey) phraseLength() int {
	const longestPhrase = 60
	sample := slice.Sample(s.heard(), 2*sampledTakes)
	counts := slice.Map(sample, func(one *sound) int { return pressesIn(*one.Take) })
	if len(counts) == 0 {
		return 0
	}
	// About half of the takes are counted right. Of two counts that are as common, the larger is the
	// likelier, since presses are missed more often than made up.
	usual := slices.MaxFunc(slice.GroupBy(counts, func(count int) int { return count }), func(a, b []int) int {
		return cmp.Or(len(a)-len(b), a[0]-b[0])
	})[0]
	isNear := func(count int) bool { return 4*count >= 3*usual && 4*count <= 5*usual }
	if share(counts, isNear) < 0.75 || usual > longestPhrase {
		return 0
	}
	return usual
}
