package main

import (
	"fmt"
	"log"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"
)

// arm translates a kernel's AVX2 form for arm64, before its registers are allocated. It knows just the
// instructions that the kernels use, and stops at any other.
//
// Its lines name registers by placeholders, for avo to allocate: {7} is read, {=7} written, and {+7} both.
// avo hands out R0 to R15 and all 32 vectors. R19 points at the constants, and R20 and R21 are spare.
type arm struct {
	function  *ir.Function
	virtual   *reg.Collection
	registers []reg.Register       // by the number in their placeholder
	names     map[reg.ID][2]string // for each register of x86: the placeholders of its halves
	shapes    map[reg.ID]shape
	constants *[][4]uint32 // of the whole file
	indexed   string       // the sum that R20 holds, if any
}

// armAssembly returns the text of a file of functions.
func armAssembly(functions []*ir.Function) string {
	var constants [][4]uint32
	var text strings.Builder
	text.WriteString("#include \"textflag.h\"\n")
	for _, x86 := range functions {
		a := &arm{
			function: ir.NewFunction(x86.Name), virtual: reg.NewCollection(),
			names: map[reg.ID][2]string{}, shapes: shapes(x86), constants: &constants,
		}
		a.translate(x86.Nodes)
		frame := 0
		if x86.LocalSize > 0 {
			frame = x86.LocalSize + localsAt
		}
		fmt.Fprintf(&text, "\nTEXT ·%s(SB), $%d-%d\n%s", x86.Name, frame, x86.ArgumentBytes(), a.print())
	}
	for i, lanes := range constants {
		text.WriteString("\n")
		for j, lane := range lanes {
			fmt.Fprintf(&text, "DATA constants<>+%d(SB)/4, $%#08x\n", 16*i+4*j, lane)
		}
	}
	if len(constants) > 0 {
		fmt.Fprintf(&text, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 16*len(constants))
	}
	return text.String()
}

var branches = map[string]string{
	"JMP": "B", "JG": "BGT", "JLE": "BLE", "JZ": "BEQ", "JNZ": "BNE", "JAE": "BHS", "JB": "BLO",
}

func (a *arm) translate(nodes []ir.Node) {
	for i, node := range nodes {
		switch x := node.(type) {
		case ir.Label:
			a.function.AddLabel(x)
			a.indexed = ""
		case *ir.Instruction:
			switch {
			case x.IsTerminal:
				a.emit("RET").IsTerminal = true
			case branches[x.Opcode] != "":
				branch := a.emit("%s %s", branches[x.Opcode], x.Operands[0].Asm())
				branch.Operands, branch.IsBranch, branch.IsConditional = x.Operands, true, x.IsConditional
			case x.Opcode[0] == 'V' || x.Opcode == "MOVSS":
				a.vectorInstruction(x.Opcode, x.Operands)
			default:
				next, ok := nodes[i+1].(*ir.Instruction)
				a.generalInstruction(x.Opcode, x.Operands, ok && (next.IsConditional || next.Opcode == "ADCQ"))
			}
		}
	}
}

var placeholder = regexp.MustCompile(`\{([=+]?)(\d+)\}`)

func written(name string) string { return strings.Replace(name, "{", "{=", 1) }
func updated(name string) string { return strings.Replace(name, "{", "{+", 1) }

func (a *arm) emit(format string, args ...any) *ir.Instruction {
	line := &ir.Instruction{Opcode: fmt.Sprintf(format, args...)}
	for _, match := range placeholder.FindAllStringSubmatch(line.Opcode, -1) {
		r := a.registers[must(strconv.Atoi(match[2]))]
		line.Operands = append(line.Operands, r)
		if match[1] != "=" {
			line.Inputs = append(line.Inputs, r)
		}
		if match[1] != "" {
			line.Outputs = append(line.Outputs, r)
		}
	}
	a.function.AddInstruction(line)
	return line
}

func (a *arm) print() string {
	for _, step := range []func(*ir.Function) error{pass.LabelTarget, pass.CFG, pass.Liveness, pass.AllocateRegisters} {
		if err := step(a.function); err != nil {
			log.Fatalf("%s on arm64: %v", a.function.Name, err)
		}
	}
	var lines strings.Builder
	for _, node := range a.function.Nodes {
		if line, ok := node.(*ir.Instruction); !ok {
			fmt.Fprintf(&lines, "\n%s:\n", node)
		} else if !a.idle(line) {
			fmt.Fprintf(&lines, "\t%s\n", line.Opcode)
		}
	}
	text := placeholder.ReplaceAllStringFunc(lines.String(), func(name string) string {
		r := a.registers[must(strconv.Atoi(strings.Trim(name, "{=+}")))]
		return fmt.Sprint(a.function.Allocation.LookupRegister(r).PhysicalIndex())
	})
	if strings.Contains(text, "(R19)") {
		text = "\tMOVD $constants<>(SB), R19\n" + text
	}
	return text
}

