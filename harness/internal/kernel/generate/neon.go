package main

import (
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// shape says how NEON holds a vector of AVX2.
type shape int

const (
	twoHalves   shape = iota
	equalHalves       // one register serves as both
	factor            // a broadcast value that only multiplies, which NEON can do from one lane
)

func shapes(f *ir.Function) map[reg.ID]shape {
	found := map[reg.ID]shape{}
	for _, x := range f.Instructions() {
		for _, r := range x.InputRegisters() {
			if found[r.ID()] == factor && byLane[x.Opcode] == "" {
				found[r.ID()] = equalHalves
			}
		}
		for _, r := range x.OutputRegisters() {
			_, again := found[r.ID()]
			found[r.ID()] = twoHalves
			switch {
			case again:
			case x.Opcode == "VBROADCASTSS" && operand.IsMem(x.Operands[0]):
				found[r.ID()] = factor
			case strings.Contains(x.Opcode, "BROADCAST"), x.Opcode == "VMOVUPS" && isConstant(x.Operands[0]):
				found[r.ID()] = equalHalves
			}
		}
	}
	return found
}

func isConstant(op operand.Op) bool {
	m, ok := op.(mem)
	return ok && m.Symbol.Static
}

// These return the format of an instruction, which takes its operands in Go's order. Go's assembler lacks
// some instructions. Those are given by their bits, with ARM's spelling as a comment.

func spelt(name, lanes string) string {
	return fmt.Sprintf("%s V%%[1]s.%[2]s, V%%[2]s.%[2]s, V%%[3]s.%[2]s", name, lanes)
}

func encoded(name string, bits uint32, lanes, lanesOfFirst string) string {
	return fmt.Sprintf("WORD $(%#x | %%[1]s<<16 | %%[2]s<<5 | %%[3]s) // %s v%%[3]s.%[3]s, v%%[2]s.%[3]s, v%%[1]s.%s",
		bits, name, lanes, lanesOfFirst)
}

func encodedUnary(name string, bits uint32, rest string) string {
	return fmt.Sprintf("WORD $(%#x | %%[2]s<<5 | %%[3]s) // %s v%%[3]s.4s, v%%[2]s.4s%s", bits, name, rest)
}

// byHalves holds the instructions that treat each half of a vector on its own.
var byHalves = map[string]string{
	"VADDPS":       encoded("fadd", 0x4e20d400, "4s", "4s"),
	"VSUBPS":       encoded("fsub", 0x4ea0d400, "4s", "4s"),
	"VMULPS":       encoded("fmul", 0x6e20dc00, "4s", "4s"),
	"VDIVPS":       encoded("fdiv", 0x6e20fc00, "4s", "4s"),
	"VHADDPS":      encoded("faddp", 0x6e20d400, "4s", "4s"),
	"VMAXPS":       encoded("fmaxnm", 0x4e20c400, "4s", "4s"), // the same, unless the first is NaN
	"VCMPPS $0x1e": encoded("fcmgt", 0x6ea0e400, "4s", "4s"),
	"VPADDUSB":     encoded("uqadd", 0x6e200c00, "16b", "16b"),
	"VPAVGB":       encoded("urhadd", 0x6e201400, "16b", "16b"),
	"VSQRTPS":      encodedUnary("fsqrt", 0x6ea1f800, ""),
	"VCVTDQ2PS":    encodedUnary("scvtf", 0x4e21d800, ""),
	"VPSRAD $0x17": encodedUnary("sshr", 0x4f290400, ", #23"),
	"VPSLLD $0x17": "VSHL $23, V%[2]s.S4, V%[3]s.S4",
	"VPSHUFB":      "VTBL V%[1]s.B16, [V%[2]s.B16], V%[3]s.B16", // the same for indices below 16
	"VFMADD231PS":  spelt("VFMLA", "S4"),
	"VFNMADD231PS": spelt("VFMLS", "S4"),
	"VANDPS":       spelt("VAND", "B16"),
	"VPADDD":       spelt("VADD", "S4"),
	"VPSUBD":       spelt("VSUB", "S4"),
	"VPADDB":       spelt("VADD", "B16"),
	"VPMINUB":      spelt("VUMIN", "B16"),
	"VPMAXUB":      spelt("VUMAX", "B16"),
	"VPCMPEQB":     spelt("VCMEQ", "B16"),
	"VUNPCKLPS":    spelt("VZIP1", "S4"),
	"VUNPCKHPS":    spelt("VZIP2", "S4"),
	"VUNPCKLPD":    spelt("VZIP1", "D2"),
	"VUNPCKHPD":    spelt("VZIP2", "D2"),
	"VMOVHLPS":     spelt("VZIP2", "D2"), // the same if both sources are one
	"VMOVSHDUP":    spelt("VTRN2", "S4"),
}

// byLane holds the forms whose first operand is a [factor].
var byLane = map[string]string{
	"VMULPS":       encoded("fmul", 0x4f809000, "4s", "s[0]"),
	"VFMADD231PS":  encoded("fmla", 0x4f801000, "4s", "s[0]"),
	"VFNMADD231PS": encoded("fmls", 0x4f805000, "4s", "s[0]"),
}

func (a *arm) newVector() string { return a.name(a.virtual.XMM()) }

// halves returns the registers of a vector. An XMM register is the lower half.
func (a *arm) halves(op operand.Op) [2]string {
	id := op.(reg.Register).ID()
	if _, known := a.names[id]; !known {
		low := a.newVector()
		a.names[id] = [2]string{low, low}
		if a.shapes[id] == twoHalves {
			a.names[id] = [2]string{low, a.newVector()}
		}
	}
	return a.names[id]
}

func (a *arm) isFactor(op operand.Op) bool {
	r, ok := op.(reg.Register)
	return ok && a.shapes[r.ID()] == factor
}

// constant loads four lanes into a new register.
func (a *arm) constant(lanes ...uint32) string {
	if !slices.Contains(*a.constants, [4]uint32(lanes)) {
		*a.constants = append(*a.constants, [4]uint32(lanes))
	}
	x := a.newVector()
	a.emit("FMOVQ %d(R19), F%s", 16*slices.Index(*a.constants, [4]uint32(lanes)), written(x))
	return x
}

func (a *arm) everyLane(lane uint32) string { return a.constant(lane, lane, lane, lane) }

// source returns the registers of an operand, after loading so many bytes if it is in memory.
func (a *arm) source(op operand.Op, bytes uint) [2]string {
	m, ok := op.(mem)
	switch {
	case !ok:
		return a.halves(op)
	case isConstant(m):
		x := a.everyLane(uint32(must(strconv.ParseUint(m.Symbol.Name[1:], 16, 32))))
		return [2]string{x, x}
	}
	x := [2]string{a.newVector(), a.newVector()}
	a.move(m, x, bytes)
	return x
}

// move sets the registers from an operand.
func (a *arm) move(from operand.Op, to [2]string, bytes uint) {
	m, ok := from.(mem)
	switch {
	case !ok || isConstant(m):
		x := a.source(from, bytes)
		a.copy(x[0], to[0])
		if bytes == 32 && to[1] != to[0] {
			a.copy(x[1], to[1])
		}
	case bytes == 32:
		a.emit("FLDPQ %s, (F%s, F%s)", a.address(m), written(to[0]), written(to[1]))
	case bytes == 4 && m.Scale == 1 && m.Disp == 0:
		a.emit("FMOVS (%s)(%s), F%s", a.general(m.Base), a.general(m.Index), written(to[0]))
	default:
		a.emit("%s %s, F%s", moveOf[bytes], a.address(m), written(to[0]))
	}
}

var moveOf = map[uint]string{4: "FMOVS", 16: "FMOVQ"}

func (a *arm) copy(from, to string) {
	if from != to {
		a.emit("VMOV V%s.B16, V%s.B16", from, written(to))
	}
}

// vectorInstruction does the same arithmetic in the same order as AVX2, so it rounds alike.
func (a *arm) vectorInstruction(opcode string, ops []operand.Op) {
	if operand.IsIMM8(ops[0]) {
		opcode, ops = opcode+" "+ops[0].Asm(), ops[1:]
	}
	first, last, bytes := ops[0], ops[len(ops)-1], uint(16)
	if slices.ContainsFunc(ops, operand.IsYMM) {
		bytes = 32
	}
	if strings.HasSuffix(opcode, "SS") { // nothing reads the other lanes, so they may be computed too
		opcode, bytes = strings.TrimSuffix(opcode, "SS")+"PS", 4
	}
	switch opcode {
	case "VMOVUPS", "VMOVPS", "MOVPS":
		if m, ok := last.(mem); !ok {
			a.move(first, a.halves(last), bytes)
		} else if x := a.halves(first); bytes == 32 {
			a.emit("FSTPQ (F%s, F%s), %s", x[0], x[1], a.address(m))
		} else {
			a.emit("%s F%s, %s", moveOf[bytes], x[0], a.address(m))
		}
	case "VBROADCASTPS", "VPBROADCASTB", "VBROADCASTF128", "VBROADCASTI128":
		a.broadcast(opcode, first, last)
	case "VINSERTF128 $0x01": // in place
		a.move(first, [2]string{a.halves(last)[1]}, 16)
	case "VEXTRACTF128 $0x01":
		a.copy(a.halves(first)[1], a.halves(last)[0])
	case "VXORPS": // with itself
		for _, half := range a.halves(last) {
			a.emit("VMOVI $0, V%s.B16", written(half))
		}
	case "VFMADD213PS", "VFNMADD213PS":
		addend, x, y := a.source(first, bytes), a.halves(ops[1]), a.halves(last)
		for i := range y {
			sum := a.newVector()
			a.copy(addend[i], sum)
			a.emit(byHalves[strings.Replace(opcode, "213", "231", 1)], x[i], y[i], updated(sum))
			a.copy(sum, y[i])
		}
	case "VMOVMSKPS", "VPMOVMSKB":
		a.gatherBits(opcode, a.halves(first), a.general(last))
	case "VPERMPS": // with the lanes' numbers backwards
		a.reverse(a.halves(first), a.halves(last))
	default:
		a.eachHalf(opcode, first, ops[len(ops)-2], last, bytes)
	}
}

func (a *arm) eachHalf(opcode string, first, second, result operand.Op, bytes uint) {
	format, mark := byHalves[opcode], written
	if a.isFactor(second) {
		first, second = second, first
	}
	if a.isFactor(first) {
		format = byLane[opcode]
	}
	if format == "" || a.isFactor(second) {
		log.Fatalf("%s has no translation for arm64", opcode)
	}
	if strings.Contains(opcode, "231") {
		mark = updated
	}
	x, y, z := a.source(first, bytes), a.source(second, bytes), a.halves(result)
	for i := range max(bytes/16, 1) {
		a.emit(format, x[i], y[i], mark(z[i]))
	}
}

func (a *arm) broadcast(opcode string, from, result operand.Op) {
	x := a.halves(result)
	switch {
	case opcode == "VPBROADCASTB":
		a.emit("MOVBU %s, R21", a.address(from.(mem)))
		a.emit("VDUP R21, V%s.B16", written(x[0]))
	case opcode != "VBROADCASTPS":
		a.move(from, x, 16)
	case a.isFactor(result):
		a.move(from, x, 4)
	default:
		a.emit("VDUP V%s.S[0], V%s.S4", a.source(from, 4)[0], written(x[0]))
	}
	a.copy(x[0], x[1])
}

// gatherBits gives each lane of a comparison's result its own bit, and adds them up.
func (a *arm) gatherBits(opcode string, x [2]string, result string) {
	var weights [2]string
	lanes := "S4"
	if opcode == "VMOVMSKPS" {
		weights = [2]string{a.constant(1, 2, 4, 8), a.constant(16, 32, 64, 128)}
	} else {
		both := a.constant(0x08040201, 0x80402010, 0x08040201, 0x80402010)
		weights, lanes = [2]string{both, both}, "B16"
	}
	low, high := a.newVector(), a.newVector()
	a.emit(byHalves["VANDPS"], weights[0], x[0], written(low))
	a.emit(byHalves["VANDPS"], weights[1], x[1], written(high))
	for _, other := range []string{high, low, low} {
		a.emit(spelt("VADDP", lanes), other, low, written(low))
	}
	a.emit("FMOVS F%s, %s", low, written(result))
}

func (a *arm) reverse(x, result [2]string) {
	swapped := [2]string{a.newVector(), a.newVector()}
	for i, half := range swapped {
		a.emit("VREV64 V%s.S4, V%s.S4", x[1-i], written(half))
	}
	for i, half := range swapped {
		a.emit("VEXT $8, V%[1]s.B16, V%[1]s.B16, V%s.B16", half, written(result[i]))
	}
}
