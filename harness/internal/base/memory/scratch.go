package memory

import "sync"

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

var recycled sync.Pool // of *[]float32

// Samples returns n values, which are whatever their last owner left. The caller may keep them.
func Samples(n int) []float32 {
	if n < fewestReused || n > mostReused {
		return make([]float32, n)
	}
	used, found := recycled.Get().(*[]float32)
	switch {
	case !found || cap(*used) > 8*n:
		return make([]float32, n)
	case cap(*used) < n:
		return make([]float32, n, n+n/4) // takes differ in length, so leave room for the next
	}
	return (*used)[:n]
}

// Recycle offers memory to [Samples]. Nothing may refer to it any more.
func Recycle(samples []float32) {
	if cap(samples) >= fewestReused && cap(samples) <= mostReused {
		recycled.Put(&samples)
	}
}
