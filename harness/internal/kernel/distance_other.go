// Code generated from generate/distance.go. DO NOT EDIT.

//go:build !amd64

package kernel

func manhattanSIMD(sum, a, b *float32, n int) {
	panic("kernel: manhattan needs amd64")
}
