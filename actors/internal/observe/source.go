package observe

import (
	"context"
	"fmt"
	"runtime/metrics"
	"slices"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/inspect"
	"github.com/yonder/yonder/actors/internal/pool"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/viewer"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// watched is the actors that the inspector shows.
type watched struct {
	name    string
	group   *system.Group
	host    *host.Host       // Nil for actors that are not a world, as in an import.
	viewers []*viewer.Viewer // Never changed in place. The page shows the chunks of the first.
	pool    *pool.Pool       // Nil without remote workers.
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

// WatchViewer adds a viewer, if its world is being shown.
func (o *Observer) WatchViewer(h *host.Host, v *viewer.Viewer) {
	o.change(func(w *watched) {
		if w.host == h {
			w.viewers = append(slices.Clip(w.viewers), v)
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
		w.viewers = slices.DeleteFunc(slices.Clone(w.viewers), func(other *viewer.Viewer) bool { return other == v })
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
	if viewers := o.current().viewers; len(viewers) > 0 {
		return viewers[0].Chunks(ctx)
	}
	return nil, inspect.ErrNoWorld
}

// Explain implements inspect.Source.
func (o *Observer) Explain(ctx context.Context, key world.ChunkKey) (*messages.Story, error) {
	viewers := o.current().viewers
	if len(viewers) == 0 {
		return nil, inspect.ErrNoWorld
	}
	v := viewers[0]
	story, err := v.Explain(ctx, key)
	if err == nil && !v.Sample().HasEye {
		story.Plan = "this run has no camera"
	}
	return story, err
}

// Snapshot implements inspect.Source.
func (o *Observer) Snapshot() inspect.Snapshot {
	now, w := inspect.Snapshot{Phase: "no world"}, o.current()
	if w.group != nil {
		now.World, now.Phase, now.Restarts, now.DeadLetters = w.name, "serving", w.group.Restarts(), w.group.DeadLetters()
		for _, m := range w.group.Mailboxes() {
			actor := inspect.Actor{Name: m.Name, Depth: m.Depth, MaxDepth: m.MaxDepth, Bound: m.Bound, Restarts: m.Restarts, InHand: m.InHand}
			for _, credit := range m.Credits {
				actor.Credits = append(actor.Credits, inspect.Credit(credit))
			}
			now.Actors = append(now.Actors, actor)
		}
	}
	for _, v := range w.viewers {
		now.Restarts += v.Restarts()
	}
	if len(w.viewers) > 0 {
		describeViewer(w.viewers[0], &now)
	}
	if w.host != nil {
		for _, use := range w.host.Memory() {
			now.Memory = append(now.Memory, inspect.Budget(use))
		}
	}
	if w.pool != nil {
		describePool(w.pool, &now)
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
	now.SetAside, now.Generated, now.Device, now.Recovery = tally.SetAside, tally.Generated, sample.Device, sample.Recovery
	if f := sample.Shading.LastFailure; f != nil {
		now.ShadingFailure = fmt.Sprintf("the %s could not be allocated at frame %d (failure %d), so the last good one stays: %s", f.Resource, f.Frame, f.Count, f.Message)
	}
	if sample.HasEye {
		now.Eye, now.Phase = &[3]int32{sample.Eye.X, sample.Eye.Y, sample.Eye.Z}, phaseOf(&progress)
	}
	for level, l := range tally.Levels {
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
