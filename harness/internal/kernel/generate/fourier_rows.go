package main

import "github.com/mmcloughlin/avo/operand"

// toRows transposes: value i of line l becomes lane l of row i, four rows at a time.
func toRows(v *simd) {
	dst, srcStride := v.pointer("dst"), v.argument("srcStride")
	dstStride := v.argument("dstStride")
	line, row := v.strided(srcStride), v.strided(dstStride)
	quarters := []mem{v.pointer("src")}
	for q := 1; q < v.lanes/4; q++ {
		quarters = append(quarters, mem{Base: v.GP64()})
		v.LEAQ(line(quarters[q-1], 4), quarters[q].Base)
	}
	v.loop(v.argument("rows"), 4, func() {
		var x [4]vector
		for i := range x {
			x[i] = v.vector()
			if v.wide() {
				v.VBROADCASTF32X4(line(quarters[0], i), x[i])
				for q := 1; q < 4; q++ {
					v.VINSERTF32X4(operand.U8(q), line(quarters[q], i), x[i], x[i])
				}
			} else {
				v.VBROADCASTF128(line(quarters[0], i), x[i])
				v.VINSERTF128(operand.U8(1), line(quarters[1], i), x[i], x[i])
			}
		}
		for half, unpack := range []func(...operand.Op){v.VUNPCKLPS, v.VUNPCKHPS} {
			a, b := v.apply(unpack, x[0], x[1]), v.apply(unpack, x[2], x[3])
			v.VMOVUPS(v.apply(v.VUNPCKLPD, a, b), row(dst, 2*half))
			v.VMOVUPS(v.apply(v.VUNPCKHPD, a, b), row(dst, 2*half+1))
		}
		v.LEAQ(row(dst, 4), dst.Base)
		for _, quarter := range quarters {
			v.advance(quarter, 16)
		}
	})
}

// copyRows puts complex rows next to each other.
func copyRows(v *simd) {
	dst, src, stride := v.pointer("dst"), v.pointer("src"), v.argument("srcStride")
	v.loop(v.argument("rows"), 1, func() {
		v.storeComplex(v.loadComplex(src), dst)
		v.advance(dst, 2*v.bytes())
		v.ADDQ(stride, src.Base)
	})
}

// fourSums runs a loop whose four steps add to separate sums, so that none waits for another.
func (v *simd) fourSums(count mem, step func(i int, sum vector), next func()) vector {
	sums := [4]vector{v.zero(), v.zero(), v.zero(), v.zero()}
	left := v.GP64()
	v.MOVQ(count, left)
	v.loop(left, 4, func() {
		for i, sum := range sums {
			step(i, sum)
		}
		next()
	})
	return v.plus(v.plus(sums[0], sums[1]), v.plus(sums[2], sums[3]))
}

// taper subtracts the mean, sums the energy, pre-emphasises and applies the window, in place.
func taper(v *simd) {
	data, window := v.pointer("data"), v.pointer("window")
	mean, preemphasis := v.load(v.pointer("mean")), v.broadcast(v.pointer("preemphasis"))
	previous := v.minus(v.load(data), mean)
	energy := v.fourSums(must(v.Param("rows").Resolve()).Addr, func(i int, sum vector) {
		x := v.minus(v.load(data.Offset(i*v.bytes())), mean)
		v.VFMADD231PS(x, x, sum)
		v.VFNMADD213PS(x, preemphasis, previous)
		v.VMOVUPS(v.times(previous, v.broadcast(window.Offset(4*i))), data.Offset(i*v.bytes()))
		v.VMOVUPS(x, previous)
	}, func() {
		v.advance(data, 4*v.bytes())
		v.advance(window, 16)
	})
	v.VMOVUPS(energy, v.pointer("energy"))
}

