package anvil

import (
	"slices"
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Before 1.13 the game did not store what a block's neighbours decide: the kind
// of a tall plant's upper half, the facing of a door's, and the sides that a
// fence, wall or pane joins. This file works them out within one chunk.

func isUpperHalf(state *save.State) bool { return strings.Contains(state.Text, "half=upper") }

func joins(state *save.State) bool {
	name := state.Name()
	return name == "iron_bars" || strings.HasSuffix(name, "_fence") || strings.HasSuffix(name, "_pane") || strings.HasSuffix(name, "_wall")
}

func (n *numericDecoder) finish(c *Chunk) {
	n.used = false
	for i := range c.Sections {
		s := &c.Sections[i]
		depends := make([]bool, len(s.Palette))
		for index, state := range s.Palette {
			depends[index] = state != nil && (isUpperHalf(state) || joins(state))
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

var sideNames = map[world.Face]string{world.East: "east", world.West: "west", world.South: "south", world.North: "north"}

func (c *Chunk) completed(state *save.State, pos world.Pos) *save.State {
	if isUpperHalf(state) {
		if below := c.at(pos.Add(world.Down.Normal())); below != nil && strings.Contains(below.Text, "half=lower") {
			return save.StateOf(strings.Replace(below.Text, "half=lower", "half=upper", 1))
		}
		return state
	}
	joined := "=true"
	if strings.HasSuffix(state.Name(), "_wall") {
		joined = "=low"
	}
	var properties []string
	for side, name := range sideNames {
		beside := pos.Add(side.Normal())
		if uint32(beside.X|beside.Z) >= chunkBlocks { // It is in another chunk, so take the line to run straight on.
			beside = pos.Add(side.Opposite().Normal())
		}
		if other := c.at(beside); other != nil && (joins(other) || strings.HasSuffix(other.Name(), "_gate") || isWholeCube(other.Cell)) {
			properties = append(properties, name+joined)
		}
	}
	return save.StateOf(joinState(state.Name(), properties))
}

func isWholeCube(c world.Cell) bool { return c.Block().Info().Occludes && c.Fill() == world.Full }
