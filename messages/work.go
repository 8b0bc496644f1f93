package messages

import (
	"time"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
)

// Generate is one credit's work for a generate worker.
type Generate struct {
	Worker int
	Jobs   []GenerateJob
}

// Keys yields the chunks to generate.
func (m *Generate) Keys(yield func(world.ChunkKey) bool) { eachKey(m.Jobs, yield) }

// GenerateJob asks for one chunk's cells.
type GenerateJob struct {
	Job
	Patches *patch.Patch // Nil if no edit reaches the chunk.
	Dig     bool         // Asks for them even if the chunk is buried.
}

// GenerateDone answers a Generate, and returns its credit.
type GenerateDone struct {
	Worker  int
	Results []GenerateResult
}

// Keys yields the chunks answered.
func (m *GenerateDone) Keys(yield func(world.ChunkKey) bool) { eachKey(m.Results, yield) }

// GenerateResult is one chunk's cells.
type GenerateResult struct {
	Job
	Survey lod.Survey
	Chunk  *world.Chunk  // Nil if its bounds rejected it.
	Cost   time.Duration // How long it took to make.
}

// Mesh is one credit's work for a mesh worker.
type Mesh struct {
	Worker int
	Jobs   []MeshJob
}

// Keys yields the chunks to mesh.
func (m *Mesh) Keys(yield func(world.ChunkKey) bool) { eachKey(m.Jobs, yield) }

// MeshJob asks for one chunk's mesh.
type MeshJob struct {
	Job
	Chunk *world.Chunk
	Pack  bool // Asks only for the source that the GPU mesher works from.
}

// MeshDone answers a Mesh, and returns its credit.
type MeshDone struct {
	Worker  int
	Results []MeshResult
}

// Keys yields the chunks answered.
func (m *MeshDone) Keys(yield func(world.ChunkKey) bool) { eachKey(m.Results, yield) }

// MeshResult is one chunk's mesh.
type MeshResult struct {
	Job
	Mesh *world.Mesh
}

// Crashed tells the coordinator of a Load, Generate or Mesh that was lost to a
// panic, so that it can take back the credit and try the chunks again.
type Crashed struct {
	Lost   Message
	Reason string
}

// Keys yields the chunks of the lost message.
func (m *Crashed) Keys(yield func(world.ChunkKey) bool) { m.Lost.Keys(yield) }
