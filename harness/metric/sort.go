package metric

import (
	"iter"
	"math"
	"math/bits"
	"slices"
)

const (
	piles       = 512     // so few that the places being written stay in the processor's cache
	copiedItems = 1 << 17 // up to this many are sorted in a copy, which is faster than in place
	blockSize   = 256     // scores that are fetched at once
)

// sortScores puts scores in ascending order. None may be NaN.
func sortScores(scores []float64) {
	sortBy(scores, func(scores, into []float64) { copy(into, scores) })
}

// sortBy puts items in ascending order of their scores, in place. It is a distribution sort, several times
// faster than a comparison sort.
// The function scoresOf fills a slice with the scores of the first of some items, at most a block of them.
func sortBy[T any](items []T, scoresOf func(items []T, into []float64)) {
	(&sorter[T]{scoresOf: scoresOf}).sort(items)
}

// scored is an item that carries its score.
type scored[T any] struct {
	score float64
	item  T
}

func ownScores[T any](items []scored[T], into []float64) {
	for i := range into {
		into[i] = items[i].score
	}
}

// sorter keeps scratch space.
type sorter[T any] struct {
	scoresOf      func([]T, []float64)
	block         [blockSize]float64
	copied, spare []keyed[T]
}

// keyed is an item with a number that has the same order as its score.
type keyed[T any] struct {
	key  uint64
	item T
}

// fetch returns the scores of the first items. They last until the next call.
func (s *sorter[T]) fetch(items []T) []float64 {
	scores := s.block[:min(blockSize, len(items))]
	s.scoresOf(items, scores)
	return scores
}

// sort deals the items into piles until those are small enough to copy.
func (s *sorter[T]) sort(items []T) {
	if len(items) <= copiedItems {
		s.sortCopy(items)
		return
	}
	for from, to := range s.split(items) {
		s.sort(items[from:to])
	}
}

// split deals the items into piles of ascending scores. It yields where those lie that have yet to be sorted.
func (s *sorter[T]) split(items []T) iter.Seq2[int, int] {
	d := s.divide(items)
	var bounds [piles + 1]int // each pile's start, and then the end
	for block := range slices.Chunk(items, blockSize) {
		for _, score := range s.fetch(block) {
			bounds[d.pile(score)+1]++
		}
	}
	for pile := range piles {
		bounds[pile+1] += bounds[pile]
	}
	s.deal(items, d, slices.Clone(bounds[:piles]), bounds[1:])
	return func(yield func(from, to int) bool) {
		for pile := range piles {
			allEqual := d.low == d.high && pile == 1
			if !allEqual && bounds[pile] < bounds[pile+1] && !yield(bounds[pile], bounds[pile+1]) {
				return
			}
		}
	}
}

// division parts a range of scores evenly. Those outside it go to the first pile and the last.
type division struct{ low, high, scale float64 }

func (d *division) pile(score float64) int {
	switch {
	case score < d.low:
		return 0
	case score > d.high:
		return piles - 1
	case score == d.low: // which may be infinite
		return 1
	}
	return 1 + int((score-d.low)*d.scale)
}

// divide spans most of a sample's scores, so that neither outliers nor failed trials crowd the rest together.
// Where that range cannot be divided, it parts the scores at the sample's median.
func (s *sorter[T]) divide(items []T) *division {
	const outer, prime = 4, 1_000_000_007 // a stride that no table's width shares
	sample := make([]float64, 2*piles)
	for i := range sample {
		s.scoresOf(items[uint64(i)*prime%uint64(len(items)):], sample[i:i+1])
	}
	slices.Sort(sample)
	low, median, high := sample[outer], sample[piles], sample[len(sample)-1-outer]
	if scale := (piles - 2) / (high - low); scale > 0 && scale <= math.MaxFloat64 {
		return &division{low, high, scale}
	}
	return &division{low: median, high: median}
}

// deal swaps each item to the next free place of its pile, and looks at what came back in a later round.
// The swaps of one round do not wait for each other, which hides the memory's delay.
func (s *sorter[T]) deal(items []T, d *division, next, ends []int) {
	for !slices.Equal(next, ends) {
		for pile, end := range ends {
			for block := range slices.Chunk(items[next[pile]:end], blockSize) {
				for i, score := range s.fetch(block) {
					place := &next[d.pile(score)]
					block[i], items[*place] = items[*place], block[i]
					*place++
				}
			}
		}
	}
}

// sortCopy is a radix sort on the bits in which the keys differ.
func (s *sorter[T]) sortCopy(items []T) {
	if len(items) > len(s.copied) {
		s.copied, s.spare = make([]keyed[T], len(items)*5/4), make([]keyed[T], len(items)*5/4)
	}
	copied, spare := s.copied[:0], s.spare[:len(items)]
	var inSome, notInSome uint64
	for block := range slices.Chunk(items, blockSize) {
		for i, score := range s.fetch(block) {
			key := math.Float64bits(score)
			key ^= uint64(int64(key)>>63) | 1<<63
			copied, inSome, notInSome = append(copied, keyed[T]{key, block[i]}), inSome|key, notInSome|^key
		}
	}
	differing := inSome & notInSome
	for shift := bits.TrailingZeros64(differing); shift < bits.Len64(differing); shift += 8 {
		sortByByte(spare, copied, shift)
		copied, spare = spare, copied
	}
	for i := range copied {
		items[i] = copied[i].item
	}
}

// sortByByte keeps the order of items whose keys have the same byte at that shift.
func sortByByte[T any](into, from []keyed[T], shift int) {
	var next [256]int // each byte's count, and then its next free place
	for _, item := range from {
		next[byte(item.key>>(shift&63))]++
	}
	start := 0
	for i, count := range next {
		next[i], start = start, start+count
	}
	for _, item := range from {
		place := &next[byte(item.key>>(shift&63))]
		into[*place] = item
		*place++
	}
}
