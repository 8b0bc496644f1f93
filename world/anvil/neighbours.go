package anvil

import (
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/save"
)

// finish works out, within one chunk, what the game did not store before 1.13.
func (n *numericDecoder) finish(c *Chunk) {
	n.used = false
	for i := range c.Sections {
		s := &c.Sections[i]
		depends := make([]bool, len(s.Palette))
		for index, state := range s.Palette {
			depends[index] = minecraft.IsIncomplete(state)
		}
		if !slices.Contains(depends, true) {
			continue
		}
		for cell, index := range s.Cells {
			if depends[index] {
				pos := world.Pos{X: int32(cell & 15), Y: s.Y*chunkBlocks + int32(cell>>8), Z: int32(cell >> 4 & 15)}
				s.put(cell, c.completed(s.Palette[index], pos))
			}
		}
	}
}

func (s *Section) put(cell int, state *save.State) {
	index := slices.Index(s.Palette, state)
	if index < 0 {
		index, s.Palette = len(s.Palette), append(s.Palette, state)
	}
	s.Cells[cell] = uint16(index)
}

// at returns a block, or nil for air: X and Z are within the chunk, and Y is the world's.
func (c *Chunk) at(p world.Pos) *save.State {
	for i := range c.Sections {
		if s := &c.Sections[i]; s.Y == p.Y>>4 {
			return s.Palette[s.Cells[p.Y&15<<8|p.Z<<4|p.X]]
		}
	}
	return nil
}

func (c *Chunk) completed(state *save.State, pos world.Pos) *save.State {
	return minecraft.Completed(state, func(side world.Face) *save.State {
		beside := pos.Add(side.Normal())
		if uint32(beside.X|beside.Z) >= chunkBlocks { // It is in another chunk, so take the line to run straight on.
			beside = pos.Add(side.Opposite().Normal())
		}
		return c.at(beside)
	})
}
