package patch

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Change sets one block. A nil State takes the edit away, and so uncovers the terrain.
type Change struct {
	Pos   world.Pos
	State *save.State
}

// Source reads chunks of edits that have reached the disk.
type Source interface {
	Edits(Ref) (*save.Grid, error)
}

// Editor changes blocks at level 0 and carries the changes to every level. Save
// its unsaved chunks only after Coarsen, so that the levels on disk always
// agree. It belongs to one goroutine.
type Editor struct {
	*Index
	source    Source
	revision  uint64
	outdated  [world.MaxLevel + 1]map[world.ChunkKey]struct{} // By level: chunks whose children changed.
	writer    save.GridWriter
	coarsener coarsener
}

// NewEditor returns an editor of the chunks of edits that a save holds.
func NewEditor(saved []world.ChunkKey, source Source) *Editor {
	e := &Editor{Index: NewIndex(saved), source: source, revision: savedRevision}
	for level := range e.outdated {
		e.outdated[level] = map[world.ChunkKey]struct{}{}
	}
	return e
}

// grid returns the newest revision of a chunk of edits.
func (e *Editor) grid(key world.ChunkKey) (*save.Grid, error) {
	switch ref := e.ref(key); {
	case ref.Unsaved != nil:
		return ref.Unsaved, nil
	case ref.Revision == 0:
		return save.EmptyGrid(), nil
	default:
		return e.source.Edits(ref)
	}
}

// At returns the change that would put a block back as it is now.
func (e *Editor) At(pos world.Pos) (Change, error) {
	grid, err := e.grid(pos.Chunk(0))
	if err != nil {
		return Change{}, err
	}
	return Change{pos, grid.At(pos.Cell(0)).State}, nil
}

// erased stands, in a grid that is laid over another, for a cell to be emptied.
var erased = save.Entry{Shape: 1}

// Set makes changes at valid positions; of two at one place the later wins. If
// a chunk cannot be read it makes none of them, so damage is never overwritten.
func (e *Editor) Set(changes ...Change) (Delta, error) {
	byChunk := map[world.ChunkKey][]Change{}
	for _, c := range changes {
		byChunk[c.Pos.Chunk(0)] = append(byChunk[c.Pos.Chunk(0)], c)
	}
	layers := make(map[world.ChunkKey]*save.Grid, len(byChunk))
	for key, changes := range byChunk {
		layers[key] = e.gridOf(changes)
	}
	return e.layOver(layers)
}

func (e *Editor) gridOf(changes []Change) *save.Grid {
	place := func(c Change) int { return save.CellIndex(c.Pos.Cell(0)) }
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(place(a), place(b)) })
	for i, c := range changes {
		if i+1 < len(changes) && changes[i+1].Pos == c.Pos {
			continue
		}
		e.writer.SkipTo(place(c))
		if c.State == nil {
			e.writer.Append(erased, 1)
		} else {
			e.writer.Append(save.Entry{State: c.State}, 1)
		}
	}
	return e.writer.Finish()
}

// layOver lays a grid over each of some chunks of level 0, or over none.
func (e *Editor) layOver(layers map[world.ChunkKey]*save.Grid) (delta Delta, err error) {
	before := make(map[world.ChunkKey]*save.Grid, len(layers))
	for key := range layers {
		if before[key], err = e.grid(key); err != nil {
			return Delta{}, err
		}
	}
	e.revision++
	done := map[[2]*save.Grid]outcome{} // A fill repeats the same few pairs.
	for key, layer := range layers {
		pair := [2]*save.Grid{before[key], layer}
		if _, known := done[pair]; !known {
			after := e.overlay(before[key], layer)
			done[pair] = outcome{after, difference(before[key], after)}
		}
		e.replace(key, done[pair], &delta)
	}
	return delta.sorted(), nil
}

func (e *Editor) overlay(under, over *save.Grid) *save.Grid {
	eachPair(under, over, func(from, to int, below, above save.Entry) {
		switch above {
		case save.Entry{}:
			e.writer.Append(below, to-from)
		case erased:
			e.writer.Append(save.Entry{}, to-from)
		default:
			e.writer.Append(above, to-from)
		}
	})
	return e.writer.Finish()
}

// outcome is a chunk's next grid, and the slots of its neighbourhood that see it differ.
type outcome struct {
	grid    *save.Grid
	touched slotSet
}

func (e *Editor) replace(key world.ChunkKey, o outcome, delta *Delta) {
	if o.touched == 0 {
		return
	}
	ref := Ref{key, e.revision, o.grid}
	e.Record(ref)
	delta.Changed = append(delta.Changed, ref)
	for slot := range neighbourhoodSize {
		if o.touched>>slot&1 != 0 {
			delta.Stale = append(delta.Stale, NeighbourAt(key, slot))
		}
	}
	if key.Level < world.MaxLevel {
		e.outdated[key.Level+1][key.Parent()] = struct{}{}
	}
}

func (d Delta) sorted() Delta {
	unique := make(map[world.ChunkKey]struct{}, len(d.Changed))
	for _, key := range d.Stale {
		unique[key] = struct{}{}
	}
	d.Stale = slices.SortedFunc(maps.Keys(unique), compareKeys)
	return d
}

func compareKeys(a, b world.ChunkKey) int {
	return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.X, b.X), cmp.Compare(a.Z, b.Z), cmp.Compare(a.Y, b.Y))
}

// Coarsen brings every level up to date. After an error it returns what it has
// done, and does the rest when called again.
func (e *Editor) Coarsen() (delta Delta, err error) {
	e.revision++
	for _, outdated := range e.outdated {
		done := map[[9]*save.Grid]outcome{}
		for key := range outdated {
			family, err := e.family(key)
			if err != nil {
				return delta.sorted(), err
			}
			if _, known := done[family]; !known {
				after := e.coarsener.coarsen([8]*save.Grid(family[:8]), key.Level-1)
				done[family] = outcome{after, difference(family[8], after)}
			}
			e.replace(key, done[family], &delta)
			delete(outdated, key)
		}
	}
	return delta.sorted(), nil
}

// family returns a chunk's eight children and then the chunk. One that is
// damaged counts as empty, which is how it is drawn; so the chunk itself is made again.
func (e *Editor) family(key world.ChunkKey) (grids [9]*save.Grid, err error) {
	for i := range grids {
		member := key
		if i < 8 {
			member = key.Child(i)
		}
		grids[i], err = e.grid(member)
		if save.HasCode(err, save.CodeDamagedChunk) {
			grids[i] = save.EmptyGrid()
		} else if err != nil {
			return grids, err
		}
	}
	return grids, nil
}
