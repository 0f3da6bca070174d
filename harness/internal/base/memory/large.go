package memory

import (
	"runtime/debug"
	"unsafe"
)

// large is the size, in bytes, from which a slice is worth a collection.
const large = 16 << 20

// Make is make([]T, n). Before a large slice it returns all garbage to the system, since the collector
// would only start once both were there.
func Make[T any](n int) []T {
	var item T
	if n*int(unsafe.Sizeof(item)) >= large {
		debug.FreeOSMemory()
	}
	return make([]T, n)
}

// Join returns the blocks' items in one slice. It frees the blocks as it goes, so that both are never held whole.
func Join[T any](blocks [][]T) []T {
	size := 0
	for _, block := range blocks {
		size += len(block)
	}
	if size == 0 {
		return nil
	}
	const steps = 16
	var item T
	joined, freed, step := Make[T](size)[:0], 0, max(size/steps, large/2/int(unsafe.Sizeof(item)))
	for i := range blocks {
		joined, blocks[i] = append(joined, blocks[i]...), nil
		if len(joined)-freed >= step {
			debug.FreeOSMemory()
			freed = len(joined)
		}
	}
	return joined
}
