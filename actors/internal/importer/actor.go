package importer

import (
	"cmp"
	"context"
	"time"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/anvil"
)

const (
	// Workers pause while this much waits for the writer, which holds as much again.
	mostWaitingTileBytes = 12 << 20
	// A commit costs a sync and a pass over the coarsest levels, so tiles share one.
	commitTileBytes = 4 << 20
	commitInterval  = 500 * time.Millisecond
	mostNamedDamage = 1000
)

// importerActor hands out tiles against credits, and gathers them for the writer.
type importerActor struct {
	job   *Import
	self  *system.Address
	tiles []anvil.Tile // Not yet handed out.
	idle  []int

	waiting      []*land.Built
	waitingBytes int64
	committing   bool
	lastCommit   time.Time
	err          error
	ended        bool
}

func (a *importerActor) receive(message messages.Message) {
	switch m := message.(type) {
	case *messages.BeginImport:
		for i := range a.job.workers {
			a.idle = append(a.idle, i)
		}
	case *messages.CancelImport:
		if len(a.tiles) > 0 {
			a.stop(context.Canceled)
		}
	case *messages.TileBuilt:
		a.idle = append(a.idle, m.Worker)
		if a.stop(m.Err); m.Err == nil {
			a.waiting, a.waitingBytes = append(a.waiting, m.Built), a.waitingBytes+m.Built.SizeBytes()
			a.job.doneBytes.Add(m.Tile.SizeBytes)
			a.job.count(&m.Built.Report)
		}
	case *messages.TilesCommitted:
		a.committing = false
		a.stop(m.Err)
	}
	a.dispatch()
}

// stop hands out no more tiles, if err is set.
func (a *importerActor) stop(err error) {
	if err != nil {
		a.tiles, a.err = nil, cmp.Or(a.err, err)
	}
}

func (a *importerActor) dispatch() {
	due := len(a.tiles) == 0 || a.waitingBytes >= commitTileBytes || time.Since(a.lastCommit) >= commitInterval
	if due && !a.committing && len(a.waiting) > 0 {
		a.self.Send(a.job.writer, &messages.CommitTiles{Tiles: a.waiting})
		a.waiting, a.waitingBytes, a.committing, a.lastCommit = nil, 0, true, time.Now()
	}
	for len(a.tiles) > 0 && len(a.idle) > 0 && a.waitingBytes < mostWaitingTileBytes {
		a.self.Send(a.job.workers[a.idle[0]], &messages.BuildTile{Worker: a.idle[0], Tile: a.tiles[0]})
		a.idle, a.tiles = a.idle[1:], a.tiles[1:]
	}
	if !a.ended && len(a.tiles) == 0 && len(a.idle) == len(a.job.workers) && !a.committing {
		a.ended = true
		a.job.ended <- a.err
	}
}

func (job *Import) count(tile *land.Report) {
	r := &job.report
	r.Chunks, r.Unchanged = r.Chunks+tile.Chunks, r.Unchanged+tile.Unchanged
	r.Unfinished, r.Damaged = r.Unfinished+tile.Unfinished, r.Damaged+tile.Damaged
	job.chunks.Store(int64(r.Chunks))
	for _, name := range tile.Unknown {
		job.unknown[name] = true
	}
	for _, damage := range tile.Damage {
		job.config.Log.Warn(damage.String())
		if len(r.DamagedChunks) < mostNamedDamage {
			r.DamagedChunks = append(r.DamagedChunks, damage)
		}
	}
}
