package observe

import (
	"github.com/yonder/yonder/actors/internal/inspect"
	"github.com/yonder/yonder/actors/internal/pool"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/trace"
)

// WatchPool adds remote workers to a group that is being shown.
func (o *Observer) WatchPool(g *system.Group, p *pool.Pool) {
	o.change(func(w *watched) {
		if w.group == g && p != nil {
			w.pool = p
		}
	})
}

func describePool(p *pool.Pool, now *inspect.Snapshot) {
	for _, s := range p.Status() {
		now.Workers = append(now.Workers, inspect.Worker{
			Address: s.Address, ChunksPerSecond: s.ChunksPerSecond, Chunks: s.Chunks, Retried: s.Retried, Problem: s.Problem,
			Link: inspect.Link{RoundTripMS: s.RoundTripMS, BytesSent: s.BytesSent, BytesReceived: s.BytesReceived},
		})
		// A thread has one job at a time, and the worker's dispatcher holds the rest.
		for thread := range s.Threads {
			now.Actors = append(now.Actors, inspect.Actor{Name: trace.RemoteTrack(s.Address, thread), MaxDepth: int(min(s.Chunks, 1)), Bound: 1})
		}
	}
}
