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
	job    *Import
	self   *system.Address
	tiles  []anvil.Tile // Not yet handed out.
	idle   []int
	remote remoteTiles
	begun  bool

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

func newImporterActor(job *Import, self *system.Address) *importerActor {
	return &importerActor{job: job, self: self, tiles: job.source.Tiles, lastCommit: time.Now(), named: map[anvil.Damage]bool{}, remote: newRemoteTiles()}
}

func (a *importerActor) receive(message messages.Message) {
	switch m := message.(type) {
	case *messages.BeginImport:
		a.begun = true
		for i := range a.job.workers {
			a.idle = append(a.idle, i)
		}
	case *messages.ImportAgain:
		if a.tiles, a.err, a.ended, a.again = m.Tiles, nil, false, true; a.cancelled {
			a.stop(context.Canceled)
		}
	case *messages.CancelImport:
		if a.cancelled = true; a.unbuilt() > 0 {
			a.stop(context.Canceled)
		}
	case *messages.TileBuilt:
		a.idle = append(a.idle, m.Worker)
		if a.stop(m.Err); m.Err == nil && a.remote.firstResult(m.Tile) {
			a.take(m.Tile, m.Built)
		}
	case *messages.Offers:
		a.offers(m)
	case *messages.TileSent:
		a.tileSent(m)
	case *messages.TileReturned:
		a.tileReturned(m)
	case *messages.TilesCommitted:
		a.committing = false
		a.stop(m.Err)
	}
	if a.begun {
		a.dispatch()
	}
	if lease := a.job.lease; lease != nil {
		lease.Handled(message, a.remote.ledger.Awaited() > 0)
	}
}

// unbuilt counts the tiles that no local worker has, and that have yet to be built.
func (a *importerActor) unbuilt() int {
	return len(a.tiles) + len(a.remote.kept) + len(a.remote.awaited)
}

func (a *importerActor) take(tile anvil.Tile, built *land.Built) {
	a.waiting, a.waitingBytes = append(a.waiting, built), a.waitingBytes+built.SizeBytes()
	a.count(tile, &built.Report)
}

// stop hands out no more tiles, if err is set.
func (a *importerActor) stop(err error) {
	if err != nil {
		a.tiles, a.err = nil, cmp.Or(a.err, err)
		a.remote.abandon()
	}
}

func (a *importerActor) dispatch() {
	due := len(a.tiles)+len(a.remote.kept) == 0 || a.waitingBytes >= commitTileBytes || time.Since(a.lastCommit) >= commitInterval
	if due && !a.committing && len(a.waiting) > 0 {
		a.self.Send(a.job.writer, &messages.CommitTiles{Tiles: a.waiting})
		a.waiting, a.waitingBytes, a.committing, a.lastCommit = nil, 0, true, time.Now()
	}
	for a.waitingBytes < mostWaitingTileBytes && a.dispatchRemote() {
	}
	for len(a.idle) > 0 && a.waitingBytes < mostWaitingTileBytes {
		tile, found := a.nextLocalTile()
		if !found {
			break
		}
		a.self.Send(a.job.workers[a.idle[0]], &messages.BuildTile{Worker: a.idle[0], Tile: tile})
		a.idle = a.idle[1:]
	}
	if !a.ended && a.unbuilt() == 0 && len(a.idle) == len(a.job.workers) && !a.committing {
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
