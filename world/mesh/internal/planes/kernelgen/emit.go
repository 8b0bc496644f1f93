package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/yonder/yonder/world/internal/grid"
)

// head is the registers that describe the quad being written.
type head struct {
	column, bit, quad reg.GPVirtual // The bit is y+1.
}

// emit writes a function that turns every queued head into a quad. Its body adds
// the quad's y and size, and shade returns the index of its occlusion.
func emit(name, lastParam string, body func(head), shade func(h head, words reg.Register) reg.GPVirtual) {
	function(name, "func(dst, queue *uint64, queued int, links, joins *uint64, cells *byte, looks *uint32, "+
		"face uint64, shade *uint64, occlusions *uint8, "+lastParam+") int")
	dst, queue, queued, taken := param("dst"), param("queue"), param("queued"), build.GP64()
	build.XORQ(taken, taken)
	build.JMP(operand.LabelRef("next"))
	build.Label("loop")
	h := takeHead(queue, taken, queued)
	addLook(h)
	body(h)

	words := param("shade")
	build.TESTQ(words, words)
	build.JE(operand.LabelRef("store"))
	build.LEAQ(element(words, h.column, 8), words)
	around := shade(h, words)
	build.MOVBQZX(element(param("occlusions"), around, 1), around)
	h.add(around, 56)

	build.Label("store")
	build.MOVQ(h.quad, element(dst, taken, 8))
	build.INCQ(taken)
	build.Label("next")
	build.CMPQ(taken, queued)
	build.JLT(operand.LabelRef("loop"))
	build.Store(taken, build.ReturnIndex(0))
	build.RET()
}

func takeHead(queue, taken, queued reg.Register) head {
	h, rest := head{build.GP64(), build.GP64(), build.GP64()}, build.GP64()
	build.MOVQ(element(queue, taken, 8), h.quad)
	build.BLSRQ(h.quad, rest)
	build.MOVQ(rest, element(queue, queued, 8))
	build.CMPL(rest.As32(), operand.U8(1))
	build.SBBQ(operand.I8(-1), queued) // Adds one unless no head is left.
	build.TZCNTQ(h.quad, h.bit)
	build.INCQ(h.bit)
	build.RORXQ(operand.U8(32), h.quad, h.column)
	build.ANDL(operand.U32(0x7ff), h.column.As32())
	build.SHRQ(operand.U8(46), h.quad)
	return h
}

// add puts a field in the quad, and spoils its register.
func (h head) add(field reg.Register, shift uint8) {
	build.SHLQ(operand.U8(shift), field)
	build.ORQ(field, h.quad)
}

func addLook(h head) {
	look := build.GP64()
	build.IMUL3Q(operand.U8(grid.Side), h.column, look)
	build.ADDQ(paramMemory("cells"), look)
	build.MOVBQZX(element(look, h.bit, 1), look)
	build.MOVL(element(param("looks"), look, 4), look.As32())
	h.add(look, 32)
	build.ORQ(paramMemory("face"), h.quad)
}

// reach counts the words of a plane, a stride apart, that have the head's bit in a
// row. It looks at three before it branches, as most quads are smaller than that.
func (h head) reach(plane string, stride reg.Register) reg.GPVirtual {
	words, alive, count := param(plane), build.GP64(), build.GP64()
	build.LEAQ(element(words, h.column, 8), words)
	build.XORL(count.As32(), count.As32())
	build.MOVL(operand.U32(1), alive.As32())
	build.SHLXQ(h.bit, alive, alive)
	build.Label("reach_" + plane)
	for _, word := range []operand.Mem{{Base: words}, element(words, stride, 1), element(words, stride, 2)} {
		build.ANDQ(word, alive)
		build.LEAQ(element(count, alive, 1), count)
	}
	build.JE(operand.LabelRef("reached_" + plane))
	build.LEAQ(element(words, stride, 2), words)
	build.ADDQ(stride, words)
	build.JMP(operand.LabelRef("reach_" + plane))
	build.Label("reached_" + plane)
	build.SHRXQ(h.bit, count, count)
	return count
}

func number(n int) reg.GPVirtual {
	r := build.GP64()
	build.MOVL(operand.U32(n), r.As32())
	return r
}

func (h head) bitPlus(n int) reg.GPVirtual {
	r := build.GP64()
	build.LEAQ(operand.Mem{Base: h.bit, Disp: n}, r)
	return r
}

func emitUpright() {
	emit("emitUpright", "strideBytes int", func(h head) {
		below, bottom := h.bitPlus(0), h.bitPlus(0)
		build.NEGQ(below)
		build.SHLXQ(below, element(param("links"), h.column, 8), below)
		build.NOTQ(below)
		build.LZCNTQ(below, below)
		build.SUBQ(below, bottom)
		h.add(bottom, 6)
		h.add(below, 23)
		h.add(h.reach("joins", param("strideBytes")), 18)
	}, func(h head, words reg.Register) reg.GPVirtual {
		stride, y, around := param("strideBytes"), h.bitPlus(-1), number(0)
		build.SUBQ(stride, words)
		for _, word := range []operand.Mem{element(words, stride, 2), element(words, stride, 1), {Base: words}} {
			three := build.GP64()
			build.SHRXQ(y, word, three)
			build.ANDL(operand.U8(7), three.As32())
			build.LEAQ(element(three, around, 8), around)
		}
		return around
	})
}

func emitFlat() {
	emit("emitFlat", "shadeShift uint64", func(h head) {
		h.add(h.bitPlus(0), 6)
		h.add(h.reach("joins", number(8)), 18)
		h.add(h.reach("links", number(rowBytes)), 23)
	}, func(h head, words reg.Register) reg.GPVirtual {
		front, mask, around := h.bitPlus(-1), number(1), number(0)
		build.ADDQ(paramMemory("shadeShift"), front)
		build.SHLXQ(front, mask, mask)
		for i := 8; i >= 0; i-- {
			one := build.GP64()
			build.MOVQ(operand.Mem{Base: words, Disp: (i/3-1)*8 + (i%3-1)*rowBytes}, one)
			build.ANDQ(mask, one)
			build.LEAQ(element(one, around, 2), around)
		}
		build.SHRXQ(front, around, around)
		return around
	})
}
