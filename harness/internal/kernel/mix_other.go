// Code generated from generate/mix.go. DO NOT EDIT.

//go:build !amd64

package kernel

func mixSIMD(dst, src *float32, stride int, weights *float32, columns int) {
	panic("kernel: mix needs amd64")
}