// idle reports whether a line copies a vector to its own register, or only writes vectors that nothing reads.
func (a *arm) idle(line *ir.Instruction) bool {
	physical, in, out := a.function.Allocation, line.InputRegisters(), line.OutputRegisters()
	if strings.HasPrefix(line.Opcode, "VMOV ") && physical[in[0].ID()] == physical[out[0].ID()] {
		return true
	}
	needed := func(r reg.Register) bool { return r.Kind() != reg.KindVector || line.LiveOut[r.ID()] != 0 }
	return len(out) > 0 && !slices.ContainsFunc(out, needed)
}

func (a *arm) name(r reg.Register) string {
	a.registers = append(a.registers, r)
	return fmt.Sprintf("{%d}", len(a.registers)-1)
}

// general returns a general register or a number, as an operand.
func (a *arm) general(op operand.Op) string {
	r, ok := op.(reg.Register)
	if !ok {
		return op.Asm()
	}
	if _, known := a.names[r.ID()]; !known {
		a.names[r.ID()] = [2]string{"R" + a.name(a.virtual.GP64())}
	}
	return a.names[r.ID()][0]
}

// localsAt is where the locals begin, aligned and above the saved link register.
const localsAt = 16

func (a *arm) address(m mem) string {
	base := "RSP"
	switch m.Base {
	case reg.FramePointer:
		return m.Asm()
	case reg.StackPointer:
		m.Disp += localsAt
	default:
		base = a.general(m.Base)
	}
	if m.Index != nil {
		if sum := a.scaled(m) + ", " + base; sum != a.indexed {
			a.emit("ADD %s, R20", sum)
			a.indexed = sum
		}
		base = "R20"
	}
	return fmt.Sprintf("%d(%s)", m.Disp, base)
}

func (a *arm) scaled(m mem) string {
	return fmt.Sprintf("%s<<%d", a.general(m.Index), bits.TrailingZeros8(m.Scale))
}

var (
	moves      = map[string]string{"MOVQ": "MOVD", "MOVL": "MOVWU", "MOVLQSX": "MOVW"}
	arithmetic = map[string]string{
		"ADDQ": "ADD", "SUBQ": "SUB", "IMULQ": "MUL", "ANDQ": "AND", "ORQ": "ORR", "SHLQ": "LSL", "SHRQ": "LSR",
	}
)

// generalInstruction sets the flags only if asked, so whatever tests them must follow at once.
func (a *arm) generalInstruction(opcode string, ops []operand.Op, setFlags bool) {
	var args []string
	for _, op := range ops {
		if m, ok := op.(mem); !ok {
			args = append(args, a.general(op))
		} else if opcode != "LEAQ" {
			args = append(args, a.address(m))
		}
	}
	first, last, flags := args[0], args[len(args)-1], ""
	if setFlags {
		flags = "S"
	}
	switch {
	case moves[opcode] != "" && operand.IsMem(ops[1]):
		a.emit("%s %s, %s", moves[opcode], first, last)
	case moves[opcode] != "":
		a.emit("%s %s, %s", moves[opcode], first, written(last))
	case arithmetic[opcode] != "":
		a.emit("%s%s %s, %s", arithmetic[opcode], flags, first, updated(last))
	case opcode == "LEAQ":
		a.loadAddress(ops[0].(mem), last)
	case opcode == "XORQ" && first == last:
		a.emit("MOVD ZR, %s", written(last))
	case opcode == "INCQ":
		a.emit("ADD%s $1, %s", flags, updated(last))
	case opcode == "NEGQ":
		a.emit("NEG%s %s, %s", flags, last, written(last))
	case opcode == "ADCQ": // after a subtraction, x86 sets the carry where arm64 clears it
		a.emit("CINC LO, %s, %s", last, written(last))
	case opcode == "IMUL3Q":
		a.emit("MOVD %s, R20", first)
		a.emit("MUL R20, %s, %s", args[1], written(last))
	case opcode == "CMPQ":
		a.emit("CMP %s, %s", last, first)
	case opcode == "TESTQ":
		a.emit("TST %s, %s", last, first)
	case opcode == "TZCNTQ":
		a.emit("RBIT %s, R20", first)
		a.emit("CLZ R20, %s", written(last))
	case opcode == "POPCNTQ":
		x := a.newVector()
		a.emit("FMOVD %s, F%s", first, written(x))
		a.emit("VCNT V%s.B8, V%s.B8", x, written(x))
		a.emit("VADDV V%s.B8, V%s", x, written(x))
		a.emit("FMOVD F%s, %s", x, written(last))
	case opcode == "PREFETCHT0":
		a.emit("PRFM %s, PLDL1KEEP", first)
	default:
		log.Fatalf("%s has no translation for arm64", opcode)
	}
	a.indexed = ""
}

func (a *arm) loadAddress(m mem, to string) {
	from := a.general(m.Base)
	if m.Index != nil {
		a.emit("ADD %s, %s, %s", a.scaled(m), from, written(to))
		from = to
	}
	if m.Disp != 0 || from != to {
		a.emit("ADD $%d, %s, %s", m.Disp, from, written(to))
	}
}
