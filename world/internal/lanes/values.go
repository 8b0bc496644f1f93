package lanes

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	// Floats is eight lanes of float32.
	Floats struct{ value }
	// Words is eight lanes of int32.
	Words struct{ value }
	// Mask is eight truths.
	Mask struct{ value }
)

// Kernel returns the kernel that the value belongs to.
func (v value) Kernel() *Kernel { return v.k }

func (v value) unary(emit func(...operand.Op), format string) value {
	return v.k.define(emit, "%s := "+format, 0, v)
}

// binary emits v op w. In format, %[3]s is v and %[2]s is w.
func (v value) binary(emit func(...operand.Op), format string, w value) value {
	return v.k.define(emit, "%s := "+format, 0, w, v)
}

func (v value) infix(emit func(...operand.Op), operator string, w value) value {
	return v.binary(emit, "%[3]s "+operator+" %[2]s", w)
}

func (v value) shifted(emit func(...operand.Op), format string, bits uint8) value {
	withCount := func(ops ...operand.Op) { emit(operand.U8(bits), ops[0], ops[1]) }
	return v.k.define(withCount, "%s := "+fmt.Sprintf(format, bits), -1, v)
}

// wide reports whether an instruction's result is an AVX-512 register.
func wide(ops []operand.Op) bool { return operand.IsZMM(ops[len(ops)-1]) }

// bitwise joins the two names that an operation has.
func bitwise(narrow func(a, b, result operand.Op), evex func(...operand.Op)) func(...operand.Op) {
	return func(ops ...operand.Op) {
		if wide(ops) {
			evex(ops...)
		} else {
			narrow(ops[0], ops[1], ops[2])
		}
	}
}

var vpand, vpor, vpxor = bitwise(build.VPAND, build.VPANDD), bitwise(build.VPOR, build.VPORD), bitwise(build.VPXOR, build.VPXORD)

// Add returns f + g.
func (f Floats) Add(g Floats) Floats { return Floats{f.infix(build.VADDPS, "+", g.value)} }

// Sub returns f - g.
func (f Floats) Sub(g Floats) Floats { return Floats{f.infix(build.VSUBPS, "-", g.value)} }

// Mul returns f * g. The twin converts the product, which forbids the compiler to fuse it with a later sum.
func (f Floats) Mul(g Floats) Floats {
	return Floats{f.binary(build.VMULPS, "float32(%[3]s * %[2]s)", g.value)}
}

// Div returns f / g. It is converted too, as the compiler may turn it into a product.
func (f Floats) Div(g Floats) Floats {
	return Floats{f.binary(build.VDIVPS, "float32(%[3]s / %[2]s)", g.value)}
}

// Min returns the lesser of f and g.
func (f Floats) Min(g Floats) Floats {
	return Floats{f.binary(build.VMINPS, "%[2]s\nif %[3]s < %[1]s { %[1]s = %[3]s }", g.value)}
}

// Max returns the greater of f and g.
func (f Floats) Max(g Floats) Floats {
	return Floats{f.binary(build.VMAXPS, "%[2]s\nif %[3]s > %[1]s { %[1]s = %[3]s }", g.value)}
}

// Sqrt returns the square root.
func (f Floats) Sqrt() Floats {
	return Floats{f.unary(build.VSQRTPS, "float32(math.Sqrt(float64(%s)))")}
}

// Truncated drops the fraction of a number that fits an int32.
func (f Floats) Truncated() Words { return Words{f.unary(build.VCVTTPS2DQ, "int32(%s)")} }

// Bits returns f's representation.
func (f Floats) Bits() Words {
	return Words{value{f.k, f.node, "int32(math.Float32bits(" + f.expr + "))"}}
}

// Less returns f < g.
func (f Floats) Less(g Floats) Mask {
	const lessThan = 1
	compare := func(ops ...operand.Op) {
		if wide(ops) {
			build.VCMPPS(operand.U8(lessThan), ops[0], ops[1], reg.K1)
			build.VPMOVM2D(reg.K1, ops[2])
		} else {
			build.VCMPPS(operand.U8(lessThan), ops[0], ops[1], ops[2])
		}
	}
	return Mask{f.infix(compare, "<", g.value)}
}

