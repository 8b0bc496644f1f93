package land

import (
	"math"
	"math/bits"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	size         = world.ChunkSize
	half         = size / 2
	lowestChunk  = world.MinY >> world.ChunkShift
	stackHeight  = (world.MaxY + 1 - world.MinY) >> world.ChunkShift
	highestChunk = lowestChunk + stackHeight - 1
)

// cube is one chunk's cells, in the order of save.CellIndex.
type cube [save.GridCells]id

func (c *cube) column(x, z int) *[size]id { return (*[size]id)(c[save.CellIndex(x, 0, z):]) }

// stack is a whole column of chunks, unpacked. A chunk of air may be nil.
type stack struct {
	cubes [stackHeight]*cube
	tints [save.GridColumns]world.Tint
	lamps [stackHeight]quarterLamps
	spare []*cube
}

func (s *stack) at(y int32) *cube { return s.cubes[y-lowestChunk] }

func (s *stack) make(y int32) *cube {
	c := &s.cubes[y-lowestChunk]
	if last := len(s.spare) - 1; *c == nil && last >= 0 {
		*c, s.spare = s.spare[last], s.spare[:last]
		clear((*c)[:])
	} else if *c == nil {
		*c = new(cube)
	}
	return *c
}

func (s *stack) reset() {
	for i, c := range s.cubes {
		if c != nil {
			s.spare, s.cubes[i] = append(s.spare, c), nil
		}
	}
	clear(s.tints[:])
	clear(s.lamps[:])
}

// span returns the lowest and highest chunks that are not nil.
func (s *stack) span() (low, high int32) {
	for low = lowestChunk; low <= highestChunk && s.at(low) == nil; low++ {
	}
	for high = highestChunk; high >= low && s.at(high) == nil; high-- {
	}
	return low, high
}

// quarterOrigin returns the first column of a quarter: bit 0 picks the upper half of x, and bit 1 of z.
func quarterOrigin(quarter int) (x, z int) { return quarter % 2 * half, quarter / 2 * half }

// noTop is the height of a column of air.
const noTop = math.MinInt32

// fourAt returns four cells as one word, the lowest in the low lane.
func fourAt(cells []id) uint64 {
	four := (*[4]id)(cells)
	return uint64(four[0]) | uint64(four[1])<<16 | uint64(four[2])<<32 | uint64(four[3])<<48
}

// findTops notes the height of the highest cell that is not air, in each column of a quarter.
func (s *stack) findTops(quarter int, tops *[save.GridColumns]int32) {
	x0, z0 := quarterOrigin(quarter)
	low, high := s.span()
	for i := range half * half {
		x, z := x0+i%half, z0+i/half
		top := int32(noTop)
		for chunk := high; chunk >= low && top == noTop; chunk-- {
			for c, y := s.at(chunk), size-4; c != nil && y >= 0 && top == noTop; y -= 4 {
				if four := fourAt(c.column(x, z)[y:]); four != 0 {
					top = chunk*size + int32(y+(bits.Len64(four)-1)/16)
				}
			}
		}
		tops[z*size+x] = top
	}
}

// unpack copies a stored chunk into the given quarters, which must be empty.
func (s *stack) unpack(y, level int32, g *save.Grid, t *table, quarters [4]bool) {
	rows := make([]id, len(g.Palette))
	for i, e := range g.Palette {
		rows[i] = t.idOf(e)
	}
	s.lamps[y-lowestChunk].keep(g.Lamps, level, quarters)
	c, run := s.make(y), 0
	for i := range save.GridColumns {
		if !quarters[i%size/half+i/size/half*2] {
			continue
		}
		if g.Tints != nil {
			s.tints[i] = g.Tints[i]
		}
		for cell := i * size; cell < (i+1)*size; {
			run = g.RunAt(cell, run)
			for end, row := min(int(g.Ends[run]), (i+1)*size), rows[g.Indices[run]]; cell < end; cell++ {
				c[cell] = row
			}
		}
	}
}

// packer turns cubes into their stored form.
type packer struct {
	ends, indices [save.GridCells]uint16
	places        [tableRows]uint16 // One more than each row's place in the palette.
	rows          []id
	palette       []save.Entry
}

// changes returns a bit for each of 64 cells that differs from the one before it.
// Runs are a few cells long, so a branch on each would mostly be mispredicted.
func changes(cells *[64]id, before id) (mask uint64) {
	const low, gather = 0x7fff_7fff_7fff_7fff, 1<<45 | 1<<30 | 1<<15 | 1
	previous := uint64(before)
	for i := 0; i <= len(cells)-4; i += 4 {
		four := fourAt(cells[i:])
		differ := four ^ (four<<16 | previous)
		laneTops := (differ&low + low | differ) &^ low
		mask, previous = mask>>4|laneTops*gather&(15<<60), four>>48
	}
	return mask
}

// pack returns a grid that lasts until the next call.
func (p *packer) pack(c *cube, t *table, tints *[save.GridColumns]world.Tint) save.Grid {
	const cellMask = save.GridCells - 1
	last := 0
	for base := 0; base < save.GridCells; base += 64 {
		for mask := changes((*[64]id)(c[base:]), c[max(base-1, 0)]); mask != 0; mask &= mask - 1 {
			p.ends[last&cellMask] = uint16(base + bits.TrailingZeros64(mask))
			last++
		}
	}
	p.ends[last] = save.GridCells
	p.rows, p.palette = p.rows[:0], p.palette[:0]
	for run, end := range p.ends[:last+1] {
		row := c[(end-1)&cellMask] & rowMask
		if p.places[row] == 0 {
			p.rows, p.palette = append(p.rows, row), append(p.palette, t.entries[row])
			p.places[row] = uint16(len(p.rows))
		}
		p.indices[run] = p.places[row] - 1
	}
	for _, row := range p.rows {
		p.places[row] = 0
	}
	return save.Grid{Palette: p.palette, Ends: p.ends[:last+1], Indices: p.indices[:last+1], Tints: tints}
}
