package patch

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	slicesPerCell = 8
	allCleared    = 15
	maxCount      = 1<<16 - 1
)

// mark sums up the edits within one cell, knowing nothing of the terrain.
type mark struct {
	// block is the placed block that is seen from above; nil if none was placed.
	block *save.State
	// top is how far it reaches above the bottom of the cell, in blocks.
	top uint16
	// count is the number of placed blocks, up to maxCount.
	count uint16
	// cleared says how much of each eighth of the cell's height was made empty,
	// in four bits each from the bottom up.
	cleared uint32
}

func markOf(e save.Entry, level int32) mark {
	switch {
	case level > 0:
		return mark{e.State, uint16(e.Shape), uint16(e.Shape >> 16), uint32(e.Shape >> 32)}
	case e.State == nil:
		return mark{}
	case e.State.Cell.Info().Far == world.Air:
		return mark{cleared: 1<<32 - 1}
	}
	return mark{block: e.State, top: 1, count: 1}
}

func (m mark) entry() save.Entry {
	return save.Entry{State: m.block, Shape: uint64(m.top) | uint64(m.count)<<16 | uint64(m.cleared)<<32}
}

func (m mark) clearedSlice(i int) uint32 { return m.cleared >> (4 * i) & allCleared }

// shows reports whether the placed blocks would make a line a quarter as long
// as the cell. So a mast or a wall is seen from afar, while one stray block
// does not swell into a hill.
func (m mark) shows(level int32) bool { return m.block != nil && int(m.count) >= 1<<level/4 }

// merge sums up the eight cells of one level that make a cell of the next. The
// first four are the lower half.
func merge(children *[8]mark, level int32) (parent mark) {
	var count, bestRank uint64
	var cleared [slicesPerCell]uint32
	for i, child := range children {
		half := i / 4
		for slice := 0; child.cleared != 0 && slice < slicesPerCell; slice++ {
			cleared[(half*slicesPerCell+slice)/2] += child.clearedSlice(slice)
		}
		if child.block == nil {
			continue
		}
		count += uint64(child.count)
		top := child.top + uint16(half<<level)
		rank := uint64(top)<<16 | uint64(child.count)
		if child.shows(level) {
			rank |= 1 << 32
		}
		if rank > bestRank {
			bestRank, parent.block, parent.top = rank, child.block, top
		}
	}
	if loneLamp(children, parent.block) {
		others := *children
		for i, child := range others {
			if child.block == parent.block {
				others[i] = mark{cleared: child.cleared}
			}
		}
		return merge(&others, level)
	}
	parent.count = uint16(min(count, maxCount))
	for slice, sum := range cleared {
		parent.cleared |= (sum + 4) / 8 << (4 * slice)
	}
	return parent
}

// coarsener makes a chunk of edits from its eight children.
type coarsener struct {
	writer  save.GridWriter
	columns [4][world.ChunkSize]mark
	hints   [8]int
	lamps   LampFinder
}

// coarsen takes children of the given level, in the order of ChunkKey.Child.
func (c *coarsener) coarsen(children [8]*save.Grid, level int32) *save.Grid {
	const half = world.ChunkSize / 2
	c.hints = [8]int{}
	for z := range world.ChunkSize {
		for x := range world.ChunkSize {
			for upper := range 2 {
				octant := x/half | upper<<1 | z/half<<2
				if child := children[octant]; child != save.EmptyGrid() {
					c.writer.SkipTo(save.CellIndex(x, upper*half, z))
					c.halveColumns(child, &c.hints[octant], x%half*2, z%half*2, level)
				}
			}
		}
	}
	return c.withLamps(c.writer.Finish(), children, level)
}

// halveColumns writes the 16 cells made from the four columns at x, z.
func (c *coarsener) halveColumns(g *save.Grid, hint *int, x, z int, level int32) {
	const size = world.ChunkSize
	var cells [8]mark
	*hint = g.RunAt(save.CellIndex(x, 0, z), *hint)
	first := g.Indices[*hint]
	if behind := g.RunAt(save.CellIndex(x, 0, z+1), *hint); g.Indices[behind] == first &&
		int(g.Ends[*hint]) >= save.CellIndex(x+2, 0, z) && int(g.Ends[behind]) >= save.CellIndex(x+2, 0, z+1) {
		if m := markOf(g.Palette[first], level); m != (mark{}) {
			cells = [8]mark{m, m, m, m, m, m, m, m}
			c.writer.Append(merge(&cells, level).entry(), size/2)
		}
		return
	}
	for i := range c.columns {
		readMarks(g, save.CellIndex(x+i%2, 0, z+i/2), *hint, level, &c.columns[i])
		if level == 0 {
			foldSnow(&c.columns[i])
		}
	}
	var previous [8]mark
	var entry save.Entry
	for y := 0; y < size; y += 2 {
		for i := range cells {
			cells[i] = c.columns[i%4][y+i/4]
		}
		if cells != previous {
			previous, entry = cells, merge(&cells, level).entry()
		}
		c.writer.Append(entry, 1)
	}
}

func readMarks(g *save.Grid, base, hint int, level int32, column *[world.ChunkSize]mark) {
	for y, run := 0, g.RunAt(base, hint); y < world.ChunkSize; run++ {
		m := markOf(g.Palette[g.Indices[run]], level)
		for end := min(int(g.Ends[run])-base, world.ChunkSize); y < end; y++ {
			column[y] = m
		}
	}
}
