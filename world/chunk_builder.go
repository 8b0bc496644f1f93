package world

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/yonder/yonder/world/internal/grid"
)

const (
	everyByte  = 0x0101010101010101
	columnMask = 1<<grid.Side - 1
	// Build looks for unused entries only in a longer palette than this, as that reads every cell.
	untrimmedPalette = 4096
)

// Builder makes chunks, one after another, and leaves no garbage. The zero
// value holds air. Coordinates run from -1 to ChunkSize. It is about 90 KB, and
// belongs to one goroutine.
type Builder struct {
	// Lamps are for a coarse chunk, whose cells have lost them. One that is all of one cell keeps none.
	Lamps []Lamp

	low, high grid.Bytes // high is all zero unless the palette is wide.
	palette   palette
}

// Reset fills the builder with air.
func (b *Builder) Reset() {
	clear(b.low[:])
	if b.wide() {
		clear(b.high[:])
	}
	b.palette.reset()
	b.Lamps = nil
}

// Fill makes every cell c.
func (b *Builder) Fill(c Cell) {
	b.Reset()
	b.low[0] = byte(b.index(c))
	for done := 1; done < grid.Cells; done *= 2 {
		copy(b.low[done:grid.Cells], b.low[:done])
	}
}

// Load replaces the builder's cells with a chunk's.
func (b *Builder) Load(c *Chunk) {
	if cell, uniform := c.Uniform(); uniform {
		b.Fill(cell)
		return
	}
	g := c.grid()
	b.Reset()
	b.Lamps = c.Lamps()
	for index, cell := range g.Palette() {
		if int(b.index(Cell(cell))) != index { // Only a decoded palette can be in another order.
			b.adopt(g)
			return
		}
	}
	b.low = *g.Low()
	if b.wide() {
		b.high = *g.High()
	}
}

// At returns one cell.
func (b *Builder) At(x, y, z int) Cell {
	offset := grid.Offset(x, y, z)
	index := int(b.low[offset])
	if b.wide() {
		index |= int(b.high[offset]) << 8
	}
	if index == 0 {
		return 0
	}
	return Cell(b.palette.cells[index])
}

// Set changes one cell.
func (b *Builder) Set(x, y, z int, c Cell) {
	offset, index := grid.Offset(x, y, z), b.index(c)
	b.low[offset] = byte(index)
	if b.wide() {
		b.high[offset] = byte(index >> 8)
	}
}

// Run sets the cells of a column with y0 <= y < y1. It clips the range to the
// column, so the caller need not.
func (b *Builder) Run(x, z, y0, y1 int, c Cell) {
	y0, y1 = max(y0, -1), min(y1, ChunkSize+1)
	if y0 >= y1 {
		return
	}
	entry := b.palette.home(c)
	if entry.cell != c {
		entry.index = b.intern(c)
	}
	offset, length := grid.Offset(x, y0, z), uint(y1-y0)
	if b.wide() {
		high := b.high[offset:][:length]
		for i := range high {
			high[i] = byte(entry.index >> 8)
		}
	}
	// The stores overlap, as a loop over so few bytes would spend its time on a
	// mispredicted exit. The masks only spare them their bounds checks.
	run, value := (*[72]byte)(b.low[offset:]), byte(entry.index)
	switch word := uint64(value) * everyByte; {
	case length < 4:
		run[0], run[length>>1], run[(length-1)&63] = value, value, value
	case length < 8:
		binary.LittleEndian.PutUint32(run[:], uint32(word))
		binary.LittleEndian.PutUint32(run[(length-4)&63:][:4], uint32(word))
	default:
		last := length - 8
		binary.LittleEndian.PutUint64(run[:], word)
		binary.LittleEndian.PutUint64(run[last>>2&63:][:8], word)
		binary.LittleEndian.PutUint64(run[last>>1&63:][:8], word)
		binary.LittleEndian.PutUint64(run[(last-last>>2)&63:][:8], word)
		binary.LittleEndian.PutUint64(run[last&63:][:8], word)
	}
}

// Stratum is the cells of a column from a height up.
type Stratum struct {
	FromY int32
	Cell  Cell
}

// Stratify replaces every cell, sooner than Runs would. It asks for the strata
// of each column, along x and then z. A later stratum replaces an earlier one, and below the first is air.
func (b *Builder) Stratify(strataOf func(x, z int) []Stratum) {
	b.Reset()
	offset := 0
	for z := -1; z <= ChunkSize; z++ {
		for x := -1; x <= ChunkSize; x++ {
			b.stratifyColumn(offset, strataOf(x, z))
			offset += grid.Side
		}
	}
	clear(b.low[grid.Cells:])
	clear(b.high[grid.Cells:])
}

