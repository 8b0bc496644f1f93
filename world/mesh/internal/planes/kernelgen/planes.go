package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/yonder/yonder/world/internal/grid"
)

// pack writes one bit for each of so many cells: the top bit of its byte from test.
func pack(cells int, test func(at func(base reg.Register) operand.Mem) reg.VecVirtual) {
	const unroll = 8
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
	topBit, threeBits := broadcast(constant(0x80808080)), broadcast(constant(0x07070707))
	powers := build.YMM()
	build.VPBROADCASTQ(constant(0x08040201, 0x80402010), powers)
	pack(grid.Cells, func(at func(reg.Register) operand.Mem) reg.VecVirtual {
		// A shuffle gives zero for an index with its top bit set, so each half answers for its own.
		index := load(at(cells))
		prefetch(at(cells))
		row := or(apply(build.VPSHUFB, lowRows, index), apply(build.VPSHUFB, highRows, xor(index, topBit)))
		bit := apply(build.VPSHUFB, powers, and(apply(build.VPSRLW, index, operand.U8(4)), threeBits))
		return apply(build.VPCMPEQB, and(row, bit), bit)
	})
}

// prefetch runs ahead of the first read of a chunk, once a cache line.
func prefetch(cells operand.Mem) {
	if cells.Disp%64 == 0 {
		build.PREFETCHT0(cells.Offset(2048))
	}
}

// packFewMembers is packMembers for indices below 16, which one shuffle looks up.
func packFewMembers() {
	function("packFewMembers", "func(dst, cells, set *byte)")
	cells, rows := param("cells"), build.YMM()
	build.VBROADCASTI128(operand.Mem{Base: param("set")}, rows)
	build.VPSLLW(operand.U8(7), rows, rows)
	pack(grid.Cells, func(at func(reg.Register) operand.Mem) reg.VecVirtual {
		prefetch(at(cells))
		return apply(build.VPSHUFB, rows, at(cells))
	})
}

func packEqual() {
	function("packEqual", "func(dst, a, b *byte)")
	a, b := param("a"), param("b")
	pack(grid.Cells, func(at func(reg.Register) operand.Mem) reg.VecVirtual {
		return apply(build.VPCMPEQB, load(at(b)), at(a))
	})
}

// packWide writes the same steps for AVX-512, which looks up 128 indices in one instruction and compares into a mask.
func packWide() {
	each := func(test func(at func(reg.Register) operand.Mem, bits reg.OpmaskVirtual)) {
		const unroll, wideBytes = 4, 2 * vectorBytes
		dst, rounds := param("dst"), (grid.Cells+unroll*wideBytes-1)/(unroll*wideBytes)
		loop(0, rounds*unroll*8, unroll*8, func(packed reg.Register) {
			for i := range unroll {
				bits := build.K()
				test(func(base reg.Register) operand.Mem { return element(base, packed, 8).Offset(i * wideBytes) }, bits)
				build.KMOVQ(bits, element(dst, packed, 1).Offset(8*i))
			}
		})
		finish()
	}
	loadWide := func(from operand.Mem) reg.VecVirtual {
		v := build.ZMM()
		build.VMOVDQU64(from, v)
		return v
	}
	function("packMembersWide", "func(dst, cells, members *byte)")
	cells, members := param("cells"), operand.Mem{Base: param("members")}
	low, high := loadWide(members), loadWide(members.Offset(64))
	each(func(at func(reg.Register) operand.Mem, bits reg.OpmaskVirtual) {
		index := loadWide(at(cells))
		prefetch(at(cells))
		build.VPERMI2B(high, low, index)
		build.VPMOVB2M(index, bits)
	})
	function("packEqualWide", "func(dst, a, b *byte)")
	a, b := param("a"), param("b")
	each(func(at func(reg.Register) operand.Mem, bits reg.OpmaskVirtual) {
		build.VPCMPEQB(at(b), loadWide(at(a)), bits)
	})
}

// eachVector runs body on eight columns at a time. Its argument addresses them in a plane.
func eachVector(body func(at func(plane reg.Register) operand.Mem)) {
	const unroll = 5 // It divides the number of vectors.
	loop(0, vectors*vectorBytes, unroll*vectorBytes, func(offset reg.Register) {
		for i := range unroll {
			body(func(plane reg.Register) operand.Mem { return element(plane, offset, 1).Offset(i * vectorBytes) })
		}
	})
}

