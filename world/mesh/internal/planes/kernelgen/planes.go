package main

import (
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/yonder/yonder/world/internal/grid"
)

// pack writes one bit for each of so many cells: the top bit of its byte from test.
func pack(cells int, test func(at func(base reg.Register) operand.Mem) reg.VecVirtual) {
	const unroll = 4
	dst, rounds := param("dst"), (cells+unroll*vectorBytes-1)/(unroll*vectorBytes)
	loop(0, rounds*unroll*4, unroll*4, func(packed reg.Register) {
		for i := range unroll {
			bits := build.GP32()
			build.VPMOVMSKB(test(func(base reg.Register) operand.Mem { return element(base, packed, 8).Offset(i * vectorBytes) }), bits)
			build.MOVL(bits, element(dst, packed, 1).Offset(4*i))
		}
	})
	finish()
}

func packMembers() {
	function("packMembers", "func(dst, cells, set *byte)")
	cells, set := param("cells"), operand.Mem{Base: param("set")}
	lowRows, highRows := build.YMM(), build.YMM()
	build.VBROADCASTI128(set, lowRows)
	build.VBROADCASTI128(set.Offset(16), highRows)
	topBit, threeBits := broadcast(constant(0x8080808080808080)), broadcast(constant(0x0707070707070707))
	powers := broadcast(constant(0x8040201008040201))
	pack(grid.Cells, func(at func(reg.Register) operand.Mem) reg.VecVirtual {
		// A shuffle gives zero for an index with its top bit set, so each half answers for its own.
		index := load(at(cells))
		row := or(apply(build.VPSHUFB, lowRows, index), apply(build.VPSHUFB, highRows, xor(index, topBit)))
		bit := apply(build.VPSHUFB, powers, and(apply(build.VPSRLW, index, operand.U8(4)), threeBits))
		return apply(build.VPCMPEQB, and(row, bit), bit)
	})
}

func packEqual() {
	function("packEqual", "func(dst, a, b *byte)")
	a, b := param("a"), param("b")
	pack(grid.Cells-grid.Columns, func(at func(reg.Register) operand.Mem) reg.VecVirtual {
		return apply(build.VPCMPEQB, load(at(b)), at(a))
	})
}

// eachVector runs body on four columns at a time. Its argument addresses them in a plane.
func eachVector(body func(at func(plane reg.Register) operand.Mem)) {
	loop(0, planeBytes, vectorBytes, func(offset reg.Register) {
		body(func(plane reg.Register) operand.Mem { return element(plane, offset, 1) })
	})
}

// unpackColumns relies on four columns being 17 whole bytes.
func unpackColumns() {
	function("unpackColumns", "func(dst *uint64, packed *byte)")
	dst, packed := param("dst"), param("packed")
	pairs, shifts := load(constant(0|1<<32, 1|2<<32, 2|3<<32, 3|4<<32)), load(constant(0, 2, 4, 6))
	mask := broadcast(constant(1<<grid.Side - 1))
	eachVector(func(at func(reg.Register) operand.Mem) {
		words := apply(build.VPERMD, pairs, operand.Mem{Base: packed})
		build.VMOVDQU(and(apply(build.VPSRLVQ, words, shifts), mask), at(dst))
		build.ADDQ(operand.U8(4*grid.Side/8), packed)
	})
	finish()
}

type view struct {
	words reg.Register
	shift reg.VecVirtual
}

// viewFunction starts a function of a destination, a source and some views.
func viewFunction(name, result string, viewNames ...string) (dst, src reg.Register, views []view) {
	params := []string{"dst, src *uint64"}
	for _, v := range viewNames {
		params = append(params, v+" *uint64", v+"Shift uint64")
	}
	function(name, "func("+strings.Join(params, ", ")+") "+result)
	for _, v := range viewNames {
		views = append(views, view{param(v), broadcast(paramMemory(v + "Shift"))})
	}
	return param("dst"), param("src"), views
}

func (v view) load(at func(reg.Register) operand.Mem) reg.VecVirtual {
	return apply(build.VPSRLVQ, double(load(at(v.words))), v.shift)
}

func changes() {
	dst, src, views := viewFunction("changes", "", "a", "b", "c")
	eachVector(func(at func(reg.Register) operand.Mem) {
		here := load(at(src))
		changed := xor(here, views[0].load(at))
		for _, v := range views[1:] {
			changed = or(changed, xor(here, v.load(at)))
		}
		build.VMOVDQU(changed, at(dst))
	})
	finish()
}

