package land

import (
	"cmp"
	"slices"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
)

// summit returns the highest cell of a column that shows from afar, and its height in eighths of a block.
// It returns nil if that is water, or if there is none.
func (t *table) summit(s *stack, x, z int, level, topChunk int32) (cell *id, height int32) {
	for chunkY := topChunk; chunkY >= lowestChunk; chunkY-- {
		c := s.at(chunkY)
		if c == nil || *c.column(x, z) == noCells {
			continue
		}
		for column, y := c.column(x, z), int32(size-1); y >= 0; y-- {
			switch tr, bottomY := t.trait(column[y]), (chunkY*size+y)<<level; {
			case tr.wet:
				return nil, 0
			case tr.far != world.Air:
				return &column[y], bottomY*eighths + fillHeight(tr.fill, level, bottomY)
			}
		}
	}
	return nil, 0
}

// shareColour gives the top of a coarse column the block of one of the four beneath it, each for its share of such columns.
// The commonest block would win at every level, until a wood with clearings had become all one or the other.
func (h *halver) shareColour(parent *stack, x, z int, child *stack, topChunk int32) {
	top, height := h.summit(parent, x, z, h.level, topChunk>>1)
	if top == nil {
		return
	}
	type share struct {
		block  world.Block
		weight int32
	}
	var shares [4]share
	var total int32
	own, width := h.trait(*top), int32(eighths)<<h.level
	for i := range shares {
		cell, childHeight := h.summit(child, x%half*2+i%2, z%half*2+i/2, h.level-1, topChunk)
		// While cells are narrower than a house, its roof and its lawn keep their own colours.
		rise := childHeight - height
		if cell == nil || max(rise, -rise)>>h.level > width/4 {
			continue
		}
		block := h.trait(*cell).far
		if block == farSnow && own.far != farSnow { // It lies on top, and whitens no cliff.
			block, rise = patch.UnderSnow(own.far), min(rise, 0)
		}
		// From the side, what stands higher hides what is beside it.
		shares[i] = share{block, min(max(width+rise*11/8, width/4), 3*width)}
		total += shares[i].weight
	}
	// With the blocks in one order, an even sequence of picks gives each its share within a few cells.
	slices.SortFunc(shares[:], func(a, b share) int { return cmp.Compare(a.block, b.block) })
	pick := int32(uint64(uint32(x)*0xc13fa9a9+uint32(z)*0x91e10da5+uint32(h.level)*0x9e3779b9) * uint64(total) >> 32)
	for _, s := range shares {
		if pick -= s.weight; pick < 0 {
			*top = h.coarseID(s.block, uint64(own.fill))
			return
		}
	}
}
