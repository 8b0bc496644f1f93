package messages

import (
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// No actor sends the messages of this file. They stay because they were released.

// Edit changes one block.
//
// Deprecated: see Apply.
type Edit struct{ Change patch.Change }

// Keys yields the block's chunk.
func (m *Edit) Keys(yield func(world.ChunkKey) bool) { yield(m.Change.Pos.Chunk(0)) }

// Undo takes back the last step.
//
// Deprecated: see Apply.
type Undo struct{ noKeys }

// Redo makes the last undone step again.
//
// Deprecated: see Apply.
type Redo struct{ noKeys }

// EditsFinished counts edits that have reached every level.
//
// Deprecated: see Invalidate.
type EditsFinished struct {
	noKeys
	Count int
}

// ReadTops asks for one column of the save, seen from above.
//
// Deprecated: call SavedTops on the world.
type ReadTops struct {
	noKeys
	Column save.ColumnKey
}

// SavePlayer stores the player.
//
// Deprecated: see SaveNotes.
type SavePlayer struct {
	noKeys
	Player save.Player
}
