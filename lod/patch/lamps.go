package patch

import (
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/lamps"
	"github.com/yonder/yonder/world/save"
)

// LampFinder finds the lamps of stored chunks. The zero value is ready. It belongs to one goroutine.
type LampFinder struct {
	finder  lamps.Finder
	palette []world.Cell
}

// In returns the lamps of a grid of the given level.
func (f *LampFinder) In(g *save.Grid, level int32) []world.Lamp {
	if level > 0 {
		return g.Lamps
	}
	f.palette = f.palette[:0]
	for _, e := range g.Palette {
		var cell world.Cell
		if e.State != nil {
			cell = e.State.Cell
		}
		f.palette = append(f.palette, cell)
	}
	return f.finder.InRuns(f.palette, g.Indices, g.Ends)
}

// withLamps returns a coarse grid with the lamps of its children, which are of the given level.
func (c *coarsener) withLamps(g *save.Grid, children [8]*save.Grid, level int32) *save.Grid {
	var found [8][]world.Lamp
	for i, child := range children {
		found[i] = c.lamps.In(child, level)
	}
	lit := *g
	if lit.Lamps = lamps.Coarsen(&found, level+1); len(lit.Lamps) == 0 {
		return g
	}
	return &lit
}

// The slots of a neighbourhood's centre, and of the chunks below and above it.
const ownSlot, slotBelow, slotAbove = neighbourhoodSize / 2, ownSlot - 1, ownSlot + 1

// Lamps returns the lamps that the central chunk is drawn with.
func (n *Neighbourhood) Lamps(level int32) (all []world.Lamp) {
	if own := n[ownSlot]; own != nil {
		all = slices.Clone(own.Lamps)
	}
	if above := n[slotAbove]; above != nil {
		all = lamps.FromAbove(all, above.Lamps, level)
	}
	return all
}

// lampDifference returns the chunks that see the lamps of a grid change.
func lampDifference(before, after *save.Grid) slotSet {
	if slices.Equal(before.Lamps, after.Lamps) {
		return 0
	}
	return 1<<ownSlot | 1<<slotBelow
}

// loneLamp reports whether a cell's blocks are mostly not the lamp that would stand for them.
// Drawn as a whole cell it would swell with distance, so it is left to the grid's Lamps.
func loneLamp(children *[8]mark, seen *save.State) bool {
	if seen == nil || !isLamp(seen) {
		return false
	}
	count := 0
	for _, child := range children {
		if child.block != nil && isLamp(child.block) {
			count++
		}
	}
	return count < 2
}

func isLamp(s *save.State) bool { return lamps.Shines(s.Cell.Info()) && !s.Cell.Info().Liquid }

// buried reports whether a lamp lies well below the ground of a coarse chunk.
func (p *Patch) buried(l *world.Lamp, b *world.Builder) bool {
	ground, found := lamps.Ground(l, p.Key, b.At)
	return found && ground-l.Max[1] > 2+p.Key.CellBlocks()/4
}

// dugOut reports whether the edits have taken away one of the land's own lamps.
func (p *Patch) dugOut(l world.Lamp) bool {
	level, slot := p.Key.Level, ownSlot
	if l.Min[1]>>level >= world.ChunkSize {
		slot = slotAbove
	}
	if p.Grids[slot] == nil {
		return false
	}
	m := markOf(p.Grids[slot].At(world.Pos{X: l.Min[0], Y: l.Min[1], Z: l.Min[2]}.Cell(int(level))), level)
	cleared := m.clearedSlice(int(l.Min[1] & (1<<level - 1) * slicesPerCell >> level))
	return cleared > allCleared/2 || cleared > 0 && l.Count == 1
}

// Apply lays the edits over the terrain that b holds. Edits know nothing of the terrain, so only
// here does a lamp in a mine turn out to be underground: buried both before the digging and after.
func (p *Patch) Apply(b *world.Builder) {
	var below []world.Lamp
	b.Lamps = slices.DeleteFunc(b.Lamps, p.dugOut)
	for _, l := range p.Grids.Lamps(p.Key.Level) {
		if p.buried(&l, b) {
			below = append(below, l)
		} else {
			b.Lamps = append(b.Lamps, l)
		}
	}
	p.applyCells(b)
	b.Lamps = append(b.Lamps, slices.DeleteFunc(below, func(l world.Lamp) bool { return p.buried(&l, b) })...)
	b.Lamps = lamps.Fit(b.Lamps, world.MaxLamps)
}
