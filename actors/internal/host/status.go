package host

import (
	"time"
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

// MemoryLimitBytes returns the cap of the cache in memory.
func (h *Host) MemoryLimitBytes() int64 { return h.config.MemoryBytes }
