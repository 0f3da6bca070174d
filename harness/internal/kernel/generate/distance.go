package main

import "github.com/mmcloughlin/avo/operand"

func init() {
	families["distance"] = []kernel{{"manhattan", "sum, a, b *float32, n int", manhattan}}
}

// manhattan uses eight lanes on either instruction set, as most vectors are only a few times that long.
func manhattan(v *simd) {
	a, b, n := v.pointer("a"), v.pointer("b"), v.argument("n")
	magnitude, sums := v.YMM(), []vector{v.YMM(), v.YMM()}
	v.VMOVUPS(v.bits(0x7fffffff), magnitude)
	for _, sum := range sums {
		v.VXORPS(sum, sum, sum)
	}
	whileLeft := func(step int, body func()) {
		done := v.label()
		v.SUBQ(operand.I32(step-1), n)
		v.JLE(done)
		v.loop(n, step, func() {
			body()
			v.advance(a, 4*step)
			v.advance(b, 4*step)
		})
		v.Label(string(done))
		v.ADDQ(operand.I32(step-1), n)
	}
	for _, vectors := range []int{4, 1} {
		whileLeft(8*vectors, func() {
			for i := range vectors {
				x := v.YMM()
				v.VMOVUPS(a.Offset(32*i), x)
				v.VSUBPS(b.Offset(32*i), x, x)
				v.VANDPS(magnitude, x, x)
				v.VADDPS(x, sums[i%2], sums[i%2])
			}
		})
	}

	total, x := sums[0].AsX(), v.XMM()
	v.VADDPS(sums[1], sums[0], sums[0])
	v.VEXTRACTF128(operand.U8(1), sums[0], x)
	v.VADDPS(x, total, total)
	v.VMOVHLPS(total, total, x)
	v.VADDPS(x, total, total)
	v.VMOVSHDUP(total, x)
	v.VADDSS(x, total, total)
	whileLeft(1, func() {
		v.VMOVSS(a, x)
		v.VSUBSS(b, x, x)
		v.VANDPS(magnitude.AsX(), x, x)
		v.VADDSS(x, total, total)
	})
	v.VMOVSS(total, v.pointer("sum"))
}
