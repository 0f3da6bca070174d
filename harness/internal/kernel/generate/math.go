package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// polynomial returns c[0] + c[1] x + c[2] x² and so on, in a new vector.
func (v *simd) polynomial(x vector, c ...float32) vector {
	sum := v.load(v.constant(c[len(c)-1]))
	for i := len(c) - 2; i >= 0; i-- {
		v.VFMADD213PS(v.constant(c[i]), x, sum)
	}
	return sum
}

// exp2 replaces x, between -125 and 125, by 2^x, with a relative error under 3e-7.
// It needs two spare vectors.
func (v *simd) exp2(x vector) {
	// Adding this rounds x to a whole number, which lands in the low bits.
	rounder := v.constant(3 << 22)
	exponent, whole := v.vector(), v.vector()
	v.VADDPS(rounder, x, exponent)
	v.VSUBPS(rounder, exponent, whole)
	v.VSUBPS(whole, x, x)
	v.VPSLLD(operand.U8(23), exponent, exponent)
	// Fitted to 2^x between -0.5 and 0.5.
	v.VPADDD(exponent, v.polynomial(x, 1, 0.693146978, 0.240222421, 0.0555073375, 0.00967151305, 0.00132647273), x)
}

// log replaces x, a positive normal number, by its natural logarithm, to within a few
// units in the last place. The log of 1 is exactly 0. It needs three spare vectors.
func (v *simd) log(x vector) {
	// x = 2^e m, with m between √½ and √2.
	e, t := v.vector(), v.vector()
	v.VPSUBD(v.constant(math.Sqrt2/2), x, e)
	v.VPSRAD(operand.U8(23), e, e)
	v.VPSLLD(operand.U8(23), e, t)
	v.VPSUBD(t, x, x)
	v.VCVTDQ2PS(e, e)
	// ln m = 2 atanh s, where s = (m-1) / (m+1).
	v.VADDPS(v.constant(1), x, t)
	v.VSUBPS(v.constant(1), x, x)
	v.VDIVPS(t, x, x)
	v.VMULPS(x, x, t)
	v.VMULPS(v.polynomial(t, 2, 2./3, 2./5, 2./7, 2./9), x, x)
	v.VFMADD231PS(v.constant(math.Ln2), e, x)
}