// weighRows writes, for each span of rows, their weighted sum.
func weighRows(v *simd) {
	dst, stride, src := v.pointer("dst"), v.argument("stride"), v.pointer("src")
	weights, spans := v.pointer("weights"), v.pointer("spans")
	v.loop(v.argument("count"), 1, func() {
		rows := mem{Base: v.GP64()}
		v.LEAQ(v.rowAt(src, spans, v.bytes()), rows.Base)
		v.VMOVUPS(v.fourSums(spans.Offset(8), func(i int, sum vector) {
			v.VFMADD231PS(rows.Offset(i*v.bytes()), v.broadcast(weights.Offset(4*i)), sum)
		}, func() {
			v.advance(rows, 4*v.bytes())
			v.advance(weights, 16)
		}), dst)
		v.ADDQ(stride, dst.Base)
		v.advance(spans, 16)
	})
}

// parts returns twice the spectra of the real and the imaginary input, at the bin of a binPair.
func (v *simd) parts(src, pair mem) (ofReal, ofImaginary complexRow) {
	a := v.loadComplex(v.rowAt(src, pair, 2*v.bytes()))
	b := v.loadComplex(v.rowAt(src, pair.Offset(4), 2*v.bytes()))
	return complexRow{v.plus(a.re, b.re), v.minus(a.im, b.im)}, complexRow{v.plus(a.im, b.im), v.minus(b.re, a.re)}
}

// fold turns the transform of even and odd samples into the power in bins 0 to half, from both ends at once.
func fold(v *simd) {
	low, src, pairs, half := v.pointer("dst"), v.pointer("src"), v.pointer("pairs"), v.argument("half")
	high := mem{Base: v.GP64()}
	v.IMUL3Q(operand.U32(v.bytes()), half, high.Base)
	v.ADDQ(low.Base, high.Base)
	v.INCQ(half)
	v.loop(half, 2, func() {
		even, odd := v.parts(src, pairs)
		sum, difference := v.butterfly(even, v.complexProduct(odd, v.broadcastComplex(pairs.Offset(8))))
		v.VMOVUPS(v.squaredModulus(sum), low)
		v.VMOVUPS(v.squaredModulus(difference), high)
		v.advance(low, v.bytes())
		v.advance(high, -v.bytes())
		v.advance(pairs, 16)
	})
}

// unzip writes four rows for each bin: the real parts of both spectra, then the imaginary parts.
func unzip(v *simd) {
	dst, src, pairs := v.pointer("dst"), v.pointer("src"), v.pointer("pairs")
	v.loop(v.argument("count"), 1, func() {
		a, b := v.parts(src, pairs)
		for i, x := range []vector{a.re, b.re, a.im, b.im} {
			v.VMOVUPS(x, dst.Offset(i*v.bytes()))
		}
		v.advance(dst, 4*v.bytes())
		v.advance(pairs, 16)
	})
}

// turn multiplies each complex row by a complex row of turns and by one phase.
func turn(v *simd) {
	data, turns, phases := v.pointer("data"), v.pointer("turns"), v.pointer("phases")
	v.loop(v.argument("rows"), 1, func() {
		twiddle := v.complexProduct(v.loadComplex(turns), v.broadcastComplex(phases))
		v.storeComplex(v.complexProduct(v.loadComplex(data), twiddle), data)
		v.advance(data, 2*v.bytes())
		v.advance(turns, 2*v.bytes())
		v.advance(phases, 8)
	})
}

// scatterPower writes the squared moduli of the listed complex rows, reversed if the stride is negative.
func scatterPower(v *simd) {
	dst, stride, src, rows := v.pointer("dst"), v.argument("stride"), v.pointer("src"), v.pointer("rows")
	reverse, forwards := v.load(v.pointer("reverse")), v.label()
	v.loop(v.argument("count"), 1, func() {
		x := v.squaredModulus(v.loadComplex(v.rowAt(src, rows, 2*v.bytes())))
		v.TESTQ(stride, stride)
		v.JG(forwards)
		v.VPERMPS(x, reverse, x)
		v.Label(string(forwards))
		v.VMOVUPS(x, dst)
		v.ADDQ(stride, dst.Base)
		v.advance(rows, 4)
	})
}
