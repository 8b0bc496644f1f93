package mesh

import (
	"cmp"
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
	"github.com/yonder/yonder/world/mesh/internal/planes"
)

// source is the chunk being meshed, with its palette looked up.
type source struct {
	low, high *grid.Bytes
	kinds     []kind
	looks     []uint32 // Each kind's look, packed for the kernels.
	level     int
	seaRow    int
	classes   class // Those of any kind.
	// Whether some kind is solid but not full, or shades without being full.
	hasPartial, hasLeaves bool

	// Most steps need only a cell's form. formIndices is low if the palette is
	// narrow. A wide one has few forms, so its cells are given a byte each too.
	formIndices *grid.Bytes
	forms       [grid.NarrowPalette]form
	heights     [grid.NarrowPalette]int32 // Those of the forms, close together.
	formCount   int
	formOfKind  [1 << 16]uint8
	narrowed    grid.Bytes
}

// zeroIndices stands in for the cells of a uniform chunk, which stores none.
var zeroIndices grid.Bytes

func (s *source) load(key world.ChunkKey, chunk *world.Chunk) {
	g := (*grid.Grid)(chunk)
	s.low, s.high, s.kinds, s.looks = cmp.Or(g.Low(), &zeroIndices), g.High(), s.kinds[:0], s.looks[:0]
	s.level, s.seaRow = int(key.Level), seaRow(key)
	s.classes, s.hasPartial, s.hasLeaves = 0, false, false
	for _, cell := range g.Palette() {
		k := kindOf(world.Cell(cell), s.level)
		s.kinds, s.looks = append(s.kinds, k), append(s.looks, uint32(k.look))
		s.classes |= k.class
		s.hasPartial = s.hasPartial || k.class&(solid|full) == solid
		s.hasLeaves = s.hasLeaves || k.class&(shading|full) == shading
	}
}

func (s *source) findForms() {
	s.formIndices, s.formCount = s.low, 0
	for i, k := range s.kinds {
		index := -1
		if s.high != nil {
			index = slices.Index(s.forms[:s.formCount], k.form)
		}
		if index < 0 {
			index, s.forms[s.formCount], s.heights[s.formCount] = s.formCount, k.form, k.height
			s.formCount++
		}
		s.formOfKind[i] = uint8(index)
	}
	if s.high != nil {
		s.formIndices = &s.narrowed
		narrow(&s.narrowed, s.low, s.high, &s.formOfKind)
	}
}

// narrow looks up every cell's two-byte index in a table.
func narrow(dst, low, high *grid.Bytes, table *[1 << 16]uint8) {
	for offset := 0; offset <= grid.Cells-8; offset += 8 {
		out, l, h := (*[8]byte)(dst[offset:]), (*[8]byte)(low[offset:]), (*[8]byte)(high[offset:])
		at := func(i int) byte { return table[uint16(l[i])|uint16(h[i])<<8] }
		out[0], out[1], out[2], out[3] = at(0), at(1), at(2), at(3)
		out[4], out[5], out[6], out[7] = at(4), at(5), at(6), at(7)
	}
}

// height returns how far a cell is solid.
func (s *source) height(offset int) int32 { return s.heights[s.formIndices[offset]] }

// empty reports whether the chunk and its apron are all air.
func (s *source) empty() bool { return s.classes == 0 }

func (s *source) at(offset int) *kind { return &s.kinds[s.index(offset)] }

func (s *source) index(offset int) int {
	index := int(s.low[offset])
	if s.high != nil {
		index |= int(s.high[offset]) << 8
	}
	return index
}

// mark sets the cells of one class in dst.
func (m *Mesher) mark(dst *planes.Volume, c class) {
	s := &m.source
	m.set = planes.Set{Size: s.formCount}
	for index, f := range s.forms[:s.formCount] {
		if f.class&c != 0 {
			m.set.Add(uint8(index))
		}
	}
	m.kernels.Members(dst, s.formIndices, &m.set)
}

// markSame sets the cells that equal the one a step away. It spoils m.alike[1].
func (m *Mesher) markSame(dst *planes.Plane, step planes.Step) {
	m.kernels.Equal(dst, m.source.low, step)
	if m.source.high != nil {
		m.kernels.Equal(&m.alike[1], m.source.high, step)
		for column, word := range m.alike[1].Words() {
			dst.Words()[column] &= word
		}
	}
}

// classify fills the planes that every layer reads.
func (m *Mesher) classify() {
	s := &m.source
	s.findForms()
	m.merge.Seen = planes.Plane{}
	m.brush = planes.Brush{Low: s.low, High: s.high, Looks: s.looks}
	m.mark(&m.fullCells, full)
	m.full, m.solid, m.shade = &m.fullCells, &m.fullCells, nil
	if s.hasPartial {
		m.solid = &m.solidCells
		m.mark(m.solid, solid)
	}
	for axis, step := range axes {
		m.markSame(&m.same[axis], step)
	}
	if m.occlusion && s.level == 0 {
		m.findShade()
	}
}

// begin puts the cells of a class in m.cells, and those that are not in the
// apron in m.own. It reports whether there are any of these.
func (m *Mesher) begin(c class) bool {
	if m.source.classes&c == 0 {
		return false
	}
	m.mark(&m.cells, c)
	return m.keepOwn(&m.cells)
}
