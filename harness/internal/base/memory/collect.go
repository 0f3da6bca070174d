package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// Recordings pass through a small live heap in large buffers, which would start a collection every
	// few takes. Memory that is never touched puts that off, and costs nothing.
	// Without it, runs on rendered takes need a third more processor time.
	ballastBytes = 64 << 20

	// Go's own 100 % would nearly double the peak of a run, whose features and scores cost a collection little.
	garbagePercent = 40
)

var ballast *[ballastBytes]byte

// TuneCollector keeps the garbage of this process small beside its live data. Call it first.
func TuneCollector() {
	ballast = new([ballastBytes]byte)
	debug.SetGCPercent(garbagePercent)
	debug.SetMemoryLimit(int64(0.9*Available().Bytes) + ballastBytes) // near it, collections come sooner
}

// Large returns n zeros that will be read in no order. If they are many, it asks for large pages, of which
// the processor keeps track of far more. If very many, it first collects the garbage, to reuse its memory.
func Large[T number](n int) []T {
	const many, veryMany = 1 << 22, 1 << 24
	if n >= veryMany {
		runtime.GC()
	}
	values := make([]T, n)
	if n >= many {
		adviseLargePages(Bytes(values))
	}
	return values
}

// Live collects the garbage, and returns the bytes of data that remain.
func Live() float64 {
	runtime.GC()
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	live := float64(heap[0].Value.Uint64())
	if ballast != nil {
		live -= ballastBytes
	}
	return live
}

// Peak is what a process needs when its live data is largest: the program, that data and the least garbage.
func Peak(live float64) float64 {
	const program = 30e6
	return program + live + min(48e6+live/50, (live+ballastBytes)*garbagePercent/100)
}
