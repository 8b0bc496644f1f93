package mesh

import (
	"math"
	"math/bits"
	"slices"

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
	caps := *closed
	if m.source.hasPartial {
		caps = m.cut(m.solid.Words(), side)
	}
	if caps == m.exposed[side] {
		return
	}
	links, joins := m.mergeCaps(side, &caps, closed)
	var occlusion uint8
	if m.occlusion && side != world.Up {
		occlusion = stepOcclusion
	}
	var joined uint32
	for u, word := range &caps {
		for tops := word &^ links[u] &^ joined; tops != 0; tops &= tops - 1 {
			top, width := bits.TrailingZeros32(tops), 1
			for joins[(u+width-1)&last]&tops&-tops != 0 {
				width++
			}
			bottom := bits.Len32(^links[u] & (tops&-tops - 1))
			x, y, z := sheetCell(side, u, bottom, 0)
			m.add(world.NewQuad(x, y, z, width, top-bottom+1, side, m.source.capLook(side, u, bottom, top), occlusion))
		}
		joined = joins[u]
	}
}

// mergeCaps drops the exposed faces from a side's solid cells. It returns those
// whose run goes on, and the tops of the runs that the next repeats. Upright
// runs that reach the surface join only if their tops are equal.
func (m *Mesher) mergeCaps(side world.Face, caps, closed *planes.Sheet) (links, joins planes.Sheet) {
	linkable, covered, same := &wholeSheet, wholeSheet, wholeSheet
	if run, join := mergeAxes(side); run == axisY {
		linkable, covered, same = closed, m.cut(m.solid.At(planes.Y), side), m.cut(m.same[join].Words(), side)
	}
	var next, nextLinks, nextBuried uint32
	for u := last; u >= 0; u-- {
		word, buried := caps[u]&^m.exposed[side][u], covered[u]&linkable[u]
		caps[u], links[u] = word, word&(word>>1)&linkable[u]
		joins[u] = planes.Joins(word, links[u], next, nextLinks) & (same[u] | buried&nextBuried)
		next, nextLinks, nextBuried = word, links[u], buried
	}
	return links, joins
}

var wholeSheet = planes.Sheet(slices.Repeat([]uint32{math.MaxUint32}, world.ChunkSize))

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
	for u := last; u >= 0; u-- {
		alongU = alongU<<1 | min(^closed[u], 1)
		alongV |= ^closed[u]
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
	byX, alongZ := m.kernels.Shadows(m.merge.Seen.Words())
	used := [3]uint32{axisZ: alongZ}
	for x, word := range &byX {
		used[axisX] |= min(word, 1) << x
		used[axisY] |= word
	}
	for axis, cells := range used {
		low[axis], high[axis] = uint8(bits.TrailingZeros32(cells)%world.ChunkSize), uint8(bits.Len32(cells))
	}
	return low, high
}