// unpackColumns relies on eight columns being 34 whole bytes, with column k starting 2k bits into word k.
func unpackColumns() {
	dst, packed := planeFunction("unpackColumns", ", packed *byte, firstCell uint64)", "dst")[0], param("packed")
	down := apply(build.VPADDD, broadcast(paramMemory("firstCell")), constant(0, 2, 4, 6, 8, 10, 12, 14))
	up := apply(build.VPSUBD, broadcast(constant(32)), down)
	eachVector(func(at func(reg.Register) operand.Mem) {
		low, high := load(operand.Mem{Base: packed}), load(operand.Mem{Base: packed, Disp: wordBytes})
		build.VMOVDQU(or(apply(build.VPSRLVD, low, down), apply(build.VPSLLVD, high, up)), at(dst))
		build.ADDQ(operand.U8(grid.Side), packed)
	})
	finish()
}

func differ() {
	p := planeFunction("differ", ", cShift uint64)", "dst", "src", "a", "b", "c")
	shift := broadcast(paramMemory("cShift"))
	eachVector(func(at func(reg.Register) operand.Mem) {
		here := load(at(p[1]))
		far := xor(here, apply(build.VPSRLVD, load(at(p[4])), shift))
		build.VMOVDQU(or(or(xor(here, at(p[2])), xor(here, at(p[3]))), far), at(p[0]))
	})
	finish()
}

func without(name string, hiders ...string) {
	p := planeFunction(name, ") bool", append([]string{"dst", "src"}, hiders...)...)
	all := zero()
	eachVector(func(at func(reg.Register) operand.Mem) {
		hidden := load(at(p[2]))
		for _, hider := range p[3:] {
			hidden = or(hidden, at(hider))
		}
		left := notAnd(hidden, at(p[1]))
		build.VMOVDQU(left, at(p[0]))
		build.VPOR(left, all, all)
	})
	found := build.GP8()
	build.VPTEST(all, all)
	build.SETNE(found)
	build.Store(found, build.ReturnIndex(0))
	finish()
}

func level() {
	p := planeFunction("level", ", y uint64)", "sheet", "src")
	y, one := broadcast(paramMemory("y")), broadcast(constant(1))
	sheet := []reg.VecVirtual{zero(), zero(), zero(), zero()}
	loop(31*rowBytes, -rowBytes, -rowBytes, func(row reg.Register) {
		for i, words := range sheet {
			bit := and(apply(build.VPSRLVD, load(element(p[1], row, 1).Offset(i*vectorBytes)), y), one)
			build.VPOR(bit, double(words), words)
		}
	})
	for i, words := range sheet {
		build.VMOVDQU(words, operand.Mem{Base: p[0], Disp: i * vectorBytes})
	}
	finish()
}

func shadows() {
	p := planeFunction("shadows", ") uint32", "byX", "src")
	byX, alongZ := []reg.VecVirtual{zero(), zero(), zero(), zero()}, build.GP32()
	build.XORL(alongZ, alongZ)
	loop(31*rowBytes, -rowBytes, -rowBytes, func(row reg.Register) {
		all := zero()
		for i, words := range byX {
			some := load(element(p[1], row, 1).Offset(i * vectorBytes))
			build.VPOR(some, words, words)
			build.VPOR(some, all, all)
		}
		found := build.GP32()
		build.XORL(found, found)
		build.VPTEST(all, all)
		build.SETNE(found.As8())
		build.ADDL(alongZ, alongZ)
		build.ORL(found, alongZ)
	})
	for i, words := range byX {
		build.VMOVDQU(words, operand.Mem{Base: p[0], Disp: i * vectorBytes})
	}
	build.Store(alongZ, build.ReturnIndex(0))
	finish()
}

func linkUpright() {
	p := planeFunction("linkUpright", ")", "links", "faces", "same")
	links, faces, same := p[0], p[1], p[2]
	eachVector(func(at func(reg.Register) operand.Mem) {
		f := load(at(faces))
		build.VMOVDQU(and(and(f, at(same)), apply(build.VPSRLD, f, operand.U8(1))), at(links))
	})
	finish()
}

