package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These kernels' contracts, and the layout of their data, are in ../gauss.go.
func init() {
	families["gauss"] = []kernel{
		{"densities", "out, top, tile *float32, frames, width int, " +
			"gaussians *float32, list *int32, count int", densities},
		{"exponentiate", "shares, top, total *float32, frames, count int", exponentiate},
		{"accumulate", "sums, centres, rows *float32, columns, stride int, shares, scale *float32,\n\t" +
			"least float32, list *int32, masks *uint32, count int", accumulate},
	}
}

const (
	tileFrames = 32
	tileBytes  = 4 * tileFrames
)

// inSteps counts down to 0: it runs body(step) while that much is left, then body(rest).
func (v *simd) inSteps(count reg.Register, step, rest int, body func(n int)) {
	for _, n := range []int{step, rest} {
		top, done := v.label(), v.label()
		v.Label(string(top))
		v.CMPQ(count, operand.I32(n-rest))
		v.JLE(done)
		body(n)
		v.SUBQ(operand.I32(n), count)
		v.JMP(top)
		v.Label(string(done))
	}
}

// densities works on blocks of four Gaussians by two vectors of frames: eight
// independent sums keep both multiply-add units busy.
func densities(v *simd) {
	out, list := v.pointer("out"), v.pointer("list")
	v.inSteps(v.argument("count"), 4, 1, func(n int) {
		// A Gaussian is 2*width+1 values. Each address is that of its last, the constant.
		pairs, first, size := v.argument("width"), v.argument("gaussians"), v.GP64()
		v.LEAQ(mem{Base: pairs, Index: pairs, Scale: 1, Disp: 1}, size)
		v.LEAQ(mem{Base: first, Index: pairs, Scale: 8}, first)
		gaussians := make([]mem, n)
		for g := range gaussians {
			at := v.GP64()
			v.MOVLQSX(list.Offset(4*g), at)
			v.IMULQ(size, at)
			v.LEAQ(mem{Base: first, Index: at, Scale: 4}, at)
			gaussians[g] = mem{Base: at}
		}
		frame := v.GP64()
		v.XORQ(frame, frame)
		v.inSteps(v.argument("frames"), 2*v.lanes, v.lanes, func(frames int) {
			densityBlock(v, out, gaussians, frame, frames/v.lanes)
			v.ADDQ(operand.I32(frames), frame)
		})
		v.advance(list, 4*n)
		v.advance(out, tileBytes*n)
	})
}

func densityBlock(v *simd, out mem, gaussians []mem, frame reg.Register, vectors int) {
	sums := make([][]vector, len(gaussians))
	for g, constant := range gaussians {
		for range vectors {
			sums[g] = append(sums[g], v.broadcast(constant))
		}
	}
	column, pair, next := v.pointer("tile"), v.argument("width"), v.label()
	v.LEAQ(column.Idx(frame, 4), column.Base)
	v.NEGQ(pair)
	// A search meets each model for only a few frames, so fetch the Gaussians that lie ahead.
	ahead := mem{Base: v.clone(gaussians[len(gaussians)-1].Base)}
	v.Label(string(next))
	v.PREFETCHT0(ahead.Offset(1024))
	v.advance(ahead, 8*len(gaussians))
	x := make([]vector, vectors)
	for i := range x {
		x[i] = v.load(column.Offset(i * v.bytes()))
	}
	for g, end := range gaussians {
		a, b := v.broadcast(end.Idx(pair, 8)), v.broadcast(end.Idx(pair, 8).Offset(4))
		for i := range x {
			z := b
			if i < vectors-1 {
				z = v.load(b)
			}
			v.VFMADD231PS(a, x[i], z)
			v.VFNMADD231PS(z, z, sums[g][i])
		}
	}
	v.advance(column, tileBytes)
	v.INCQ(pair)
	v.JNZ(next)

	top := v.pointer("top").Idx(frame, 4)
	for i := range vectors {
		best := v.load(top.Offset(i * v.bytes()))
		for g := range gaussians {
			v.VMOVUPS(sums[g][i], out.Idx(frame, 4).Offset(g*tileBytes+i*v.bytes()))
			v.VMAXPS(best, sums[g][i], best) // keeps best if the sum is NaN
		}
		v.VMOVUPS(best, top.Offset(i*v.bytes()))
	}
}

