// Package schematic reads and writes the files in which people pass builds
// around. docs/schematics.md lists the formats and the limits.
package schematic

import (
	"fmt"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/save"
)

// The limits of a schematic.
const (
	// MaxBlocks bounds its box, air included: a cube 512 wide.
	MaxBlocks = 1 << 27
	// MaxSide bounds each side of the box.
	MaxSide = 1<<15 - 1
	// MaxStates bounds its different states. The game has about 30,000.
	MaxStates = 1 << 15
	// MaxFileBytes bounds its file, packed or unpacked.
	MaxFileBytes = 512 << 20
)

// Error says why a schematic was refused.
type Error struct {
	// Code is "bad-schematic" or "schematic-too-large".
	Code     string `json:"-"`
	Cause    string `json:"cause"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
}

func (e *Error) Error() string { return e.Cause }

// Problem describes the error for a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return e.Code, e.Expected, e.Hint, true
}

func damaged(format string, args ...any) *Error {
	return &Error{"bad-schematic", "the schematic is damaged: " + fmt.Sprintf(format, args...), "a whole file", "download or save it again"}
}

func tooLarge(cause, expected string) *Error {
	return &Error{"schematic-too-large", cause, expected, "split the build into smaller parts"}
}

// Schematic is a box of blocks. A place in it counts from its lowest corner,
// and holds a state, or nil where a paste leaves the world as it is.
type Schematic struct {
	// LeftOut says in words what its file holds that it does not, such as "2 entities".
	LeftOut []string

	size    world.Pos
	palette []*save.State // The first is nil.
	indices map[*save.State]uint16
	blocks  []uint16 // Along x, then z, then y, as in the files.
}

// New returns a schematic that holds only nil.
func New(size world.Pos) (*Schematic, error) {
	return newOfSize(int64(size.X), int64(size.Y), int64(size.Z))
}

func newOfSize(x, y, z int64) (*Schematic, error) {
	if min(x, y, z) < 1 {
		return nil, &Error{"bad-schematic", fmt.Sprintf("the schematic is empty: its box is %d × %d × %d", x, y, z), "at least one block", "save it again"}
	}
	if max(x, y, z) > MaxSide || x*y*z > MaxBlocks {
		return nil, tooLarge(fmt.Sprintf("the box is %d × %d × %d blocks", x, y, z), fmt.Sprintf("at most %d blocks, and %d along a side", MaxBlocks, MaxSide))
	}
	return &Schematic{
		size: world.Pos{X: int32(x), Y: int32(y), Z: int32(z)}, blocks: make([]uint16, x*y*z),
		palette: []*save.State{nil}, indices: map[*save.State]uint16{nil: 0},
	}, nil
}

// Size returns the number of blocks along each side.
func (s *Schematic) Size() world.Pos { return s.size }

func (s *Schematic) holds(p world.Pos) bool {
	return uint32(p.X) < uint32(s.size.X) && uint32(p.Y) < uint32(s.size.Y) && uint32(p.Z) < uint32(s.size.Z)
}

func (s *Schematic) offset(p world.Pos) int { return int((p.Y*s.size.Z+p.Z)*s.size.X + p.X) }

// places yields each place of a box of some size, in the order of the files.
func places(size world.Pos) func(yield func(int, world.Pos) bool) {
	return func(yield func(int, world.Pos) bool) {
		i := 0
		for y := range size.Y {
			for z := range size.Z {
				for x := range size.X {
					if !yield(i, world.Pos{X: x, Y: y, Z: z}) {
						return
					}
					i++
				}
			}
		}
	}
}

// At returns one block, and nil outside the box.
func (s *Schematic) At(p world.Pos) *save.State {
	if !s.holds(p) {
		return nil
	}
	return s.palette[s.blocks[s.offset(p)]]
}

func errTooManyStates() error {
	return tooLarge("there are too many different blocks", fmt.Sprintf("at most %d states", MaxStates))
}

func (s *Schematic) index(state *save.State) (uint16, error) {
	index, known := s.indices[state]
	if !known {
		if len(s.palette) > MaxStates {
			return 0, errTooManyStates()
		}
		index = uint16(len(s.palette))
		s.indices[state], s.palette = index, append(s.palette, state)
	}
	return index, nil
}

// Counts returns how many blocks there are of each state.
func (s *Schematic) Counts() map[*save.State]int64 {
	byIndex, counts := make([]int64, len(s.palette)), map[*save.State]int64{}
	for _, index := range s.blocks {
		byIndex[index]++
	}
	for index, count := range byIndex {
		if state := s.palette[index]; state != nil && count > 0 {
			counts[state] += count
		}
	}
	return counts
}

// DropAir makes a paste leave the world as it is wherever the schematic has air.
func (s *Schematic) DropAir() {
	air := save.StateOf("air")
	if index, has := s.indices[air]; has {
		s.palette[index] = nil
		delete(s.indices, air)
	}
}

// Transformed returns the schematic mirrored and turned, with its states to match.
func (s *Schematic) Transformed(t blockstate.Transform) *Schematic {
	turned, _ := New(t.Size(s.size)) // It has the same sides.
	turned.LeftOut = s.LeftOut
	indices := make([]uint16, len(s.palette))
	for i, state := range s.palette {
		if state != nil {
			indices[i], _ = turned.index(save.StateOf(blockstate.Turn(state.Text, t))) // It has no more states.
		}
	}
	for i, p := range places(s.size) {
		turned.blocks[turned.offset(t.Move(p, s.size))] = indices[s.blocks[i]]
	}
	return turned
}

// Chunks yields the chunks that the schematic reaches into, with its lowest corner at a place.
func (s *Schematic) Chunks(at world.Pos) func(yield func(world.ChunkKey) bool) {
	first, last := at.Chunk(0), at.Add(s.size).Add(world.Pos{X: -1, Y: -1, Z: -1}).Chunk(0)
	return func(yield func(world.ChunkKey) bool) {
		for _, p := range places(world.Pos{X: last.X - first.X + 1, Y: last.Y - first.Y + 1, Z: last.Z - first.Z + 1}) {
			if !yield(world.ChunkKey{X: first.X + p.X, Y: first.Y + p.Y, Z: first.Z + p.Z}) {
				return
			}
		}
	}
}

// eachColumn visits the schematic's part of each upright column of a chunk: the
// first cell in the chunk, the offset in blocks, and the height.
func (s *Schematic) eachColumn(at world.Pos, key world.ChunkKey, visit func(cell, offset, height int)) {
	const side = world.ChunkSize
	o := key.Origin().Add(world.Pos{X: -at.X, Y: -at.Y, Z: -at.Z})
	low, high := max(o.Y, 0), min(o.Y+side, s.size.Y)
	for z := max(o.Z, 0); z < min(o.Z+side, s.size.Z) && low < high; z++ {
		for x := max(o.X, 0); x < min(o.X+side, s.size.X); x++ {
			visit(save.CellIndex(int(x-o.X), int(low-o.Y), int(z-o.Z)), s.offset(world.Pos{X: x, Y: low, Z: z}), int(high-low))
		}
	}
}

// Grids returns the edit that pastes the schematic with its lowest corner at a place: a grid to lay over each chunk.
func (s *Schematic) Grids(at world.Pos) map[world.ChunkKey]*save.Grid {
	var w save.GridWriter
	grids, layer := map[world.ChunkKey]*save.Grid{}, int(s.size.X*s.size.Z)
	for key := range s.Chunks(at) {
		s.eachColumn(at, key, func(cell, offset, height int) {
			w.SkipTo(cell)
			for y := range height {
				w.Append(save.Entry{State: s.palette[s.blocks[offset+y*layer]]}, 1)
			}
		})
		if grid := w.Finish(); !grid.Empty() {
			grids[key] = grid
		}
	}
	return grids
}

// CopyFrom takes in the part of a chunk that lies within the schematic, with its
// lowest corner at a place. A cell of the grid that has no state is air.
func (s *Schematic) CopyFrom(at world.Pos, key world.ChunkKey, grid *save.Grid) (err error) {
	indices, layer, run := make([]uint16, len(grid.Palette)), int(s.size.X*s.size.Z), 0
	s.eachColumn(at, key, func(cell, offset, height int) {
		for y := range height {
			run = grid.RunAt(cell+y, run)
			entry := grid.Indices[run]
			if indices[entry] == 0 && err == nil {
				state := grid.Palette[entry].State
				if state == nil {
					state = save.StateOf("air")
				}
				indices[entry], err = s.index(state)
			}
			s.blocks[offset+y*layer] = indices[entry]
		}
	})
	return err
}
