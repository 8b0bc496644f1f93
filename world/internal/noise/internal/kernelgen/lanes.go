package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// value is eight lanes in the assembly, and one expression in the twin.
type value struct {
	k    *kernel
	at   operand.Op
	expr string
}

// floats and words are values of float32 and int32. They offer only operations
// that IEEE 754 defines exactly: no fused multiply-add, no estimated reciprocal.
type (
	floats struct{ value }
	words  struct{ value }
)

type instruction func(...operand.Op)

func (v value) inRegister() operand.Op {
	if operand.IsRegister(v.at) {
		return v.at
	}
	loaded := build.YMM()
	build.VMOVUPS(v.at, loaded)
	return loaded
}

// define emits one instruction, and the Go statement that does the same.
func (k *kernel) define(emit instruction, expr string, sources ...operand.Op) value {
	k.variables++
	result := value{k, build.YMM(), fmt.Sprintf("v%d", k.variables)}
	emit(append(sources, result.at)...)
	fmt.Fprintf(&k.body, "%s := %s\n", result.expr, expr)
	return result
}

func (v value) unary(emit instruction, format string) value {
	return v.k.define(emit, fmt.Sprintf(format, v.expr), v.at)
}

func (v value) binary(emit instruction, format string, w value) value {
	return v.k.define(emit, fmt.Sprintf(format, v.expr, w.expr), w.at, v.inRegister())
}

func (v value) shifted(emit instruction, format string, bits uint8) value {
	return v.k.define(emit, fmt.Sprintf(format, v.expr, bits), operand.U8(bits), v.inRegister())
}

var constants = map[[laneCount]uint32]operand.Mem{}

func vectorConstant(lanes [laneCount]uint32) operand.Mem {
	if _, known := constants[lanes]; !known {
		constants[lanes] = build.GLOBL(fmt.Sprintf("constant%d", len(constants)), attr.RODATA|attr.NOPTR)
		for i, lane := range lanes {
			build.DATA(i*laneBytes, operand.U32(lane))
		}
	}
	return constants[lanes]
}

func (k *kernel) spread(bits uint32, expr string) value {
	return value{k, vectorConstant([laneCount]uint32{bits, bits, bits, bits, bits, bits, bits, bits}), expr}
}

func (k *kernel) number(f float32) floats {
	return floats{k.spread(math.Float32bits(f), fmt.Sprintf("float32(%x)", f))}
}

func (k *kernel) integer(w uint32) words {
	return words{k.spread(w, fmt.Sprintf("int32(%d)", int32(w)))}
}

// table returns a function that picks one of eight numbers for each lane.
func (k *kernel) table(name string, entries [laneCount]float32) func(index words) floats {
	var bits [laneCount]uint32
	for i, entry := range entries {
		bits[i] = math.Float32bits(entry)
	}
	fmt.Fprintf(&k.tables, "var %s%s = %#v\n", k.name, name, entries)
	entriesValue := value{k, vectorConstant(bits), k.name + name}
	return func(index words) floats {
		return floats{index.binary(build.VPERMPS, "%[2]s[%[1]s&7]", entriesValue)}
	}
}

func (f floats) add(g floats) floats { return floats{f.binary(build.VADDPS, "%s + %s", g.value)} }
func (f floats) sub(g floats) floats { return floats{f.binary(build.VSUBPS, "%s - %s", g.value)} }
func (f floats) div(g floats) floats { return floats{f.binary(build.VDIVPS, "%s / %s", g.value)} }

// The conversion forbids the compiler to fuse the product with a later sum.
func (f floats) mul(g floats) floats {
	return floats{f.binary(build.VMULPS, "float32(%s * %s)", g.value)}
}

func (f floats) atMost(g floats) floats {
	return floats{f.binary(build.VMINPS, "Lesser(%s, %s)", g.value)}
}

func (f floats) atLeast(g floats) floats {
	return floats{f.binary(build.VMAXPS, "Greater(%s, %s)", g.value)}
}

func (f floats) sqrt() floats {
	return floats{f.unary(build.VSQRTPS, "float32(math.Sqrt(float64(%s)))")}
}

func (f floats) truncated() words { return words{f.unary(build.VCVTTPS2DQ, "int32(%s)")} }

func (f floats) bits() words {
	return words{value{f.k, f.at, "int32(math.Float32bits(" + f.expr + "))"}}
}

func (f floats) plus(c float32) floats      { return f.add(f.k.number(c)) }
func (f floats) times(c float32) floats     { return f.mul(f.k.number(c)) }
func (f floats) from(c float32) floats      { return f.k.number(c).sub(f) }
func (f floats) squared() floats            { return f.mul(f) }
func (f floats) abs() floats                { return f.bits().and(f.k.integer(math.MaxInt32)).asFloats() }
func (f floats) towards(g, t floats) floats { return g.sub(f).mul(t).add(f) }

// signed returns f negated wherever g is negative.
func (f floats) signed(g floats) floats {
	return g.bits().and(f.k.integer(1 << 31)).xor(f.bits()).asFloats()
}

func (w words) add(x words) words { return words{w.binary(build.VPADDD, "%s + %s", x.value)} }
func (w words) sub(x words) words { return words{w.binary(build.VPSUBD, "%s - %s", x.value)} }
func (w words) mul(x words) words { return words{w.binary(build.VPMULLD, "%s * %s", x.value)} }

func (w words) and(x words) words {
	return words{w.binary(func(ops ...operand.Op) { build.VPAND(ops[0], ops[1], ops[2]) }, "%s & %s", x.value)}
}

func (w words) xor(x words) words {
	return words{w.binary(func(ops ...operand.Op) { build.VPXOR(ops[0], ops[1], ops[2]) }, "%s ^ %s", x.value)}
}

func (w words) left(bits uint8) words { return words{w.shifted(build.VPSLLD, "%s << %d", bits)} }

// top returns each lane's highest bits, as a number from zero up.
func (w words) top(bits uint8) words {
	return words{w.shifted(build.VPSRLD, "int32(uint32(%s) >> %d)", 32-bits)}
}

// floorShift divides by a power of two, rounding down.
func (w words) floorShift(bits words) words {
	return words{w.binary(build.VPSRAVD, "%s >> (%s & 31)", bits.value)}
}

func (w words) converted() floats { return floats{w.unary(build.VCVTDQ2PS, "float32(%s)")} }

func (w words) asFloats() floats {
	return floats{value{w.k, w.at, "math.Float32frombits(uint32(" + w.expr + "))"}}
}
