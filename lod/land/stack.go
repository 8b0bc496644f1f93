package land

import (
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

// top returns the height, in cells, of a column's highest cell that is not air.
func (s *stack) top(x, z int, low, high int32) (y int32, found bool) {
	for chunk := high; chunk >= low; chunk-- {
		if c := s.at(chunk); c != nil && *c.column(x, z) != [size]id{} {
			for y = size - 1; c.column(x, z)[y] == 0; y-- {
			}
			return chunk*size + y, true
		}
	}
	return 0, false
}

// untintEmptyColumns keeps a stack the same whether it was just made or read
// back: tints are stored only with cells.
func (s *stack) untintEmptyColumns() {
	low, high := s.span()
	for i := range s.tints {
		if _, found := s.top(i%size, i/size, low, high); !found {
			s.tints[i] = 0
		}
	}
}

// unpack copies a stored chunk into the given quarters, which must be empty.
func (s *stack) unpack(y int32, g *save.Grid, t *table, quarters [4]bool) {
	rows := make([]id, len(g.Palette))
	for i, e := range g.Palette {
		rows[i] = t.idOf(e)
	}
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

func (p *packer) pack(c *cube, t *table, tints *[save.GridColumns]world.Tint) []byte {
	const mask = save.GridCells - 1
	// Runs are a few cells long, so a branch on their ends would mostly be mispredicted.
	last, previous := 0, c[0]
	for cell, row := range c {
		p.ends[last&mask] = uint16(cell)
		last += int((uint32(row^previous) + 0xffff) >> 16) // One if they differ.
		previous = row
	}
	p.ends[last] = save.GridCells
	p.rows, p.palette = p.rows[:0], p.palette[:0]
	for run, end := range p.ends[:last+1] {
		row := c[(end-1)&mask]
		if p.places[row] == 0 {
			p.rows, p.palette = append(p.rows, row), append(p.palette, t.entries[row])
			p.places[row] = uint16(len(p.rows))
		}
		p.indices[run] = p.places[row] - 1
	}
	for _, row := range p.rows {
		p.places[row] = 0
	}
	grid := save.Grid{Palette: p.palette, Ends: p.ends[:last+1], Indices: p.indices[:last+1], Tints: tints}
	return grid.Encode()
}
