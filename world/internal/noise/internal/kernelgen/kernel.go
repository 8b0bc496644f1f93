package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	laneCount   = 8
	laneBytes   = 4
	vectorBytes = laneCount * laneBytes
	sliceBytes  = 24
)

// record is a Go struct of slices followed by scalars, which a kernel reads by offset.
type record struct {
	name   string
	embeds *record
	// Each list holds names with a space between them.
	wordRows, floatRows, words, floats string
}

// member is one field of a record.
type member struct {
	name, goType string
	offsetBytes  int
}

func (m member) isRow() bool { return strings.HasPrefix(m.goType, "[]") }

// members returns the fields, embedded ones first, and the record's size.
func (r *record) members() (all []member, sizeBytes int) {
	if r.embeds != nil {
		all, sizeBytes = r.embeds.members()
	}
	add := func(names, goType string, eachBytes int) {
		for name := range strings.FieldsSeq(names) {
			all = append(all, member{name, goType, sizeBytes})
			sizeBytes += eachBytes
		}
	}
	add(r.wordRows, "[]int32", sliceBytes)
	add(r.floatRows, "[]float32", sliceBytes)
	add(r.words, "int32", laneBytes)
	add(r.floats, "float32", laneBytes)
	return all, (sizeBytes + 7) &^ 7
}

func (r *record) declaration() string {
	all, _ := r.members()
	text := "type " + r.name + " struct {\n"
	if r.embeds != nil {
		inherited, _ := r.embeds.members()
		all = all[len(inherited):]
		text += r.embeds.name + "\n"
	}
	for _, m := range all {
		text += m.name + " " + m.goType + "\n"
	}
	return text + "}\n\n"
}

// kernel is a loop over the rows of a record, eight lanes at a time. Its
// methods append to the assembly and to the twin together.
type kernel struct {
	name      string
	args      record
	operands  map[string]value
	index     reg.Register
	count     reg.Register
	tables    strings.Builder
	body      strings.Builder
	variables int
}

// newKernel starts a function, whose loop body the caller then describes.
func newKernel(name string, args record) *kernel {
	args.name = name + "Args"
	k := &kernel{name: name, args: args, operands: map[string]value{}, index: build.GP64()}
	build.TEXT(name+"AVX2", attr.NOSPLIT, "func(args *byte, count int)")
	base := build.Load(build.Param("args"), build.GP64())
	k.count = build.Load(build.Param("count"), build.GP64())
	all, _ := args.members()
	for _, m := range all {
		k.operands[m.name] = k.bind(m, operand.Mem{Base: base, Disp: m.offsetBytes})
	}
	build.XORQ(k.index, k.index)
	build.Label("loop")
	return k
}

// bind keeps a row's address in a register, and spreads a scalar over a vector on the stack.
func (k *kernel) bind(m member, field operand.Mem) value {
	if m.isRow() {
		row := build.GP64()
		build.MOVQ(field, row)
		return value{k, operand.Mem{Base: row, Index: k.index, Scale: laneBytes}, "a." + m.name + "[:count][i]"}
	}
	spread, slot := build.YMM(), build.AllocLocal(vectorBytes)
	build.VBROADCASTSS(field, spread)
	build.VMOVUPS(spread, slot)
	return value{k, slot, "a." + m.name}
}

func (k *kernel) float(name string) floats { return floats{k.operands[name]} }
func (k *kernel) word(name string) words   { return words{k.operands[name]} }

func (k *kernel) store(row string, v value) {
	build.VMOVUPS(v.inRegister(), k.operands[row].at)
	fmt.Fprintf(&k.body, "%s = %s\n", k.operands[row].expr, v.expr)
}

// accumulate adds v to a row.
func (k *kernel) accumulate(row string, v floats) { k.store(row, v.add(k.float(row)).value) }

// end closes the loop.
func (k *kernel) end() *kernel {
	build.ADDQ(operand.Imm(laneCount), k.index)
	build.CMPQ(k.index, k.count)
	build.JL(operand.LabelRef("loop"))
	build.VZEROUPPER()
	build.RET()
	return k
}

// twin returns the kernel's Go declarations.
func (k *kernel) twin() string {
	var checks strings.Builder
	all, _ := k.args.members()
	for _, m := range all {
		if m.isRow() {
			fmt.Fprintf(&checks, "_ = a.%s[:count]\n", m.name)
		}
	}
	return k.args.declaration() + k.tables.String() + fmt.Sprintf(`
// checked rounds count up to whole vectors, and panics unless every row has room for them.
func (a *%[1]s) checked(count int) int {
count = Padded(count)
%[2]sreturn count
}

func (a *%[1]s) twin(count int) {
for i := range count {
%[3]s}
}

`, k.args.name, &checks, &k.body)
}
