package mesh

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
	"github.com/yonder/yonder/world/mesh/internal/planes"
)

func (m *Mesher) beginOpaque() bool {
	found := m.keepOwn(m.solid)
	if found && m.source.hasPartial {
		m.findCoveredSides()
	}
	return found
}

// findCoveredSides finds the sides of partial cells that a neighbour is high
// enough to hide. It also makes each the top of its run, as a quad's fill lowers
// only its top edge, and links full cells of the same block below it.
func (m *Mesher) findCoveredSides() {
	const x, z = grid.Side, grid.Columns
	s, sameUp := &m.source, m.same[axisY].Words()
	m.kernels.Without(&m.partial, m.own.Words(), m.full.Words(), nil, nil)
	m.covered = [len(m.covered)]planes.Plane{}
	forms, heights := s.formIndices, &s.heights
	east, west, south, north := m.covered[0].Words(), m.covered[1].Words(), m.covered[2].Words(), m.covered[3].Words()
	for _, cell := range m.merge.List(m.partial.Words()) {
		column, bit := int(cell>>5), uint32(1)<<(cell&31)
		offset, _ := offsetOf(column, int(cell&31)), east[column]
		near := (*[2*z + 1]byte)(forms[offset-z:])
		height := heights[near[z]]
		east[column] |= bit &^ uint32((heights[near[z+x]]-height)>>31)
		west[column] |= bit &^ uint32((heights[near[z-x]]-height)>>31)
		south[column] |= bit &^ uint32((heights[near[2*z]]-height)>>31)
		north[column] |= bit &^ uint32((heights[near[0]]-height)>>31)
		own, below := int(near[z]), int(near[z-1])
		if s.high != nil {
			own, below = s.index(offset), s.index(offset-1)
		}
		var link uint32
		if world.Cell(s.looks[below]) == world.Cell(s.looks[own]).WithFill(world.Full) {
			link = bit >> 1
		}
		sameUp[column] = sameUp[column]&^bit | link
	}
}

// occluders shows the cells whose neighbour covers the whole of a side.
func (m *Mesher) occluders(side world.Face) *planes.Words {
	if side == world.Up {
		return m.solid.At(planes.Y)
	}
	return m.full.At(outward(side))
}

func (m *Mesher) addOpaque(side world.Face) {
	occluders := m.occluders(side)
	var covered *planes.Words
	switch {
	case !m.source.hasPartial || side == world.Down:
	case side == world.Up: // A partial cell leaves a gap below the cell above.
		m.kernels.Without(&m.alike[0], occluders, m.partial.Words(), nil, nil)
		occluders = m.alike[0].Words()
	default:
		covered = m.covered[side>>1&2|side&1].Words()
	}
	if m.kernels.Without(&m.merge.Faces, m.own.Words(), occluders, covered, covered) {
		m.addCubeFaces(side)
	}
	m.findCaps(side)
}

func (m *Mesher) addCutout(side world.Face) {
	same := m.sameAsNeighbour(side)
	if m.kernels.Without(&m.merge.Faces, m.own.Words(), m.occluders(side), same, same) {
		m.addCubeFaces(side)
	}
}

// sameAsNeighbour shows the cells that equal the one beyond a side.
func (m *Mesher) sameAsNeighbour(side world.Face) *planes.Words {
	if side == world.Down {
		m.markSame(&m.alike[0], outward(side))
		return m.alike[0].Words()
	}
	return m.same[side>>1].Beside(min(outward(side).Columns, 0))
}

// addCubeFaces merges and shades the faces in m.merge.
func (m *Mesher) addCubeFaces(side world.Face) {
	if m.shade != nil {
		m.addShadedFaces(side)
		return
	}
	run, join := mergeAxes(side)
	quads := m.mergeFaces(side, &m.same[run], &m.same[join])
	if m.occlusion {
		m.source.shadeCoarse(side, quads)
	}
}
