// Code generated from generate/gauss.go. DO NOT EDIT.

package kernel

//go:noescape
func densitiesAVX2(out, top, tile *float32, frames, width int, gaussians *float32, list *int32, count int)

//go:noescape
func densitiesAVX512(out, top, tile *float32, frames, width int, gaussians *float32, list *int32, count int)

func densitiesSIMD(out, top, tile *float32, frames, width int, gaussians *float32, list *int32, count int) {
	if active == avx512 {
		densitiesAVX512(out, top, tile, frames, width, gaussians, list, count)
	} else {
		densitiesAVX2(out, top, tile, frames, width, gaussians, list, count)
	}
}

//go:noescape
func exponentiateAVX2(shares, top, total *float32, frames, count int)

//go:noescape
func exponentiateAVX512(shares, top, total *float32, frames, count int)

func exponentiateSIMD(shares, top, total *float32, frames, count int) {
	if active == avx512 {
		exponentiateAVX512(shares, top, total, frames, count)
	} else {
		exponentiateAVX2(shares, top, total, frames, count)
	}
}

//go:noescape
func accumulateAVX2(sums, centres, rows *float32, columns, stride int, shares, scale *float32, least float32, list *int32, masks *uint32, count int)

//go:noescape
func accumulateAVX512(sums, centres, rows *float32, columns, stride int, shares, scale *float32, least float32, list *int32, masks *uint32, count int)

func accumulateSIMD(sums, centres, rows *float32, columns, stride int, shares, scale *float32, least float32, list *int32, masks *uint32, count int) {
	if active == avx512 {
		accumulateAVX512(sums, centres, rows, columns, stride, shares, scale, least, list, masks, count)
	} else {
		accumulateAVX2(sums, centres, rows, columns, stride, shares, scale, least, list, masks, count)
	}
}
