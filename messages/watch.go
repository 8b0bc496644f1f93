package messages

import (
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Subscribe asks a world's cache to tell the sender of changes. It has one
// credit: what changes before its ChangesTaken is gathered into the next message.
type Subscribe struct {
	noKeys
	// Viewer asks for Invalidates. Anyone else gets Changeds.
	Viewer bool
	// Box, if it is set, keeps to the chunks of level 0 that reach into it. A second Subscribe moves it.
	Box *patch.Box
	// WithGrids asks for each chunk's edits too.
	WithGrids bool
}

// Unsubscribe ends the sender's subscription.
type Unsubscribe struct{ noKeys }

// Changed lists chunks, of any level, whose edits have changed.
type Changed struct {
	Chunks []patch.Ref
	// Land is where the ground has changed. A subscriber with a Box finds that among Chunks instead.
	Land land.Change
	// Finished is as for an Invalidate. Only a subscriber WithGrids hears of it alone.
	Finished uint64
}

// Keys yields the chunks.
func (m *Changed) Keys(yield func(world.ChunkKey) bool) { eachRef(m.Chunks, yield) }

// LandChanged tells a world's cache that an import has changed the ground.
type LandChanged struct {
	noKeys
	land.Change
}

// ChangesTaken returns the credit for a Changed, an Invalidate or a LandChanged.
type ChangesTaken struct{ noKeys }

// FindEdits asks a world's cache what it knows of the edits of some chunks, and of all in a region.
type FindEdits struct {
	Chunks []world.ChunkKey
	Region *save.RegionKey
}

// Keys yields the chunks asked about.
func (m *FindEdits) Keys(yield func(world.ChunkKey) bool) { eachOf(m.Chunks, yield) }

// EditsFound answers a FindEdits with the chunks that the disk does not have as they are.
type EditsFound struct {
	noKeys
	Unsaved patch.Layers
}

// ListRegions asks which chunks of some regions hold edits.
type ListRegions struct {
	noKeys
	Regions []save.RegionKey
}

// RegionsListed answers for regions of any ListRegions, each exactly once.
type RegionsListed struct {
	noKeys
	Regions []save.RegionKey
	Saved   []world.ChunkKey
	Faults  []error
}

// RegionsDropped tells the cache of a joined world that the server no longer sends some regions' changes.
type RegionsDropped struct {
	noKeys
	Regions []save.RegionKey
}

func eachRef(refs []patch.Ref, yield func(world.ChunkKey) bool) {
	for _, ref := range refs {
		if !yield(ref.Key) {
			return
		}
	}
}
