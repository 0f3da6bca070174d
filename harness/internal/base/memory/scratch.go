package memory

import (
	"math/bits"
	"sync"
)

// leastSize is large enough for the allocator to start a buffer on a page, and so on a cache line.
const leastSize = 1 << 14

// Buffer is borrowed memory, so that hot paths leave no garbage. Its values are whatever the last borrower left.
type Buffer struct{ Values []float32 }

var buffers = sync.Pool{New: func() any { return new(Buffer) }}

// Borrow returns a buffer of n values.
func Borrow(n int) *Buffer {
	b := buffers.Get().(*Buffer)
	if cap(b.Values) < n {
		b.Values = make([]float32, max(n, leastSize))
	}
	b.Values = b.Values[:n]
	return b
}

// Return ends the loan.
func (b *Buffer) Return() { buffers.Put(b) }

// Reuse saves a sixth of the time of a run on long WAV files.
// Only buffers of these sizes are reused: smaller ones cost little, and larger ones would hold on to much memory.
const fewestReused, mostReused = 1 << 12, 1 << 23

// recycled[i] holds *[]float32 with room for at least 1<<i values.
var recycled [24]sync.Pool

// Samples returns n values, which are whatever their last owner left. The caller may keep them.
func Samples(n int) []float32 {
	if n < fewestReused || n > mostReused {
		return make([]float32, n)
	}
	class := bits.Len(uint(n - 1))
	if used, found := recycled[class].Get().(*[]float32); found {
		return (*used)[:n]
	}
	return make([]float32, n, 1<<class)
}

// Copy returns the same values in memory from [Samples].
func Copy(samples []float32) []float32 { return append(Samples(len(samples))[:0], samples...) }

// Recycle offers memory to [Samples]. Nothing may refer to it any more.
func Recycle(samples []float32) {
	if cap(samples) >= fewestReused && cap(samples) <= mostReused {
		recycled[bits.Len(uint(cap(samples)))-1].Put(&samples)
	}
}
