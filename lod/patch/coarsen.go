package patch

import (
	"cmp"
	"math/bits"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// coarsener makes a chunk of edits from its eight children.
type coarsener struct {
	skyline
	children [8]*save.Grid // In the order of ChunkKey.Child.
	hints    [8]int
	columns  [4]marks
	beside   marks
	made     marks
	writer   save.GridWriter
	lamps    LampFinder
}

// coarsen takes children of the given level.
func (c *coarsener) coarsen(children [8]*save.Grid, level int32) *save.Grid {
	c.children, c.hints = children, [8]int{}
	c.measure(&c.children, level)
	for z, edited := range c.edited {
		for ; edited != 0; edited &= edited - 1 {
			at := column{bits.TrailingZeros32(edited), z}
			if c.writer.SkipTo(save.CellIndex(at.x, 0, z)); !c.halveUniform(at) {
				c.halve(at)
			}
		}
	}
	return c.withLamps(c.writer.Finish(), children, level)
}

// locate returns the lower or upper child that holds a column, and where in it the column starts.
func locate(at column, upper int) (octant, cell int) {
	const size = world.ChunkSize
	return at.x/size | upper<<1 | at.z/size<<2, save.CellIndex(at.x%size, 0, at.z%size)
}

// halveUniform writes a coarse column if, in each child, the cells beneath it are all alike. Most are.
func (c *coarsener) halveUniform(at column) bool {
	const size = world.ChunkSize
	var halves [2]mark
	for upper := range halves {
		octant, cell := locate(at.child(0), upper)
		g := c.children[octant]
		if g == emptyGrid {
			continue
		}
		front := g.RunAt(cell, c.hints[octant])
		behind := g.RunAt(cell+size*size, front)
		c.hints[octant] = front
		if g.Indices[behind] != g.Indices[front] || int(g.Ends[front]) < cell+2*size || int(g.Ends[behind]) < cell+size*size+2*size {
			return false
		}
		halves[upper] = markOf(g.Palette[g.Indices[front]], c.level)
	}
	if halves[0].block == nil && halves[1].block != nil { // A wall may move in beneath it.
		return false
	}
	for _, m := range halves {
		if m != (mark{}) {
			m = merge(&[8]mark{m, m, m, m, m, m, m, m}, c.level)
		}
		c.writer.Append(m.entry(), size/2)
	}
	return true
}

func (c *coarsener) read(at column, to *marks) {
	to.clear()
	for upper := range 2 {
		octant, cell := locate(at, upper)
		to.read(c.children[octant], cell, c.hints[octant], upper*world.ChunkSize, c.level)
	}
	if c.level == 0 {
		foldSnow(to)
	}
}

// halve writes one coarse column.
func (c *coarsener) halve(at column) {
	for i := range c.columns {
		c.read(at.child(i), &c.columns[i])
	}
	index := c.sampleIndex(at)
	sample := &c.columns[index]
	seen, seenY := sample.highest(c.level)
	c.giveAway(at, sample)
	c.takeIn(at, sample)

	made, used := &c.made, c.columns[0].used|c.columns[1].used|c.columns[2].used|c.columns[3].used
	made.clear()
	var cells, previous [8]mark
	var merged mark
	var highest int32
	for used != 0 {
		y := (bits.Len64(used) - 1) / 2
		used &^= 3 << (2 * y)
		for i := range cells {
			cells[i] = c.columns[i%4].cells[2*y+i/4]
		}
		if cells != previous {
			previous, merged = cells, merge(&cells, c.level)
		}
		made.set(y, merged)
		m := &made.cells[y]
		if m.block == nil {
			continue
		}
		// The highest block would win at every level, until a town was all roofs and a wall all one of its bands.
		highest = max(highest, int32(y)<<(c.level+1)+int32(m.top))
		switch sampled := c.reaches(at, highest) && seen.block != nil && !isLamp(seen.block); {
		case sampled && y > seenY/2:
			*m = mark{cleared: m.cleared}
		case sampled && y == seenY/2:
			m.block, m.top = seen.block, uint16(seenY%2<<c.level)+seen.top
		case c.level < 2 && y+1 == seenY/2 && made.cells[y+1].block != nil && c.stepsDownInto(at, y):
			// A pitched roof would show its ceiling. In wider cells such a step is the whole wall.
			m.block = made.cells[y+1].block
		case y+2 < world.ChunkSize && made.cells[y+1].block != nil: // Only its sides show. Just under a roof, its lower half may be the ceiling.
			half := cells[4:]
			if index%3 == 0 && (c.level > 0 || made.cells[y+2].block != nil) {
				half = cells[:4]
			}
			m.block = cmp.Or(commonest(half), m.block)
		}
	}
	for y := range upwards(made.used, 0) {
		c.writer.SkipTo(save.CellIndex(at.x, y, at.z))
		c.writer.Append(made.cells[y].entry(), 1)
	}
}

// giveAway makes the columns in hand like their sample, wherever their blocks go to another coarse column or to none.
func (c *coarsener) giveAway(at column, sample *marks) {
	for i := range c.columns {
		if child := at.child(i); c.taker(child) != at {
			for y := range upwards(c.columns[i].used|sample.used, c.firstMoved(child)) {
				c.columns[i].set(y, sample.cells[y])
			}
		}
	}
}

// takeIn adds to the sample the blocks that move in from the columns round it.
func (c *coarsener) takeIn(at column, sample *marks) {
	for i := range 16 {
		beside := column{2*at.x - 1 + i%4, 2*at.z - 1 + i/4}
		if c.top(beside) == 0 || beside.parent() == at || c.taker(beside) != at {
			continue
		}
		c.read(beside, &c.beside)
		for y := range upwards(c.beside.used, c.firstMoved(beside)) {
			if m, to := c.beside.cells[y], sample.cells[y]; m.block != nil && !m.isLeaves() {
				sample.set(y, mark{m.block, max(m.top, to.top), uint16(min(int(m.count)+int(to.count), maxCount)), to.cleared})
			}
		}
	}
}

// commonest returns the block that most of the cells have, lamps aside, or nil.
func commonest(cells []mark) (block *save.State) {
	most := 0
	for i, m := range cells {
		count := 0
		for _, other := range cells[i:] {
			if other.block == m.block {
				count++
			}
		}
		if count > most && m.block != nil && !isLamp(m.block) {
			block, most = m.block, count
		}
	}
	return block
}
