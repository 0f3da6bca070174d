package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	vector = reg.VecVirtual
	mem    = operand.Mem
)

// simd emits code for one instruction set. Instructions that both sets spell alike,
// such as v.VADDPS, come straight from avo, in Go's order: the destination is last.
// At most 16 vectors may be live at once, and AVX-512 is limited to its F, DQ and BW parts.
// The form for NEON is translated from that for AVX2, by [arm].
type simd struct {
	*build.Context
	lanes     int // float32 values in a vector
	constants map[string]bool
	labels    int
}

func (v *simd) wide() bool { return v.lanes == 16 }

// bytes is the size of a vector.
func (v *simd) bytes() int { return 4 * v.lanes }

// argument loads an int or pointer parameter.
func (v *simd) argument(name string) reg.Register { return v.Load(v.Param(name), v.GP64()) }

// pointer loads a pointer parameter as an address.
func (v *simd) pointer(name string) mem { return mem{Base: v.argument(name)} }

// clone copies a general register.
func (v *simd) clone(r reg.Register) reg.Register {
	c := v.GP64()
	v.MOVQ(r, c)
	return c
}

// advance moves an address on by some bytes.
func (v *simd) advance(m mem, bytes int) { v.ADDQ(operand.I32(bytes), m.Base) }

// label returns a new label, to be placed with v.Label(string(l)).
func (v *simd) label() operand.LabelRef {
	v.labels++
	return operand.LabelRef(fmt.Sprint("l", v.labels))
}

// loop runs body ceil(count/step) times, and at least once. It overwrites count.
func (v *simd) loop(count reg.Register, step int, body func()) {
	top := v.label()
	v.Label(string(top))
	body()
	v.SUBQ(operand.I32(step), count)
	v.JG(top)
}

func (v *simd) vector() vector {
	if v.wide() {
		return v.ZMM()
	}
	return v.YMM()
}

func (v *simd) zero() vector {
	x := v.vector()
	v.VXORPS(x, x, x)
	return x
}

// load copies a vector from memory, which need not be aligned, or from a register.
func (v *simd) load(from operand.Op) vector {
	x := v.vector()
	v.VMOVUPS(from, x)
	return x
}

// broadcast fills a vector with one float32 from memory.
func (v *simd) broadcast(from mem) vector {
	x := v.vector()
	v.VBROADCASTSS(from, x)
	return x
}

// constant returns a memory operand that holds the value in every lane.
func (v *simd) constant(value float32) mem { return v.bits(math.Float32bits(value)) }

// bits is constant for a bit pattern.
func (v *simd) bits(pattern uint32) mem {
	name := fmt.Sprintf("x%08x", pattern)
	if !v.constants[name] {
		v.constants[name] = true
		v.StaticGlobal(name)
		v.DataAttributes(attr.RODATA | attr.NOPTR)
		for range 8 {
			v.AppendDatum(operand.U64(uint64(pattern)<<32 | uint64(pattern)))
		}
	}
	return operand.NewDataAddr(operand.NewStaticSymbol(name), 0)
}

// whileLeft runs body for each whole step that is left of count, and then moves the addresses on by as many values.
func (v *simd) whileLeft(count reg.Register, step int, addresses []mem, body func()) {
	done := v.label()
	v.SUBQ(operand.I32(step-1), count)
	v.JLE(done)
	v.loop(count, step, func() {
		body()
		for _, address := range addresses {
			v.advance(address, 4*step)
		}
	})
	v.Label(string(done))
	v.ADDQ(operand.I32(step-1), count)
}

// total adds up all lanes of two vectors of AVX2, into the lowest lane of the first.
func (v *simd) total(parts [2]vector) reg.Register {
	low, x := parts[0].AsX(), v.XMM()
	v.VADDPS(parts[1], parts[0], parts[0])
	v.VEXTRACTF128(operand.U8(1), parts[0], x)
	v.VADDPS(x, low, low)
	v.VMOVHLPS(low, low, x)
	v.VADDPS(x, low, low)
	v.VMOVSHDUP(low, x)
	v.VADDSS(x, low, low)
	return low
}
