package survey

import (
	"cmp"
	"slices"
	"time"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
)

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
