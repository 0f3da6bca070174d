package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	// Recordings pass through a small live heap in large buffers, which would start a collection every
	// few takes. Memory that is never touched puts that off, and costs nothing.
	// Without it, runs on rendered takes need a third more processor time.
	ballastBytes = 64 << 20

	mostGarbagePercent = 60
	leastGarbage       = 48e6
)

// garbage is how many bytes may pile up between collections. A collection takes time only for the
// part of the heap that holds pointers, so features and scores need to leave little room.
func garbage(live, withPointers float64) float64 {
	return min(leastGarbage+live/50+withPointers/4, live*mostGarbagePercent/100)
}

// allowance is the further garbage that [Allow] has granted, in bytes.
var allowance atomic.Int64

// Allow lets so much more garbage pile up until the returned function is called. It is for work that leaves
// garbage fast, and whose memory has room for it.
func Allow(bytes float64) (end func()) {
	allowance.Add(int64(bytes))
	return func() { allowance.Add(-int64(bytes)) }
}

var ballast atomic.Pointer[[ballastBytes]byte]

// TuneCollector keeps the garbage of this process small beside its live data. It never returns.
func TuneCollector() {
	ballast.Store(new([ballastBytes]byte))
	percent := mostGarbagePercent
	debug.SetGCPercent(percent)
	debug.SetMemoryLimit(int64(0.9*Available().Bytes) + ballastBytes) // near it, collections come sooner
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		metrics.Read(heap)
		live := max(float64(heap[0].Value.Uint64()), ballastBytes)
		wanted := int(100 * (garbage(live, float64(heap[1].Value.Uint64())) + float64(allowance.Load())) / live)
		if wanted != percent {
			percent = wanted
			debug.SetGCPercent(percent)
		}
	}
}

// Live collects the garbage, and returns the bytes of data that remain.
func Live() float64 {
	hadBallast := ballast.Load() != nil
	runtime.GC()
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	live := float64(heap[0].Value.Uint64())
	if hadBallast {
		live -= ballastBytes
	}
	return live
}

// Peak is what a process occupies when its live data is largest: the program, that data and its garbage.
func Peak(live, withPointers float64) float64 {
	const program = 30e6
	return program + live + garbage(live+ballastBytes, withPointers)
}
