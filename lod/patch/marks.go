package patch

import (
	"iter"
	"math/bits"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// marks is one column of a chunk's children, from the bottom up.
type marks struct {
	cells [2 * world.ChunkSize]mark
	// used has a bit for each cell that may be other than zero. Most columns have few.
	used uint64
}

func (c *marks) set(y int, m mark) { c.cells[y], c.used = m, c.used|1<<y }

// upwards yields the set bits of a mask, from the one given.
func upwards(mask uint64, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for mask = mask >> from << from; mask != 0 && yield(bits.TrailingZeros64(mask)); mask &= mask - 1 {
		}
	}
}

func (c *marks) clear() {
	for y := range upwards(c.used, 0) {
		c.cells[y] = mark{}
	}
	c.used = 0
}

// read adds the column of a grid that starts at a cell, with its lowest at bottomY.
func (c *marks) read(g *save.Grid, cell, hint, bottomY int, level int32) {
	for y, run := 0, g.RunAt(cell, hint); y < world.ChunkSize; run++ {
		m, end := markOf(g.Palette[g.Indices[run]], level), min(int(g.Ends[run])-cell, world.ChunkSize)
		for ; m != (mark{}) && y < end; y++ {
			c.set(bottomY+y, m)
		}
		y = end
	}
}

// highest returns the top cell that shows, or an empty one.
func (c *marks) highest(level int32) (m mark, y int) {
	for left := c.used; left != 0; left &^= 1 << y {
		if y = bits.Len64(left) - 1; c.cells[y].shows(level) {
			return c.cells[y], y
		}
	}
	return mark{}, 0
}
