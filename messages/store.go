package messages

import (
	"encoding/json"

	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Autosave tells the editor to carry its edits to every level and commit them.
// It sends this to itself, so that the edits already in its mailbox share the work.
type Autosave struct {
	noKeys
	Retry bool // Set once the pause after a failed commit is over.
}

// Edited tells cache I/O of changed chunks, before anyone can ask for them.
type Edited struct {
	Delta patch.Delta
	// Finished counts the Apply messages that have now reached every level.
	Finished int
}

// Keys yields the chunks that are out of date.
func (m *Edited) Keys(yield func(world.ChunkKey) bool) { eachOf(m.Delta.Stale, yield) }

// Commit asks the writer for one transaction. Only one is in flight at a time.
type Commit struct {
	Chunks []patch.Ref
	Player *save.Player
	Steps  []save.Step
	Notes  map[string]json.RawMessage
}

// Keys yields the chunks to store.
func (m *Commit) Keys(yield func(world.ChunkKey) bool) { eachRef(m.Chunks, yield) }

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
	// Dig is as for a GenerateJob.
	Dig bool
}

// ReadDone answers a Read, and returns its credit.
type ReadDone struct {
	Loaded
	Reader int
	// Faults lists the stored chunks that could not be read.
	Faults []error
}

// Spill asks for chunks to be put in the disk cache. Only one is in flight at a time.
type Spill struct {
	noKeys
	Chunks []cache.Made
}

// Spilled answers a Spill.
type Spilled struct{ noKeys }

// Flush asks the editor or cache I/O to finish what it holds, and to say with a Durable when it has.
type Flush struct{ noKeys }
