package metric

import (
	"cmp"
	"math"
	"slices"

	"earmark/harness/score"
)

const (
	cachedTrials  = 1 << 16 // up to this many stay in the processor's cache, and get a bucket each
	fewBuckets    = 1024    // for more, so that the places being written stay there
	copiedTrials  = 1 << 20 // up to this many are dealt from a copy, which is faster than in place
	insertionSize = 24
	maxDepth      = 6 // scores that are still clumped by then get a comparison sort
)

// sortTrials puts the trials in ascending order, in place, and returns them. It is a distribution
// sort, several times faster than a comparison sort on the smooth spreads that scores have.
func sortTrials(trials []score.Trial) []score.Trial {
	new(sorter).spread(trials, 0)
	insertionSort(trials) // no trial is now far from its place
	return trials
}

// sorter keeps scratch space.
type sorter struct {
	ends    [maxDepth][]int32
	scratch []score.Trial
}

// buckets divide a range of scores evenly. Failed trials have the first to themselves.
type buckets struct {
	low, high, scale float64
	last             int
}

func (b *buckets) of(trial score.Trial) int {
	switch {
	case trial.Score < b.low:
		return 0
	case trial.Score > b.high:
		return b.last
	}
	return 1 + int((trial.Score-b.low)*b.scale)
}

// spread deals the trials into buckets, and those of each large bucket into smaller ones.
func (s *sorter) spread(trials []score.Trial, depth int) {
	b := &buckets{last: len(trials)}
	if len(trials) > cachedTrials {
		b.last = fewBuckets
	}
	b.low, b.high = finiteRange(trials)
	b.scale = float64(b.last-1) / (b.high - b.low)
	if depth == maxDepth || !(b.scale > 0 && b.scale <= math.MaxFloat64) {
		slices.SortFunc(trials, func(p, q score.Trial) int { return cmp.Compare(p.Score, q.Score) })
		return
	}
	s.ends[depth] = append(s.ends[depth][:0], make([]int32, b.last+1)...)
	next := s.ends[depth] // each bucket's size, then its next free place, and so finally its end
	for _, trial := range trials {
		next[b.of(trial)]++
	}
	var start int32
	for i, size := range next {
		next[i], start = start, start+size
	}
	if len(trials) > copiedTrials {
		b.dealInPlace(trials, next)
	} else {
		s.scratch = append(s.scratch[:0], trials...)
		b.deal(trials, s.scratch, next)
	}
	start = 0
	for _, end := range next {
		if end-start > insertionSize {
			s.spread(trials[start:end], depth+1)
		}
		start = end
	}
}

func (b *buckets) deal(to, from []score.Trial, next []int32) {
	for _, trial := range from {
		place := &next[b.of(trial)]
		to[*place] = trial
		*place++
	}
}

// dealInPlace swaps each trial into its bucket, and looks at what came back in a later round.
// The swaps of one round do not wait for each other, which hides the memory's delay.
func (b *buckets) dealInPlace(trials []score.Trial, next []int32) {
	ends := append(slices.Clone(next[1:]), int32(len(trials)))
	for !slices.Equal(next, ends) {
		for bucket, end := range ends {
			for i := next[bucket]; i < end; i++ {
				place := &next[b.of(trials[i])]
				trials[i], trials[*place] = trials[*place], trials[i]
				*place++
			}
		}
	}
}

func insertionSort(trials []score.Trial) {
	for i, trial := range trials {
		for ; i > 0 && trials[i-1].Score > trial.Score; i-- {
			trials[i] = trials[i-1]
		}
		trials[i] = trial
	}
}

// finiteRange has low above high if no score is finite.
func finiteRange(trials []score.Trial) (low, high float64) {
	low, high = math.MaxFloat64, -math.MaxFloat64
	for _, trial := range trials {
		if trial.Score < low && trial.Score >= -math.MaxFloat64 {
			low = trial.Score
		}
		if trial.Score > high && trial.Score <= math.MaxFloat64 {
			high = trial.Score
		}
	}
	return low, high
}
