// Code generated from generate/distance.go. DO NOT EDIT.

package kernel

//go:noescape
func manhattanAVX2(sum, a, b *float32, n int)

//go:noescape
func manhattanAVX512(sum, a, b *float32, n int)

func manhattanSIMD(sum, a, b *float32, n int) {
	if active == avx512 {
		manhattanAVX512(sum, a, b, n)
	} else {
		manhattanAVX2(sum, a, b, n)
	}
}
