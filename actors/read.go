package actors

import (
	"cmp"
	"context"
	"slices"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// A read sees every batch that has been applied, anywhere in the world. It may wait
// for the disk or a server, and runs the terrain, so call it away from the main thread.

// States returns the exact state at each position, such as "oak_log[axis=x]".
// With an error it returns those before the one that could not be read.
func (w *World) States(ctx context.Context, positions ...world.Pos) ([]string, error) {
	if i := slices.IndexFunc(positions, func(p world.Pos) bool { return !p.Valid() }); i >= 0 {
		return nil, system.BadSetting("the position", positions[i].String(), "inside the world")
	}
	states, err := w.host.States(ctx, positions)
	texts := make([]string, len(states))
	for i, state := range states {
		texts[i] = state.Text
	}
	return texts, err
}

// ReadBlocks returns the exact state of every block of a chunk of level 0. No entry is empty: air is named too.
func (w *World) ReadBlocks(ctx context.Context, key world.ChunkKey) (*save.Grid, error) {
	if err := cmp.Or(system.CheckRange("a chunk's level", int64(key.Level), 0, 0), system.CheckKey(key)); err != nil {
		return nil, err
	}
	return w.host.ReadBlocks(ctx, key)
}

// ReadChunk returns a chunk of any level as it is drawn, ready to mesh.
func (w *World) ReadChunk(ctx context.Context, key world.ChunkKey) (*world.Chunk, error) {
	if err := system.CheckKey(key); err != nil {
		return nil, err
	}
	chunks, err := w.host.ReadChunks(ctx, []world.ChunkKey{key})
	if err != nil {
		return nil, err
	}
	return chunks[0], nil
}

// SavedTops returns the imported and placed blocks of one column of chunks, seen from above, or nil if it has none.
func (w *World) SavedTops(level int, chunkX, chunkZ int32) (*cache.Tops, error) {
	return w.host.SavedTops(context.Background(), save.ColumnKey{X: chunkX, Z: chunkZ, Level: int32(level)})
}
