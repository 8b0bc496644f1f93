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
	coarsened Delta                                           // What a Coarsen that panicked had done.
	// list is nil if the index knows every chunk of the save.
	list   func(save.RegionKey) ([]world.ChunkKey, error)
	listed map[save.RegionKey]bool
}

// NewEditor returns an editor of the chunks of edits that a save holds.
func NewEditor(saved []world.ChunkKey, source Source) *Editor {
	e := &Editor{Index: NewIndex(saved), source: source, revision: savedRevision}
	for level := range e.outdated {
		e.outdated[level] = map[world.ChunkKey]struct{}{}
	}
	return e
}

// ListWith makes the editor learn which chunks the save holds as it needs to, a region at a time.
func (e *Editor) ListWith(list func(save.RegionKey) ([]world.ChunkKey, error)) {
	e.list, e.listed = list, map[save.RegionKey]bool{}
}

// Grid returns the newest revision of a chunk of edits.
func (e *Editor) Grid(key world.ChunkKey) (*save.Grid, error) {
	if region := save.RegionOf(key); e.list != nil && !e.listed[region] {
		saved, err := e.list(region)
		if e.listed[region] = err == nil; err != nil {
			saved = []world.ChunkKey{key} // Reading it tells whether the damage reaches this chunk.
		}
		e.AddSaved(saved)
	}
	switch ref := e.Ref(key); {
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
	grid, err := e.Grid(pos.Chunk(0))
	if err != nil {
		return Change{}, err
	}
	return Change{pos, grid.At(pos.Cell(0)).State}, nil
}

// Set makes changes at valid positions; of two at one place the later wins. If
// a chunk cannot be read it makes none of them, so damage is never overwritten.
func (e *Editor) Set(changes ...Change) (Delta, error) {
	layers := Layers{}
	layers.Set(changes...)
	return e.lay(layers)
}

func (e *Editor) lay(layers Layers) (Delta, error) {
	p, err := e.Prepare(layers)
	if err != nil {
		return Delta{}, err
	}
	return e.Commit(p), nil
}

// Prepared is an edit that has been worked out, and is not yet made.
type Prepared struct {
	// Before and After hold just the blocks that change. Laying Before takes the edit back.
	Before, After Layers
	outcomes      map[world.ChunkKey]outcome
}

// Prepare works out what laying some layers would do, and changes nothing.
func (e *Editor) Prepare(layers Layers) (*Prepared, error) {
	type result struct {
		outcome
		before, after *save.Grid
	}
	p := &Prepared{Layers{}, Layers{}, make(map[world.ChunkKey]outcome, len(layers))}
	done := map[[2]*save.Grid]result{} // A fill repeats the same few pairs.
	for key, layer := range layers {
		old, err := e.Grid(key)
		if err != nil {
			return nil, err
		}
		r, known := done[[2]*save.Grid{old, layer}]
		if !known {
			next := Overlay(old, layer)
			if r.outcome = (outcome{next, difference(old, next)}); r.touched != 0 {
				r.before, r.after = Diff(next, old), Diff(old, next)
			}
			done[[2]*save.Grid{old, layer}] = r
		}
		if r.touched != 0 {
			p.outcomes[key], p.Before[key], p.After[key] = r.outcome, r.before, r.after
		}
	}
	return p, nil
}

// Commit makes the edit that was last prepared.
func (e *Editor) Commit(p *Prepared) (delta Delta) {
	e.revision++
	for key, o := range p.outcomes {
		e.replace(key, o, &delta)
	}
	return delta.sorted()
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
	delta.add(ref, o.touched)
	if key.Level < world.MaxLevel {
		e.outdated[key.Level+1][key.Parent()] = struct{}{}
	}
}

// Add takes in a chunk whose grid was before until now, unless the two are equal.
func (d *Delta) Add(now Ref, before *save.Grid) {
	if touched := difference(before, now.Unsaved); touched != 0 {
		d.add(now, touched)
	}
}

func (d *Delta) add(ref Ref, touched slotSet) {
	d.Changed = append(d.Changed, ref)
	for slot := range neighbourhoodSize {
		if touched>>slot&1 != 0 {
			d.Stale = append(d.Stale, NeighbourAt(ref.Key, slot))
		}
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
func (e *Editor) Coarsen() (Delta, error) {
	err := e.coarsen()
	delta := e.coarsened.sorted()
	e.coarsened = Delta{}
	return delta, err
}

func (e *Editor) coarsen() error {
	var c coarsener
	e.revision++
	for _, outdated := range e.outdated {
		done := map[[9]*save.Grid]outcome{}
		for key := range outdated {
			family, err := e.family(key)
			if err != nil {
				return err
			}
			if _, known := done[family]; !known {
				after := c.coarsen([8]*save.Grid(family[:8]), key.Level-1)
				done[family] = outcome{after, difference(family[8], after)}
			}
			e.replace(key, done[family], &e.coarsened)
			delete(outdated, key)
		}
	}
	return nil
}

// family returns a chunk's eight children and then the chunk. One that is
// damaged counts as empty, which is how it is drawn; so the chunk itself is made again.
func (e *Editor) family(key world.ChunkKey) (grids [9]*save.Grid, err error) {
	for i := range grids {
		member := key
		if i < 8 {
			member = key.Child(i)
		}
		grids[i], err = e.Grid(member)
		if save.HasCode(err, save.CodeDamagedChunk) {
			grids[i] = save.EmptyGrid()
		} else if err != nil {
			return grids, err
		}
	}
	return grids, nil
}
