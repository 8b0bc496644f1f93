package cache

import (
	"cmp"
	"sync/atomic"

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
	// Land is nil for a generated world. SetGround takes its place.
	Land land.Columns

	ground    atomic.Pointer[land.Ground]
	forgotten atomic.Uint64
}

// SetGround gives the loader an imported world's land and surroundings. It may be called again while reads go on.
func (l *Loader) SetGround(g *land.Ground) { l.ground.Store(g) }

// Ground returns nil for a generated world.
func (l *Loader) Ground() *land.Ground {
	g := l.ground.Load()
	if g == nil && l.Land != nil {
		return &land.Ground{Columns: l.Land}
	}
	return g
}

// ForgetGround stops the memory answering with any chunk that it has. It is for ground that changes on a server.
func (l *Loader) ForgetGround() { l.forgotten.Add(1) }

// GroundRevision is the revision under which the memory keeps a chunk with no edit.
func (l *Loader) GroundRevision(key world.ChunkKey) uint64 {
	return l.revisionOn(l.Ground(), Query{Key: key})
}

// revisionOn keys a finished chunk by the ground beneath it too. Edits never come near the high bits.
func (l *Loader) revisionOn(g *land.Ground, q Query) uint64 {
	const groundShift = 40
	if g == nil {
		return q.Revision | l.forgotten.Load()<<groundShift
	}
	return q.Revision | g.ChunkRevision(q.Key)<<groundShift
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
	return l.landGrid(cmp.Or(l.Ground(), new(land.Ground)), key)
}

func (l *Loader) landGrid(g *land.Ground, key world.ChunkKey) (*save.Grid, error) {
	return l.grid(save.Key{ChunkKey: key, Layer: save.Land}, g.GridRevision(key))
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
	g := l.Ground()
	switch {
	case g != nil:
		a.Survey = g.Survey(q.Key)
		if a.Patch == nil && a.Survey.Kind == lod.Air && !q.WithApron {
			a.Chunk = world.UniformChunk(0)
			return a, nil
		}
		if a.Rejected = a.Patch == nil && a.Survey.Kind == lod.Buried && q.SkipBuried && g.Surroundings != nil; a.Rejected {
			return a, nil
		}
		var grids patch.Neighbourhood
		for slot := range grids {
			if near := patch.NeighbourAt(q.Key, slot); g.Holds(near) {
				grids[slot] = keep(l.landGrid(g, near))
			}
		}
		g.Assemble(b, q.Key, &grids)
		if a.Patch != nil {
			a.Patch.Apply(b)
			a.Survey.Kind, a.Survey.Finer = lod.Surface, true
		}
		a.Chunk, a.Patch = b.Build(), nil
	case l.Disk != nil && a.Patch == nil:
		a.Surveyed = l.Disk.Get(q.Key)
	}
	if a.Chunk != nil && len(faults) == 0 {
		l.Memory.PutChunk(q.Key, l.revisionOn(g, q), a.Surveyed)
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
	// SkipBuried allows an answer that is Rejected.
	SkipBuried bool
	// WithApron has Load make even a chunk of air, for edits to be laid over elsewhere.
	WithApron bool
}

// Answer is a finished chunk. If it has none the terrain must be generated,
// and Patch, unless that is nil too, laid over it.
type Answer struct {
	Surveyed
	Patch *patch.Patch
	// Rejected is set for a buried chunk that has only its Survey, and needs no generating.
	Rejected bool
}

// Peek answers a query from memory, or reports false if it needs Load.
func (l *Loader) Peek(q Query) (a Answer, answered bool) {
	g := l.Ground()
	if g != nil && g.Surroundings == nil && len(q.Edits) == 0 {
		if survey := g.Survey(q.Key); survey.Kind == lod.Air {
			return Answer{Surveyed: Surveyed{world.UniformChunk(0), survey}}, true
		}
	}
	if a.Surveyed = l.Memory.Chunk(q.Key, l.revisionOn(g, q)); a.Chunk != nil {
		return a, true
	}
	if g == nil && len(q.Edits) > 0 {
		a.Patch = l.Memory.patch(q.Key, q.Edits)
		return a, a.Patch != nil
	}
	return a, g == nil && l.Disk == nil
}
