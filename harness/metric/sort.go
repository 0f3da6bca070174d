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
	insertionSize = 24
	maxDepth      = 6 // scores that are still clumped by then get a comparison sort
)

// sortTrials returns the trials in ascending order. It is a stable distribution sort,
// several times faster than a comparison sort on the smooth spreads that scores have.
func sortTrials(trials []score.Trial) []score.Trial {
	sorted := make([]score.Trial, len(trials))
	new(sorter).into(sorted, trials, 0)
	return sorted
}

// sorter keeps the scratch space of each depth.
type sorter struct {
	ends    [maxDepth][]int32
	scratch [maxDepth][]score.Trial
}

func (s *sorter) into(sorted, trials []score.Trial, depth int) {
	low, high := finiteRange(trials)
	buckets := len(trials)
	if buckets > cachedTrials {
		buckets = fewBuckets
	}
	scale := float64(buckets-1) / (high - low)
	if depth == maxDepth || !(scale > 0 && scale <= math.MaxFloat64) {
		copy(sorted, trials)
		slices.SortStableFunc(sorted, func(a, b score.Trial) int { return cmp.Compare(a.Score, b.Score) })
		return
	}
	bucket := func(value float64) int {
		if value < low {
			return 0 // failed trials have a bucket of their own
		}
		if value > high {
			return buckets
		}
		return 1 + int((value-low)*scale)
	}

	s.ends[depth] = append(s.ends[depth][:0], make([]int32, buckets+1)...)
	ends := s.ends[depth]
	for _, trial := range trials {
		ends[bucket(trial.Score)]++
	}
	var start int32
	for b, size := range ends {
		ends[b], start = start, start+size
	}
	for _, trial := range trials {
		end := &ends[bucket(trial.Score)]
		sorted[*end] = trial
		*end++
	}
	s.finish(sorted, ends, depth)
}

// finish sorts within each bucket.
func (s *sorter) finish(sorted []score.Trial, ends []int32, depth int) {
	var start int32
	for _, end := range ends {
		if part := sorted[start:end]; len(part) > insertionSize {
			s.scratch[depth] = append(s.scratch[depth][:0], part...)
			s.into(part, s.scratch[depth], depth+1)
		}
		start = end
	}
	if depth == 0 {
		insertionSort(sorted) // no trial is now far from its place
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
