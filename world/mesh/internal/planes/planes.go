// Package planes holds the mesher's bit-parallel steps. Each works on every
// column of a chunk at once, and exists in Go and in AVX2 with the same result.
//
// Faces merge in two steps that need no order. First they link into runs: up a
// column for upright faces, and along z for flat ones. Then a run joins the one
// beside it if both start and end together. A run that nothing joins from behind
// is the head of a quad.
package planes

import "github.com/yonder/yonder/world/internal/grid"

const (
	// Steps reach up to two rows beyond either end of a plane.
	margin = 2*grid.Side + 4
	// Vectors of eight words run a little past the last column.
	overrun = 4
)

// Words holds a word for each column, in which bit y stands for the cell at y.
type Words [grid.Columns]uint32

// Plane is one bit for every cell, but for the apron above and below.
type Plane struct {
	padded [margin + grid.Columns + overrun + margin]uint32
}

// Words returns the plane's columns.
func (p *Plane) Words() *Words { return p.Beside(0) }

// Beside shows, at each column, the one that is so many further on.
func (p *Plane) Beside(columns int) *Words { return (*Words)(p.padded[margin+columns:]) }

// Volume is one bit for every cell. Its planes show the cell below each cell, the
// cell itself and the one above, so that words stay 32 bits wide and need no shifts.
type Volume [3]Plane

// Words returns the volume's columns.
func (v *Volume) Words() *Words { return v[1].Words() }

// At shows, at each cell, the cell that is a step away.
func (v *Volume) At(s Step) *Words { return v[1+s.Y].Beside(s.Columns) }

// Sheet holds a bit for each cell of one slice through a chunk: a word for each
// step along a quad's width, and a bit for each along its height.
type Sheet [32]uint32

// Step is a move between cells.
type Step struct{ Columns, Y int }

// The unit steps.
var (
	X = Step{Columns: 1}
	Y = Step{Y: 1}
	Z = Step{Columns: grid.Side}
)

// Plus returns the step s followed by t.
func (s Step) Plus(t Step) Step { return Step{s.Columns + t.Columns, s.Y + t.Y} }

// Times returns n steps of s.
func (s Step) Times(n int) Step { return Step{s.Columns * n, s.Y * n} }

// Cells returns how far the step moves a cell's offset.
func (s Step) Cells() int { return s.Columns*grid.Side + s.Y }

// Set is a set of palette indices.
type Set struct {
	Size int      // No cell's index is this high.
	rows [32]byte // Laid out for a byte shuffle.
}

// Add puts an index in the set.
func (s *Set) Add(index uint8) { s.rows[index&15|index>>7<<4] |= 1 << (index >> 4 & 7) }

func (s *Set) has(index uint8) bool { return s.rows[index&15|index>>7<<4]>>(index>>4&7)&1 != 0 }

// Merge holds the faces that look one way, as they become quads.
type Merge struct {
	Faces Plane
	links Plane // The run goes on to the next cell.
	joins Plane // At a run's anchor (its top, or lowest z): the next run is the same.
	Seen  Plane // Every face since the caller last cleared it.
	// These are a queue of columns: the heads yet to be written, and the column's
	// label. The gap between them keeps their entries in different cache sets.
	heads, headLabels [MaxQuads + 200]uint32
}

// MaxQuads is the most quads that can look one way.
const MaxQuads = 32 * 32 * 32

// Brush says how heads are written as quads.
type Brush struct {
	Low, High *grid.Bytes // The cells' palette indices. High is nil if the palette is narrow.
	Looks     []uint32    // By palette index, a quad's upper half without occlusion.
	Face      uint64      // The face's bits in a quad.
	Shade     *Volume     // What darkens corners, or nil for no occlusion.
	Front     Step        // The step out of the faces.
}

// Kernels is one implementation of the steps. No destination may be a source.
type Kernels interface {
	// Name is "avx2" or "off".
	Name() string
	// Members marks the cells whose byte is in set.
	Members(dst *Volume, cells *grid.Bytes, set *Set)
	// Equal marks the cells whose byte equals that of the next along X, Y or Z, or
	// of the one below. It marks arbitrary cells where that would leave the apron.
	Equal(dst *Plane, cells *grid.Bytes, step Step)
	// Differ marks the cells where a, b or c shifted down by cShift differs from
	// src. If cShift is not zero it marks arbitrary cells at the top.
	Differ(dst *Plane, src, a, b, c *Words, cShift uint)
	// Without copies the bits of src that are in none of a, b and c, of which the
	// last two may be nil together, and reports whether there are any.
	Without(dst *Plane, src, a, b, c *Words) bool
	// Level returns the bits of the cells at one y, by x and then z.
	Level(src *Words, y int) Sheet
	// Shadows returns the cells that are set at any z, by x, and a bit for each z that has any.
	Shadows(src *Words) (byX Sheet, alongZ uint32)
	// Upright merges m.Faces up the columns and then along across, wherever the
	// planes say that a cell is the same as the next. It returns the quads appended to
	// dst, which must have room for MaxQuads more.
	Upright(dst []uint64, m *Merge, sameUp, sameAcross *Plane, across Step, brush *Brush) []uint64
	// Flat is Upright for level faces, which merge along z and then x.
	Flat(dst []uint64, m *Merge, sameZ, sameX *Plane, brush *Brush) []uint64
}
