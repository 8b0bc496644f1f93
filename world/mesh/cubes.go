package mesh

import (
	"math/bits"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh/internal/planes"
)

func (m *Mesher) beginOpaque() bool {
	if m.source.hasPartial {
		m.linkPartialCells()
	}
	return m.keepOwn(m.solid)
}

// linkPartialCells makes a partial cell the top of its run, as a quad's fill
// lowers only its top edge. Full cells of the same block may lie below it.
func (m *Mesher) linkPartialCells() {
	s, sameUp := &m.source, m.same[axisY].Words()
	for column, fullCells := range m.full.Words() {
		partial := m.solid.Words()[column] &^ fullCells
		sameUp[column] &^= partial
		for bases := partial >> 1 & fullCells; bases != 0; bases &= bases - 1 {
			offset := offsetOf(column, bits.TrailingZeros32(bases))
			if s.at(offset).look == s.at(offset+1).look.WithFill(world.Full) {
				sameUp[column] |= bases & -bases
			}
		}
	}
}

// hiders shows the cells whose neighbour covers the whole of a side.
func (m *Mesher) hiders(side world.Face) *planes.Words {
	if side == world.Up {
		return m.solid.At(planes.Y)
	}
	return m.full.At(outward(side))
}

func (m *Mesher) addOpaque(side world.Face) {
	found := m.kernels.Without(&m.merge.Faces, m.own.Words(), m.hiders(side), nil, nil)
	switch {
	case m.source.hasPartial && side == world.Up:
		found = true
		m.exposePartialTops()
	case m.source.hasPartial && side != world.Down && found:
		m.hideLowerSides(side)
	}
	if found {
		m.addCubeFaces(side)
	}
	m.findCaps(side)
}

// exposePartialTops adds the tops that leave a gap below the cell above.
func (m *Mesher) exposePartialTops() {
	for column, own := range m.own.Words() {
		m.merge.Faces.Words()[column] |= own &^ m.full.Words()[column]
	}
}

// hideLowerSides drops the faces that a partial neighbour is high enough to hide.
func (m *Mesher) hideLowerSides(side world.Face) {
	s, faces, step := &m.source, m.merge.Faces.Words(), outward(side)
	neighbours, same, next := m.solid.At(step), m.sameAsNeighbour(side), step.Cells()
	for column, word := range faces {
		word &^= same[column]
		for pairs := word & neighbours[column]; pairs != 0; pairs &= pairs - 1 {
			offset := offsetOf(column, bits.TrailingZeros32(pairs))
			hidden := (s.at(offset).height - s.at(offset+next).height - 1) >> 31
			word &^= pairs & -pairs & uint32(hidden)
		}
		faces[column] = word
	}
}

func (m *Mesher) addCutout(side world.Face) {
	same := m.sameAsNeighbour(side)
	if m.kernels.Without(&m.merge.Faces, m.own.Words(), m.hiders(side), same, same) {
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