func exponentiate(v *simd) {
	shares, top, total := v.pointer("shares"), v.pointer("top"), v.pointer("total")
	v.inSteps(v.argument("frames"), 2*v.lanes, v.lanes, func(frames int) {
		var tops, sums []vector
		for i := range frames / v.lanes {
			tops, sums = append(tops, v.load(top.Offset(i*v.bytes()))), append(sums, v.zero())
		}
		row, least := mem{Base: v.clone(shares.Base)}, v.load(v.constant(-60))
		v.loop(v.argument("count"), 1, func() {
			for i, sum := range sums {
				x := v.load(row.Offset(i * v.bytes()))
				v.VSUBPS(tops[i], x, x)
				v.VMAXPS(least, x, x) // takes least if x is NaN
				v.exp2(x)
				v.VMOVUPS(x, row.Offset(i*v.bytes()))
				v.VADDPS(x, sum, sum)
			}
			v.advance(row, tileBytes)
		})
		for i, sum := range sums {
			v.VMOVUPS(sum, total.Offset(i*v.bytes()))
			v.log(sum)
			v.VFMADD231PS(v.constant(math.Ln2), tops[i], sum)
			v.VMOVUPS(sum, top.Offset(i*v.bytes()))
		}
		for _, m := range []mem{shares, top, total} {
			v.advance(m, 4*frames)
		}
	})
}

// accumulate lays a frame's values across the lanes, unlike densities, so that it can
// skip the frames whose posterior is negligible.
func accumulate(v *simd) {
	shares, list, masks := v.pointer("shares"), v.pointer("list"), v.pointer("masks")
	posteriors, least := v.AllocLocal(tileBytes), v.vector()
	v.VBROADCASTSS(v.Load(v.Param("least"), v.XMM()), least)
	v.loop(v.argument("count"), 1, func() {
		scale, mask, skip := v.pointer("scale"), v.GP64(), v.label()
		v.XORQ(mask, mask)
		for at := 0; at < tileBytes; at += v.bytes() {
			p := v.load(shares.Offset(at))
			v.VMULPS(scale.Offset(at), p, p)
			v.VMOVUPS(p, posteriors.Offset(at))
			bits := v.greater(p, least)
			v.SHLQ(operand.U8(at/4), bits)
			v.ORQ(bits, mask)
		}
		v.MOVL(mask.As32(), masks)
		v.TESTQ(mask, mask)
		v.JZ(skip)
		accumulateGaussian(v, list, posteriors, mask)
		v.Label(string(skip))
		v.advance(shares, tileBytes)
		v.advance(list, 4)
		v.advance(masks, 4)
	})
}

// greater returns a bit for each lane, set where x > y.
func (v *simd) greater(x, y vector) reg.GPVirtual {
	const greaterAndOrdered = operand.U8(0x1e)
	bits := v.GP64()
	if v.wide() {
		k := v.K()
		v.VCMPPS(greaterAndOrdered, y, x, k)
		v.KMOVW(k, bits.As32())
	} else {
		lanes := v.vector()
		v.VCMPPS(greaterAndOrdered, y, x, lanes)
		v.VMOVMSKPS(lanes, bits.As32())
	}
	return bits
}

func accumulateGaussian(v *simd, list, posteriors mem, mask reg.Register) {
	stride, at := v.argument("stride"), v.GP64()
	v.MOVLQSX(list, at)
	v.IMULQ(stride, at)
	sums, centre := v.pointer("sums"), v.pointer("centres")
	v.LEAQ(sums.Idx(at, 8), sums.Base)
	v.LEAQ(centre.Idx(at, 4), centre.Base)
	rows, squares := v.pointer("rows"), sums.Idx(stride, 4)
	// Either block holds the usual 39 values and their count.
	block := map[bool]int{false: 40, true: 48}[v.wide()]
	v.inSteps(v.argument("columns"), block, v.lanes, func(columns int) {
		var first, second []vector
		for at := 0; at < 4*columns; at += v.bytes() {
			first, second = append(first, v.load(sums.Offset(at))), append(second, v.load(squares.Offset(at)))
		}
		left, frame, next := v.clone(mask), v.GP64(), v.label()
		v.Label(string(next))
		v.TZCNTQ(left, frame)
		p := v.broadcast(posteriors.Idx(frame, 4))
		v.IMULQ(stride, frame)
		v.LEAQ(rows.Idx(frame, 4), frame)
		for i := range first {
			d, pd := v.load(mem{Base: frame, Disp: i * v.bytes()}), v.vector()
			v.VSUBPS(centre.Offset(i*v.bytes()), d, d)
			v.VMULPS(p, d, pd)
			v.VADDPS(pd, first[i], first[i])
			v.VFMADD231PS(pd, d, second[i])
		}
		v.LEAQ(mem{Base: left, Disp: -1}, frame)
		v.ANDQ(frame, left)
		v.JNZ(next)
		for i := range first {
			v.VMOVUPS(first[i], sums.Offset(i*v.bytes()))
			v.VMOVUPS(second[i], squares.Offset(i*v.bytes()))
		}
		for _, m := range []mem{sums, centre, rows} {
			v.advance(m, 4*columns)
		}
	})
}
