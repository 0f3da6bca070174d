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
