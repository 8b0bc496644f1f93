package mesh

import (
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
}

// zeroIndices stands in for the cells of a uniform chunk, which stores none.
var zeroIndices grid.Bytes

func (s *source) load(key world.ChunkKey, chunk *world.Chunk) {
	g := (*grid.Grid)(chunk)
	*s = source{
		low: g.Low(), high: g.High(), kinds: s.kinds[:0], looks: s.looks[:0],
		level: int(key.Level), seaRow: seaRow(key),
	}
	if s.low == nil {
		s.low = &zeroIndices
	}
	for _, cell := range g.Palette() {
		k := kindOf(world.Cell(cell), s.level)
		s.kinds, s.looks = append(s.kinds, k), append(s.looks, uint32(k.look))
		s.classes |= k.class
		s.hasPartial = s.hasPartial || k.class&(solid|full) == solid
		s.hasLeaves = s.hasLeaves || k.class&(shading|full) == shading
	}
}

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
	if s.high == nil {
		m.set = planes.Set{}
		for index := range s.kinds {
			if s.kinds[index].class&c != 0 {
				m.set.Add(uint8(index))
			}
		}
		m.kernels.Members(dst, s.low, &m.set)
		return
	}
	for column := range dst.Words() {
		var word uint64
		for bit := range grid.Side {
			word |= -uint64(s.at(column*grid.Side+bit).class&c) >> 63 << bit
		}
		for i := range dst {
			dst[i].Words()[column] = uint32(word >> i)
		}
	}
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
