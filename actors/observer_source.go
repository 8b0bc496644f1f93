package actors

import (
	"cmp"
	"context"
	"runtime/metrics"

	"github.com/yonder/yonder/actors/internal/inspect"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// watched is the actors that the inspector shows.
type watched struct {
	world  string
	system *system
	frames *frameProbe // Nil for actors that are not an Engine, as in an import.
}

// watchSystem shows a new set of actors, unless an engine is being shown.
func (o *Observer) watchSystem(s *system) {
	if o == nil {
		return
	}
	if w := o.watched.Load(); w == nil || w.frames == nil {
		o.watched.CompareAndSwap(w, &watched{system: s})
	}
}

// unwatch lets go of actors that are about to stop.
func (o *Observer) unwatch(s *system) {
	if o == nil {
		return
	}
	if w := o.watched.Load(); w != nil && w.system == s {
		o.watched.CompareAndSwap(w, nil)
	}
}

// source answers the inspector's questions.
type source struct{ observer *Observer }

func (s source) frames() (*frameProbe, error) {
	if w := s.observer.watched.Load(); w != nil && w.frames != nil {
		return w.frames, nil
	}
	return nil, inspect.ErrNoWorld
}

// Chunks implements inspect.Source.
func (s source) Chunks(ctx context.Context) ([]messages.ChunkState, error) {
	p, err := s.frames()
	if err != nil {
		return nil, err
	}
	return p.engine.Chunks(ctx)
}

// Explain implements inspect.Source.
func (s source) Explain(ctx context.Context, key world.ChunkKey) (*messages.Story, error) {
	p, err := s.frames()
	if err != nil {
		return nil, err
	}
	story, err := p.engine.Explain(ctx, key)
	if err == nil && !p.published.get().hasEye {
		story.Plan = "this run has no camera, so nothing is drawn"
	}
	return story, err
}

// Snapshot implements inspect.Source.
func (s source) Snapshot() inspect.Snapshot {
	now := inspect.Snapshot{Phase: "no world"}
	if w := s.observer.watched.Load(); w != nil {
		now.World, now.Phase = w.world, "serving"
		w.system.describe(&now)
		if w.frames != nil {
			w.frames.describe(&now)
		}
	}
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	now.Memory = append(now.Memory, inspect.Budget{Name: "Go heap", UsedBytes: int64(heap[0].Value.Uint64())})
	return now
}

func (s *system) describe(now *inspect.Snapshot) {
	now.Restarts, now.DeadLetters = s.restarts.Load(), s.deadLetters.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, st := range s.stations {
		now.Actors = append(now.Actors, inspect.Actor{
			Name: st.name, Depth: int(st.depth.Load()), MaxDepth: int(st.maxDepth.Load()), Bound: st.bound,
			Restarts: st.restarts.Load(), InHand: st.probe.inHand(),
		})
	}
}

func (p *frameProbe) describe(now *inspect.Snapshot) {
	e := p.engine
	status, sample := e.Status(), p.published.get()
	now.SetAside, now.Generated, now.Device, now.Recovery = status.SetAside, status.Generated, sample.device, sample.recovery
	if sample.hasEye {
		now.Eye, now.Phase = &[3]int32{sample.eye.X, sample.eye.Y, sample.eye.Z}, phaseOf(&status)
	}
	for i := range now.Actors {
		if now.Actors[i].Name == e.coordinator.name {
			now.Actors[i].Bound += e.clients.mailboxShare()
		}
	}
	var cellBytes, waitingBytes int64
	for level, l := range status.Levels {
		cellBytes, waitingBytes = cellBytes+l.CellBytes, waitingBytes+l.WaitingMeshBytes
		if l.States != [messages.StateCount]int{} {
			now.Levels = append(now.Levels, inspect.Level{Level: level, States: l.States})
		}
	}
	gpu := &sample.memory
	now.Memory = []inspect.Budget{
		{Name: "GPU geometry", UsedBytes: gpu.GeometryBytes, LimitBytes: gpu.GeometryBudgetBytes},
		{Name: "Largest upload", UsedBytes: status.MaxFrameUploadBytes, LimitBytes: status.UploadBudgetBytes},
		{Name: "Memory cache", UsedBytes: e.storage.loader.Memory.SizeBytes(), LimitBytes: cmp.Or(e.config.Storage.MemoryBytes, defaultMemoryCacheBytes)},
		{Name: "GPU staging", UsedBytes: gpu.StagingBytes},
		{Name: "GPU retired", UsedBytes: gpu.RetiredBytes},
		{Name: "GPU targets", UsedBytes: gpu.OtherBytes},
		{Name: "Chunk cells", UsedBytes: cellBytes},
		{Name: "Waiting meshes", UsedBytes: waitingBytes},
	}
}

func phaseOf(status *Status) string {
	switch {
	case status.Settled:
		return "settled"
	case status.Covered:
		return "refining"
	}
	return "covering"
}
