package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These kernels run one transform in each lane. A row is one vector; a complex row is
// a row of real parts, then a row of imaginary parts. Strides are in bytes. Pairs and
// spans point at the first field of a binPair and of a rowSpan.
func init() {
	const pass = "data *float32, twiddles *complex64, blocks, leg int"
	families["fourier"] = []kernel{
		{"radix2", pass, butterflies(2)},
		{"radix3", pass, butterflies(3)},
		{"radix4", pass, butterflies(4)},
		{"radix5", pass, butterflies(5)},
		{"toRows", "dst *float32, dstStride int, src *float32, srcStride, rows int", toRows},
		{"copyRows", "dst, src *float32, srcStride, rows int", copyRows},
		{"taper", "data, window *float32, rows int, mean, preemphasis, energy *float32", taper},
		{"fold", "dst, src *float32, pairs *int32, half int", fold},
		{"weighRows", "dst *float32, stride int, src, weights *float32, spans *int32, count int", weighRows},
		{"unzip", "dst, src *float32, pairs *int32, count int", unzip},
		{"turn", "data, turns *float32, phases *complex64, rows int", turn},
		{"scatterPower", "dst *float32, stride int, src *float32, rows *int32, count int,\n\t" +
			"reverse *int32", scatterPower},
	}
}

type complexRow struct{ re, im vector }

// apply returns a op b in a new vector.
func (v *simd) apply(op func(...operand.Op), a vector, b operand.Op) vector {
	x := v.vector()
	op(b, a, x)
	return x
}

func (v *simd) plus(a, b vector) vector             { return v.apply(v.VADDPS, a, b) }
func (v *simd) minus(a, b vector) vector            { return v.apply(v.VSUBPS, a, b) }
func (v *simd) times(a vector, b operand.Op) vector { return v.apply(v.VMULPS, a, b) }

func (v *simd) loadComplex(from mem) complexRow {
	return complexRow{v.load(from), v.load(from.Offset(v.bytes()))}
}

func (v *simd) broadcastComplex(from mem) complexRow {
	return complexRow{v.broadcast(from), v.broadcast(from.Offset(4))}
}

func (v *simd) storeComplex(z complexRow, to mem) {
	v.VMOVUPS(z.re, to)
	v.VMOVUPS(z.im, to.Offset(v.bytes()))
}

func (v *simd) complexProduct(a, b complexRow) complexRow {
	z := complexRow{v.times(a.re, b.re), v.times(a.re, b.im)}
	v.VFNMADD231PS(a.im, b.im, z.re)
	v.VFMADD231PS(a.im, b.re, z.im)
	return z
}

// butterfly returns a + b and a - b.
func (v *simd) butterfly(a, b complexRow) (sum, difference complexRow) {
	sum.re, difference.re = v.plus(a.re, b.re), v.minus(a.re, b.re)
	sum.im, difference.im = v.plus(a.im, b.im), v.minus(a.im, b.im)
	return sum, difference
}

// crossButterfly returns a - ib and a + ib.
func (v *simd) crossButterfly(a, b complexRow) (behind, ahead complexRow) {
	behind.re, ahead.re = v.plus(a.re, b.im), v.minus(a.re, b.im)
	behind.im, ahead.im = v.minus(a.im, b.re), v.plus(a.im, b.re)
	return behind, ahead
}

func (v *simd) squaredModulus(z complexRow) vector {
	x := v.times(z.re, z.re)
	v.VFMADD231PS(z.im, z.im, x)
	return x
}

// rowAt is the address of the row, of the given size, whose number is the int32 at index.
func (v *simd) rowAt(rows, index mem, size int) mem {
	offset := v.GP64()
	v.MOVLQSX(index, offset)
	v.SHLQ(operand.U8(math.Log2(float64(size))), offset)
	return rows.Idx(offset, 1)
}

// strided returns the addresses of up to five lines, which move on with the first.
func (v *simd) strided(stride reg.Register) func(first mem, line int) mem {
	triple := v.GP64()
	v.LEAQ(mem{Base: stride, Index: stride, Scale: 2}, triple)
	return func(first mem, line int) mem {
		switch line {
		case 0:
			return first
		case 3:
			return first.Idx(triple, 1)
		}
		return first.Idx(stride, uint8(line))
	}
}

// butterflies emits one pass in place. Each block has radix legs and radix-1 twiddles.
func butterflies(radix int) func(*simd) {
	return func(v *simd) {
		data, twiddles, leg := v.pointer("data"), v.pointer("twiddles"), v.argument("leg")
		line := v.strided(leg)
		v.loop(v.argument("blocks"), 1, func() {
			v.loop(v.clone(leg), 2*v.bytes(), func() {
				x := make([]complexRow, radix)
				for j := 1; j < radix; j++ {
					x[j] = v.complexProduct(v.loadComplex(line(data, j)), v.broadcastComplex(twiddles.Offset(8*(j-1))))
				}
				x[0] = v.loadComplex(data)
				v.smallDFT(x, func(k int, y complexRow) { v.storeComplex(y, line(data, k)) })
				v.advance(data, 2*v.bytes())
			})
			v.LEAQ(line(data, radix-1), data.Base)
			v.advance(twiddles, 8*(radix-1))
		})
	}
}

// smallDFT hands over each output as soon as it is ready, which frees its registers.
func (v *simd) smallDFT(x []complexRow, store func(k int, y complexRow)) {
	switch len(x) {
	case 2:
		sum, difference := v.butterfly(x[0], x[1])
		store(0, sum)
		store(1, difference)
	case 4:
		evenSum, evenDifference := v.butterfly(x[0], x[2])
		oddSum, oddDifference := v.butterfly(x[1], x[3])
		v.smallDFT([]complexRow{evenSum, oddSum}, func(k int, y complexRow) { store(2*k, y) })
		behind, ahead := v.crossButterfly(evenDifference, oddDifference)
		store(1, behind)
		store(3, ahead)
	default:
		v.oddDFT(x, store)
	}
}

// oddDFT pairs input j with input n-j: their sum meets a cosine, their difference a sine.
func (v *simd) oddDFT(x []complexRow, store func(k int, y complexRow)) {
	n := len(x)
	for j := 1; j <= n/2; j++ {
		x[j], x[n-j] = v.butterfly(x[j], x[n-j])
	}
	total := x[0]
	for _, sum := range x[1 : n/2+1] {
		total = complexRow{v.plus(total.re, sum.re), v.plus(total.im, sum.im)}
	}
	store(0, total)
	accumulate := func(sum, z complexRow, factor float64) {
		v.VFMADD231PS(v.constant(float32(factor)), z.re, sum.re)
		v.VFMADD231PS(v.constant(float32(factor)), z.im, sum.im)
	}
	for k := 1; k <= n/2; k++ {
		even, odd := complexRow{v.load(x[0].re), v.load(x[0].im)}, complexRow{v.zero(), v.zero()}
		for j := 1; j <= n/2; j++ {
			sin, cos := math.Sincos(2 * math.Pi * float64(j*k) / float64(n))
			accumulate(even, x[j], cos)
			accumulate(odd, x[n-j], sin)
		}
		behind, ahead := v.crossButterfly(even, odd)
		store(k, behind)
		store(n-k, ahead)
	}
}
