package patch

import (
	"cmp"
	"slices"
	"sync"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Layers is an edit of any shape: for some chunks, a grid to lay over each. An
// empty entry leaves its cell as it is, and Erased takes the cell's edit away.
type Layers map[world.ChunkKey]*save.Grid

// erased is no entry of a stored grid, at any level: a mark with a height has a block.
var erased = save.Entry{Shape: 1}

// Erased returns the entry of a layer that uncovers the terrain.
func Erased() save.Entry { return erased }

func entryFor(state *save.State) save.Entry {
	if state == nil {
		return erased
	}
	return save.Entry{State: state}
}

var emptyGrid = save.EmptyGrid()

var writers = sync.Pool{New: func() any { return new(save.GridWriter) }}

// combine returns the grid that pick makes of each pair of cells.
func combine(a, b *save.Grid, pick func(inA, inB save.Entry) save.Entry) *save.Grid {
	w := writers.Get().(*save.GridWriter)
	eachPair(a, b, func(from, to int, inA, inB save.Entry) { w.Append(pick(inA, inB), to-from) })
	defer writers.Put(w)
	return w.Finish()
}

// Overlay returns a grid with a layer laid over it.
func Overlay(grid, layer *save.Grid) *save.Grid {
	return combine(grid, layer, func(below, above save.Entry) save.Entry {
		if above == erased {
			return save.Entry{}
		}
		return cmp.Or(above, below)
	})
}

// Diff returns the least layer that turns one grid into another.
func Diff(from, to *save.Grid) *save.Grid {
	return combine(from, to, func(old, next save.Entry) save.Entry {
		if old == next {
			return save.Entry{}
		}
		return cmp.Or(next, erased)
	})
}

// Visible returns a grid of edits without what only coarser levels need. It is drawn
// the same, is smaller, and changes less often, but no coarser grid can be made from it.
func Visible(g *save.Grid, level int32) *save.Grid {
	if level == 0 {
		return g
	}
	visible := *combine(g, emptyGrid, func(e, _ save.Entry) save.Entry {
		m := markOf(e, level)
		if !m.shows(level) {
			return mark{cleared: m.cleared}.entry()
		}
		m.count = maxCount
		return m.entry()
	})
	if visible.Lamps = g.Lamps; visible.Empty() {
		return emptyGrid
	}
	return &visible
}

// Revert returns a grid with an edit taken back, given the edit's layers Before
// and After. A cell that has changed again since is left alone.
func Revert(grid, before, after *save.Grid) *save.Grid {
	intact := combine(grid, after, func(now, made save.Entry) save.Entry {
		if cmp.Or(now, erased) == made {
			return made
		}
		return save.Entry{}
	})
	return Overlay(grid, combine(intact, before, func(made, old save.Entry) save.Entry {
		if made == (save.Entry{}) {
			return made
		}
		return old
	}))
}

// Add lays one more grid over what the layers have for a chunk.
func (l Layers) Add(key world.ChunkKey, layer *save.Grid) {
	if under := l[key]; under != nil {
		layer = combine(under, layer, func(below, above save.Entry) save.Entry { return cmp.Or(above, below) })
	}
	l[key] = layer
}

// Set adds changes at valid positions. Of two at one place the later wins.
func (l Layers) Set(changes ...Change) {
	byChunk := map[world.ChunkKey][]Change{}
	for _, c := range changes {
		byChunk[c.Pos.Chunk(0)] = append(byChunk[c.Pos.Chunk(0)], c)
	}
	place := func(c Change) int { return save.CellIndex(c.Pos.Cell(0)) }
	var w save.GridWriter
	for key, changes := range byChunk {
		slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(place(a), place(b)) })
		for i, c := range changes {
			if i+1 == len(changes) || changes[i+1].Pos != c.Pos {
				w.SkipTo(place(c))
				w.Append(entryFor(c.State), 1)
			}
		}
		l.Add(key, w.Finish())
	}
}

// Fill adds every block of some boxes. Chunks that a box cuts alike share one grid.
func (l Layers) Fill(state *save.State, boxes ...Box) {
	var w save.GridWriter
	shapes := map[[6]int]*save.Grid{}
	for _, box := range boxes {
		for key, piece := range box.Pieces(0) {
			x0, y0, z0 := piece.Min.Cell(0)
			x1, y1, z1 := piece.Max.Cell(0)
			shape := [6]int{x0, y0, z0, x1, y1, z1}
			if shapes[shape] == nil {
				for z := z0; z <= z1; z++ {
					for x := x0; x <= x1; x++ {
						w.SkipTo(save.CellIndex(x, y0, z))
						w.Append(entryFor(state), y1-y0+1)
					}
				}
				shapes[shape] = w.Finish()
			}
			l.Add(key, shapes[shape])
		}
	}
}
