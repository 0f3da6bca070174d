package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These kernels' contracts, and the layout of their data, are in ../sieve.go and ../sifting.go.
func init() {
	families["sieve"] = []kernel{
		{"list", "meetings *uint32, listed *int, masks *uint64, firsts *uint32, count int", list},
		{"meet", "out, top *float32, meetings *uint32, rows, gaussians, constants *float32, rowBytes, count int", meet},
		{"fetch", "toRows, rows *float32, toCells, cells *uint8, places *int32, columns, count int", fetch},
		{"powers", "x *float32, count int", powers},
		{"logarithms", "sums, top *float32, count int", logarithms},
	}
}

// list writes four meetings at a time, and then steps back over the spare ones, to save branches.
func list(v *simd) {
	meetings, masks, firsts := v.pointer("meetings"), v.pointer("masks"), v.pointer("firsts")
	listed := v.GP64()
	v.XORQ(listed, listed)
	v.loop(v.argument("count"), 1, func() {
		mask, first, bits, less := v.GP64(), v.GP64(), v.GP64(), v.GP64()
		v.MOVQ(masks, mask)
		v.MOVL(firsts, first.As32())
		v.POPCNTQ(mask, bits)
		at := v.clone(listed)
		v.ADDQ(bits, listed)
		v.loop(bits, 4, func() {
			for i := range 4 {
				meeting := v.GP64()
				v.TZCNTQ(mask, meeting)
				v.ADDQ(first, meeting)
				v.MOVL(meeting.As32(), meetings.Idx(at, 4).Offset(4*i))
				v.LEAQ(mem{Base: mask, Disp: -1}, less)
				v.ANDQ(less, mask)
			}
			v.ADDQ(operand.I8(4), at)
		})
		v.advance(masks, 8)
		v.advance(firsts, 4)
	})
	v.MOVQ(listed, v.pointer("listed"))
}

// meet computes the distances first, and then turns them into densities.
func meet(v *simd) {
	const together = 4
	out, meetings := v.pointer("out"), v.pointer("meetings")
	v.loop(v.argument("count"), together, func() {
		sums := distances(v, meetings, together)
		v.VHADDPS(sums[1], sums[0], sums[0])
		v.VHADDPS(sums[3], sums[2], sums[2])
		v.VHADDPS(sums[2], sums[0], sums[0])
		totals := v.XMM()
		v.VEXTRACTF128(operand.U8(1), sums[0], totals)
		v.VADDPS(sums[0].AsX(), totals, totals)
		v.VMOVUPS(totals, out)
		v.advance(out, 4*together)
		v.advance(meetings, 4*together)
	})

	out, meetings = v.pointer("out"), v.pointer("meetings")
	top, constants := v.pointer("top"), v.pointer("constants")
	v.loop(v.argument("count"), 1, func() {
		gaussian, frame := splitMeeting(v, meetings)
		density := v.XMM()
		v.VMOVSS(constants.Idx(gaussian, 4), density)
		v.VSUBSS(out, density, density)
		v.VMOVSS(density, out)
		v.VMAXSS(top.Idx(frame, 4), density, density) // keeps the top if the density is NaN
		v.VMOVSS(density, top.Idx(frame, 4))
		v.advance(out, 4)
		v.advance(meetings, 4)
	})
}

func splitMeeting(v *simd, meeting mem) (gaussian, frame reg.GPVirtual) {
	gaussian, frame = v.GP64(), v.GP64()
	v.MOVL(meeting, gaussian.As32())
	v.MOVQ(gaussian, frame)
	v.ANDQ(operand.I8(sieveFrames-1), frame)
	v.SHRQ(operand.U8(7), gaussian)
	return gaussian, frame
}

// distances lays a frame's dimensions across the lanes. It returns the partial sums of the next n meetings.
func distances(v *simd, meetings mem, n int) []vector {
	rowBytes, at := v.argument("rowBytes"), v.GP64()
	gaussianAt := func(index reg.Register) mem {
		v.IMULQ(rowBytes, index)
		v.LEAQ(mem{Base: v.argument("gaussians"), Index: index, Scale: 2}, index)
		return mem{Base: index, Index: at, Scale: 2}
	}
	var gaussians, rows []mem
	var sums []vector
	for i := range n {
		gaussian, frame := splitMeeting(v, meetings.Offset(4*i))
		v.IMULQ(rowBytes, frame)
		v.ADDQ(v.argument("rows"), frame)
		gaussians, rows = append(gaussians, gaussianAt(gaussian)), append(rows, mem{Base: frame, Index: at, Scale: 1})
		sums = append(sums, v.zero())
	}
	v.XORQ(at, at)
	next := v.label()
	v.Label(string(next))
	for i, sum := range sums {
		a, z := v.load(gaussians[i]), v.load(gaussians[i].Offset(v.bytes()))
		v.VFMADD231PS(rows[i], a, z)
		v.VFMADD231PS(z, z, sum)
	}
	v.ADDQ(operand.I8(v.bytes()), at)
	v.CMPQ(at, rowBytes)
	v.JB(next)
	return sums
}

func powers(v *simd) {
	values, least := v.pointer("x"), v.load(v.constant(-100))
	v.loop(v.argument("count"), v.lanes, func() {
		x := v.load(values)
		v.VMAXPS(least, x, x) // takes least if x is NaN
		v.exp2(x)
		v.VMOVUPS(x, values)
		v.advance(values, v.bytes())
	})
}

func logarithms(v *simd) {
	sums, top, ln2 := v.pointer("sums"), v.pointer("top"), v.load(v.constant(math.Ln2))
	v.loop(v.argument("count"), v.lanes, func() {
		x := v.load(sums)
		v.VMAXPS(v.constant(0x1p-100), x, x)
		v.log(x)
		v.VFMADD231PS(top, ln2, x)
		v.VMOVUPS(x, sums)
		v.advance(sums, v.bytes())
		v.advance(top, v.bytes())
	})
}

// fetch copies scattered frames. Its loop is so short that the waits for several frames overlap.
func fetch(v *simd) {
	rows, cells, places := v.pointer("rows"), v.pointer("cells"), v.pointer("places")
	toRows, toCells, columns := v.pointer("toRows"), v.pointer("toCells"), v.argument("columns")
	v.loop(v.argument("count"), 1, func() {
		at, eight := v.GP64(), v.GP64()
		v.MOVLQSX(places, at)
		v.IMULQ(columns, at)
		v.loop(v.clone(columns), 8, func() {
			v.VMOVUPS(v.load(rows.Idx(at, 4)), toRows)
			v.MOVQ(cells.Idx(at, 1), eight)
			v.MOVQ(eight, toCells)
			v.advance(toRows, 32)
			v.advance(toCells, 8)
			v.ADDQ(operand.I8(8), at)
		})
		v.advance(places, 4)
	})
}
