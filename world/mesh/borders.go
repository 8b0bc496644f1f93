package mesh

import (
	"math/bits"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
	"github.com/yonder/yonder/world/mesh/internal/planes"
)

const last = world.ChunkSize - 1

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

// cut returns the bits that lie on one side of the chunk.
func (m *Mesher) cut(words *planes.Words, side world.Face) (sheet planes.Sheet) {
	x, y, z := sheetCell(side, 0, 0, 0)
	switch side >> 1 {
	case axisY:
		return m.kernels.Level(words, y)
	case axisZ:
		return planes.Sheet(words[grid.Column(x, z):])
	}
	for u := range sheet {
		sheet[u] = words[grid.Column(x, u)]
	}
	return sheet
}

// findCaps notes which cells of a side have a face, while m.merge holds them.
func (m *Mesher) findCaps(side world.Face) { m.exposed[side] = m.cut(m.merge.Faces.Words(), side) }

// addBorders writes the caps and plugs, and returns the open sides.
func (m *Mesher) addBorders() (open world.Sides) {
	var closed [world.SideCount]planes.Sheet
	for side := range world.Face(world.SideCount) {
		closed[side] = m.cut(m.full.Words(), side)
		m.addCaps(side, &closed[side])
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

// addCaps merges a side's hidden faces whatever their blocks. A cap shows only
// within a few cells of the surface, so a run takes the look of its end there.
func (m *Mesher) addCaps(side world.Face, closed *planes.Sheet) {
	caps, links, joins := m.mergeCaps(side, closed)
	var occlusion uint8
	if m.occlusion && side != world.Up {
		occlusion = stepOcclusion
	}
	var joined uint32
	for u, word := range caps {
		for tops := word &^ links[u] &^ joined; tops != 0; tops &= tops - 1 {
			top, width := bits.TrailingZeros32(tops), 1
			for joins[u+width-1]>>top&1 != 0 {
				width++
			}
			bottom := bits.Len32(^links[u] & (1<<top - 1))
			x, y, z := sheetCell(side, u, bottom, 0)
			m.add(world.NewQuad(x, y, z, width, top-bottom+1, side, m.source.capLook(side, u, bottom, top), occlusion))
		}
		joined = joins[u]
	}
}

// mergeCaps returns a side's hidden faces, those whose run goes on, and the tops
// of the runs that the next repeats. Upright runs that reach the surface join
// only if their tops are equal.
func (m *Mesher) mergeCaps(side world.Face, closed *planes.Sheet) (caps, links, joins planes.Sheet) {
	caps = m.cut(m.solid.Words(), side)
	for u := range caps {
		caps[u] &^= m.exposed[side][u]
		links[u] = caps[u] & (caps[u] >> 1)
	}
	var unlike planes.Sheet
	if run, join := mergeAxes(side); run == axisY {
		covered, same := m.cut(m.solid.At(planes.Y), side), m.cut(m.same[join].Words(), side)
		for u := range caps {
			links[u] &= closed[u]
			covered[u] &= closed[u]
		}
		for u := range last {
			unlike[u] = ^(same[u] | covered[u]&covered[u+1])
		}
	}
	for u := range last {
		joins[u] = planes.Joins(caps[u], links[u], caps[u+1], links[u+1]) &^ unlike[u]
	}
	return caps, links, joins
}

func (s *source) capLook(side world.Face, u, bottom, top int) world.Cell {
	if side>>1 != axisY {
		return s.at(grid.Offset(sheetCell(side, u, top, 0))).look
	}
	// A flat run meets the surface at an end that is not the chunk's edge.
	if bottom == 0 {
		bottom = top
	}
	return s.at(grid.Offset(sheetCell(side, u, bottom, 1))).look.WithFill(world.Full)
}

// addPlug writes one wall over all of a side's openings, and reports whether it has any.
func (m *Mesher) addPlug(side world.Face, closed *planes.Sheet) bool {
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
	var byX planes.Sheet
	var used [3]uint32
	for z := range world.ChunkSize {
		var row uint32
		for x, word := range (*planes.Sheet)(m.merge.Seen.Words()[grid.Column(0, z):]) {
			byX[x] |= word
			row |= word
		}
		used[axisY] |= row
		used[axisZ] |= min(row, 1) << z
	}
	for x, word := range byX {
		used[axisX] |= min(word, 1) << x
	}
	for axis, cells := range used {
		low[axis], high[axis] = uint8(bits.TrailingZeros32(cells)%world.ChunkSize), uint8(bits.Len32(cells))
	}
	return low, high
}
