// Code generated from generate/sieve.go. DO NOT EDIT.

//go:build !amd64

package kernel

func siftSIMD(sums, top, tile, constants, meshes, ahead *float32, passes, passBytes int, margin float32, all uint64, kept *uint64) {
	panic("kernel: sift needs amd64")
}
