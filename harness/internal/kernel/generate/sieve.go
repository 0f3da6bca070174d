package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This kernel's contract, and the layout of its data, are in ../sieve.go.
func init() {
	families["sieve"] = []kernel{
		{"sift", "sums, top, tile, constants, meshes, ahead *float32, passes, passBytes int, " +
			"margin float32, all uint64, kept *uint64", sift},
	}
}

const (
	siftBytes      = 4 * 16
	meshDimensions = 7
)

// sift makes each pass over all the Gaussians that are left, which are the bits of a mask.
// Whether one stays cannot be predicted, so no branch and no address of a store depends on it.
func sift(v *simd) {
	top, margin := v.pointer("top"), v.vector()
	v.VBROADCASTSS(v.Load(v.Param("margin"), v.XMM()), margin)
	var tops, floors []vector
	for at := 0; at < siftBytes; at += v.bytes() {
		best, floor := v.load(top.Offset(at)), v.vector()
		v.VSUBPS(margin, best, floor)
		tops, floors = append(tops, best), append(floors, floor)
	}
	meshes, left, passes := v.argument("meshes"), v.argument("all"), v.argument("passes")
	again, gather, done := v.label(), v.label(), v.label()
	siftPass(v, floors, meshes, left, true)
	v.Label(string(again))
	v.MOVQ(left, v.pointer("kept"))
	v.TESTQ(left, left)
	v.JZ(done)
	v.DECQ(passes)
	v.JZ(gather)
	siftPass(v, floors, meshes, left, false)
	v.JMP(again)

	v.Label(string(gather))
	rows, to := v.pointer("sums"), v.pointer("sums")
	v.eachBit(left, func(gaussian reg.GPVirtual) {
		v.SHLQ(operand.U8(7), gaussian)
		for i, best := range tops {
			sum := v.load(rows.Idx(gaussian, 1).Offset(i * v.bytes()))
			v.VMOVUPS(sum, to.Offset(i*v.bytes()))
			v.VMAXPS(best, sum, best) // keeps best if the sum is NaN
		}
		v.advance(to, tileBytes)
	})
	top = v.pointer("top")
	for i, best := range tops {
		v.VMOVUPS(best, top.Offset(i*v.bytes()))
	}
	v.Label(string(done))
}

// eachBit runs body with the index of each set bit, from the lowest, and clears it. There is at least one.
func (v *simd) eachBit(mask reg.Register, body func(index reg.GPVirtual)) {
	index, less, next := v.GP64(), v.GP64(), v.label()
	v.Label(string(next))
	v.TZCNTQ(mask, index)
	body(index)
	v.LEAQ(mem{Base: mask, Disp: -1}, less)
	v.ANDQ(less, mask)
	v.JNZ(next)
}

// siftPass updates left, and moves meshes on to those of the next pass.
func siftPass(v *simd, floors []vector, meshes, left reg.Register, first bool) {
	rows, tile, passBytes, staying := v.pointer("sums"), v.pointer("tile"), v.argument("passBytes"), v.GP64()
	v.XORQ(staying, staying)
	v.eachBit(left, func(gaussian reg.GPVirtual) {
		at, sums := v.clone(gaussian), make([]vector, len(floors))
		v.SHLQ(operand.U8(6), at)
		row := rows.Idx(at, 2)
		for i := range sums {
			if first {
				sums[i] = v.broadcast(v.pointer("constants").Idx(gaussian, 4))
			} else {
				sums[i] = v.load(row.Offset(i * v.bytes()))
			}
		}
		mesh := mem{Base: v.clone(at)}
		v.ADDQ(meshes, mesh.Base)
		if first {
			ahead := v.pointer("ahead")
			v.ADDQ(at, ahead.Base)
			v.PREFETCHT0(ahead)
			v.PREFETCHT1(ahead.Idx(passBytes, 1))
		}
		subtractSquares(v, sums, mesh, tile)

		stays, bit := v.greater(sums[0], floors[0]), v.GP64()
		for i, sum := range sums {
			v.VMOVUPS(sum, row.Offset(i*v.bytes()))
			if i > 0 {
				v.ORQ(v.greater(sum, floors[i]), stays)
			}
		}
		v.NEGQ(stays) // sets the carry unless it is 0
		v.SBBQ(stays, stays)
		v.XORQ(bit, bit)
		v.BTSQ(gaussian, bit)
		v.ANDQ(stays, bit)
		v.ORQ(bit, staying)
		v.ANDQ(passBytes, stays)
		v.PREFETCHT0(mesh.Idx(stays, 1)) // the next mesh, only of a Gaussian that needs it
	})
	v.MOVQ(staying, left)
	v.ADDQ(passBytes, meshes)
}

func subtractSquares(v *simd, sums []vector, mesh, tile mem) {
	odd := make([]vector, len(sums)) // a second chain of sums halves the wait for the result
	for d := range meshDimensions {
		column := v.GP64()
		v.MOVBQZX(mesh.Offset(8*meshDimensions+d), column)
		v.SHLQ(operand.U8(7), column)
		a, b := v.broadcast(mesh.Offset(8*d)), v.broadcast(mesh.Offset(8*d+4))
		for i, sum := range sums {
			z := b
			if i < len(sums)-1 {
				z = v.load(b)
			}
			v.VFMADD231PS(tile.Idx(column, 1).Offset(i*v.bytes()), a, z)
			switch {
			case d == 1:
				odd[i] = v.vector()
				v.VMULPS(z, z, odd[i])
			case d%2 == 1:
				v.VFMADD231PS(z, z, odd[i])
			default:
				v.VFNMADD231PS(z, z, sum)
			}
		}
	}
	for i, sum := range sums {
		v.VSUBPS(odd[i], sum, sum)
	}
}