// Plus returns f + c.
func (f Floats) Plus(c float32) Floats { return f.Add(f.k.Number(c)) }

// Times returns f * c.
func (f Floats) Times(c float32) Floats { return f.Mul(f.k.Number(c)) }

// From returns c - f.
func (f Floats) From(c float32) Floats { return f.k.Number(c).Sub(f) }

// AtMost returns the lesser of f and c.
func (f Floats) AtMost(c float32) Floats { return f.Min(f.k.Number(c)) }

// AtLeast returns the greater of f and c.
func (f Floats) AtLeast(c float32) Floats { return f.Max(f.k.Number(c)) }

// Below returns f < c.
func (f Floats) Below(c float32) Mask { return f.Less(f.k.Number(c)) }

// Above returns f > c.
func (f Floats) Above(c float32) Mask { return f.k.Number(c).Less(f) }

// Squared returns f * f.
func (f Floats) Squared() Floats { return f.Mul(f) }

// Abs returns f without its sign.
func (f Floats) Abs() Floats { return f.Bits().And(f.k.Integer(math.MaxInt32)).asFloats() }

// Signed returns f negated wherever g is negative.
func (f Floats) Signed(g Floats) Floats {
	return g.Bits().And(f.k.Integer(1 << 31)).Xor(f.Bits()).asFloats()
}

// Towards returns f where t is 0, and g where it is 1.
func (f Floats) Towards(g, t Floats) Floats { return g.Sub(f).Mul(t).Add(f) }

// Eased bends the line from 0 to 1 so that it starts and ends level.
func (f Floats) Eased() Floats { return f.Add(f).From(3).Mul(f.Squared()) }

// Add returns w + x.
func (w Words) Add(x Words) Words { return Words{w.infix(build.VPADDD, "+", x.value)} }

// Sub returns w - x.
func (w Words) Sub(x Words) Words { return Words{w.infix(build.VPSUBD, "-", x.value)} }

// Mul returns w * x.
func (w Words) Mul(x Words) Words { return Words{w.infix(build.VPMULLD, "*", x.value)} }

// And returns w & x.
func (w Words) And(x Words) Words { return Words{w.infix(vpand, "&", x.value)} }

// Xor returns w ^ x.
func (w Words) Xor(x Words) Words { return Words{w.infix(vpxor, "^", x.value)} }

// Left returns w << bits.
func (w Words) Left(bits uint8) Words { return Words{w.shifted(build.VPSLLD, "%%s << %d", bits)} }

// Top returns each lane's highest bits, as a number from zero up.
func (w Words) Top(bits uint8) Words {
	return Words{w.shifted(build.VPSRLD, "int32(uint32(%%s) >> %d)", 32-bits)}
}

// Right returns w >> bits, which rounds down.
func (w Words) Right(bits Words) Words {
	return Words{w.binary(build.VPSRAVD, "%[3]s >> (%[2]s & 31)", bits.value)}
}

// Converted returns the nearest float32.
func (w Words) Converted() Floats { return Floats{w.unary(build.VCVTDQ2PS, "float32(%s)")} }

func (w Words) asFloats() Floats {
	return Floats{value{w.k, w.node, "math.Float32frombits(uint32(" + w.expr + "))"}}
}

// And returns m && n.
func (m Mask) And(n Mask) Mask { return Mask{m.infix(vpand, "&&", n.value)} }

// Or returns m || n.
func (m Mask) Or(n Mask) Mask { return Mask{m.infix(vpor, "||", n.value)} }

func (m Mask) pick(yes, no value) value {
	blend := func(ops ...operand.Op) {
		if wide(ops) {
			build.VPMOVD2M(ops[0], reg.K1)
			build.VBLENDMPS(ops[1], ops[2], reg.K1, ops[3])
		} else {
			build.VBLENDVPS(ops[0], ops[1], ops[2], ops[3])
		}
	}
	return m.k.define(blend, "%s := %[4]s\nif %[2]s { %[1]s = %[3]s }", 1, m.value, yes, no)
}

// Pick returns yes where m is true, and no elsewhere.
func (m Mask) Pick(yes, no Floats) Floats { return Floats{m.pick(yes.value, no.value)} }

// PickWords is Pick for words.
func (m Mask) PickWords(yes, no Words) Words { return Words{m.pick(yes.value, no.value)} }
