package actors

import (
	"math"
	"slices"
	"time"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Edit sets a block to a state such as "oak_log[axis=x]" or "air", as one step
// that can be undone. It reports false, and does nothing, if no block can be at
// pos, too many edits are waiting for frames, or Shutdown has begun to save. Any
// goroutine may call it, and the other methods of this file.
func (e *Engine) Edit(pos world.Pos, state string) bool {
	if !pos.Valid() || state == "" || len(state) > save.MaxStateBytes {
		return false
	}
	return e.sendEdit(&messages.Edit{Change: patch.Change{Pos: pos, State: save.StateOf(state)}})
}

// Undo takes back the last edit of this run. It reports false if too many edits are waiting.
func (e *Engine) Undo() bool { return e.sendEdit(&messages.Undo{}) }

// Redo makes the last undone edit again. It reports false if too many edits are waiting.
func (e *Engine) Redo() bool { return e.sendEdit(&messages.Redo{}) }

func (e *Engine) sendEdit(m messages.Message) bool {
	s := e.storage
	s.door.Lock()
	defer s.door.Unlock()
	if s.door.shut || s.editsInFlight.Load() >= editCredits {
		return false
	}
	s.editsInFlight.Add(1)
	e.main.send(s.editor, m)
	return true
}

// SavePlayer stores the player, unless it is unchanged or holds a number that
// is not finite. Call it about once a second, and before Shutdown.
func (e *Engine) SavePlayer(player save.Player) {
	if sum := player.Feet.Frac.Len() + player.Yaw + player.Pitch + player.DayFraction; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return
	}
	player.Hotbar = slices.Clone(player.Hotbar)
	s := e.storage
	s.door.Lock()
	defer s.door.Unlock()
	s.door.player = &messages.SavePlayer{Player: player}
	if !s.door.shut && !s.playerInFlight.Swap(true) {
		e.main.send(s.editor, s.door.player)
	}
}

// SaveStatus says how safe the player's work is.
type SaveStatus struct {
	// Unsaved counts the chunks, at all levels, that wait for the disk.
	Unsaved int
	// Warning is for the player to read. It is empty while all is well.
	Warning string
}

// SaveStatus returns the state of the save.
func (e *Engine) SaveStatus() SaveStatus {
	status := SaveStatus{Unsaved: int(e.storage.unsavedChunks.Load())}
	const readingTime = 20 * time.Second // Damage does not go away, but its warning should.
	if w := e.storage.writeWarning.Load(); w != nil {
		status.Warning = w.text
	} else if w := e.storage.readWarning.Load(); w != nil && time.Since(w.raised) < readingTime {
		status.Warning = w.text
	}
	return status
}

// CacheStats counts the answers of cache I/O.
type CacheStats struct {
	// DiskHits came from the disk cache or from imported land. Misses were left to the generator.
	MemoryHits, DiskHits, Misses int64
	// MemoryBytes is the present size of the cache in memory.
	MemoryBytes int64
}

// CacheStats returns the counts since Start.
func (e *Engine) CacheStats() CacheStats {
	s := e.storage
	return CacheStats{s.memoryHits.Load(), s.diskHits.Load(), s.misses.Load(), s.loader.Memory.SizeBytes()}
}
