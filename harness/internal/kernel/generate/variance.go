package main

import "github.com/mmcloughlin/avo/operand"

func init() {
	families["variance"] = []kernel{
		{"variances", "dst, src *float32, blocks, size int, perSample *float32", variances},
	}
}

// variances reads each block once. It measures from the block's first sample, so that an offset costs
// no precision. It uses eight lanes on either instruction set.
func variances(v *simd) {
	dst, src, size := v.pointer("dst"), v.pointer("src"), v.argument("size")
	perSample := v.pointer("perSample")
	v.loop(v.argument("blocks"), 1, func() {
		left, first := v.clone(size), v.YMM()
		v.VBROADCASTSS(src, first)
		sums, squares := [2]vector{v.YMM(), v.YMM()}, [2]vector{v.YMM(), v.YMM()}
		for i := range sums {
			v.VXORPS(sums[i], sums[i], sums[i])
			v.VXORPS(squares[i], squares[i], squares[i])
		}
		whileLeft := func(step int, body func()) {
			done := v.label()
			v.SUBQ(operand.I32(step-1), left)
			v.JLE(done)
			v.loop(left, step, func() {
				body()
				v.advance(src, 4*step)
			})
			v.Label(string(done))
			v.ADDQ(operand.I32(step-1), left)
		}
		for _, vectors := range []int{4, 1} {
			whileLeft(8*vectors, func() {
				for i := range vectors {
					x := v.YMM()
					v.VSUBPS(src.Offset(32*i), first, x)
					v.VADDPS(x, sums[i%2], sums[i%2])
					v.VFMADD231PS(x, x, squares[i%2])
				}
			})
		}
		x := v.XMM()
		total := func(parts [2]vector) operand.Op {
			low := parts[0].AsX()
			v.VADDPS(parts[1], parts[0], parts[0])
			v.VEXTRACTF128(operand.U8(1), parts[0], x)
			v.VADDPS(x, low, low)
			v.VMOVHLPS(low, low, x)
			v.VADDPS(x, low, low)
			v.VMOVSHDUP(low, x)
			v.VADDSS(x, low, low)
			return low
		}
		sum, square := total(sums), total(squares)
		whileLeft(1, func() {
			v.VSUBSS(src, first.AsX(), x)
			v.VADDSS(x, sum, sum)
			v.VFMADD231SS(x, x, square)
		})
		v.VMULSS(perSample, sum, sum)
		v.VMULSS(perSample, square, square)
		v.VFNMADD231SS(sum, sum, square)
		v.VMAXSS(v.constant(0), square, square)
		v.VMOVSS(square, dst)
		v.advance(dst, 4)
	})
}
