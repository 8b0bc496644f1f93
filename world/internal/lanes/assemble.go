package lanes

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// target is a set of instructions.
type target struct {
	name      string
	lanes     int
	registers []operand.Op
}

var (
	avx2   = target{"AVX2", laneCount, vectorRegisters(16, reg.S256)}
	avx512 = target{"AVX512", 2 * laneCount, vectorRegisters(32, reg.S512)}
)

func vectorRegisters(count reg.Index, size reg.Spec) (registers []operand.Op) {
	for i := range count {
		registers = append(registers, reg.Vector.Lookup(i, size))
	}
	return registers
}

// assemble writes the kernel's function.
func (k *Kernel) assemble(t target) {
	build.TEXT(k.name+t.name, 0, "func(args *byte, from, to int)")
	base, index := build.Load(build.Param("args"), build.GP64()), build.Load(build.Param("from"), build.GP64())
	count := build.Load(build.Param("to"), build.GP64())
	for _, s := range k.steps {
		if s.result != nil {
			*s.result = node{}
		}
	}
	for _, constant := range k.constants {
		constant.register = nil
	}
	all, _ := k.args.members()
	for _, m := range all {
		n := k.members[m.name].node
		if m.kind == scalarMember && t.lanes > laneCount {
			// Go's stack is not aligned, and a wide vector there would straddle two lines of the cache.
			*n = node{home: operand.Mem{Base: base, Disp: m.offsetBytes}, repeat: build.VBROADCASTSS}
		} else {
			*n = node{home: bind(m, base, index)}
		}
	}
	build.Label("loop")
	a := allocator{target: t, steps: k.steps, holders: make([]*node, len(t.registers))}
	for ; len(a.steps) > 0; a.steps = a.steps[1:] {
		a.emitFirst()
	}
	build.ADDQ(operand.Imm(uint64(t.lanes)), index)
	build.CMPQ(index, count)
	build.JL(operand.LabelRef("loop"))
	build.VZEROUPPER()
	build.RET()
}

// bind returns where the loop finds a member. A scalar is spread over a vector on the stack.
func bind(m member, base, index reg.Register) operand.Mem {
	field := operand.Mem{Base: base, Disp: m.offsetBytes}
	switch m.kind {
	case arrayMember:
		return field.Idx(index, laneBytes)
	case sliceMember:
		row := build.GP64()
		build.MOVQ(field, row)
		return operand.Mem{Base: row}.Idx(index, laneBytes)
	default:
		slot := build.AllocLocal(vectorBytes)
		build.VBROADCASTSS(field, reg.Y0)
		build.VMOVUPS(reg.Y0, slot)
		return slot
	}
}

// allocator gives nodes registers. avo's own cannot spill, and a long formula has more values than there are registers.
type allocator struct {
	steps   []step // Those still to come.
	holders []*node
	target
}

func (a *allocator) emitFirst() {
	s := a.steps[0]
	var operands []operand.Op
	for i, source := range s.sources {
		switch {
		case source.register != nil:
		case source.repeat != nil && a.lanes > laneCount:
			source.repeat(source.home, a.claim(source, 0))
		case i != s.memorySource:
			build.VMOVUPS(source.home, a.claim(source, 0))
		}
	}
	for _, source := range s.sources {
		if source.register != nil {
			operands = append(operands, source.register)
		} else {
			operands = append(operands, source.home)
		}
	}
	if s.result != nil {
		operands = append(operands, a.claim(s.result, 1))
	}
	s.emit(operands...)
}

// claim gives n the register whose value is next needed latest, counting from a step.
func (a *allocator) claim(n *node, from int) operand.Op {
	best, latest := 0, -1
	for i, holder := range a.holders {
		if use := a.nextUse(holder, from); use > latest {
			best, latest = i, use
		}
	}
	register := a.registers[best]
	if old := a.holders[best]; old != nil && old.register == register {
		if old.home == nil && latest < len(a.steps) {
			old.home = build.AllocLocal(a.lanes * laneBytes)
			build.VMOVUPS(register, old.home)
		}
		old.register = nil
	}
	a.holders[best], n.register = n, register
	return register
}

func (a *allocator) nextUse(n *node, from int) int {
	for i := from; i < len(a.steps); i++ {
		if slices.Contains(a.steps[i].sources, n) {
			return i
		}
	}
	return len(a.steps)
}
