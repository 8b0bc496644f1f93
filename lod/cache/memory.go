// Package cache gets a chunk by the quickest way there is: from memory, from
// the disk cache or from the save. It never holds the only copy of anything.
package cache

import (
	"encoding/binary"

	"github.com/dgraph-io/ristretto/v2"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Memory holds hot chunks and stored grids within a budget. Everything in it is
// immutable and keyed by revision, so nothing is ever invalidated. Any
// goroutine may use it.
type Memory struct {
	items *ristretto.Cache[[]byte, item]
}

type item struct {
	chunk Surveyed
	grid  *save.Grid
}

// finishedChunks keys whole chunks apart from the save's layers.
const finishedChunks save.Layer = -1

// NewMemory returns a cache of at most limitBytes, which must be positive.
func NewMemory(limitBytes int64) (*Memory, error) {
	const bytesPerCounter = 1 << 10 // About ten counters for each item, as Ristretto advises.
	items, err := ristretto.NewCache(&ristretto.Config[[]byte, item]{
		NumCounters: max(limitBytes/bytesPerCounter, 1<<10), MaxCost: limitBytes, BufferItems: 64,
	})
	return &Memory{items}, err
}

func memoryKey(layer save.Layer, key world.ChunkKey, revision uint64) []byte {
	id := append(make([]byte, 0, 22), byte(layer), byte(key.Level))
	for _, part := range [...]int32{key.X, key.Y, key.Z} {
		id = binary.LittleEndian.AppendUint32(id, uint32(part))
	}
	return binary.LittleEndian.AppendUint64(id, revision)
}

// Chunk returns a chunk with the edits of one revision, or the zero value.
func (m *Memory) Chunk(key world.ChunkKey, revision uint64) Surveyed {
	found, _ := m.items.Get(memoryKey(finishedChunks, key, revision))
	return found.chunk
}

// PutChunk offers a chunk, which the cache may decline.
func (m *Memory) PutChunk(key world.ChunkKey, revision uint64, chunk Surveyed) {
	m.items.Set(memoryKey(finishedChunks, key, revision), item{chunk: chunk}, chunk.Chunk.SizeBytes())
}

func (m *Memory) grid(key save.Key, revision uint64) *save.Grid {
	found, _ := m.items.Get(memoryKey(key.Layer, key.ChunkKey, revision))
	return found.grid
}

func (m *Memory) putGrid(key save.Key, revision uint64, grid *save.Grid) {
	m.items.Set(memoryKey(key.Layer, key.ChunkKey, revision), item{grid: grid}, grid.SizeBytes())
}

// PutEdits offers chunks of edits that have just been saved, as the next edit
// is likely to be near them.
func (m *Memory) PutEdits(refs []patch.Ref) {
	for _, ref := range refs {
		m.putGrid(save.Key{ChunkKey: ref.Key, Layer: save.Edits}, ref.Revision, ref.Unsaved)
	}
}

// patch returns the edits round a chunk, or nil if one would need the disk.
func (m *Memory) patch(key world.ChunkKey, refs []patch.Ref) *patch.Patch {
	p := &patch.Patch{Key: key}
	for _, ref := range refs {
		grid := ref.Unsaved
		if grid == nil {
			grid = m.grid(save.Key{ChunkKey: ref.Key, Layer: save.Edits}, ref.Revision)
		}
		if grid == nil {
			return nil
		}
		p.Grids.Put(key, ref.Key, grid)
	}
	return p
}

// SizeBytes returns the memory in use.
func (m *Memory) SizeBytes() int64 { return m.items.MaxCost() - m.items.RemainingCost() }

// Close frees the cache. Nothing else may be using it.
func (m *Memory) Close() { m.items.Close() }
