package observe

import (
	"context"
	"runtime/metrics"
	"slices"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/inspect"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/viewer"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// watched is the actors that the inspector shows.
type watched struct {
	name   string
	group  *system.Group
	host   *host.Host     // Nil for actors that are not a world, as in an import.
	viewer *viewer.Viewer // The world's first viewer, if it has one.
	// describers add what only they know, such as a server's players.
	describers []func(*inspect.Snapshot)
}

// WatchGroup shows some actors that are no world, unless a world is being shown.
func (o *Observer) WatchGroup(g *system.Group) {
	o.change(func(w *watched) {
		if w.host == nil {
			*w = watched{group: g}
		}
	})
}

// WatchWorld shows a world in place of whatever is being shown.
func (o *Observer) WatchWorld(name string, h *host.Host) {
	o.change(func(w *watched) { *w = watched{name: name, group: h.Group, host: h} })
}

// WatchViewer shows a viewer's chunks, if its world is being shown and has no other's.
func (o *Observer) WatchViewer(h *host.Host, v *viewer.Viewer) {
	o.change(func(w *watched) {
		if w.host == h && w.viewer == nil {
			w.viewer = v
		}
	})
}

// Describe has a function add to each snapshot of a group that is being shown. Any goroutine may call that.
func (o *Observer) Describe(g *system.Group, describe func(*inspect.Snapshot)) {
	o.change(func(w *watched) {
		if w.group == g {
			w.describers = append(slices.Clip(w.describers), describe)
		}
	})
}

// UnwatchViewer lets go of a viewer that is about to stop.
func (o *Observer) UnwatchViewer(v *viewer.Viewer) {
	o.change(func(w *watched) {
		if w.viewer == v {
			w.viewer = nil
		}
	})
}

// Unwatch lets go of a world, or other actors, that are about to stop.
func (o *Observer) Unwatch(g *system.Group) {
	o.change(func(w *watched) {
		if w.group == g {
			*w = watched{}
		}
	})
}

// change does nothing to a nil observer.
func (o *Observer) change(edit func(*watched)) {
	if o != nil {
		o.watching.Lock()
		defer o.watching.Unlock()
		edit(&o.watched)
	}
}

func (o *Observer) current() (now watched) {
	o.change(func(w *watched) { now = *w })
	return now
}

// Chunks implements inspect.Source.
func (o *Observer) Chunks(ctx context.Context) ([]messages.ChunkState, error) {
	if v := o.current().viewer; v != nil {
		return v.Chunks(ctx)
	}
	return nil, inspect.ErrNoWorld
}

// Explain implements inspect.Source.
func (o *Observer) Explain(ctx context.Context, key world.ChunkKey) (*messages.Story, error) {
	v := o.current().viewer
	if v == nil {
		return nil, inspect.ErrNoWorld
	}
	story, err := v.Explain(ctx, key)
	if err == nil && !v.Sample().HasEye {
		story.Plan = "this run has no camera, so nothing is drawn"
	}
	return story, err
}

// Snapshot implements inspect.Source.
func (o *Observer) Snapshot() inspect.Snapshot {
	now, w := inspect.Snapshot{Phase: "no world"}, o.current()
	if w.group != nil {
		now.World, now.Phase, now.Restarts, now.DeadLetters = w.name, "serving", w.group.Restarts(), w.group.DeadLetters()
		for _, m := range w.group.Mailboxes() {
			now.Actors = append(now.Actors, inspect.Actor{
				Name: m.Name, Depth: m.Depth, MaxDepth: m.MaxDepth, Bound: m.Bound, Restarts: m.Restarts, InHand: m.InHand,
			})
		}
	}
	if w.viewer != nil {
		describeViewer(w.viewer, &now)
	}
	if w.host != nil {
		now.Memory = append(now.Memory, inspect.Budget{Name: "Memory cache", UsedBytes: w.host.CacheStats().MemoryBytes, LimitBytes: w.host.MemoryLimitBytes()})
	}
	for _, describe := range w.describers {
		describe(&now)
	}
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	now.Memory = append(now.Memory, inspect.Budget{Name: "Go heap", UsedBytes: int64(heap[0].Value.Uint64())})
	return now
}

func describeViewer(v *viewer.Viewer, now *inspect.Snapshot) {
	progress, tally, sample := v.Progress(), v.Tally(), v.Sample()
	now.Restarts += v.Restarts()
	now.SetAside, now.Generated, now.Device, now.Recovery = tally.SetAside, tally.Generated, sample.Device, sample.Recovery
	if sample.HasEye {
		now.Eye, now.Phase = &[3]int32{sample.Eye.X, sample.Eye.Y, sample.Eye.Z}, phaseOf(&progress)
	}
	var cellBytes, waitingBytes int64
	for level, l := range tally.Levels {
		cellBytes, waitingBytes = cellBytes+l.CellBytes, waitingBytes+l.WaitingMeshBytes
		if l.States != [messages.StateCount]int{} {
			now.Levels = append(now.Levels, inspect.Level{Level: level, States: l.States})
		}
	}
	gpu := &sample.Memory
	now.Memory = []inspect.Budget{
		{Name: "GPU geometry", UsedBytes: gpu.GeometryBytes, LimitBytes: gpu.GeometryBudgetBytes},
		{Name: "Largest upload", UsedBytes: progress.MaxFrameUploadBytes, LimitBytes: v.Config().UploadBudgetBytes},
		{Name: "GPU staging", UsedBytes: gpu.StagingBytes},
		{Name: "GPU retired", UsedBytes: gpu.RetiredBytes},
		{Name: "GPU targets", UsedBytes: gpu.OtherBytes},
		{Name: "Chunk cells", UsedBytes: cellBytes},
		{Name: "Waiting meshes", UsedBytes: waitingBytes},
	}
}

func phaseOf(p *viewer.Progress) string {
	switch {
	case p.Settled:
		return "settled"
	case p.Covered:
		return "refining"
	}
	return "covering"
}
