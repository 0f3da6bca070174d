// Code generated from generate/mix.go. DO NOT EDIT.

package kernel

//go:noescape
func mixAVX2(dst, src *float32, stride int, weights *float32, columns int)

//go:noescape
func mixAVX512(dst, src *float32, stride int, weights *float32, columns int)

func mixSIMD(dst, src *float32, stride int, weights *float32, columns int) {
	if active == avx512 {
		mixAVX512(dst, src, stride, weights, columns)
	} else {
		mixAVX2(dst, src, stride, weights, columns)
	}
}
