package host

import (
	"time"

	"github.com/yonder/yonder/actors/internal/budget"
)

// warning is for the player to read.
type warning struct {
	text   string
	raised time.Time
}

// current returns the text for long enough to read. Damage does not go away, but its warning should.
func (w warning) current() string {
	const readingTime = 20 * time.Second
	if w.text == "" || time.Since(w.raised) > readingTime {
		return ""
	}
	return w.text
}

// editorStatus is what the editor publishes.
type editorStatus struct {
	unsavedChunks int
	unsavedBytes  int64
	failure       string // Why the last commit failed.
}

// cacheStatus is what the cache publishes.
type cacheStatus struct {
	memoryHits, diskHits, misses int64
	// finished counts the batches that have reached every level, or were refused.
	finished uint64
	damage   warning
	// These are chunks for the disk cache.
	unwrittenChunks, writingChunks int
}

// SaveStatus returns how much waits for the disk, and what the player should know of it.
func (h *Host) SaveStatus() (unsaved int, warning string) {
	// A batch leaves the gate's count only after it has entered the editor's, so they are read in this order.
	h.gate.Lock()
	unsaved = max(h.gate.waiting, h.gate.waitingChunks)
	h.gate.Unlock()
	editor := h.editorStatus.Get()
	if unsaved += editor.unsavedChunks; h.Joined() {
		unsaved += h.config.Remote.Unsaved()
	} else if h.writableSave() == nil {
		unsaved = 0
	}
	for _, warning = range [...]string{editor.failure, h.refusal.Get().current(), h.cacheStatus.Get().damage.current()} {
		if warning != "" {
			break
		}
	}
	return unsaved, warning
}

// CacheStats counts the cache's answers.
type CacheStats struct{ MemoryHits, DiskHits, Misses, MemoryBytes int64 }

// CacheStats returns the counts since Open.
func (h *Host) CacheStats() CacheStats {
	s := h.cacheStatus.Get()
	return CacheStats{s.memoryHits, s.diskHits, s.misses, h.loader.Memory.SizeBytes()}
}

// Memory returns each use of the budget, by the world and all its viewers.
func (h *Host) Memory() []budget.Use {
	shares, cache := h.Budget.OfWorld(), h.cacheStatus.Get()
	return append(h.Budget.ViewerUses(),
		budget.Use{Name: "Memory cache", UsedBytes: h.loader.Memory.SizeBytes(), LimitBytes: h.config.MemoryBytes},
		budget.Use{Name: "Cache writes", UsedBytes: int64(cache.unwrittenChunks+cache.writingChunks) * budget.CellsBytes, LimitBytes: shares.CacheWrites},
		budget.Use{Name: "Unsaved edits", UsedBytes: h.editorStatus.Get().unsavedBytes, LimitBytes: shares.Edits})
}
