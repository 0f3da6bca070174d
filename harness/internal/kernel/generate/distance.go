package main

func init() {
	families["distance"] = []kernel{{"manhattan", "sum, a, b *float32, n int", manhattan}}
}

// manhattan uses eight lanes on either instruction set, as most vectors are only a few times that long.
func manhattan(v *simd) {
	a, b, n := v.pointer("a"), v.pointer("b"), v.argument("n")
	magnitude, sums := v.load(v.bits(0x7fffffff)), [2]vector{v.zero(), v.zero()}
	for _, vectors := range []int{4, 1} {
		v.whileLeft(n, 8*vectors, []mem{a, b}, func() {
			for i := range vectors {
				x := v.load(a.Offset(32 * i))
				v.VSUBPS(b.Offset(32*i), x, x)
				v.VANDPS(magnitude, x, x)
				v.VADDPS(x, sums[i%2], sums[i%2])
			}
		})
	}
	total, x := v.total(sums), v.XMM()
	v.whileLeft(n, 1, []mem{a, b}, func() {
		v.VMOVSS(a, x)
		v.VSUBSS(b, x, x)
		v.VANDPS(magnitude.AsX(), x, x)
		v.VADDSS(x, total, total)
	})
	v.VMOVSS(total, v.pointer("sum"))
}
