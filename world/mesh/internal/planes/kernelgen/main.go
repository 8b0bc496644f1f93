// Command kernelgen writes the AVX2 kernels of package planes. Each follows the
// Go in portable.go, which explains the steps.
package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/yonder/yonder/world/internal/grid"
)

const (
	vectorBytes = 32
	wordBytes   = 4
	rowBytes    = grid.Side * wordBytes
	vectors     = (grid.Columns*wordBytes + vectorBytes - 1) / vectorBytes
	// These are the distances from one plane to the next, and from a queued
	// column's heads to its label. avx2_amd64.go checks them.
	planeBytes = 5216
	queueBytes = 131872
)

func main() {
	build.ConstraintExpr("amd64")
	packMembers()
	packFewMembers()
	packEqual()
	packWide()
	unpackColumns()
	differ()
	level()
	shadows()
	without("withoutOne", "a")
	without("withoutThree", "a", "b", "c")
	linkUpright()
	joinUpright()
	linkFlat()
	joinFlat()
	queueHeads()
	emitUpright("emitUprightAlongX", wordBytes)
	emitUpright("emitUprightAlongZ", rowBytes)
	emitFlat()
	build.Generate()
}

func function(name, signature string) {
	build.TEXT(name, attr.NOSPLIT, signature)
	build.Pragma("noescape")
}

// planeFunction starts a function of planes, and loads their addresses.
func planeFunction(name, rest string, planes ...string) (addresses []reg.Register) {
	function(name, "func("+strings.Join(planes, ", ")+" *uint32"+rest)
	for _, plane := range planes {
		addresses = append(addresses, param(plane))
	}
	return addresses
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func paramMemory(name string) operand.Mem {
	resolved, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func element(base, index reg.Register, scale uint8) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: scale}
}

var constants int

// constant lays out read-only words.
func constant(words ...uint32) operand.Mem {
	constants++
	data := build.GLOBL(fmt.Sprintf("constant%d", constants), attr.RODATA|attr.NOPTR)
	for i, word := range words {
		build.DATA(wordBytes*i, operand.U32(word))
	}
	return data
}

func load(from operand.Op) reg.VecVirtual {
	v := build.YMM()
	build.VMOVDQU(from, v)
	return v
}

func broadcast(from operand.Op) reg.VecVirtual {
	v := build.YMM()
	build.VPBROADCASTD(from, v)
	return v
}

func zero() reg.VecVirtual {
	v := build.YMM()
	build.VPXOR(v, v, v)
	return v
}

// apply returns a new vector holding a op b. Only b may be memory or a constant.
func apply(op func(...operand.Op), a reg.VecVirtual, b operand.Op) reg.VecVirtual {
	v := build.YMM()
	op(b, a, v)
	return v
}

func fixed(op func(b, a, dst operand.Op)) func(reg.VecVirtual, operand.Op) reg.VecVirtual {
	return func(a reg.VecVirtual, b operand.Op) reg.VecVirtual {
		return apply(func(o ...operand.Op) { op(o[0], o[1], o[2]) }, a, b)
	}
}

var (
	and    = fixed(build.VPAND)
	or     = fixed(build.VPOR)
	xor    = fixed(build.VPXOR)
	notAnd = fixed(build.VPANDN) // b without a.
)

func double(a reg.VecVirtual) reg.VecVirtual { return apply(build.VPADDD, a, a) }

// loop runs body with a counter that goes from first by step until it is end.
func loop(first, end, step int, body func(counter reg.Register)) {
	counter := build.GP64()
	build.MOVQ(operand.I32(first), counter)
	build.Label("loop")
	body(counter)
	build.ADDQ(operand.I32(step), counter)
	build.CMPQ(counter, operand.I32(end))
	build.JNE(operand.LabelRef("loop"))
}
