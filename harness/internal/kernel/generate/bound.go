package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These kernels' contracts, and the layout of their data, are in ../sieve.go and ../sifting.go.
func init() {
	families["bound"] = []kernel{
		{"bound", "bounds, least, cells, tables, offsets *uint8, frames, quarterBytes, pairs int", bound},
		{"between", "masks *uint64, firsts *uint32, found *int, bounds, low, high *uint8, count int", between},
	}
}

const (
	sieveFrames = 128 // each has one byte
	tableBytes  = 16
)

// bound takes a whole tile, or only its first half if that holds the frames.
func bound(v *simd) {
	half, done := v.label(), v.label()
	v.CMPQ(v.argument("frames"), operand.I32(sieveFrames/2))
	v.JLE(half)
	boundVectors(v, sieveFrames/v.bytes())
	v.JMP(done)
	v.Label(string(half))
	boundVectors(v, sieveFrames/v.bytes()/2)
	v.Label(string(done))
}

// boundVectors works on two Gaussians at a time. One shuffle looks up a dimension for a vector of frames.
// Each quarter of the dimensions is summed apart, and the four are averaged, so that bytes reach further.
func boundVectors(v *simd, vectors int) {
	bounds, tables, offsets := v.pointer("bounds"), v.pointer("tables"), v.pointer("offsets")
	least, quarterBytes := v.pointer("least"), v.argument("quarterBytes")
	firstHalf, third := v.AllocLocal(2*sieveFrames), v.AllocLocal(2*sieveFrames)
	place := func(m mem, i int) mem { return m.Offset(i/vectors*sieveFrames + i%vectors*v.bytes()) }
	store := func(sums []vector, to mem) {
		for i, sum := range sums {
			v.VMOVUPS(sum, place(to, i))
		}
	}
	average := func(sums []vector, with mem) []vector {
		for i, sum := range sums {
			v.VPAVGB(place(with, i), sum, sum)
		}
		return sums
	}
	v.loop(v.argument("pairs"), 1, func() {
		cells := v.pointer("cells")
		quarter := func() []vector { return sumQuarter(v, vectors, tables, cells, quarterBytes) }
		store(quarter(), firstHalf)
		store(average(quarter(), firstHalf), firstHalf)
		store(quarter(), third)
		sums := average(average(quarter(), third), firstHalf)
		for g := range 2 {
			offset := v.vector()
			v.VPBROADCASTB(offsets.Offset(g), offset)
			for _, sum := range sums[g*vectors:][:vectors] {
				v.VPADDUSB(offset, sum, sum)
			}
		}
		store(sums, bounds)
		for i, sum := range sums[:vectors] {
			v.VPMINUB(sums[vectors+i], sum, sum)
			v.VPMINUB(place(least, i), sum, sum)
		}
		store(sums[:vectors], least)
		v.advance(bounds, 2*sieveFrames)
		v.advance(offsets, 2)
	})
}

// sumQuarter returns the sums of the first Gaussian and then of the second, and moves both addresses on.
// Two entries cannot overflow a byte, and more units can add without saturation than with it.
func sumQuarter(v *simd, vectors int, tables, cells mem, quarterBytes reg.Register) []vector {
	sums := make([]vector, 2*vectors)
	addTwoDimensions := func() {
		v.PREFETCHT0(tables.Offset(2048))
		var four [4]vector // both Gaussians' tables of one dimension, and then of the next
		for i := range four {
			four[i] = v.table(tables.Offset(i * tableBytes))
		}
		for i := range vectors {
			first, second := v.load(cells.Offset(i*v.bytes())), v.load(cells.Offset(sieveFrames+i*v.bytes()))
			for g := range 2 {
				both, other := v.vector(), v.vector()
				v.VPSHUFB(first, four[g], both)
				v.VPSHUFB(second, four[2+g], other)
				v.VPADDB(other, both, both)
				if sum := sums[g*vectors+i]; sum != nil {
					v.VPADDUSB(both, sum, sum)
				} else {
					sums[g*vectors+i] = both
				}
			}
		}
		v.advance(tables, 4*tableBytes)
		v.advance(cells, 2*sieveFrames)
	}
	end, next, done := v.clone(tables.Base), v.label(), v.label()
	v.ADDQ(quarterBytes, end)
	addTwoDimensions()
	v.CMPQ(tables.Base, end)
	v.JAE(done)
	v.Label(string(next))
	addTwoDimensions()
	v.CMPQ(tables.Base, end)
	v.JB(next)
	v.Label(string(done))
	return sums
}

// table fills a vector with copies of a table, since a shuffle stays within each 16 bytes.
func (v *simd) table(from mem) vector {
	x := v.vector()
	if v.wide() {
		v.VBROADCASTI32X4(from, x)
	} else {
		v.VBROADCASTI128(from, x)
	}
	return x
}

// between writes every mask, but moves on only past one that has a bit: no branch could predict that.
func between(v *simd) {
	masks, firsts, bounds := v.pointer("masks"), v.pointer("firsts"), v.pointer("bounds")
	var lows, highs []vector
	for at := 0; at < sieveFrames; at += v.bytes() {
		lows = append(lows, v.load(v.pointer("low").Offset(at)))
		highs = append(highs, v.load(v.pointer("high").Offset(at)))
	}
	found, first := v.GP64(), v.GP64()
	v.XORQ(found, found)
	v.XORQ(first, first)
	inRange := func(i int) reg.GPVirtual {
		x, raised := v.load(bounds.Offset(i*v.bytes())), v.vector()
		v.VPMAXUB(lows[i], x, raised)
		v.VPMINUB(highs[i], x, x)
		return v.equalBytes(x, raised)
	}
	v.loop(v.argument("count"), 1, func() {
		for i := 0; i < len(lows); i += 64 / v.bytes() {
			mask := inRange(i)
			if !v.wide() {
				upper := inRange(i + 1)
				v.SHLQ(operand.U8(32), upper)
				v.ORQ(upper, mask)
			}
			v.MOVQ(mask, masks.Idx(found, 8))
			v.MOVL(first.As32(), firsts.Idx(found, 4))
			v.NEGQ(mask) // sets the carry unless it is 0
			v.ADCQ(operand.I8(0), found)
			v.ADDQ(operand.I8(64), first)
		}
		v.advance(bounds, sieveFrames)
	})
	v.MOVQ(found, v.pointer("found"))
}

// equalBytes returns a bit for each byte, set where x and y are equal. It may overwrite x.
func (v *simd) equalBytes(x, y vector) reg.GPVirtual {
	bits := v.GP64()
	if v.wide() {
		k := v.K()
		v.VPCMPEQB(x, y, k)
		v.KMOVQ(k, bits)
	} else {
		v.VPCMPEQB(x, y, x)
		v.VPMOVMSKB(x, bits.As32())
	}
	return bits
}
