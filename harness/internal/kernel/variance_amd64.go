// Code generated from generate/variance.go. DO NOT EDIT.

package kernel

//go:noescape
func variancesAVX2(dst, src *float32, blocks, size int, perSample *float32)

func variancesSIMD(dst, src *float32, blocks, size int, perSample *float32) {
	variancesAVX2(dst, src, blocks, size, perSample)
}
