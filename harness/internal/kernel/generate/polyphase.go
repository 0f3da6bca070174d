package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	families["polyphase"] = []kernel{
		{"convolvePeriods", "dst *float32, dstStride int, src *float32, srcStride int,\n\t" +
			"weights *float32, alone int, shared int", convolvePeriods},
	}
}

// convolvePeriods computes two vectors of neighbouring outputs in each of six periods. The periods
// share a row of weights for each input sample. The first vector reads some samples alone, then both
// share some, and then the second reads as many alone, so each has alone+shared rows. Strides are in bytes.
func convolvePeriods(v *simd) {
	const periods = 6
	alone, shared, stride := v.argument("alone"), v.argument("shared"), v.argument("srcStride")
	weights := [2]mem{v.pointer("weights"), {Base: v.clone(alone)}}
	v.ADDQ(shared, weights[1].Base)
	v.IMUL3Q(operand.U32(v.bytes()), weights[1].Base, weights[1].Base)
	v.ADDQ(weights[0].Base, weights[1].Base)
	line := v.strided(stride)
	halves := [2]mem{v.pointer("src"), {Base: v.GP64()}}
	v.LEAQ(line(halves[0], periods/2), halves[1].Base)
	var sums [periods][2]vector
	for period := range sums {
		sums[period] = [2]vector{v.zero(), v.zero()}
	}
	addRows := func(count reg.Register, vectors ...int) {
		done := v.label()
		v.TESTQ(count, count)
		v.JZ(done)
		v.loop(count, 1, func() {
			var rows [2]vector
			for _, i := range vectors {
				rows[i] = v.load(weights[i])
				v.advance(weights[i], v.bytes())
			}
			for period := range sums {
				sample := v.broadcast(line(halves[period/3], period%3))
				for _, i := range vectors {
					v.VFMADD231PS(rows[i], sample, sums[period][i])
				}
			}
			v.advance(halves[0], 4)
			v.advance(halves[1], 4)
		})
		v.Label(string(done))
	}
	addRows(v.clone(alone), 0)
	addRows(shared, 0, 1)
	addRows(alone, 1)
	dst, dstStride := v.pointer("dst"), v.argument("dstStride")
	for _, pair := range sums {
		v.VMOVUPS(pair[0], dst)
		v.VMOVUPS(pair[1], dst.Offset(v.bytes()))
		v.ADDQ(dstStride, dst.Base)
	}
}
