// Package spirv reads the interface of a compiled shader: its bindings, push
// constants and vertex inputs. The numbers are those of the SPIR-V specification.
package spirv

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
)

// Kind is what a binding holds.
type Kind uint8

// The kinds of binding.
const (
	StorageBuffer Kind = iota
	UniformBuffer
	SampledTexture
	StorageTexture
)

func (k Kind) String() string {
	return [...]string{"storage buffer", "uniform buffer", "sampled texture", "storage texture"}[k]
}

// Binding is one resource that a shader declares.
type Binding struct {
	Number int
	Kind   Kind
	// Writes is false for a resource that the shader can only read.
	Writes bool
	// FixedBytes is the size of a buffer's block up to its open-ended array, and
	// StrideBytes the size of one element of that array, or 0 if it has none.
	FixedBytes, StrideBytes int
	Image                   Image
}

// Image is the type of a texture.
type Image struct {
	Volume, Array bool
	Format        uint32 // The specification's Image Format: 0 unless a storage texture names one.
}

func imageOf(t instruction) Image {
	const dim3D = 2
	return Image{Volume: t.operand(1) == dim3D, Array: t.operand(3) == 1, Format: t.operand(6)}
}

// Input is one vertex attribute.
type Input struct{ Location, Components int }

// Layout is a shader's interface. Its lists are in rising order.
type Layout struct {
	Bindings  []Binding
	PushBytes int
	Inputs    []Input
}

// ErrMalformed is returned for bytes that are not a SPIR-V module.
var ErrMalformed = errors.New("not a well-formed SPIR-V module")

// Reflect returns the interface of a module.
func Reflect(code []byte) (Layout, error) {
	m, err := parse(code)
	if err != nil {
		return Layout{}, err
	}
	var layout Layout
	for _, v := range m.variables {
		pointee := m.types[v.pointer].operand(1)
		switch v.storage {
		case storagePushConstant:
			layout.PushBytes = m.sizeBytes(pointee, 0, 0)
		case storageInput:
			if location, ok := m.decorations[target{v.id, whole, decorLocation}]; ok {
				layout.Inputs = append(layout.Inputs, Input{int(location), m.components(pointee)})
			}
		case storageUniformConstant, storageUniform, storageBuffer:
			layout.Bindings = append(layout.Bindings, m.binding(v, pointee))
		}
	}
	slices.SortFunc(layout.Bindings, func(a, b Binding) int { return cmp.Compare(a.Number, b.Number) })
	slices.SortFunc(layout.Inputs, func(a, b Input) int { return cmp.Compare(a.Location, b.Location) })
	return layout, nil
}

func (m *module) binding(v variable, pointee uint32) Binding {
	b := Binding{Number: int(m.decorations[target{v.id, whole, decorBinding}])}
	_, readOnly := m.decorations[target{v.id, whole, decorNonWritable}]
	t := m.types[pointee]
	switch t.op {
	case opTypeSampledImage:
		b.Kind, b.Image = SampledTexture, imageOf(m.types[t.operand(0)])
	case opTypeImage:
		b.Kind, b.Writes, b.Image = StorageTexture, !readOnly, imageOf(t)
	default:
		if v.storage == storageUniform {
			b.Kind = UniformBuffer
		}
		_, membersReadOnly := m.decorations[target{pointee, 0, decorNonWritable}]
		b.Writes = b.Kind == StorageBuffer && !readOnly && !membersReadOnly
		b.FixedBytes = m.sizeBytes(pointee, 0, 0)
		if last := t.operand(len(t.operands) - 1); m.types[last].op == opTypeRuntimeArray {
			b.StrideBytes = int(m.decorations[target{last, whole, decorArrayStride}])
		}
	}
	return b
}

func (m *module) components(id uint32) int {
	if t := m.types[id]; t.op == opTypeVector {
		return int(t.operand(1))
	}
	return 1
}

