package mesh

import (
	"math/bits"
	"sync/atomic"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/grid"
)

// part is one quad of a shaped block, in the cell before the first.
type part struct {
	quad  world.Quad
	group world.Face // Diagonal for whatever is slanted.
	flush bool       // It lies on the cell's side, so a full neighbour hides it.
}

// partsByLook is filled as looks are met, since the block table may change.
var partsByLook [world.MaxLooks]atomic.Pointer[knownParts]

type knownParts struct {
	of    *world.BlockInfo
	parts []part
}

func partsOf(block world.Block) []part {
	info := block.Info()
	if known := partsByLook[block].Load(); known != nil && known.of == info {
		return known.parts
	}
	var parts []part
	switch {
	case info.Model != nil:
		parts = modelParts(info)
	case info.Shape == world.ShapeBoxes:
		parts = boxParts(info.Boxes)
	case info.Shape == world.ShapeCross:
		for _, face := range []world.Face{world.Diagonal, world.AntiDiagonal} {
			parts = append(parts, part{quad: world.NewQuad(-1, -1, -1, 1, 1, face, 0, 0), group: world.Diagonal})
		}
	}
	partsByLook[block].Store(&knownParts{info, parts})
	return parts
}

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
			parts = append(parts, part{world.NewPart(-1, -1, -1, id, side, 0), side, flush})
		}
	}
	return parts
}

func modelParts(info *world.BlockInfo) (parts []part) {
	for i, face := range info.Model {
		side, square := face.Side()
		box := info.Boxes[i*len(info.Boxes)/len(info.Model)]
		p := part{quad: world.NewPart(-1, -1, -1, box, side, 0).WithModelFace(i), group: world.Diagonal}
		// A side's group is culled by the chunk's bounds, so it takes only what lies within the cell.
		if depth := face.Corner[side>>1]; square && depth >= 0 && depth <= 16 {
			p.group, p.flush = side, depth == float32(16*(1-side&1))
		}
		parts = append(parts, p)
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
	k := m.source.at(offset)
	place := world.NewQuad(column%grid.Side-1, y, column/grid.Side-1, 1, 1, 0, k.look, 0)
	groups := &m.parts[partLayer(k.block)]
	for _, p := range partsOf(k.block) {
		if p.flush && m.source.at(offset+outward(p.group).Cells()).class&full != 0 {
			continue
		}
		groups[p.group] = append(groups[p.group], uint64(place|p.quad))
		m.merge.Seen.Words()[column] |= 1 << y
	}
}
