package lanes

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var vectorRegisters = [...]operand.Op{
	reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7,
	reg.Y8, reg.Y9, reg.Y10, reg.Y11, reg.Y12, reg.Y13, reg.Y14, reg.Y15,
}

// assemble writes the kernel's function.
func (k *Kernel) assemble() {
	build.TEXT(k.name+"AVX2", 0, "func(args *byte, count int)")
	base, count, index := build.Load(build.Param("args"), build.GP64()), build.Load(build.Param("count"), build.GP64()), build.GP64()
	all, _ := k.args.members()
	for _, m := range all {
		k.members[m.name].node.home = bind(m, base, index)
	}
	build.XORQ(index, index)
	build.Label("loop")
	a := allocator{steps: k.steps}
	for ; len(a.steps) > 0; a.steps = a.steps[1:] {
		a.emitFirst()
	}
	build.ADDQ(operand.Imm(laneCount), index)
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
	holders [len(vectorRegisters)]*node
}

func (a *allocator) emitFirst() {
	s := a.steps[0]
	var operands []operand.Op
	for i, source := range s.sources {
		if source.register == nil && i != s.memorySource {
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
	register := vectorRegisters[best]
	if old := a.holders[best]; old != nil && old.register == register {
		if old.home == nil && latest < len(a.steps) {
			old.home = build.AllocLocal(vectorBytes)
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
