package host

import (
	"cmp"
	"context"
	"errors"

	"github.com/yonder/yonder/actors/internal/work"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
	"github.com/yonder/yonder/world/terrain"
)

// The ground is what lies beneath the edits: terrain, imported land, or whichever of them a server has.

// Ground returns chunks with no edit. One that is air, or buried and not to be dug, may have no cells.
func (h *Host) Ground(ctx context.Context, keys []world.ChunkKey, dig []bool) ([]cache.Surveyed, error) {
	return read(ctx, h, "Ground", func(s *scratch) ([]cache.Surveyed, error) { return h.ground(ctx, s, keys, dig) })
}

// GroundBlocks returns the exact states of a chunk of level 0 with no edit. An empty entry is air.
func (h *Host) GroundBlocks(ctx context.Context, key world.ChunkKey) (*save.Grid, error) {
	return read(ctx, h, "GroundBlocks", func(s *scratch) (*save.Grid, error) { return h.groundBlocks(ctx, s, key) })
}

// ground needs no scratch if the world streams.
func (h *Host) ground(ctx context.Context, s *scratch, keys []world.ChunkKey, dig []bool) (found []cache.Surveyed, err error) {
	found = make([]cache.Surveyed, len(keys))
	revisions := make([]uint64, len(keys))
	var missing []int
	var missingKeys []world.ChunkKey
	var missingDig []bool
	for i, key := range keys {
		revisions[i] = h.loader.GroundRevision(key)
		if found[i] = h.loader.Memory.Chunk(key, revisions[i]); found[i].Chunk == nil {
			missing, missingKeys, missingDig = append(missing, i), append(missingKeys, key), append(missingDig, dig[i])
		}
	}
	var made []cache.Surveyed
	switch {
	case len(missing) == 0:
	case h.Streams():
		made, err = h.config.Remote.Ground(ctx, missingKeys, missingDig)
	default:
		made, err = h.makeGround(s, missingKeys, missingDig)
	}
	for i, chunk := range made {
		if found[missing[i]] = chunk; chunk.Chunk != nil && err == nil {
			h.loader.Memory.PutChunk(missingKeys[i], revisions[missing[i]], chunk)
		}
	}
	return found, err
}

// makeGround goes on past damaged land, which it leaves out.
func (h *Host) makeGround(s *scratch, keys []world.ChunkKey, dig []bool) (made []cache.Surveyed, err error) {
	if err := h.OpenCaches(); err != nil {
		return nil, err
	}
	for i, key := range keys {
		if h.loader.Ground() != nil {
			answer, faults := h.loader.Load(&s.builder, cache.Query{Key: key, SkipBuried: !dig[i], WithApron: dig[i]})
			made, err = append(made, answer.Surveyed), cmp.Or(err, errors.Join(faults...))
			continue
		}
		if s.generator == nil {
			s.generator = work.NewGenerator(terrain.WithAllLevels(h.Terrain))
		}
		made = append(made, s.generator.Ground(key, dig[i]))
	}
	return made, err
}

// storedBlocks returns nil for terrain, whose states are those of its cells.
func (h *Host) storedBlocks(ctx context.Context, s *scratch, key world.ChunkKey) (*save.Grid, error) {
	own := h.config.Save
	if h.Streams() {
		return h.config.Remote.GroundBlocks(ctx, key)
	} else if own == nil || !own.Info().Imported {
		return nil, nil
	}
	stored, err := own.Read(save.Key{ChunkKey: key, Layer: save.Land})
	if err != nil {
		return nil, err
	}
	if kind, err := h.surround(); err != nil || kind == surround.None {
		return stored, err
	}
	// The land's states are more exact than its cells.
	drawn, err := h.terrainBlocks(ctx, s, key)
	return patch.Overlay(drawn, stored), err
}

// groundStates returns what gives the state of each block of a chunk.
func (h *Host) groundStates(ctx context.Context, s *scratch, key world.ChunkKey) (func(x, y, z int) *save.State, error) {
	stored, err := h.storedBlocks(ctx, s, key)
	if err != nil {
		return nil, err
	}
	if stored != nil {
		air := save.StateOf("air")
		return func(x, y, z int) *save.State { return cmp.Or(stored.At(x, y, z).State, air) }, nil
	}
	return h.terrainStates(ctx, s, key)
}

// terrainChunk returns a chunk of the terrain, and what names its cells.
func (h *Host) terrainChunk(ctx context.Context, s *scratch, key world.ChunkKey) (*world.Chunk, func(world.Cell) *save.State, error) {
	found, err := h.ground(ctx, s, []world.ChunkKey{key}, []bool{true})
	states := map[world.Cell]*save.State{}
	return cmp.Or(found[0].Chunk, world.UniformChunk(0)), func(cell world.Cell) *save.State {
		if states[cell] == nil {
			states[cell] = save.StateOf(cell.Exact().State())
		}
		return states[cell]
	}, err
}

func (h *Host) terrainStates(ctx context.Context, s *scratch, key world.ChunkKey) (func(x, y, z int) *save.State, error) {
	chunk, stateOf, err := h.terrainChunk(ctx, s, key)
	return func(x, y, z int) *save.State { return stateOf(chunk.At(x, y, z)) }, err
}

func (h *Host) groundBlocks(ctx context.Context, s *scratch, key world.ChunkKey) (*save.Grid, error) {
	if stored, err := h.storedBlocks(ctx, s, key); stored != nil || err != nil {
		return stored, err
	}
	return h.terrainBlocks(ctx, s, key)
}

func (h *Host) terrainBlocks(ctx context.Context, s *scratch, key world.ChunkKey) (*save.Grid, error) {
	chunk, stateOf, err := h.terrainChunk(ctx, s, key)
	var w save.GridWriter
	run, start := chunk.At(0, 0, 0), 0
	if _, uniform := chunk.Uniform(); !uniform {
		for i := range save.GridCells {
			if cell := chunk.At(i/world.ChunkSize%world.ChunkSize, i%world.ChunkSize, i/save.GridColumns); cell != run {
				w.Append(save.Entry{State: stateOf(run)}, i-start)
				run, start = cell, i
			}
		}
	}
	w.Append(save.Entry{State: stateOf(run)}, save.GridCells-start)
	return w.Finish(), err
}
