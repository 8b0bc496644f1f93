// Package outline describes the edge of imported land, and spreads what lies
// along it smoothly over the country beyond. Surroundings are made from it, so
// its arithmetic is the same to the bit on every CPU, and never changes.
package outline

import "github.com/yonder/yonder/world"

const (
	// ChunkShift and ChunkBlocks give the width of a Minecraft chunk, which is imported whole or not at all.
	ChunkShift  = 4
	ChunkBlocks = 1 << ChunkShift
	// SeaTint is the climate of all generated water. A tint that varied would draw contours on the sea.
	SeaTint world.Tint = 9<<4 | 7
)

// Look is what lies on the ground at a place.
type Look struct {
	Top world.Block
	// Wet is set under the sea. Icy means ice on that, and snow on dry ground.
	Wet, Icy bool
}

// Spot is one column of blocks.
type Spot struct {
	Look
	// Y is the block above the ground, or above the bed of the sea.
	Y    int16
	Tint world.Tint
}

// Edge is a side of an imported chunk that has none beside it.
type Edge struct {
	// X and Z are its first column. The rest follow along x or z.
	X, Z   int32
	AlongX bool
	Spots  [ChunkBlocks]Spot
	// Canopy is the share of the chunk that lies under leaves, most of which are Leaves.
	Canopy float32
	Leaves world.Block
}

// Place returns where one of the edge's columns is.
func (e *Edge) Place(spot int32) (x, z int32) {
	if e.AlongX {
		return e.X + spot, e.Z
	}
	return e.X, e.Z + spot
}

// Outline is all the edges of some land, those of its holes too.
type Outline struct {
	Edges    []Edge
	Coverage *Coverage
	// SunkBlocks is how much higher than the land the edges are given. It is not
	// zero for land that is dry though below the sea, as a superflat world is.
	SunkBlocks int16
}

// Square is a square of 16 × 16 cells, a bit for each and a word for each z.
type Square [16]uint16

// Coverage says which cells imported land fills, at every level. It is immutable.
type Coverage struct {
	levels [world.MaxLevel + 1]map[[2]int32]*Square // From ChunkShift up.
}

// NewCoverage takes the Minecraft chunks that are there, by the x and z of their squares.
func NewCoverage(chunks map[[2]int32]*Square) *Coverage {
	c := new(Coverage)
	c.levels[ChunkShift] = chunks
	for level := ChunkShift + 1; level <= world.MaxLevel; level++ {
		c.levels[level] = map[[2]int32]*Square{}
		for at, finer := range c.levels[level-1] {
			parent := [2]int32{at[0] >> 1, at[1] >> 1}
			if c.levels[level][parent] == nil {
				c.levels[level][parent] = new(Square)
			}
			finer.halveInto(c.levels[level][parent], at[0]&1*8, at[1]&1*8)
		}
	}
	return c
}

// halveInto marks a cell where three of its four are there, as coarse land then surely has one.
func (s *Square) halveInto(parent *Square, x0, z0 int32) {
	for z := range int32(8) {
		for x := range int32(8) {
			a, b := s[2*z]>>(2*x), s[2*z+1]>>(2*x)
			if a&1+a>>1&1+b&1+b>>1&1 >= 3 {
				parent[z0+z] |= 1 << (x0 + x)
			}
		}
	}
}

// Covers reports whether the cell of a level that holds the block at x and z is imported.
func (c *Coverage) Covers(x, z int32, level int) bool {
	level = max(level, ChunkShift)
	x, z = x>>level, z>>level
	square := c.levels[level][[2]int32{x >> 4, z >> 4}]
	return square != nil && square[z&15]>>(x&15)&1 != 0
}
