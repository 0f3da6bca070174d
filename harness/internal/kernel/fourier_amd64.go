// Code generated from generate/fourier.go. DO NOT EDIT.

package kernel

//go:noescape
func radix2AVX2(data *float32, twiddles *complex64, blocks, leg int)

//go:noescape
func radix2AVX512(data *float32, twiddles *complex64, blocks, leg int)

func radix2SIMD(data *float32, twiddles *complex64, blocks, leg int) {
	if active == avx512 {
		radix2AVX512(data, twiddles, blocks, leg)
	} else {
		radix2AVX2(data, twiddles, blocks, leg)
	}
}

//go:noescape
func radix3AVX2(data *float32, twiddles *complex64, blocks, leg int)

//go:noescape
func radix3AVX512(data *float32, twiddles *complex64, blocks, leg int)

func radix3SIMD(data *float32, twiddles *complex64, blocks, leg int) {
	if active == avx512 {
		radix3AVX512(data, twiddles, blocks, leg)
	} else {
		radix3AVX2(data, twiddles, blocks, leg)
	}
}

//go:noescape
func radix4AVX2(data *float32, twiddles *complex64, blocks, leg int)

//go:noescape
func radix4AVX512(data *float32, twiddles *complex64, blocks, leg int)

func radix4SIMD(data *float32, twiddles *complex64, blocks, leg int) {
	if active == avx512 {
		radix4AVX512(data, twiddles, blocks, leg)
	} else {
		radix4AVX2(data, twiddles, blocks, leg)
	}
}

//go:noescape
func radix5AVX2(data *float32, twiddles *complex64, blocks, leg int)

//go:noescape
func radix5AVX512(data *float32, twiddles *complex64, blocks, leg int)

func radix5SIMD(data *float32, twiddles *complex64, blocks, leg int) {
	if active == avx512 {
		radix5AVX512(data, twiddles, blocks, leg)
	} else {
		radix5AVX2(data, twiddles, blocks, leg)
	}
}

//go:noescape
func toRowsAVX2(dst *float32, dstStride int, src *float32, srcStride, rows int)

//go:noescape
func toRowsAVX512(dst *float32, dstStride int, src *float32, srcStride, rows int)

func toRowsSIMD(dst *float32, dstStride int, src *float32, srcStride, rows int) {
	if active == avx512 {
		toRowsAVX512(dst, dstStride, src, srcStride, rows)
	} else {
		toRowsAVX2(dst, dstStride, src, srcStride, rows)
	}
}

//go:noescape
func taperAVX2(data, window *float32, rows int, mean, preemphasis, energy *float32)

//go:noescape
func taperAVX512(data, window *float32, rows int, mean, preemphasis, energy *float32)

func taperSIMD(data, window *float32, rows int, mean, preemphasis, energy *float32) {
	if active == avx512 {
		taperAVX512(data, window, rows, mean, preemphasis, energy)
	} else {
		taperAVX2(data, window, rows, mean, preemphasis, energy)
	}
}

//go:noescape
func foldPowerAVX2(dst, src *float32, pairs *int32, half int)

//go:noescape
func foldPowerAVX512(dst, src *float32, pairs *int32, half int)

func foldPowerSIMD(dst, src *float32, pairs *int32, half int) {
	if active == avx512 {
		foldPowerAVX512(dst, src, pairs, half)
	} else {
		foldPowerAVX2(dst, src, pairs, half)
	}
}

//go:noescape
func foldMagnitudeAVX2(dst, src *float32, pairs *int32, half int)

//go:noescape
func foldMagnitudeAVX512(dst, src *float32, pairs *int32, half int)

func foldMagnitudeSIMD(dst, src *float32, pairs *int32, half int) {
	if active == avx512 {
		foldMagnitudeAVX512(dst, src, pairs, half)
	} else {
		foldMagnitudeAVX2(dst, src, pairs, half)
	}
}

//go:noescape
func weighRowsAVX2(dst *float32, stride int, src, weights *float32, spans *int32, count int)

//go:noescape
func weighRowsAVX512(dst *float32, stride int, src, weights *float32, spans *int32, count int)

func weighRowsSIMD(dst *float32, stride int, src, weights *float32, spans *int32, count int) {
	if active == avx512 {
		weighRowsAVX512(dst, stride, src, weights, spans, count)
	} else {
		weighRowsAVX2(dst, stride, src, weights, spans, count)
	}
}

//go:noescape
func unzipAVX2(dst, src *float32, pairs *int32, count int)

//go:noescape
func unzipAVX512(dst, src *float32, pairs *int32, count int)

func unzipSIMD(dst, src *float32, pairs *int32, count int) {
	if active == avx512 {
		unzipAVX512(dst, src, pairs, count)
	} else {
		unzipAVX2(dst, src, pairs, count)
	}
}

//go:noescape
func turnAVX2(data, turns *float32, phases *complex64, rows int)

//go:noescape
func turnAVX512(data, turns *float32, phases *complex64, rows int)

func turnSIMD(data, turns *float32, phases *complex64, rows int) {
	if active == avx512 {
		turnAVX512(data, turns, phases, rows)
	} else {
		turnAVX2(data, turns, phases, rows)
	}
}

//go:noescape
func scatterPowerAVX2(dst *float32, stride int, src *float32, rows *int32, count int, order *int32)

//go:noescape
func scatterPowerAVX512(dst *float32, stride int, src *float32, rows *int32, count int, order *int32)

func scatterPowerSIMD(dst *float32, stride int, src *float32, rows *int32, count int, order *int32) {
	if active == avx512 {
		scatterPowerAVX512(dst, stride, src, rows, count, order)
	} else {
		scatterPowerAVX2(dst, stride, src, rows, count, order)
	}
}
