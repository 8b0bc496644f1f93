package messages

import (
	"encoding/json"
	"time"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Action is what an Apply does.
type Action uint8

// The actions. The history stores these numbers.
const (
	ActionEdit     Action = iota // Lays its Layers.
	ActionUndo                   // Takes back its author's last step.
	ActionRedo                   // Takes back its author's last undo.
	ActionRollback               // Takes back all that Target has done since a time.

	actionCount = iota
)

func (a Action) String() string {
	if a >= actionCount {
		return "unknown"
	}
	return [actionCount]string{"edit", "undo", "redo", "rollback"}[a]
}

// Apply asks the editor for one step of a world's history. Its sender gets an
// Applied, and unless that is a refusal, a Durable.
type Apply struct {
	Author string
	Action Action
	Layers patch.Layers
	// PartOf, if it is not zero, is an earlier step of the author's that this one is undone with.
	PartOf uint64
	// Since keeps an undo, a redo or a rollback from older steps.
	Since  time.Time
	Target string
	// Session and Serial, unless they are zero, say which batch of which connection
	// this is. One that has been sent before has FirstSent. If it was applied then, it is only answered.
	Session, Serial uint64
	FirstSent       time.Time
}

// Keys yields the chunks to change.
func (m *Apply) Keys(yield func(world.ChunkKey) bool) {
	for key := range m.Layers {
		if !yield(key) {
			return
		}
	}
}

// Applied says that every later read sees an Apply, or with Err that it was refused whole.
type Applied struct {
	noKeys
	// Step is its number in the history, or zero if it changed nothing.
	Step uint64
	Err  error
}

// Durable says that an Apply is on the disk. With Retrying it says that a commit
// has failed, and another Durable follows.
type Durable struct {
	noKeys
	Err      error
	Retrying bool
}

// SaveNotes gives the editor small records to store with its next commit. It answers with an Applied.
type SaveNotes struct {
	noKeys
	Player *save.Player // Nil if it has not changed.
	Notes  map[string]json.RawMessage
}
