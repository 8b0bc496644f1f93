package mesh

import (
	"math/bits"
	"sync"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
)

// part is one quad of a shaped block, in the cell before the first.
type part struct {
	quad  world.Quad
	flush bool // It lies on the cell's side, so a full neighbour hides it.
}

// partsOf lists the parts of every block.
var partsOf = sync.OnceValue(func() *[world.MaxBlocks][]part {
	var table [world.MaxBlocks][]part
	for block := range world.Block(world.BlockCount()) {
		switch info := block.Info(); info.Shape {
		case world.ShapeCross:
			for _, face := range []world.Face{world.Diagonal, world.AntiDiagonal} {
				table[block] = append(table[block], part{quad: world.NewQuad(-1, -1, -1, 1, 1, face, 0, 0)})
			}
		case world.ShapeBoxes:
			table[block] = boxParts(info.Boxes)
		}
	}
	return &table
})

func boxParts(ids []world.BoxID) (parts []part) {
	for _, id := range ids {
		box := world.Boxes()[id]
		for side := range world.Face(world.SideCount) {
			u, v := mergeAxes(side)
			if box.Min[u] == box.Max[u] || box.Min[v] == box.Max[v] {
				continue
			}
			flush := box.Max[side>>1] == 16
			if side&1 != 0 {
				flush = box.Min[side>>1] == 0
			}
			parts = append(parts, part{world.NewPart(-1, -1, -1, id, side, 0), flush})
		}
	}
	return parts
}

// partLayer returns the layer that a shaped block is drawn in.
func partLayer(block world.Block) world.Layer { return min(block.Info().Layer, world.Cutout) }

// findParts sorts the quads of plants and boxes into m.parts, by group.
func (m *Mesher) findParts() {
	for layer := range m.parts {
		for face := range m.parts[layer] {
			m.parts[layer][face] = m.parts[layer][face][:0]
		}
	}
	if !m.begin(shaped) {
		return
	}
	for column, word := range m.own.Words() {
		for ; word != 0; word &= word - 1 {
			m.findCellParts(column, bits.TrailingZeros32(word))
		}
	}
}

func (m *Mesher) findCellParts(column, y int) {
	offset := offsetOf(column, y)
	look := m.source.at(offset).look
	place := world.NewQuad(column%grid.Side-1, y, column/grid.Side-1, 1, 1, 0, look, 0)
	groups := &m.parts[partLayer(look.Block())]
	for _, p := range partsOf()[look.Block()] {
		face := min(p.quad.Face(), world.Diagonal)
		if p.flush && m.source.at(offset+outward(face).Cells()).class&full != 0 {
			continue
		}
		groups[face] = append(groups[face], uint64(place|p.quad))
		m.merge.Seen.Words()[column] |= 1 << y
	}
}
