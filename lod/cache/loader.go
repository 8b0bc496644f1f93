package cache

import (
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
	Land patch.Columns
}

// Loaded is what the disk has of a chunk.
type Loaded struct {
	// Chunk is the finished chunk. If it is nil the terrain must be generated,
	// and Patch, unless that is nil too, laid over it.
	Chunk *world.Chunk
	Patch *patch.Patch
	// Faults lists the stored chunks that could not be read, and were left out.
	Faults []error
}

// ReadLand returns the heights of an imported world's land, or nil for a generated world.
func ReadLand(s *save.Save) (patch.Columns, error) {
	if !s.Info().Imported {
		return nil, nil
	}
	all := patch.Columns{}
	for level := range world.MaxLevel + 1 {
		columns, err := s.Columns(level)
		if err != nil {
			return nil, err
		}
		for _, column := range columns {
			all[column.ColumnKey] = column
		}
	}
	return all, nil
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

// Load reads a chunk that the given edits reach into. It uses b as scratch.
func (l *Loader) Load(b *world.Builder, key world.ChunkKey, edits []patch.Ref) (loaded Loaded) {
	keep := func(grid *save.Grid, err error) *save.Grid {
		if err != nil {
			loaded.Faults = append(loaded.Faults, err)
		}
		return grid
	}
	switch {
	case l.Land != nil:
		var grids patch.Neighbourhood
		for slot := range grids {
			if near := patch.NeighbourAt(key, slot); l.Land.Holds(near) {
				grids[slot] = keep(l.grid(save.Key{ChunkKey: near, Layer: save.Land}, 0))
			}
		}
		loaded.Chunk = land.Assemble(b, key.Level, &grids)
	case l.Disk != nil:
		loaded.Chunk = l.Disk.Get(key)
	}
	if len(edits) == 0 {
		return loaded
	}
	loaded.Patch = &patch.Patch{Key: key}
	for _, ref := range edits {
		loaded.Patch.Grids.Put(key, ref.Key, keep(l.Edits(ref)))
	}
	if loaded.Chunk != nil {
		loaded.Chunk, loaded.Patch = loaded.Patch.Apply(b, loaded.Chunk), nil
	}
	return loaded
}
