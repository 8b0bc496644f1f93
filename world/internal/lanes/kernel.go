package lanes

import (
	"fmt"
	"log"
	"math"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// node is a vector in the assembly.
type node struct {
	// home is the node's place in memory: a member, a constant, or a slot that it was spilled to.
	home     operand.Op
	register operand.Op
	// repeat, if set, fills an AVX-512 register from a home that is narrower: a scalar, a constant or a table.
	repeat func(...operand.Op)
}

// step is one instruction, with its sources in the assembler's order.
type step struct {
	emit    func(...operand.Op)
	sources []*node
	// memorySource is the index of the source that may stay in memory, or -1.
	memorySource int
	result       *node
	// stored is the row that the source goes to, in a step that has no emit.
	stored *node
}

// value is a node, and the expression for one of its lanes in the twin.
type value struct {
	k    *Kernel
	node *node
	expr string
}

// Kernel is the body of a loop over a record's rows.
type Kernel struct {
	name         string
	args         *Record
	members      map[string]value
	steps        []step
	constants    map[[laneCount]uint32]*node
	tables, twin strings.Builder
}

// NewKernel starts a kernel, which the methods of its values then add to.
func NewKernel(name string, args *Record) *Kernel {
	k := &Kernel{name: name, args: args, members: map[string]value{}, constants: map[[laneCount]uint32]*node{}}
	all, _ := args.members()
	for _, m := range all {
		index := [...]string{scalarMember: "", sliceMember: "[:count][i]", arrayMember: "[i]"}[m.kind]
		k.members[m.name] = value{k, &node{}, "a." + m.name + index}
	}
	return k
}

func (k *Kernel) member(name string) value {
	v, known := k.members[name]
	if !known {
		log.Fatalf("%s has no member %s", k.args.Name, name)
	}
	return v
}

// Float returns a member of the record. It is read wherever it is used, so use it before storing to it.
func (k *Kernel) Float(name string) Floats { return Floats{k.member(name)} }

// Word is Float for a member of int32.
func (k *Kernel) Word(name string) Words { return Words{k.member(name)} }

func (k *Kernel) store(row string, v value) {
	target := k.member(row)
	k.steps = append(k.steps, step{sources: []*node{v.node}, memorySource: -1, stored: target.node})
	fmt.Fprintf(&k.twin, "%s = %s\n", target.expr, v.expr)
}

// Store writes a row.
func (k *Kernel) Store(row string, v Floats) { k.store(row, v.value) }

// StoreWords writes a row of int32.
func (k *Kernel) StoreWords(row string, v Words) { k.store(row, v.value) }

// Accumulate adds to a row.
func (k *Kernel) Accumulate(row string, v Floats) { k.Store(row, v.Add(k.Float(row))) }

// define adds an instruction and its twin. In the twin's format %[1]s is the result, and the sources follow.
func (k *Kernel) define(emit func(...operand.Op), format string, memorySource int, sources ...value) value {
	result := value{k, &node{}, fmt.Sprintf("v%d", len(k.steps))}
	s, names := step{emit: emit, memorySource: memorySource, result: result.node}, []any{result.expr}
	for _, source := range sources {
		s.sources, names = append(s.sources, source.node), append(names, source.expr)
	}
	k.steps = append(k.steps, s)
	fmt.Fprintf(&k.twin, format+"\n", names...)
	return result
}

// constantData holds the constants of all the kernels in a file.
var constantData = map[[laneCount]uint32]operand.Mem{}

func (k *Kernel) constant(lanes [laneCount]uint32, expr string) value {
	if _, known := constantData[lanes]; !known {
		constantData[lanes] = build.GLOBL(fmt.Sprintf("constant%d", len(constantData)), attr.RODATA|attr.NOPTR)
		for i, lane := range lanes {
			build.DATA(i*laneBytes, operand.U32(lane))
		}
	}
	if k.constants[lanes] == nil {
		k.constants[lanes] = &node{home: constantData[lanes], repeat: build.VBROADCASTF32X8}
	}
	return value{k, k.constants[lanes], expr}
}

func (k *Kernel) spread(bits uint32, expr string) value {
	return k.constant([laneCount]uint32{bits, bits, bits, bits, bits, bits, bits, bits}, expr)
}

// Number returns a constant.
func (k *Kernel) Number(f float32) Floats {
	return Floats{k.spread(math.Float32bits(f), fmt.Sprintf("float32(%v)", f))}
}

// Integer returns a constant.
func (k *Kernel) Integer(w uint32) Words {
	return Words{k.spread(w, fmt.Sprintf("int32(%d)", int32(w)))}
}

// Table returns a function that picks one of eight numbers for each lane.
func (k *Kernel) Table(name string, entries [laneCount]float32) func(index Words) Floats {
	var bits [laneCount]uint32
	for i, entry := range entries {
		bits[i] = math.Float32bits(entry)
	}
	fmt.Fprintf(&k.tables, "var %s%s = %#v\n", k.name, name, entries)
	table := k.constant(bits, k.name+name)
	return func(index Words) Floats {
		return Floats{k.define(build.VPERMPS, "%s := %s[%s&7]", 0, table, index.value)}
	}
}
