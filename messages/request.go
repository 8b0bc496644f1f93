package messages

import "github.com/yonder/yonder/world"

// Request asks for a chunk to be taken through the whole pipeline.
type Request struct {
	Client int
	ID     uint64
	Key    world.ChunkKey
	// WithCells and WithMesh ask for those in the Answer.
	WithCells, WithMesh bool
}

// Keys yields the chunk asked for.
func (m *Request) Keys(yield func(world.ChunkKey) bool) { yield(m.Key) }

// Cancel withdraws a Request. If that has been answered, it does nothing.
type Cancel Request

// Keys yields the chunk no longer asked for.
func (m *Cancel) Keys(yield func(world.ChunkKey) bool) { yield(m.Key) }

// Answers ends some of one client's Requests, and returns their credits.
type Answers struct{ Answers []Answer }

// Keys yields the chunks answered.
func (m *Answers) Keys(yield func(world.ChunkKey) bool) { eachKey(m.Answers, yield) }

// Answer is how one Request ended.
type Answer struct {
	ID      uint64
	Key     world.ChunkKey
	Verdict Verdict
	Quads   int // In the mesh of a completed chunk.
	// Cells and Mesh are set for a completed chunk, if they were asked for. Do not change them.
	Cells *world.Chunk
	Mesh  *world.Mesh
}

// ChunkKey returns the chunk that was asked for.
func (a Answer) ChunkKey() world.ChunkKey { return a.Key }

// Verdict is one of the four ways that a request can end.
type Verdict uint8

// The verdicts.
const (
	Completed Verdict = iota // The chunk became renderable.
	Cancelled                // The client withdrew it, or the engine shut down.
	Rejected                 // The client had no credit, and would not wait.
	Failed                   // The chunk kept failing, and was set aside.

	// VerdictCount is the number of verdicts.
	VerdictCount = iota
)

func (v Verdict) String() string {
	return [VerdictCount]string{"completed", "cancelled", "rejected", "failed"}[v]
}