// sizeBytes returns the offset just past a type's last byte, with no trailing padding.
func (m *module) sizeBytes(id, matrixStride uint32, depth int) int {
	const maxDepth = 32 // A malformed module could make a type hold itself.
	t := m.types[id]
	if depth > maxDepth {
		return 0
	}
	switch t.op {
	case opTypeInt, opTypeFloat:
		return int(t.operand(0) / 8)
	case opTypeVector:
		return m.sizeBytes(t.operand(0), 0, depth+1) * int(t.operand(1))
	case opTypeMatrix:
		return int(matrixStride * t.operand(1))
	case opTypeArray:
		return int(m.decorations[target{id, whole, decorArrayStride}] * m.constants[t.operand(1)])
	case opTypeStruct:
		last := uint32(len(t.operands) - 1)
		stride := m.decorations[target{id, last, decorMatrixStride}]
		return int(m.decorations[target{id, last, decorOffset}]) + m.sizeBytes(t.operand(int(last)), stride, depth+1)
	}
	return 0
}

const (
	magic       = 0x07230203
	headerWords = 5

	opTypeInt          = 21
	opTypeFloat        = 22
	opTypeVector       = 23
	opTypeMatrix       = 24
	opTypeImage        = 25
	opTypeSampledImage = 27
	opTypeArray        = 28
	opTypeRuntimeArray = 29
	opTypeStruct       = 30
	opTypePointer      = 32
	opConstant         = 43
	opFunction         = 54
	opVariable         = 59
	opDecorate         = 71
	opMemberDecorate   = 72

	decorArrayStride  = 6
	decorMatrixStride = 7
	decorNonWritable  = 24
	decorLocation     = 30
	decorBinding      = 33
	decorOffset       = 35

	storageUniformConstant = 0
	storageInput           = 1
	storageUniform         = 2
	storagePushConstant    = 9
	storageBuffer          = 12

	whole = ^uint32(0) // In place of a member's index: the object itself.
)

type instruction struct {
	op       uint32
	operands []uint32
}

// operand returns 0, which names nothing, for an operand that is not there.
func (in instruction) operand(i int) uint32 {
	if i < 0 || i >= len(in.operands) {
		return 0
	}
	return in.operands[i]
}

type target struct{ id, member, decoration uint32 }

type variable struct{ pointer, id, storage uint32 }

type module struct {
	types       map[uint32]instruction // Operands follow the type's own id.
	constants   map[uint32]uint32
	decorations map[target]uint32
	variables   []variable
}

func parse(code []byte) (*module, error) {
	words := make([]uint32, len(code)/4)
	if _, err := binary.Decode(code, binary.LittleEndian, words); err != nil || len(words) < headerWords || words[0] != magic {
		return nil, ErrMalformed
	}
	m := &module{types: map[uint32]instruction{}, constants: map[uint32]uint32{}, decorations: map[target]uint32{}}
	for words = words[headerWords:]; len(words) > 0 && words[0]&0xffff != opFunction; {
		length := int(words[0] >> 16)
		if length == 0 || length > len(words) {
			return nil, ErrMalformed
		}
		m.add(instruction{words[0] & 0xffff, words[1:length]})
		words = words[length:]
	}
	return m, nil
}

func (m *module) add(in instruction) {
	switch {
	case in.op >= opTypeInt && in.op <= opTypePointer && len(in.operands) > 0:
		m.types[in.operand(0)] = instruction{in.op, in.operands[1:]}
	case in.op == opConstant:
		m.constants[in.operand(1)] = in.operand(2)
	case in.op == opVariable:
		m.variables = append(m.variables, variable{in.operand(0), in.operand(1), in.operand(2)})
	case in.op == opDecorate:
		m.decorations[target{in.operand(0), whole, in.operand(1)}] = in.operand(2)
	case in.op == opMemberDecorate:
		m.decorations[target{in.operand(0), in.operand(1), in.operand(2)}] = in.operand(3)
	}
}
