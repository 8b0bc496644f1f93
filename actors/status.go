package actors

import (
	"time"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// Status is how far a viewer has come.
type Status struct {
	// Covered says that the whole horizon is drawn at some level, and Settled that
	// every wanted chunk is drawn at its own, with every edit.
	Covered, Settled bool
	// Underfoot says that the ground at the eye is fine enough for the eye not to be inside it.
	Underfoot bool
	// CoverTime and SettleTime run from Start to when each was first so, and are zero until then.
	CoverTime, SettleTime time.Duration
	// CoverAfterLoss is the longest time from the loss of a device to the whole horizon being drawn again.
	CoverAfterLoss time.Duration
	// DetailBlocks is the reach of level 0, which falls at the memory limit.
	DetailBlocks int

	// Pending chunks are on their way to being renderable.
	Pending int
	// Generated and Meshed count the chunks that workers have made.
	Generated, Meshed int64
	// Of those meshed, the GPU mesher made these, and sent these back to a worker.
	MeshedOnGPU, Overflowed int64
	// Stale counts results dropped because their chunk was edited or given up.
	Stale int64
	// Shared counts requests for a chunk that was already wanted.
	Shared int64
	// Refused counts meshes that had to wait for room on the device.
	Refused int64
	// Restarts counts panics in actors, and SetAside the chunks that kept causing them.
	Restarts, SetAside int64
	// DeadLetters counts messages to actors that had stopped.
	DeadLetters int64

	Threads                                int
	UploadBudgetBytes, MaxFrameUploadBytes int64
	Levels                                 [world.MaxLevel + 1]LevelStatus
}

// LevelStatus is the wanted chunks of one level, and the memory that they hold.
type LevelStatus struct {
	// States counts the chunks in each messages.State. Air and buried chunks end as renderable too.
	States [messages.StateCount]int
	// Cells and meshes between stages are on the CPU, and resident meshes on the device.
	CellBytes, WaitingMeshBytes, ResidentMeshBytes int64
}

// MailboxStatus describes one actor.
type MailboxStatus struct {
	Name string
	// Depth is the number of messages that wait, and Bound the most that credits allow.
	Depth, MaxDepth, Bound int
	Handled, Restarts      int64
}

// Status returns the viewer's counters. Any goroutine may call it, and it allocates nothing.
func (v *Viewer) Status() Status {
	p, tally, config, world := v.inner.Progress(), v.inner.Tally(), v.inner.Config(), v.world.host.Group
	s := Status{
		Covered: p.Covered, Underfoot: p.Underfoot, Settled: p.Settled,
		CoverTime: p.CoverTime, SettleTime: p.SettleTime, CoverAfterLoss: p.CoverAfterLoss,
		DetailBlocks: p.DetailBlocks, Pending: tally.Pending, Generated: tally.Generated, Meshed: tally.Meshed,
		MeshedOnGPU: tally.MeshedOnGPU, Overflowed: tally.Overflowed,
		Stale: tally.Stale, Shared: tally.Shared, Refused: tally.Refused, SetAside: tally.SetAside,
		Restarts: v.inner.Restarts() + world.Restarts(), DeadLetters: world.DeadLetters(),
		Threads: config.Threads, UploadBudgetBytes: config.UploadBudgetBytes, MaxFrameUploadBytes: p.MaxFrameUploadBytes,
	}
	for level, l := range tally.Levels {
		s.Levels[level] = LevelStatus(l)
	}
	return s
}

// Mailboxes describes every running actor of the world and its viewers.
func (w *World) Mailboxes() (list []MailboxStatus) {
	for _, m := range w.host.Group.Mailboxes() {
		list = append(list, MailboxStatus{Name: m.Name, Depth: m.Depth, MaxDepth: m.MaxDepth, Bound: m.Bound, Handled: m.Handled, Restarts: m.Restarts})
	}
	return list
}

// SaveStatus says how safe the player's work is.
type SaveStatus struct {
	// Unsaved counts the chunks, at all levels, that wait for the disk. It is not
	// zero from when a batch is accepted until it is durable.
	Unsaved int
	// Warning is for the player to read. It is empty while all is well.
	Warning string
}

// SaveStatus returns the state of the save.
func (w *World) SaveStatus() (s SaveStatus) {
	s.Unsaved, s.Warning = w.host.SaveStatus()
	return s
}

// CacheStats counts the answers of cache I/O.
type CacheStats struct {
	// DiskHits came from the disk cache, imported land or a server. Misses were left to the generator.
	MemoryHits, DiskHits, Misses int64
	// MemoryBytes is the present size of the cache in memory.
	MemoryBytes int64
}

// CacheStats returns the counts since the world was opened.
func (w *World) CacheStats() CacheStats { return CacheStats(w.host.CacheStats()) }
