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
	// Views reach up to two rows beyond either end of a plane.
	margin = 2*grid.Side + 4
	// ColumnBits has a bit for every cell of a column.
	ColumnBits = 1<<grid.Side - 1
	// InnerBits leaves out the apron.
	InnerBits = ColumnBits >> 2 << 1
)

// Words holds a word for each column, in which bit y+1 stands for the cell at y.
type Words [grid.Columns]uint64

// Plane is one bit for every cell, between margins of zeros.
type Plane struct {
	padded [margin + grid.Columns + margin]uint64
}

// Words returns the plane's columns.
func (p *Plane) Words() *Words { return p.beside(0) }

func (p *Plane) beside(columns int) *Words { return (*Words)(p.padded[margin+columns:]) }

// Step is a move between cells, of at most two cells each way and one down.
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

// View shows, at each cell, a plane's bit for the cell one step away.
type View struct {
	words *Words
	shift uint64 // The step's Y plus one, which is never negative.
}

// At returns the view of the plane one step away.
func (p *Plane) At(s Step) View { return View{p.beside(s.Columns), uint64(s.Y + 1)} }

// Word returns the view's bits for one column.
func (v View) Word(column int) uint64 { return v.words[column] << 1 >> (v.shift & 63) }

// Set is a set of palette indices, laid out for a byte shuffle.
type Set [32]byte

// Add puts an index in the set.
func (s *Set) Add(index uint8) { s[index&15|index>>7<<4] |= 1 << (index >> 4 & 7) }

func (s *Set) has(index uint8) bool { return s[index&15|index>>7<<4]>>(index>>4&7)&1 != 0 }

// Merge holds the faces that look one way, as they become quads.
type Merge struct {
	Faces Plane
	links Plane // The run goes on to the next cell.
	joins Plane // At a run's anchor (its top, or lowest z): the next run is the same.
	Seen  Plane // Every face since the caller last cleared it.
	// heads is a queue of columns: a word holds the heads yet to be written, by
	// y, and above them the column's label. No cell heads more than one quad.
	heads [MaxQuads + 8]uint64
}

// MaxQuads is the most quads that can look one way.
const MaxQuads = 32 * 32 * 32

// Brush says how heads are written as quads.
type Brush struct {
	Low, High *grid.Bytes // The cells' palette indices. High is nil if the palette is narrow.
	Looks     []uint32    // By palette index, a quad's upper half without occlusion.
	Face      uint64      // The face's bits in a quad.
	Shade     View        // What darkens corners, in front of each face. Zero for no occlusion.
}

// Kernels is one implementation of the steps. No destination may be a source.
type Kernels interface {
	// Name is "avx2" or "off".
	Name() string
	// Members marks the cells whose byte is in set.
	Members(dst *Plane, cells *grid.Bytes, set *Set)
	// Equal marks the cells whose byte equals that of the cell one step on. It
	// marks arbitrary cells where that step would leave the apron.
	Equal(dst *Plane, cells *grid.Bytes, step Step)
	// Changes marks the cells where src is not constant from one step back to two on.
	Changes(dst, src *Plane, step Step)
	// Without copies the bits of src that no view has, of one or three views,
	// and reports whether there are any.
	Without(dst, src *Plane, views []View) bool
	// Upright merges m.Faces up the columns and then along across, wherever the
	// planes say that a cell is the same as the next. It returns the quads appended to
	// dst, which must have room for MaxQuads more.
	Upright(dst []uint64, m *Merge, sameUp, sameAcross *Plane, across Step, brush *Brush) []uint64
	// Flat is Upright for level faces, which merge along z and then x.
	Flat(dst []uint64, m *Merge, sameZ, sameX *Plane, brush *Brush) []uint64
}
