// Code generated from generate/variance.go. DO NOT EDIT.

//go:build !amd64

package kernel

func variancesSIMD(dst, src *float32, blocks, size int, perSample *float32) {
	panic("kernel: variances needs amd64")
}