func without(name string, viewNames ...string) {
	dst, src, views := viewFunction(name, "bool", viewNames...)
	all := zero()
	eachVector(func(at func(reg.Register) operand.Mem) {
		hidden := views[0].load(at)
		for _, v := range views[1:] {
			hidden = or(hidden, v.load(at))
		}
		left := notAnd(hidden, at(src))
		build.VMOVDQU(left, at(dst))
		build.VPOR(left, all, all)
	})
	found := build.GP8()
	build.VPTEST(all, all)
	build.SETNE(found)
	build.Store(found, build.ReturnIndex(0))
	finish()
}

func linkUpright() {
	function("linkUpright", "func(links, faces, same *uint64)")
	links, faces, same := param("links"), param("faces"), param("same")
	eachVector(func(at func(reg.Register) operand.Mem) {
		f := load(at(faces))
		build.VMOVDQU(and(and(f, at(same)), apply(build.VPSRLQ, f, operand.U8(1))), at(links))
	})
	finish()
}

func joinUpright() {
	function("joinUpright", "func(joins, faces, links, same, nextFaces, nextLinks *uint64)")
	joins, faces, links, same := param("joins"), param("faces"), param("links"), param("same")
	nextFaces, nextLinks := param("nextFaces"), param("nextLinks")
	eachVector(func(at func(reg.Register) operand.Mem) {
		f, link := load(at(faces)), load(at(links))
		odd := xor(link, at(nextLinks))
		alike := notAnd(or(odd, double(odd)), and(and(f, at(nextFaces)), at(same)))
		carried := apply(build.VPADDQ, and(alike, link), notAnd(double(link), f))
		build.VMOVDQU(notAnd(link, and(carried, alike)), at(joins))
	})
	finish()
}

func linkFlat() {
	function("linkFlat", "func(links, faces, same *uint64)")
	links, faces, same := param("links"), param("faces"), param("same")
	eachVector(func(at func(reg.Register) operand.Mem) {
		build.VMOVDQU(and(and(load(at(faces)), at(same)), at(faces).Offset(rowBytes)), at(links))
	})
	finish()
}

// joinFlat goes backwards a row at a time, each row starting at the same x, so
// that a load of the row after finds one whole earlier store.
func joinFlat() {
	function("joinFlat", "func(joins, faces, links, same *uint64)")
	joins, faces, links, same := param("joins"), param("faces"), param("links"), param("same")
	loop(8*grid.Column(0, 31), 8*grid.Column(0, -1), -rowBytes, func(row reg.Register) {
		for x := 0; x < 32*8; x += vectorBytes {
			at := func(plane reg.Register, columns int) operand.Mem { return element(plane, row, 1).Offset(x + 8*columns) }
			link := load(at(links, 0))
			odd := or(xor(link, at(links, 1)), xor(load(at(links, -grid.Side)), at(links, 1-grid.Side)))
			alike := notAnd(odd, and(and(load(at(faces, 0)), at(faces, 1)), at(same, 0)))
			build.VMOVDQU(notAnd(notAnd(load(at(joins, grid.Side)), link), alike), at(joins, 0))
		}
	})
	finish()
}

// compactions holds, for each mask of empty words, the shuffle that brings the others to the front.
func compactions() operand.Mem {
	var table []uint64
	for empty := range 16 {
		var shuffle [4]uint64
		for word, kept := uint64(0), 0; word < 4; word++ {
			if empty>>word&1 == 0 {
				shuffle[kept] = 2*word | (2*word+1)<<32
				kept++
			}
		}
		table = append(table, shuffle[:]...)
	}
	return constant(table...)
}

func queueHeads() {
	function("queueHeads", "func(queue, seen, faces, a, b, labels *uint64) int")
	queue, seen, faces, a, b, labels := param("queue"), param("seen"), param("faces"), param("a"), param("b"), param("labels")
	shuffles, queued, none := build.GP64(), build.GP64(), zero()
	build.LEAQ(compactions(), shuffles)
	build.XORQ(queued, queued)
	eachVector(func(at func(reg.Register) operand.Mem) {
		f := load(at(faces))
		build.VMOVDQU(or(f, at(seen)), at(seen))
		heads := apply(build.VPSRLQ, notAnd(or(load(at(a)), at(b)), f), operand.U8(1))
		empty := build.GP64()
		build.VMOVMSKPD(apply(build.VPCMPEQQ, heads, none), empty.As32())
		build.SHLL(operand.U8(5), empty.As32())
		build.VMOVDQU(apply(build.VPERMD, load(element(shuffles, empty, 1)), or(heads, at(labels))), element(queue, queued, 8))
		build.XORL(operand.U32(15<<5), empty.As32())
		build.POPCNTL(empty.As32(), empty.As32())
		build.ADDQ(empty, queued)
	})
	build.Store(queued, build.ReturnIndex(0))
	finish()
}
