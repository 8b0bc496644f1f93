package messages

import (
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Edit asks the editor to change one block, as one step of its history.
type Edit struct{ Change patch.Change }

// Keys yields the block's chunk.
func (m *Edit) Keys(yield func(world.ChunkKey) bool) { yield(m.Change.Pos.Chunk(0)) }

// Undo asks the editor to take back its last step.
type Undo struct{ noKeys }

// Redo asks the editor to make its last undone step again.
type Redo struct{ noKeys }

// SavePlayer gives the editor the player to store with its next commit.
type SavePlayer struct {
	noKeys
	Player save.Player
}

// Autosave tells the editor to carry its edits to every level and commit them.
// It sends this to itself, so that the edits already in its mailbox share the work.
type Autosave struct {
	noKeys
	Retry bool // Set once the pause after a failed commit is over.
}

// Edited tells cache I/O of changed chunks, before anyone can ask for them.
type Edited struct {
	Delta patch.Delta
	// Finished counts the Edit, Undo and Redo messages that have now reached every level.
	Finished int
}

// Keys yields the chunks that are out of date.
func (m *Edited) Keys(yield func(world.ChunkKey) bool) { eachOf(m.Delta.Stale, yield) }

// EditsFinished returns the credits of edits to the main thread.
type EditsFinished struct {
	noKeys
	Count int
}

// Commit asks the writer for one transaction. Only one is in flight at a time.
type Commit struct {
	Chunks []patch.Ref
	Player *save.Player
}

// Keys yields the chunks to store.
func (m *Commit) Keys(yield func(world.ChunkKey) bool) {
	for _, ref := range m.Chunks {
		if !yield(ref.Key) {
			return
		}
	}
}

// Committed answers a Commit, which is durable unless Err is set.
type Committed struct {
	Commit
	Err error
}

// Read is one credit's work for a reader.
type Read struct {
	Reader int
	Jobs   []ReadJob
}

// Keys yields the chunks to read.
func (m *Read) Keys(yield func(world.ChunkKey) bool) { eachKey(m.Jobs, yield) }

// ReadJob asks for one chunk that memory does not have.
type ReadJob struct {
	Job
	Query cache.Query
}

// ReadDone answers a Read, and returns its credit.
type ReadDone struct {
	Loaded
	Reader int
	// Faults lists the stored chunks that could not be read.
	Faults []error
}

// ReadTops asks for one column of the save, seen from above. Only one is in flight at a time.
type ReadTops struct {
	noKeys
	Column save.ColumnKey
}

// Spill asks for chunks to be put in the disk cache. Only one is in flight at a time.
type Spill struct {
	noKeys
	Chunks []cache.Made
}

// Spilled answers a Spill.
type Spilled struct{ noKeys }

// Flush asks the editor or cache I/O to finish what it holds, and to say when it has.
type Flush struct{ noKeys }
