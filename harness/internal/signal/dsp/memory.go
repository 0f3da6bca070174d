package dsp

import "sync"

// Memory lends buffers that are all given back at once, so that work on each take leaves no garbage
// and stays in the processor's cache. It is for one goroutine.
type Memory struct {
	floats stock[float32]
	bins   stock[complex64]
}

var memories = sync.Pool{New: func() any { return new(Memory) }}

// BorrowMemory starts a loan.
func BorrowMemory() *Memory { return memories.Get().(*Memory) }

// Floats returns n values, which are whatever the last borrower left.
func (m *Memory) Floats(n int) []float32 { return m.floats.take(n) }

// Bins returns n values, which are whatever the last borrower left.
func (m *Memory) Bins(n int) []complex64 { return m.bins.take(n) }

// Return ends the loan, and that of every buffer.
func (m *Memory) Return() {
	m.floats.reset()
	m.bins.reset()
	memories.Put(m)
}

// mostKept values serve a take of a few seconds. Longer ones allocate the rest.
const mostKept = 1 << 21

type stock[T any] struct {
	values []T
	used   int
}

func (s *stock[T]) take(n int) []T {
	s.used += n
	if s.used > len(s.values) {
		return make([]T, n)
	}
	return s.values[s.used-n : s.used : s.used]
}

func (s *stock[T]) reset() {
	if wanted := min(s.used, mostKept); wanted > len(s.values) {
		s.values = make([]T, wanted)
	}
	s.used = 0
}
