package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/yonder/yonder/world/internal/grid"
)

// head is the registers that describe the quad being written.
type head struct {
	column, y, quad reg.GPVirtual
	bit             reg.GPVirtual  // 1 << y.
	links           reg.Register   // The joins lie one plane further on.
	toTop           reg.VecVirtual // Shifts bit y to the top of a word. Only kernels that look along x have it.
}

// emit writes a function that turns every queued head into a quad. Its body adds
// the quad's y and size, and shade returns the index of its occlusion.
func emit(name string, alongX bool, body func(head), shade func(h head, front operand.Mem) reg.GPVirtual) {
	function(name, "func(dst *uint64, queue *uint32, queued int, links *uint32, low, high *byte, looks *uint32, "+
		"face uint64, shade *uint32, occlusions *uint8) int")
	dst, queue, queued, taken := param("dst"), param("queue"), param("queued"), build.GP64()
	links, looks := param("links"), param("looks")
	build.XORQ(taken, taken)
	build.ADDQ(operand.U8(1<<6), paramMemory("face")) // A quad holds y+1.
	build.JMP(operand.LabelRef("next"))
	build.Label("loop")
	h := takeHead(queue, taken, queued)
	h.links = links
	if alongX {
		shift := copyOf(h.y)
		build.XORL(operand.U8(31), shift.As32())
		h.toTop = build.XMM()
		build.VMOVD(shift.As32(), h.toTop)
	}
	h.addLook(looks)
	body(h)

	front := param("shade")
	build.TESTQ(front, front)
	build.JE(operand.LabelRef("store"))
	around := shade(h, element(front, h.column, wordBytes))
	build.MOVBQZX(element(param("occlusions"), around, 1), around)
	h.add(around, 56)

	build.Label("store")
	build.MOVQ(h.quad, element(dst, taken, 8))
	build.INCQ(taken)
	build.Label("next")
	build.CMPQ(taken, queued)
	build.JLT(operand.LabelRef("loop"))
	build.Store(taken, build.ReturnIndex(0))
	finish()
}

func takeHead(queue, taken, queued reg.Register) head {
	h := head{column: build.GP64(), y: build.GP64(), quad: build.GP64(), bit: build.GP64()}
	heads := build.GP32()
	build.MOVL(element(queue, taken, wordBytes), heads)
	build.MOVL(element(queue, taken, wordBytes).Offset(queueBytes), h.quad.As32())
	build.BLSIL(heads, h.bit.As32())
	build.TZCNTQ(h.bit, h.y)
	build.XORL(h.bit.As32(), heads)
	build.MOVL(heads, element(queue, queued, wordBytes))
	build.MOVL(h.quad.As32(), element(queue, queued, wordBytes).Offset(queueBytes))
	build.CMPL(heads, operand.U8(1))
	build.SBBQ(operand.I8(-1), queued) // Adds one unless no head is left.
	build.MOVQ(h.quad, h.column)
	build.ANDQ(operand.U32(1<<14-1), h.column)
	build.SHRQ(operand.U8(14), h.quad)
	return h
}

// add puts a field in the quad, and spoils its register.
func (h head) add(field reg.Register, shift uint8) {
	build.SHLQ(operand.U8(shift), field)
	build.ADDQ(field, h.quad)
}

func (h head) addLook(looks reg.Register) {
	offset, look := build.GP64(), build.GP64()
	build.IMUL3Q(operand.U8(grid.Side), h.column, offset)
	build.ADDQ(h.y, offset)
	build.MOVBQZX(element(param("low"), offset, 1).Offset(1), look)
	high := param("high")
	build.TESTQ(high, high)
	build.JE(operand.LabelRef("indexed"))
	build.MOVBQZX(element(high, offset, 1).Offset(1), offset)
	build.SHLQ(operand.U8(8), offset)
	build.ORQ(offset, look)
	build.Label("indexed")
	build.MOVL(element(looks, look, wordBytes), look.As32())
	h.add(look, 32)
	build.ADDQ(paramMemory("face"), h.quad)
}

func copyOf(r reg.Register) reg.GPVirtual {
	c := build.GP64()
	build.MOVQ(r, c)
	return c
}

