// Package messages holds every message between actors, and the table of a
// chunk's states. It is data only, and imports world and lod.
//
// A message is a pointer to a plain struct, with no closure or channel in it.
// Once it is sent, its sender never touches it or its slices again.
package messages

import (
	"time"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Message is anything that one actor sends to another.
type Message interface {
	// Keys yields the chunks that the message is about, for tracing.
	Keys(yield func(world.ChunkKey) bool)
}

// noKeys is embedded in a message that is about no chunk.
type noKeys struct{}

// Keys yields nothing.
func (noKeys) Keys(func(world.ChunkKey) bool) {}

// Job names one attempt to make a chunk. Every result repeats it, so that the
// coordinator can drop one whose chunk was edited or given up meanwhile.
type Job struct {
	Key      world.ChunkKey
	Revision uint64
}

// ChunkKey returns the job's chunk.
func (j Job) ChunkKey() world.ChunkKey { return j.Key }

// eachKey yields the chunk of each item, and reports whether to go on.
func eachKey[T interface{ ChunkKey() world.ChunkKey }](items []T, yield func(world.ChunkKey) bool) bool {
	for _, item := range items {
		if !yield(item.ChunkKey()) {
			return false
		}
	}
	return true
}

func eachOf(keys []world.ChunkKey, yield func(world.ChunkKey) bool) bool {
	for _, key := range keys {
		if !yield(key) {
			return false
		}
	}
	return true
}

// Load asks cache I/O for what is stored of some chunks.
type Load struct {
	Jobs []Job
	// Dig says, for each job, whether its cells are needed even if it is buried.
	Dig []bool
}

// Keys yields the chunks asked for.
func (m *Load) Keys(yield func(world.ChunkKey) bool) { eachKey(m.Jobs, yield) }

// Loaded answers jobs of any Loads, each exactly once.
type Loaded struct{ Results []LoadResult }

// Keys yields the chunks answered.
func (m *Loaded) Keys(yield func(world.ChunkKey) bool) { eachKey(m.Results, yield) }

// LoadResult is a finished chunk, or what to lay over a generated one.
type LoadResult struct {
	Job
	Chunk   *world.Chunk // Set on a hit.
	Survey  lod.Survey   // Set on a hit.
	Patches *patch.Patch // Set on a miss, if an edit reaches the chunk.
	Keep    bool         // Asks for the chunk in a Keep, once it is generated.
	Stamp   uint64       // The stored revision, which that Keep repeats.
	// Rejected is set for a hit with no Chunk, which its Survey rules out.
	Rejected bool
}

// Keep hands cache I/O the generated chunks that it asked for.
type Keep struct{ Chunks []KeptChunk }

// Keys yields the chunks handed over.
func (m *Keep) Keys(yield func(world.ChunkKey) bool) { eachKey(m.Chunks, yield) }

// KeptChunk is a generated chunk with its patches laid over it.
type KeptChunk struct {
	Key    world.ChunkKey
	Stamp  uint64
	Chunk  *world.Chunk
	Survey lod.Survey
	Cost   time.Duration // How long it took to make.
}

// ChunkKey returns the chunk's key.
func (k KeptChunk) ChunkKey() world.ChunkKey { return k.Key }

// Invalidate tells the coordinator that an edit has changed some chunks. Those
// of level 0 are remade ahead of all else, and appear in one frame.
type Invalidate struct {
	Chunks []world.ChunkKey
	// Regions stands for every chunk that sees into one of them.
	Regions []save.RegionKey
	// Finished counts all the world's batches that have reached every level.
	Finished uint64
}

// Keys yields the changed chunks.
func (m *Invalidate) Keys(yield func(world.ChunkKey) bool) { eachOf(m.Chunks, yield) }
