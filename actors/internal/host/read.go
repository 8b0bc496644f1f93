package host

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/work"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// A read asks the cache only for the edits that the disk lacks, and does the rest
// on its caller's goroutine. So it never holds up the chunks in view, and it
// always sees what another process has committed.

// scratch is the memory of one read.
type scratch struct {
	builder   world.Builder
	generator *work.Generator
}

// read runs one read, as a span of the trace, once there is a credit for it.
func read[T any](ctx context.Context, h *Host, name string, run func(*scratch) (T, error)) (result T, err error) {
	select {
	case <-h.Group.Closing():
		return result, system.ErrShutDown
	default:
	}
	select {
	case s := <-h.scratch:
		if s == nil {
			s = new(scratch)
		}
		defer func() { h.scratch <- s }()
		defer h.Group.Span("reads", name)()
		return run(s)
	case <-h.Group.Closing():
		return result, system.ErrShutDown
	case <-ctx.Done():
		return result, ctx.Err()
	}
}

// editReader reads chunks of edits, each at most once.
type editReader struct {
	save  *save.Save
	known patch.Layers
}

func (h *Host) findEdits(ctx context.Context, m *messages.FindEdits) (*editReader, error) {
	found := make(chan *messages.EditsFound, 1)
	h.outside.WithReply(func(m messages.Message) { found <- m.(*messages.EditsFound) }).Post(h.Cache, m)
	select {
	case m := <-found:
		return &editReader{h.config.Save, m.Unsaved}, nil
	case <-h.Group.Failed():
		return nil, h.Group.Failure()
	case <-h.Group.Closing():
		return nil, system.ErrShutDown
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *editReader) grid(key world.ChunkKey) (grid *save.Grid, err error) {
	if grid = r.known[key]; grid != nil || r.save == nil {
		return cmp.Or(grid, save.EmptyGrid()), nil
	}
	grid, err = r.save.Read(save.Key{ChunkKey: key, Layer: save.Edits})
	r.known[key] = grid
	return grid, err
}

// ReadChunks returns chunks of any level, with their edits. With an error that
// names damage it still returns them, without what is damaged.
func (h *Host) ReadChunks(ctx context.Context, keys []world.ChunkKey) ([]*world.Chunk, error) {
	return read(ctx, h, "ReadChunks", func(s *scratch) ([]*world.Chunk, error) {
		around, dig := map[world.ChunkKey]bool{}, make([]bool, len(keys))
		for i, key := range keys {
			for slot := range len(patch.Neighbourhood{}) {
				around[patch.NeighbourAt(key, slot)], dig[i] = true, true
			}
		}
		edits, err := h.findEdits(ctx, &messages.FindEdits{Chunks: slices.Collect(maps.Keys(around))})
		if err != nil {
			return nil, err
		}
		ground, damage := h.ground(ctx, s, keys, dig)
		if damage != nil && !IsDamage(damage) {
			return nil, damage
		}
		chunks := make([]*world.Chunk, len(keys))
		for i, key := range keys {
			p, edited := &patch.Patch{Key: key}, false
			for slot := range p.Grids {
				grid, err := edits.grid(patch.NeighbourAt(key, slot))
				if err != nil && !IsDamage(err) {
					return nil, err
				}
				p.Grids[slot], damage, edited = grid, cmp.Or(damage, err), edited || grid != nil && !grid.Empty()
			}
			if chunks[i] = cmp.Or(ground[i].Chunk, world.UniformChunk(0)); edited {
				chunks[i] = patched(&s.builder, chunks[i], p)
			}
		}
		return chunks, damage
	})
}

// IsDamage reports whether an error is about part of a save, so that the rest can still be used.
func IsDamage(err error) bool {
	return save.HasCode(err, save.CodeDamagedChunk) || save.HasCode(err, save.CodeDamagedSave)
}

// ReadBlocks returns the exact state of every block of a chunk of level 0.
func (h *Host) ReadBlocks(ctx context.Context, key world.ChunkKey) (*save.Grid, error) {
	return read(ctx, h, "ReadBlocks", func(s *scratch) (*save.Grid, error) {
		edits, err := h.findEdits(ctx, &messages.FindEdits{Chunks: []world.ChunkKey{key}})
		if err != nil {
			return nil, err
		}
		edited, err := edits.grid(key)
		if err != nil {
			return nil, err
		}
		ground, err := h.groundBlocks(ctx, s, key)
		if err != nil {
			return nil, err
		}
		return patch.Overlay(patch.Overlay(allAir(), ground), edited), nil
	})
}

func allAir() *save.Grid {
	var w save.GridWriter
	w.Append(save.Entry{State: save.StateOf("air")}, save.GridCells)
	return w.Finish()
}

// States returns the exact state at each position. After an error it returns those before the one that failed.
func (h *Host) States(ctx context.Context, positions []world.Pos) (states []*save.State, err error) {
	// A part's chunks are held in memory, and in a joined world its regions are watched.
	const partChunks = 512
	for len(positions) > len(states) && err == nil {
		rest, keys := positions[len(states):], map[world.ChunkKey]bool{}
		end := slices.IndexFunc(rest, func(p world.Pos) bool { keys[p.Chunk(0)] = true; return len(keys) > partChunks })
		if end >= 0 {
			rest = rest[:end]
		}
		var part []*save.State
		part, err = read(ctx, h, "States", func(s *scratch) ([]*save.State, error) {
			return h.states(ctx, s, rest, slices.Collect(maps.Keys(keys)))
		})
		states = append(states, part...)
	}
	return states, err
}

func (h *Host) states(ctx context.Context, s *scratch, positions []world.Pos, keys []world.ChunkKey) (states []*save.State, err error) {
	edits, err := h.findEdits(ctx, &messages.FindEdits{Chunks: keys})
	if err != nil {
		return nil, err
	}
	grounds := map[world.ChunkKey]func(x, y, z int) *save.State{}
	for _, pos := range positions {
		key := pos.Chunk(0)
		edited, err := edits.grid(key)
		if err != nil {
			return states, err
		}
		state := edited.At(pos.Cell(0)).State
		if state == nil && grounds[key] == nil {
			if grounds[key], err = h.groundStates(ctx, s, key); err != nil {
				return states, err
			}
		}
		if state == nil {
			state = grounds[key](pos.Cell(0))
		}
		states = append(states, state)
	}
	return states, nil
}

// RegionEdits returns every chunk of edits in a region. It leaves out those that are damaged.
func (h *Host) RegionEdits(ctx context.Context, region save.RegionKey) (patch.Layers, error) {
	return read(ctx, h, "RegionEdits", func(*scratch) (patch.Layers, error) {
		edits, err := h.findEdits(ctx, &messages.FindEdits{Region: &region})
		if err != nil {
			return nil, err
		}
		var saved []world.ChunkKey
		if edits.save != nil {
			saved, err = edits.save.EditedIn(region)
		}
		for _, key := range saved {
			if _, fault := edits.grid(key); fault != nil {
				delete(edits.known, key)
				err = fault
			}
		}
		return edits.known, err
	})
}

// SavedTops returns the imported and placed blocks of a column of chunks, seen from above, or nil if it has none.
func (h *Host) SavedTops(ctx context.Context, column save.ColumnKey) (*cache.Tops, error) {
	if h.Joined() {
		return h.config.Remote.SavedTops(ctx, column)
	} else if h.config.Save == nil {
		return nil, nil
	}
	return read(ctx, h, "SavedTops", func(*scratch) (*cache.Tops, error) { return cache.SavedTops(h.config.Save, column) })
}