// reach counts the words in a row, a stride apart, that have the head's bit. It
// looks at four before it branches, as most quads are smaller than that.
func (h head) reach(label string, planeOffset, stride int) reg.GPVirtual {
	const lookAhead = 4
	words, alive, count := build.GP64(), copyOf(h.bit), build.GP64()
	build.LEAQ(element(h.links, h.column, wordBytes), words)
	build.XORQ(count, count)
	build.Label(label)
	for i := range lookAhead {
		build.ANDL(operand.Mem{Base: words, Disp: planeOffset + i*stride}, alive.As32())
		build.ADDQ(alive, count)
	}
	build.ADDQ(operand.U32(lookAhead*stride), words)
	build.TESTQ(alive, alive)
	build.JNE(operand.LabelRef(label))
	build.SHRXQ(h.y, count, count)
	return count
}

// bitsOf returns the head's bit from each word of a vector, which it spoils.
func (h head) bitsOf(words reg.VecVirtual) reg.GPVirtual {
	bits := build.GP64()
	build.VPSLLD(h.toTop, words, words)
	build.VMOVMSKPS(words, bits.As32())
	return bits
}

// reachAlongX is reach for the joins along x, which lie side by side, eight to a vector.
func (h head) reachAlongX() reg.GPVirtual {
	next := copyOf(h.column)
	build.Label("width")
	run := h.bitsOf(load(element(h.links, next, wordBytes).Offset(planeBytes)))
	build.INCL(run.As32())
	build.TZCNTL(run.As32(), run.As32())
	build.ADDQ(run, next)
	build.CMPL(run.As32(), operand.U8(8))
	build.JE(operand.LabelRef("width"))
	build.SUBQ(h.column, next)
	return next
}

// aroundAlongX returns the index of the occlusion, from three rows along x that are a stride apart.
func (h head) aroundAlongX(front operand.Mem, stride int) reg.GPVirtual {
	two, third := build.YMM(), build.XMM()
	build.VMOVDQU(front.Offset(-stride-wordBytes), two.AsX())
	build.VINSERTI128(operand.U8(1), front.Offset(-wordBytes), two, two)
	build.VMOVDQU(front.Offset(stride-wordBytes), third)
	around, last := h.bitsOf(two), h.bitsOf(third)
	build.SHLL(operand.U8(8), last.As32())
	build.ORL(last.As32(), around.As32())
	build.ANDL(operand.U32(0x777), around.As32())
	return around
}

func emitUpright(name string, stride int) {
	alongX := stride == wordBytes
	emit(name, alongX, func(h head) {
		// The links below the head go to the top of a register, where they are counted.
		below, bottom := build.GP64(), copyOf(h.y)
		build.MOVL(element(h.links, h.column, wordBytes), below.As32())
		build.LEAQ(element(below, below, 1), below)
		build.NOTQ(bottom)
		build.SHLXQ(bottom, below, below)
		build.NOTQ(below)
		build.LZCNTQ(below, below)
		build.IMUL3Q(operand.U32(1<<23-1<<6), below, below) // They add to the height and lower y.
		build.ADDQ(below, h.quad)
		h.add(copyOf(h.y), 6)
		if alongX {
			h.add(h.reachAlongX(), 18)
		} else {
			h.add(h.reach("width", planeBytes, stride), 18)
		}
	}, func(h head, front operand.Mem) reg.GPVirtual {
		if alongX {
			return h.aroundAlongX(front, planeBytes)
		}
		around := build.GP64()
		build.XORQ(around, around)
		for u := 1; u >= -1; u-- {
			// The planes of the cells below and above make one word of all 34.
			below, above := build.GP64(), build.GP64()
			build.MOVL(front.Offset(u*stride-planeBytes), below.As32())
			build.MOVL(front.Offset(u*stride+planeBytes), above.As32())
			build.SHLQ(operand.U8(2), above)
			build.ORQ(below, above)
			build.SHRXQ(h.y, above, above)
			build.ANDQ(operand.U8(7), above)
			build.LEAQ(element(above, around, 8), around)
		}
		return around
	})
}

func emitFlat() {
	emit("emitFlat", true, func(h head) {
		h.add(copyOf(h.y), 6)
		h.add(h.reachAlongX(), 18)
		h.add(h.reach("height", 0, rowBytes), 23)
	}, func(h head, front operand.Mem) reg.GPVirtual { return h.aroundAlongX(front, rowBytes) })
}
