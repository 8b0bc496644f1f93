package lanes

import (
	"cmp"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lineBytes = 64

// target is a set of instructions.
type target struct {
	name  string
	lanes int
	// vectors is how many are worked on at once. One's instructions mostly wait for each other, and are too many for the CPU to look past.
	vectors   int
	registers []operand.Op
}

var (
	avx2   = target{"AVX2", laneCount, 1, vectorRegisters(16, reg.S256)}
	avx512 = target{"AVX512", 2 * laneCount, 2, vectorRegisters(32, reg.S512)}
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
	for _, constant := range k.constants {
		constant.register = nil
	}
	a := allocator{target: t, holders: make([]*node, len(t.registers)), scratch: build.GP64()}
	// Go's stack is not aligned, and a vector there could straddle two lines of the cache.
	build.LEAQ(build.AllocLocal(lineBytes).Offset(lineBytes-1), a.scratch)
	build.ANDQ(operand.I8(-lineBytes), a.scratch)
	all, _ := k.args.members()
	var rows []*node
	for _, m := range all {
		n := k.members[m.name].node
		if *n = a.bind(m, base, index); m.kind != scalarMember {
			rows = append(rows, n)
		}
	}
	build.Label("loop")
	for a.steps = k.interleaved(t, rows); len(a.steps) > 0; a.steps = a.steps[1:] {
		a.emitFirst()
	}
	build.ADDQ(operand.Imm(uint64(t.lanes*t.vectors)), index)
	to, _ := build.Param("to").Resolve()
	build.CMPQ(index, to.Addr)
	build.JL(operand.LabelRef("loop"))
	build.VZEROUPPER()
	build.RET()
}

// interleaved returns each step once for every vector of a round. They share only scalars and constants.
func (k *Kernel) interleaved(t target, rows []*node) (steps []step) {
	copies := make([]map[*node]*node, t.vectors)
	for i := range copies {
		copies[i] = map[*node]*node{}
		for _, row := range rows {
			copies[i][row] = &node{home: row.home.(operand.Mem).Offset(i * t.lanes * laneBytes)}
		}
	}
	for _, s := range k.steps {
		for _, own := range copies {
			c := step{emit: s.emit, memorySource: s.memorySource, stored: own[s.stored]}
			for _, source := range s.sources {
				c.sources = append(c.sources, cmp.Or(own[source], source))
			}
			if s.result != nil {
				c.result = new(node)
				own[s.result] = c.result
			}
			steps = append(steps, c)
		}
	}
	return steps
}

// bind returns a member as the loop finds it.
func (a *allocator) bind(m member, base, index reg.Register) node {
	field := operand.Mem{Base: base, Disp: m.offsetBytes}
	switch {
	case m.kind == arrayMember:
		return node{home: field.Idx(index, laneBytes)}
	case m.kind == sliceMember:
		row := build.GP64()
		build.MOVQ(field, row)
		return node{home: operand.Mem{Base: row}.Idx(index, laneBytes)}
	case a.lanes > laneCount:
		return node{home: field, repeat: build.VBROADCASTSS}
	}
	slot := a.newSlot()
	build.VBROADCASTSS(field, reg.Y0)
	build.VMOVUPS(reg.Y0, slot)
	return node{home: slot}
}

func (a *allocator) newSlot() operand.Mem {
	return operand.Mem{Base: a.scratch, Disp: build.AllocLocal(a.lanes*laneBytes).Disp - lineBytes}
}

// allocator gives nodes registers. avo's own cannot spill, and a long formula has more values than there are registers.
type allocator struct {
	steps   []step // Those still to come.
	holders []*node
	scratch reg.Register // The aligned start of the slots.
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
	if s.stored != nil {
		build.VMOVUPS(operands[0], s.stored.home)
		s.stored.register = nil
		return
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
			old.home = a.newSlot()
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
