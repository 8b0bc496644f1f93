package world

import (
	"bytes"
	"unsafe"

	"github.com/yonder/yonder/world/internal/grid"
)

// Chunk is a cube of cells and the one-cell apron round it, so that each
// coordinate runs from -1 to ChunkSize. It is immutable, and any number of
// goroutines may read it. A Builder makes one.
type Chunk grid.Grid

var airChunk = (*Chunk)(grid.New([]uint32{0}, nil, nil))

// UniformChunk returns a chunk that holds only c, in its apron too.
func UniformChunk(c Cell) *Chunk {
	if c == 0 {
		return airChunk
	}
	return (*Chunk)(grid.New([]uint32{uint32(c)}, nil, nil))
}

func (c *Chunk) grid() *grid.Grid { return (*grid.Grid)(c) }

// At returns one cell.
func (c *Chunk) At(x, y, z int) Cell {
	g := c.grid()
	return Cell(g.Palette()[g.Index(grid.Offset(x, y, z))])
}

// Uniform returns the chunk's only cell, if it and its apron hold no other.
func (c *Chunk) Uniform() (Cell, bool) {
	if palette := c.grid().Palette(); len(palette) == 1 {
		return Cell(palette[0]), true
	}
	return 0, false
}

// Equal reports whether two chunks hold the same cells, aprons included, and the same lamps.
func (c *Chunk) Equal(other *Chunk) bool {
	a, b := c.grid(), other.grid()
	for offset := range grid.Cells {
		if a.Palette()[a.Index(offset)] != b.Palette()[b.Index(offset)] {
			return false
		}
	}
	return bytes.Equal(a.Lamps(), b.Lamps())
}

// SizeBytes returns the memory that the chunk takes.
func (c *Chunk) SizeBytes() int64 {
	g := c.grid()
	planes := planesFor(len(g.Palette()))
	return int64(unsafe.Sizeof(*g)) + int64(4*len(g.Palette())+planes*len(grid.Bytes{})+len(g.Lamps()))
}

// planesFor returns the number of bytes that a cell needs to index a palette.
func planesFor(paletteLength int) int {
	switch {
	case paletteLength <= 1:
		return 0
	case paletteLength <= grid.NarrowPalette:
		return 1
	default:
		return 2
	}
}
