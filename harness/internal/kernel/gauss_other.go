// Code generated from generate/gauss.go. DO NOT EDIT.

//go:build !amd64

package kernel

func densitiesSIMD(out, top, tile *float32, frames, width int, gaussians *float32, list *int32, count int) {
	panic("kernel: densities needs amd64")
}

func exponentiateSIMD(shares, top, total *float32, frames, count int) {
	panic("kernel: exponentiate needs amd64")
}

func accumulateSIMD(sums, centres, rows *float32, columns, stride int, shares, scale *float32, least float32, list *int32, masks *uint32, count int) {
	panic("kernel: accumulate needs amd64")
}
