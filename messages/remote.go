package messages

import (
	"time"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
)

// Offers says how each remote worker stands. It comes when that changes, and
// every few hundredths of a second while jobs are out, so that overdue ones are noticed.
type Offers struct {
	noKeys
	Workers []Offer
}

// Offer is what one remote worker can take.
type Offer struct {
	// Threads is zero while it cannot be used.
	Threads int
	// RoundTrip is that of its link with nothing queued on it.
	RoundTrip time.Duration
}

// RemoteJob names one credit's work for a remote worker.
type RemoteJob struct {
	Worker int
	ID     uint64
}

// Receipt returns the credit of a RemoteJob. Each has exactly one.
type Receipt struct {
	RemoteJob
	// Lost is set if there is no result, as the worker has gone, refused or failed.
	Lost bool
	// Work is how long one of its threads took, and RoundTrip is as in an Offer.
	Work, RoundTrip time.Duration
}

// Make asks a remote worker to generate some chunks and mesh them, as cells are
// several times the size of a mesh. No job has Patches.
type Make struct {
	RemoteJob
	Jobs []GenerateJob
}

// Keys yields the chunks to make.
func (m *Make) Keys(yield func(world.ChunkKey) bool) { eachKey(m.Jobs, yield) }

// Made answers a Make, with a result for each job unless it is Lost.
type Made struct {
	Receipt
	Results []MakeResult
}

// Keys yields the chunks answered.
func (m *Made) Keys(yield func(world.ChunkKey) bool) { eachKey(m.Results, yield) }

// MakeResult is one chunk's mesh.
type MakeResult struct {
	Job
	Survey lod.Survey
	Mesh   *world.Mesh // Nil if its bounds rejected it.
}

// SendTile asks for a tile's bytes to be read, and sent to a remote worker.
type SendTile struct {
	RemoteJob
	Tile anvil.Tile
}

// Keys yields the chunk that stands for the tile.
func (m *SendTile) Keys(yield func(world.ChunkKey) bool) { yield(land.TileKey(m.Tile.X, m.Tile.Z)) }

// TileSent answers a SendTile. A TileReturned follows, unless it was Kept.
type TileSent struct {
	noKeys
	RemoteJob
	Chunks int
	// Kept is set for a tile that must be built beside the save.
	Kept bool
}

// TileReturned is a remote worker's answer to a tile.
type TileReturned struct {
	Receipt
	Built *land.Built // Nil if it is Lost.
}

// Keys yields the chunk that stands for the tile.
func (m *TileReturned) Keys(yield func(world.ChunkKey) bool) {
	if m.Built != nil {
		yield(land.TileKey(m.Built.X, m.Built.Z))
	}
}
