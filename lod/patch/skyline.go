package patch

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// childColumns is the number of columns along a side of a chunk's eight children.
const childColumns = 2 * world.ChunkSize

// column is a column's place among those of a chunk, or among those of its children.
type column struct{ x, z int }

func (c column) parent() column { return column{c.x >> 1, c.z >> 1} }

func (c column) child(i int) column { return column{2*c.x + i%2, 2*c.z + i/2} }

// near returns one of the nine columns that have c in their middle.
func (c column) near(i int) column { return column{c.x + i%3 - 1, c.z + i/3 - 1} }

// skyline decides which coarse column takes the blocks of each column of a chunk's children.
//
// Were a coarse cell filled by any block in it, every house would swell over its garden. So one of the four
// columns beneath a coarse one is its sample, and the others count only where they stand above the samples
// near by. An outer wall then moves in under its roof, while a mast or a wall that stands alone stays.
type skyline struct {
	// tops holds how far each column's placed blocks reach above the chunk's bottom, in blocks.
	tops  [childColumns][childColumns]int32
	trees [childColumns][childColumns]bool // The top is of leaves.
	// edited has a bit for each coarse column that has any edit beneath it, by z and then x.
	edited [world.ChunkSize]uint32
	level  int32 // Of the children.
}

func (s *skyline) measure(children *[8]*save.Grid, level int32) {
	const size = world.ChunkSize
	*s = skyline{level: level}
	for octant, g := range children {
		x0, y0, z0, start := octant&1*size, octant>>1&1*size, octant>>2*size, 0
		for run, end := range g.Ends {
			m := markOf(g.Palette[g.Indices[run]], level)
			stands, leaves := m.shows(level) && !m.isThinSnow(), m.isLeaves()
			for i := start / size; m != (mark{}) && i*size < int(end); i++ {
				x, y, z := x0+i%size, y0+min(int(end)-i*size, size)-1, z0+i/size
				if s.edited[z/2] |= 1 << (x / 2); stands {
					s.tops[z][x], s.trees[z][x] = int32(y)<<level+int32(m.top), leaves
				}
			}
			start = int(end)
		}
	}
}

func (s *skyline) top(child column) int32 {
	if uint(child.x|child.z) >= childColumns {
		return 0
	}
	return s.tops[child.z][child.x]
}

func (s *skyline) isTree(child column) bool { return s.top(child) > 0 && s.trees[child.z][child.x] }

// sampleIndex says which child of a coarse column is its sample. The choice changes every eight columns each way,
// which keeps edges straight, and yet lets no regular plan of streets fall wholly on the samples or between them.
func (s *skyline) sampleIndex(coarse column) int {
	i := (coarse.x>>3^int(s.level))&1 | (coarse.z>>3^int(s.level))&1<<1
	a, b := coarse.child(i), coarse.child(i^3)
	if s.level == 0 || s.level > 2 || !s.isTree(a) && !s.isTree(b) {
		return i
	}
	// Shading takes woods to be as they are in imported land, whose levels lean low and then high.
	if turn := (coarse.x + 2*coarse.z) & 3; s.level == 1 && turn < 2 && s.top(b) < s.top(a) || s.level == 2 && turn == 0 && s.top(b) > s.top(a) {
		return i ^ 3
	}
	return i
}

func (s *skyline) sample(coarse column) column { return coarse.child(s.sampleIndex(coarse)) }

// reaches reports whether a coarse column's sample comes within a quarter of a coarse cell of a height.
func (s *skyline) reaches(coarse column, height int32) bool {
	top := s.top(s.sample(coarse))
	return top > 0 && top+1<<s.level/2 >= height
}

// stepsDownInto reports whether a coarse column beside this one ends part of the way up one of its cells.
func (s *skyline) stepsDownInto(coarse column, y int) bool {
	for i := 1; i < 9; i += 2 {
		if rise := s.top(s.sample(coarse.near(i))) - int32(y)<<(s.level+1); rise > 0 && rise < 2<<s.level {
			return true
		}
	}
	return false
}

// firstMoved returns the lowest cell of a column that is above its own coarse column's sample.
func (s *skyline) firstMoved(child column) int {
	return int(s.top(s.sample(child.parent())) >> s.level)
}

// What stands more than houseBlocks above its neighbours is a landmark at every level.
const houseBlocks = 16

// nowhere takes the blocks that are left out.
var nowhere = column{-1, -1}

// taker returns the coarse column that takes a column's blocks, from firstMoved up.
func (s *skyline) taker(child column) column {
	own, top := child.parent(), s.top(child)
	if top == 0 {
		return own
	}
	sample := s.sample(own)
	if s.level > 0 && child != sample && s.isTree(child) { // A tree is no landmark, and is kept for just its share.
		return nowhere
	}
	dx, dz := child.x-sample.x, child.z-sample.z
	for _, touching := range [...]column{own, {own.x + dx, own.z}, {own.x, own.z + dz}, {own.x + dx, own.z + dz}} {
		if s.reaches(touching, top) {
			return touching
		}
	}
	// In a town or a wood the samples are a fair share already. A wall that runs aslant
	// has at most two beside it, and may have a gap only once its cells are wide.
	alike := 0
	for i := range 9 {
		if s.reaches(own.near(i), top-min(int32(3)<<s.level/2, houseBlocks)) {
			alike++
		}
	}
	if alike > 2 || alike == 2 && s.level > 1 {
		return nowhere
	}
	return own
}
