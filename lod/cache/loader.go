package cache

import (
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Loader does the reads that may wait for a disk. Any goroutine may use it.
type Loader struct {
	Memory *Memory
	// Save is nil for a throwaway world, whose edits stay unsaved.
	Save *save.Save
	// Disk is nil if there is no disk cache.
	Disk *Disk
	// Land is nil for a generated world.
	Land land.Columns
}

// Edits returns one revision of a chunk of edits, or a later one: the disk has
// only the newest. Whatever is made from a later one is out of date by then,
// and so is dropped.
func (l *Loader) Edits(ref patch.Ref) (*save.Grid, error) {
	if ref.Unsaved != nil {
		return ref.Unsaved, nil
	}
	return l.grid(save.Key{ChunkKey: ref.Key, Layer: save.Edits}, ref.Revision)
}

// LandGrid returns a chunk of imported land.
func (l *Loader) LandGrid(key world.ChunkKey) (*save.Grid, error) {
	return l.grid(save.Key{ChunkKey: key, Layer: save.Land}, 0)
}

func (l *Loader) grid(key save.Key, revision uint64) (*save.Grid, error) {
	if grid := l.Memory.grid(key, revision); grid != nil {
		return grid, nil
	}
	grid, err := l.Save.Read(key)
	if err == nil {
		l.Memory.putGrid(key, revision, grid)
	}
	return grid, err
}

// Load reads what the disk has of a chunk. Stored chunks that cannot be read
// are left out, and returned as faults. It uses b as scratch.
func (l *Loader) Load(b *world.Builder, q Query) (a Answer, faults []error) {
	keep := func(grid *save.Grid, err error) *save.Grid {
		if err != nil {
			faults = append(faults, err)
		}
		return grid
	}
	if len(q.Edits) > 0 {
		a.Patch = &patch.Patch{Key: q.Key}
		for _, ref := range q.Edits {
			a.Patch.Grids.Put(q.Key, ref.Key, keep(l.Edits(ref)))
		}
	}
	switch {
	case l.Land != nil:
		var grids patch.Neighbourhood
		for slot := range grids {
			if near := patch.NeighbourAt(q.Key, slot); l.Land.Holds(near) {
				grids[slot] = keep(l.LandGrid(near))
			}
		}
		land.Assemble(b, q.Key.Level, &grids)
		a.Survey = l.Land.Survey(q.Key)
		if a.Patch != nil {
			a.Patch.Apply(b)
			a.Survey.Kind, a.Survey.Finer = lod.Surface, true
		}
		a.Chunk, a.Patch = b.Build(), nil
	case l.Disk != nil && a.Patch == nil:
		a.Surveyed = l.Disk.Get(q.Key)
	}
	if a.Chunk != nil && len(faults) == 0 {
		l.Memory.PutChunk(q.Key, q.Revision, a.Surveyed)
	}
	return a, faults
}

// Surveyed is a finished chunk, and where it lies against the ground.
type Surveyed struct {
	Chunk  *world.Chunk
	Survey lod.Survey
}

// Query asks for a chunk as it is at one revision of the edits that reach into it.
type Query struct {
	Key      world.ChunkKey
	Edits    []patch.Ref
	Revision uint64
}

// Answer is a finished chunk. If it has none the terrain must be generated,
// and Patch, unless that is nil too, laid over it.
type Answer struct {
	Surveyed
	Patch *patch.Patch
}

// Peek answers a query from memory, or reports false if it needs Load.
func (l *Loader) Peek(q Query) (a Answer, answered bool) {
	if l.Land != nil && len(q.Edits) == 0 {
		if survey := l.Land.Survey(q.Key); survey.Kind == lod.Air {
			return Answer{Surveyed: Surveyed{world.UniformChunk(0), survey}}, true
		}
	}
	if a.Surveyed = l.Memory.Chunk(q.Key, q.Revision); a.Chunk != nil {
		return a, true
	}
	if l.Land == nil && len(q.Edits) > 0 {
		a.Patch = l.Memory.patch(q.Key, q.Edits)
		return a, a.Patch != nil
	}
	return a, l.Land == nil && l.Disk == nil
}
