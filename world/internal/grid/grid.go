// Package grid is the layout of a chunk's cells in memory, which world hides
// from its callers and the mesher reads directly.
//
// A cell is a byte that indexes a palette, and a column's bytes are adjacent:
// the generator writes a run with a few stores, and the mesher compares 32
// cells in one instruction. A palette of more than 256 adds a second byte.
package grid

const (
	// Side is the number of cells along an edge, apron included.
	Side = 34
	// Columns is the number of upright columns, numbered along x and then z.
	Columns = Side * Side
	// Cells is the number of cells, numbered along y and then by column.
	Cells = Columns * Side
	// NarrowPalette is the longest palette that one byte a cell can index.
	NarrowPalette = 256

	// Vectors run past the last cell, and compare it with the one a row further on.
	padding = 120 + Columns + 4
)

// Bytes holds one byte of every cell's palette index.
type Bytes [Cells + padding]byte

// Column returns the number of the column at x and z, each from -1 to 32.
func Column(x, z int) int { return (z+1)*Side + x + 1 }

// Offset returns the number of the cell at x, y and z, each from -1 to 32.
func Offset(x, y, z int) int { return Column(x, z)*Side + y + 1 }

// Grid is a chunk's cells. Its fields are hidden because world.Chunk is defined from it.
type Grid struct {
	palette   []uint32
	low, high *Bytes
	lamps     *[]byte // A pointer keeps a uniform chunk small.
}

// New returns a grid that keeps its arguments.
func New(palette []uint32, low, high *Bytes) *Grid {
	return &Grid{palette: palette, low: low, high: high}
}

// WithLamps gives a new grid its encoded lamps, which it keeps, and returns the grid.
func (g *Grid) WithLamps(lamps []byte) *Grid {
	if len(lamps) > 0 {
		g.lamps = new(lamps)
	}
	return g
}

// Lamps returns what WithLamps was given.
func (g *Grid) Lamps() []byte {
	if g.lamps == nil {
		return nil
	}
	return *g.lamps
}

// Palette returns the values that cells index. Some may be unused.
func (g *Grid) Palette() []uint32 { return g.palette }

// Low returns the low byte of each index, or nil if the palette has one entry.
func (g *Grid) Low() *Bytes { return g.low }

// High returns the high byte of each index, or nil if the palette is narrow.
func (g *Grid) High() *Bytes { return g.high }

// Index returns the palette index of the cell at an offset.
func (g *Grid) Index(offset int) int {
	switch {
	case g.low == nil:
		return 0
	case g.high == nil:
		return int(g.low[offset])
	default:
		return int(g.low[offset]) | int(g.high[offset])<<8
	}
}
