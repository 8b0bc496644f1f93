package mesh

import (
	"math/bits"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
	"github.com/yonder/yonder/world/mesh/internal/planes"
)

const last = world.ChunkSize - 1

// sheet holds a bit for each cell on one side of the chunk: a word for each
// step along a quad's width, and a bit for each along its height.
type sheet [world.ChunkSize]uint32

// sheetCell returns the cell at u and v on a side, depth cells out from the border.
func sheetCell(side world.Face, u, v, depth int) (x, y, z int) {
	across := last + depth
	if side&1 != 0 {
		across = -depth
	}
	switch side >> 1 {
	case axisX:
		return across, v, u
	case axisY:
		return u, across, v
	default:
		return u, v, across
	}
}

// cut returns the bits of a plane that lie on one side of the chunk.
func cut(p *planes.Plane, side world.Face) (s sheet) {
	x, y, z := sheetCell(side, 0, 0, 0)
	if run, join := mergeAxes(side); run == axisY {
		for u := range s {
			s[u] = uint32(p.Words()[grid.Column(x, z)+u*axes[join].Columns] >> 1)
		}
		return s
	}
	bit := uint64(2) << y
	for u := range s {
		var word uint64
		column := p.Words()[grid.Column(u, 0):]
		for v := last; v >= 0; v-- {
			word = word*2 + column[v*grid.Side]&bit
		}
		s[u] = uint32(word >> (y + 1))
	}
	return s
}

// findCaps notes which cells of a side have a face, while m.merge holds them.
func (m *Mesher) findCaps(side world.Face) { m.exposed[side] = cut(&m.merge.Faces, side) }

// addBorders writes the caps and plugs, and returns the open sides.
func (m *Mesher) addBorders() (open world.Sides) {
	var closed [world.SideCount]sheet
	for side := range world.Face(world.SideCount) {
		closed[side] = cut(m.full, side)
		caps := closed[side]
		if m.source.hasPartial {
			caps = cut(m.solid, side)
		}
		for u := range caps {
			caps[u] &^= m.exposed[side][u]
		}
		m.addCaps(side, &caps, &closed[side])
		m.endGroup(world.CapGroup(side))
	}
	for side := range world.Face(world.SideCount) {
		if m.addPlug(side, &closed[side]) {
			open = open.With(side)
		}
		m.endGroup(world.PlugGroup(side))
	}
	return open
}

// capRun describes a run of hidden faces on a side.
type capRun struct {
	look   world.Cell
	buried bool // Its look matters little, as it shows only in a cave.
}

// addCaps merges a side's hidden faces whatever their blocks. A cap shows only
// within a few cells of the surface, so a run takes the look of its end there.
func (m *Mesher) addCaps(side world.Face, caps, closed *sheet) {
	var links, joined sheet
	for u, word := range caps {
		links[u] = word & (word >> 1)
		if side>>1 != axisY {
			links[u] &= closed[u]
		}
	}
	for u, word := range caps {
		for starts := word &^ (links[u] << 1) &^ joined[u]; starts != 0; starts &= starts - 1 {
			v0 := bits.TrailingZeros32(starts)
			v1 := v0 + bits.TrailingZeros32(^(links[u] >> v0))
			cells := uint32(uint64(2)<<v1 - uint64(1)<<v0)
			first, end := m.source.capRun(side, u, v0, v1), u+1
			for before := first; end < len(caps); end++ {
				if caps[end]&cells != cells || (links[end]^links[u])&(cells|cells>>1) != 0 {
					break
				}
				next := m.source.capRun(side, end, v0, v1)
				if next.look != before.look && (!next.buried || !before.buried) {
					break
				}
				joined[end] |= 1 << v0
				before = next
			}
			x, y, z := sheetCell(side, u, v0, 0)
			m.add(world.NewQuad(x, y, z, end-u, v1-v0+1, side, first.look, m.capOcclusion(side)))
		}
	}
}

func (s *source) capRun(side world.Face, u, v0, v1 int) capRun {
	if side>>1 != axisY {
		top := grid.Offset(sheetCell(side, u, v1, 0))
		return capRun{s.at(top).look, s.at(top).class&full != 0 && s.at(top+1).class&solid != 0}
	}
	// A flat run meets the surface at an end that is not the chunk's edge.
	v := v0
	if v0 == 0 {
		v = v1
	}
	return capRun{s.at(grid.Offset(sheetCell(side, u, v, 1))).look.WithFill(world.Full), true}
}

func (m *Mesher) capOcclusion(side world.Face) uint8 {
	if !m.occlusion || side == world.Up {
		return 0
	}
	return stepOcclusion
}

// addPlug writes one wall over all of a side's openings, and reports whether it has any.
func (m *Mesher) addPlug(side world.Face, closed *sheet) bool {
	var alongU, alongV uint32
	for u, word := range closed {
		if ^word != 0 {
			alongU |= 1 << u
			alongV |= ^word
		}
	}
	if alongU == 0 {
		return false
	}
	u, v := bits.TrailingZeros32(alongU), bits.TrailingZeros32(alongV)
	x, y, z := sheetCell(side, u, v, 1)
	m.add(world.NewQuad(x, y, z, bits.Len32(alongU)-u, bits.Len32(alongV)-v, side.Opposite(), world.CellOf(special().plug), 0))
	return true
}

// bounds returns the box round the cells that have a face.
func (m *Mesher) bounds() (low, high [3]uint8) {
	var byX [world.ChunkSize]uint64
	var used [3]uint32
	for z := range world.ChunkSize {
		var row uint64
		for x, word := range (*[world.ChunkSize]uint64)(m.merge.Seen.Words()[grid.Column(0, z):]) {
			byX[x] |= word
			row |= word
		}
		used[axisY] |= uint32(row >> 1)
		used[axisZ] |= uint32(-row>>63) << z
	}
	for x, word := range byX {
		used[axisX] |= uint32(-word>>63) << x
	}
	for axis, cells := range used {
		low[axis], high[axis] = uint8(bits.TrailingZeros32(cells)%world.ChunkSize), uint8(bits.Len32(cells))
	}
	return low, high
}