// stratifyColumn writes a whole column's length for each stratum, which needs no branch
// on its depth. What runs over into the next column is replaced in that one's turn.
func (b *Builder) stratifyColumn(offset int, strata []Stratum) {
	if len(strata) == 0 || strata[0].FromY > -1 {
		paintColumn(&b.low, offset, 0)
		paintColumn(&b.high, offset, 0)
	}
	for i, s := range strata {
		from := max(s.FromY, -1)
		if from > ChunkSize || i+1 < len(strata) && strata[i+1].FromY <= from {
			continue
		}
		entry := b.palette.home(s.Cell)
		if entry.cell != s.Cell {
			entry.index = b.intern(s.Cell)
		}
		if paintColumn(&b.low, offset+int(from)+1, byte(entry.index)); b.wide() {
			paintColumn(&b.high, offset+int(from)+1, byte(entry.index>>8))
		}
	}
}

func paintColumn(plane *grid.Bytes, offset int, value byte) {
	column, word := (*[40]byte)(plane[offset:]), uint64(value)*everyByte
	binary.LittleEndian.PutUint64(column[0:], word)
	binary.LittleEndian.PutUint64(column[8:], word)
	binary.LittleEndian.PutUint64(column[16:], word)
	binary.LittleEndian.PutUint64(column[24:], word)
	binary.LittleEndian.PutUint16(column[32:], uint16(word))
}

// SetMasked sets the cells of a column whose bits are in mask: bit y+1 stands
// for y. Higher bits than the column's are ignored.
func (b *Builder) SetMasked(x, z int, mask uint64, c Cell) {
	if mask &= columnMask; mask == 0 {
		return
	}
	offset, index := grid.Offset(x, -1, z), b.index(c)
	fillMasked((*[40]byte)(b.low[offset:]), mask, byte(index))
	if b.wide() {
		fillMasked((*[40]byte)(b.high[offset:]), mask, byte(index>>8))
	}
}

// Build returns a chunk of the builder's cells, and leaves them as they are.
func (b *Builder) Build() *Chunk {
	if len(b.palette.cells) > untrimmedPalette {
		b.dropUnused()
	}
	constant := func(plane *grid.Bytes) bool { return bytes.Equal(plane[:grid.Cells-1], plane[1:grid.Cells]) }
	if constant(&b.low) && (!b.wide() || constant(&b.high)) {
		return UniformChunk(b.At(0, 0, 0))
	}
	var high *grid.Bytes
	if b.wide() {
		high = (*grid.Bytes)(bytes.Clone(b.high[:]))
	}
	g := grid.New(slices.Clone(b.palette.cells), (*grid.Bytes)(bytes.Clone(b.low[:])), high)
	return (*Chunk)(g.WithLamps(AppendLamps(nil, b.Lamps[:min(len(b.Lamps), MaxLamps)])))
}

func (b *Builder) wide() bool { return len(b.palette.cells) > grid.NarrowPalette }

func (b *Builder) index(c Cell) uint16 {
	if slot := b.palette.home(c); slot.cell == c {
		return slot.index
	}
	return b.intern(c)
}

func (b *Builder) intern(c Cell) uint16 {
	if len(b.palette.cells) == math.MaxUint16 {
		b.dropUnused()
	}
	return b.palette.intern(c)
}

// dropUnused shortens the palette to the cells that are still in use.
func (b *Builder) dropUnused() {
	b.adopt(grid.New(slices.Clone(b.palette.cells), &b.low, &b.high))
}

// adopt copies a grid's cells, which may be the builder's own, giving palette
// entries only to those in use.
func (b *Builder) adopt(g *grid.Grid) {
	b.palette.reset()
	from, to := -1, uint16(0)
	for offset := range grid.Cells {
		if index := g.Index(offset); index != from {
			from, to = index, b.index(Cell(g.Palette()[index]))
		}
		b.low[offset], b.high[offset] = byte(to), byte(to>>8)
	}
}

// byteMasks widens each bit of its index to a byte.
var byteMasks = func() (masks [256]uint64) {
	for bits := range masks {
		for bit := range 8 {
			masks[bits] |= uint64(bits>>bit&1) * 0xff << (8 * bit)
		}
	}
	return masks
}()

func fillMasked(column *[40]byte, mask uint64, value byte) {
	word := uint64(value) * everyByte
	blend := func(eight []byte, bits byte) {
		old := binary.LittleEndian.Uint64(eight)
		binary.LittleEndian.PutUint64(eight, old^(old^word)&byteMasks[bits])
	}
	blend(column[0:], byte(mask))
	blend(column[8:], byte(mask>>8))
	blend(column[16:], byte(mask>>16))
	blend(column[24:], byte(mask>>24))
	blend(column[32:], byte(mask>>32))
}