func joinUpright() {
	p := planeFunction("joinUpright", ")", "joins", "faces", "links", "same", "nextFaces", "nextLinks")
	joins, faces, links, same, nextFaces, nextLinks := p[0], p[1], p[2], p[3], p[4], p[5]
	eachVector(func(at func(reg.Register) operand.Mem) {
		f, link := load(at(faces)), load(at(links))
		odd := xor(link, at(nextLinks))
		alike := notAnd(or(odd, double(odd)), and(and(f, at(nextFaces)), at(same)))
		carried := apply(build.VPADDD, and(alike, link), notAnd(double(link), f))
		build.VMOVDQU(notAnd(link, and(carried, alike)), at(joins))
	})
	finish()
}

func linkFlat() {
	p := planeFunction("linkFlat", ")", "links", "faces", "same")
	links, faces, same := p[0], p[1], p[2]
	eachVector(func(at func(reg.Register) operand.Mem) {
		build.VMOVDQU(and(and(load(at(faces)), at(same)), at(faces).Offset(rowBytes)), at(links))
	})
	finish()
}

// joinFlat goes backwards a row at a time, with the row after in registers. It
// leaves out the apron, where no joins are ever set.
func joinFlat() {
	p := planeFunction("joinFlat", ")", "joins", "faces", "links", "same")
	joins, faces, links, same := p[0], p[1], p[2], p[3]
	after := []reg.VecVirtual{zero(), zero(), zero(), zero()}
	loop(wordBytes*grid.Column(0, 31), wordBytes*grid.Column(0, -1), -rowBytes, func(row reg.Register) {
		for i, joined := range after {
			at := func(plane reg.Register, columns int) operand.Mem {
				return element(plane, row, 1).Offset(i*vectorBytes + wordBytes*columns)
			}
			link := load(at(links, 0))
			odd := or(xor(link, at(links, 1)), xor(load(at(links, -grid.Side)), at(links, 1-grid.Side)))
			alike := notAnd(odd, and(and(load(at(faces, 0)), at(faces, 1)), at(same, 0)))
			build.VPANDN(alike, notAnd(joined, link), joined)
			build.VMOVDQU(joined, at(joins, 0))
		}
	})
	finish()
}

// compactions holds, for each mask of the words to keep, the shuffle that brings
// them to the front, in four bits a word.
func compactions() operand.Mem {
	var table [256]uint32
	for keep := range table {
		for word := 7; word >= 0; word-- {
			if keep>>word&1 != 0 {
				table[keep] = table[keep]<<4 | uint32(word)
			}
		}
	}
	return constant(table[:]...)
}

func queueHeads() {
	p := planeFunction("queueHeads", ") int", "queue", "seen", "faces", "a", "b", "labels")
	queue, seen, faces, a, b, labels := p[0], p[1], p[2], p[3], p[4], p[5]
	shuffles, queued, none, nibbles := build.GP64(), build.GP64(), zero(), load(constant(0, 4, 8, 12, 16, 20, 24, 28))
	build.LEAQ(compactions(), shuffles)
	build.XORQ(queued, queued)
	eachVector(func(at func(reg.Register) operand.Mem) {
		f := load(at(faces))
		build.VMOVDQU(or(f, at(seen)), at(seen))
		heads, keep := notAnd(or(load(at(a)), at(b)), f), build.GP64()
		build.VMOVMSKPS(apply(build.VPCMPEQD, heads, none), keep.As32())
		build.XORL(operand.U32(255), keep.As32())
		shuffle := apply(build.VPSRLVD, broadcast(element(shuffles, keep, wordBytes)), nibbles)
		build.VMOVDQU(apply(build.VPERMD, shuffle, heads), element(queue, queued, wordBytes))
		build.VMOVDQU(apply(build.VPERMD, shuffle, at(labels)), element(queue, queued, wordBytes).Offset(queueBytes))
		build.POPCNTL(keep.As32(), keep.As32())
		build.ADDQ(keep, queued)
	})
	build.Store(queued, build.ReturnIndex(0))
	finish()
}
