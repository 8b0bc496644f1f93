package save

import (
	"slices"

	"github.com/yonder/yonder/world"
)

const (
	// GridColumns is the number of upright columns in a Grid.
	GridColumns = world.ChunkSize * world.ChunkSize
	// GridCells is the number of cells in a Grid.
	GridCells = GridColumns * world.ChunkSize
)

// Entry is what a Grid holds in one cell. The zero value holds nothing: air in
// the land, and no change among the edits, where it is the mask.
type Entry struct {
	State *State
	// Shape says how a coarse cell is filled. Its bits depend on the layer.
	Shape uint64
}

// Grid is one stored chunk, with no apron, as runs of equal cells in the order
// of CellIndex. It is immutable once shared.
type Grid struct {
	Palette []Entry
	// Ends holds the index just past each run's last cell; the last is GridCells.
	Ends []uint16
	// Indices holds each run's place in Palette.
	Indices []uint16
	// Tints holds the climate of each column, at z*ChunkSize+x. Only land has it.
	Tints *[GridColumns]world.Tint
	// Lamps sums up the lamps of level 0 within a coarse grid. They are derived, and only ever drawn.
	Lamps []world.Lamp
}

var emptyGrid = &Grid{Palette: []Entry{{}}, Ends: []uint16{GridCells}, Indices: []uint16{0}}

// EmptyGrid returns the grid that holds nothing.
func EmptyGrid() *Grid { return emptyGrid }

// CellIndex returns a cell's place in a grid: y runs fastest, then x, then z.
func CellIndex(x, y, z int) int { return (z*world.ChunkSize+x)*world.ChunkSize + y }

// Empty reports whether the grid holds nothing.
func (g *Grid) Empty() bool {
	return len(g.Ends) == 1 && g.Palette[g.Indices[0]] == Entry{} && len(g.Lamps) == 0
}

// At returns one cell.
func (g *Grid) At(x, y, z int) Entry { return g.Palette[g.Indices[g.RunAt(CellIndex(x, y, z), 0)]] }

// RunAt returns the run that holds a cell. It is quickest when that run is
// at or soon after the run called hint.
func (g *Grid) RunAt(cell, hint int) int {
	const nearbyRuns = 12
	if hint == 0 || int(g.Ends[hint-1]) <= cell {
		for i, end := range g.Ends[hint:min(hint+nearbyRuns, len(g.Ends))] {
			if int(end) > cell {
				return hint + i
			}
		}
	}
	run, _ := slices.BinarySearch(g.Ends, uint16(cell+1))
	return run
}

// SizeBytes returns about the memory that the grid takes.
func (g *Grid) SizeBytes() int64 {
	size := 96 + 16*len(g.Palette) + 4*len(g.Ends) + 60*len(g.Lamps)
	if g.Tints != nil {
		size += GridColumns
	}
	return int64(size)
}

// GridWriter makes grids from cells given in order. Equal cells give equal
// grids. The zero value is ready, and belongs to one goroutine.
type GridWriter struct {
	grid    Grid
	indices map[Entry]uint16
	last    Entry
	cells   int
}

// Append adds count cells that hold e.
func (w *GridWriter) Append(e Entry, count int) {
	if count == 0 {
		return
	}
	g := &w.grid
	w.cells += count
	if len(g.Ends) > 0 && e == w.last {
		g.Ends[len(g.Ends)-1] = uint16(w.cells)
		return
	}
	index, known := w.indices[e]
	if !known {
		if w.indices == nil {
			w.indices = map[Entry]uint16{}
		}
		index = uint16(len(g.Palette))
		w.indices[e] = index
		g.Palette = append(g.Palette, e)
	}
	g.Ends, g.Indices, w.last = append(g.Ends, uint16(w.cells)), append(g.Indices, index), e
}

// SkipTo leaves the cells before the given one empty.
func (w *GridWriter) SkipTo(cell int) { w.Append(Entry{}, cell-w.cells) }

// Finish returns the grid, with any remaining cells empty, and starts another.
func (w *GridWriter) Finish() *Grid {
	w.SkipTo(GridCells)
	g, made := &w.grid, emptyGrid
	if !g.Empty() {
		made = &Grid{Palette: slices.Clone(g.Palette), Ends: slices.Clone(g.Ends), Indices: slices.Clone(g.Indices)}
	}
	clear(w.indices)
	w.grid, w.cells = Grid{Palette: g.Palette[:0], Ends: g.Ends[:0], Indices: g.Indices[:0]}, 0
	return made
}
