package messages

import (
	"time"

	"github.com/yonder/yonder/world"
)

// Explain asks the coordinator about one chunk. It passes the question on to
// the streamer, which sends the finished Story back.
type Explain struct {
	Key world.ChunkKey
}

// Keys yields the chunk asked about.
func (m *Explain) Keys(yield func(world.ChunkKey) bool) { yield(m.Key) }

// Story is what has happened to a chunk, and why it is or is not on screen.
type Story struct {
	Key   world.ChunkKey
	Known bool // The coordinator holds the chunk.
	State State
	// Waiting says what a chunk that is on its way waits for.
	Waiting string
	// Plan says what the planner makes of the chunk.
	Plan string
	// Drawn is the chunk that is drawn in its place, or the chunk itself. It is nil if none is, or if finer ones are.
	Drawn     *world.ChunkKey
	MeshBytes int64
	History   []Step // The latest moves, oldest first.
}

// Keys yields the chunk that the story is about.
func (m *Story) Keys(yield func(world.ChunkKey) bool) { yield(m.Key) }

// Step is one move through the table of states.
type Step struct {
	At    time.Duration // Since the engine started.
	Event Event
	State State // The state that it led to.
}

// ListChunks asks the coordinator for a ChunkList.
type ListChunks struct {
	noKeys
}

// ChunkList is every chunk that the coordinator holds, in no order, apart from
// finished ones with no mesh.
type ChunkList struct {
	noKeys
	Chunks []ChunkState
}

// ChunkState is where one chunk stands.
type ChunkState struct {
	Key   world.ChunkKey
	State State
}
