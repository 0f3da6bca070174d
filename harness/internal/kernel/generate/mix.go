package main

func init() {
	families["mix"] = []kernel{{"mix", "dst, src *float32, stride int, weights *float32, columns int", mix}}
}

// mix writes four vectors of a weighted sum of columns, which lie stride bytes apart.
func mix(v *simd) {
	src, stride, weights := v.pointer("src"), v.argument("stride"), v.pointer("weights")
	sums := []vector{v.zero(), v.zero(), v.zero(), v.zero()}
	v.loop(v.argument("columns"), 1, func() {
		weight := v.broadcast(weights)
		for i, sum := range sums {
			v.VFMADD231PS(src.Offset(i*v.bytes()), weight, sum)
		}
		v.ADDQ(stride, src.Base)
		v.advance(weights, 4)
	})
	dst := v.pointer("dst")
	for i, sum := range sums {
		v.VMOVUPS(sum, dst.Offset(i*v.bytes()))
	}
}
