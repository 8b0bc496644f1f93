package actors

import (
	"sync"
	"time"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// Status is how far an Engine has come.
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

// viewStatus is the main thread's part of Status.
type viewStatus struct {
	covered, underfoot, settled bool
	coverTime, settleTime       time.Duration
	lostAt                      time.Time // Until the horizon is covered again.
	coverAfterLoss              time.Duration
	detailBlocks                int
	maxFrameUploadBytes         int64
}

// published is a copy of an actor's counters, for any goroutine to read.
type published[T any] struct {
	mu    sync.Mutex
	value T
}

func (p *published[T]) set(value *T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.value = *value
}

func (p *published[T]) get() T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.value
}

func (e *Engine) publishView() {
	v, scene := &e.view, &e.stage.scene
	v.covered, v.underfoot = scene.Progress.Covered, scene.Progress.Underfoot
	v.settled = scene.Settled && e.follower.caughtUp(scene.CameraSerial) && !e.storage.busy()
	v.detailBlocks, v.maxFrameUploadBytes = scene.Progress.DetailBlocks, e.stage.maxFrameBytes
	if v.covered && v.coverTime == 0 {
		v.coverTime = time.Since(e.started)
	}
	if e.stage.lost && v.lostAt.IsZero() {
		v.lostAt = time.Now()
	} else if v.covered && !v.lostAt.IsZero() {
		v.coverAfterLoss, v.lostAt = max(v.coverAfterLoss, time.Since(v.lostAt)), time.Time{}
	}
	if scene.Settled && v.settleTime == 0 {
		v.settleTime = time.Since(e.started)
	}
	e.lastView.set(v)
}

// Status returns the engine's counters. Any goroutine may call it, and it allocates nothing.
func (e *Engine) Status() Status {
	view, tally := e.lastView.get(), e.tally.get()
	s := Status{
		Covered: view.covered, Underfoot: view.underfoot, Settled: view.settled,
		CoverTime: view.coverTime, SettleTime: view.settleTime, CoverAfterLoss: view.coverAfterLoss,
		DetailBlocks: view.detailBlocks, Pending: tally.Pending, Generated: tally.Generated, Meshed: tally.Meshed,
		MeshedOnGPU: tally.MeshedOnGPU, Overflowed: tally.Overflowed,
		Stale: tally.Stale, Shared: tally.Shared, Refused: tally.Refused, SetAside: tally.SetAside,
		Restarts: e.system.restarts.Load(), DeadLetters: e.system.deadLetters.Load(),
		Threads: e.config.Threads, UploadBudgetBytes: e.config.UploadBudgetBytes, MaxFrameUploadBytes: view.maxFrameUploadBytes,
	}
	for level, l := range tally.Levels {
		s.Levels[level] = LevelStatus(l)
	}
	return s
}

// Mailboxes describes every running actor. Any goroutine may call it.
func (e *Engine) Mailboxes() []MailboxStatus {
	clientShare := e.clients.mailboxShare()
	e.system.mu.Lock()
	defer e.system.mu.Unlock()
	list := make([]MailboxStatus, len(e.system.stations))
	for i, st := range e.system.stations {
		list[i] = MailboxStatus{
			Name: st.name, Depth: int(st.depth.Load()), MaxDepth: int(st.maxDepth.Load()), Bound: st.bound,
			Handled: st.handled.Load(), Restarts: st.restarts.Load(),
		}
		if st == e.coordinator {
			list[i].Bound += clientShare
		}
	}
	return list
}
