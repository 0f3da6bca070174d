// Code generated from generate/fourier.go. DO NOT EDIT.

//go:build !amd64

package kernel

func radix2SIMD(data *float32, twiddles *complex64, blocks, leg int) {
	panic("kernel: radix2 needs amd64")
}

func radix3SIMD(data *float32, twiddles *complex64, blocks, leg int) {
	panic("kernel: radix3 needs amd64")
}

func radix4SIMD(data *float32, twiddles *complex64, blocks, leg int) {
	panic("kernel: radix4 needs amd64")
}

func radix5SIMD(data *float32, twiddles *complex64, blocks, leg int) {
	panic("kernel: radix5 needs amd64")
}

func toRowsSIMD(dst *float32, dstStride int, src *float32, srcStride, rows int) {
	panic("kernel: toRows needs amd64")
}

func taperSIMD(data, window *float32, rows int, mean, preemphasis, energy *float32) {
	panic("kernel: taper needs amd64")
}

func foldPowerSIMD(dst, src *float32, pairs *int32, half int) {
	panic("kernel: foldPower needs amd64")
}

func foldMagnitudeSIMD(dst, src *float32, pairs *int32, half int) {
	panic("kernel: foldMagnitude needs amd64")
}

func weighRowsSIMD(dst *float32, stride int, src, weights *float32, spans *int32, count int) {
	panic("kernel: weighRows needs amd64")
}

func unzipSIMD(dst, src *float32, pairs *int32, count int) {
	panic("kernel: unzip needs amd64")
}

func turnSIMD(data, turns *float32, phases *complex64, rows int) {
	panic("kernel: turn needs amd64")
}

func scatterPowerSIMD(dst *float32, stride int, src *float32, rows *int32, count int, order *int32) {
	panic("kernel: scatterPower needs amd64")
}
