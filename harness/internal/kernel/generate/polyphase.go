package main

func init() {
	families["polyphase"] = []kernel{
		{"convolvePeriods", "dst *float32, dstStride int, src *float32, srcStride int, " +
			"weights *float32, taps int", convolvePeriods},
	}
}

// convolvePeriods computes one vector of neighbouring outputs in each of eight periods.
// The periods share a row of weights for each input sample. Strides are in bytes.
func convolvePeriods(v *simd) {
	weights, line := v.pointer("weights"), v.strided(v.argument("srcStride"))
	halves := [2]mem{v.pointer("src"), {Base: v.GP64()}}
	v.LEAQ(line(halves[0], 4), halves[1].Base)
	var sums [8]vector
	for i := range sums {
		sums[i] = v.zero()
	}
	v.loop(v.argument("taps"), 2, func() {
		for tap := range 2 {
			row := v.load(weights.Offset(tap * v.bytes()))
			for i, sum := range sums {
				v.VFMADD231PS(row, v.broadcast(line(halves[i/4], i%4).Offset(4*tap)), sum)
			}
		}
		v.advance(weights, 2*v.bytes())
		v.advance(halves[0], 8)
		v.advance(halves[1], 8)
	})
	dst, stride := v.pointer("dst"), v.argument("dstStride")
	for _, sum := range sums {
		v.VMOVUPS(sum, dst)
		v.ADDQ(stride, dst.Base)
	}
}
