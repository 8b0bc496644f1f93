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

	waiting          []*land.Built
	waitingBytes     int64
	committing       bool
	lastCommit       time.Time
	err              error
	ended, cancelled bool
	// again is set after the first pass, and named holds the damage that has been logged.
	again bool
	named map[anvil.Damage]bool
}

func (a *importerActor) receive(message messages.Message) {
	switch m := message.(type) {
	case *messages.BeginImport:
		for i := range a.job.workers {
			a.idle = append(a.idle, i)
		}
	case *messages.ImportAgain:
		if a.tiles, a.err, a.ended, a.again = m.Tiles, nil, false, true; a.cancelled {
			a.stop(context.Canceled)
		}
	case *messages.CancelImport:
		if a.cancelled = true; len(a.tiles) > 0 {
			a.stop(context.Canceled)
		}
	case *messages.TileBuilt:
		a.idle = append(a.idle, m.Worker)
		if a.stop(m.Err); m.Err == nil {
			a.waiting, a.waitingBytes = append(a.waiting, m.Built), a.waitingBytes+m.Built.SizeBytes()
			a.count(m.Tile, &m.Built.Report)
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

func (a *importerActor) count(tile anvil.Tile, found *land.Report) {
	job, r := a.job, &a.job.report
	if r.Chunks += found.Chunks; !a.again {
		r.Unchanged, r.Unfinished = r.Unchanged+found.Unchanged, r.Unfinished+found.Unfinished
		job.doneBytes.Add(tile.SizeBytes)
	}
	job.chunks.Store(int64(r.Chunks))
	for _, name := range found.Unknown {
		job.unknown[name] = true
	}
	following := job.watcher != nil
	for _, damage := range found.Damage {
		// What the game is writing comes round again, and is damaged only if it is so once the file is at rest.
		if following && (tile.Busy() || a.named[damage]) {
			continue
		} else if following {
			a.named[damage] = true
		}
		job.config.Log.Warn(damage.String())
		if r.Damaged++; len(r.DamagedChunks) < mostNamedDamage {
			r.DamagedChunks = append(r.DamagedChunks, damage)
		}
	}
}
