// Code generated from generate/sieve.go. DO NOT EDIT.

package kernel

//go:noescape
func siftAVX2(sums, top, tile, constants, meshes, ahead *float32, passes, passBytes int, margin float32, all uint64, kept *uint64)

func siftSIMD(sums, top, tile, constants, meshes, ahead *float32, passes, passBytes int, margin float32, all uint64, kept *uint64) {
	siftAVX2(sums, top, tile, constants, meshes, ahead, passes, passBytes, margin, all, kept)
}
