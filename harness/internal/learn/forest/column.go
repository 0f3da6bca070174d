package forest

import (
	"math/bits"
	"slices"
)

// column holds one feature of every vector as a rank, since small integers sort quickly.
type column struct {
	values []float32 // distinct and rising
	ranks  []uint32  // each vector's index into values
}

func newColumn(vectors [][]float32, feature int) column {
	c := column{make([]float32, len(vectors)), make([]uint32, len(vectors))}
	for i, vector := range vectors {
		c.values[i] = vector[feature]
	}
	slices.Sort(c.values)
	c.values = slices.Compact(c.values)
	for i, vector := range vectors {
		rank, _ := slices.BinarySearch(c.values, vector[feature])
		c.ranks[i] = uint32(rank)
	}
	return c
}

// between returns a threshold that the value of rank below does not exceed, and that of rank above does.
func (c column) between(below, above uint32) float32 {
	middle := c.values[below]/2 + c.values[above]/2
	if middle >= c.values[above] { // the two are neighbours in float32
		return c.values[below]
	}
	return middle
}

// entry holds a sample's rank in one column, and below that its index among a node's samples.
type entry uint64

func newEntry(rank uint32, sample int) entry { return entry(rank)<<32 | entry(sample) }

func (e entry) rank() uint32 { return uint32(e >> 32) }

func (e entry) sample() uint32 { return uint32(e) }

// sorted returns the samples in the order of this column. The result lies in work, which has room
// for twice their number.
func (c column) sorted(samples []sample, work []entry) []entry {
	const fewestForRadixSort = 40
	entries, spare := work[:len(samples)], work[len(samples):][:len(samples)]
	if len(samples) < fewestForRadixSort {
		for i, s := range samples {
			// An insertion sort without branches, which the processor could not predict.
			e := newEntry(c.ranks[s.vector], i)
			for at, earlier := range entries[:i] {
				entries[at], e = min(earlier, e), max(earlier, e)
			}
			entries[i] = e
		}
		return entries
	}
	for i, s := range samples {
		entries[i] = newEntry(c.ranks[s.vector], i)
	}
	for shift := 0; shift < bits.Len(uint(len(c.values)-1)); shift += 8 {
		sortByByte(spare, entries, uint(shift))
		entries, spare = spare, entries
	}
	return entries
}

// sortByByte is one pass of a radix sort.
func sortByByte(dst, src []entry, shift uint) {
	shift &= 31 // spares the compiler a check
	var starts [256]uint32
	for _, e := range src {
		starts[byte(e.rank()>>shift)]++
	}
	var total uint32
	for digit, count := range &starts {
		starts[digit] = total
		total += count
	}
	for _, e := range src {
		digit := byte(e.rank() >> shift)
		dst[starts[digit]] = e
		starts[digit]++
	}
}
