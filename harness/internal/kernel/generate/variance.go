package main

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
		left, first := v.clone(size), v.broadcast(src)
		sums, squares := [2]vector{v.zero(), v.zero()}, [2]vector{v.zero(), v.zero()}
		for _, vectors := range []int{4, 1} {
			v.whileLeft(left, 8*vectors, []mem{src}, func() {
				for i := range vectors {
					x := v.YMM()
					v.VSUBPS(src.Offset(32*i), first, x)
					v.VADDPS(x, sums[i%2], sums[i%2])
					v.VFMADD231PS(x, x, squares[i%2])
				}
			})
		}
		sum, square, x := v.total(sums), v.total(squares), v.XMM()
		v.whileLeft(left, 1, []mem{src}, func() {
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
