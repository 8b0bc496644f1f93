package importer

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/yonder/yonder/actors/internal/credit"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/anvil"
)

const (
	remotePatience = 3 * time.Second
	// A thread here with nothing to do repeats a tile that has been out this long.
	idlePatience = 500 * time.Millisecond
	// mostDetachedBytes leaves room in a job for what goes with a tile's chunks.
	mostDetachedBytes = wire.MaxJobBytes - 4<<20
	// mostAwayBytes bounds the tiles that are out, since they may all come back while the writer is stalled.
	mostAwayBytes = 256 << 20
	// The writer and the links need this many cores while the writer is at work.
	reservedThreads = 2
)

// attempt is a tile that has left for a remote worker. Once recalled it is built here too, and the first result counts.
type attempt struct {
	tile   anvil.Tile
	chunks int
	done   bool
}

// remoteTiles is the importer's account of the tiles that it has offered to remote workers.
type remoteTiles struct {
	ledger credit.Ledger[*attempt]
	// awaited holds the attempts that only a remote worker has, and recalled those that are to be built here, or are being.
	awaited, recalled map[anvil.Tile]*attempt
	awaitedBytes      int64
	// kept is the tiles that wait for a local worker, as they were recalled or the save has some of them.
	kept []anvil.Tile
}

func newRemoteTiles() remoteTiles {
	return remoteTiles{ledger: credit.Ledger[*attempt]{Patience: remotePatience}, awaited: map[anvil.Tile]*attempt{}, recalled: map[anvil.Tile]*attempt{}}
}

// release stops waiting for a remote worker, and reports whether the tile was waited for.
func (r *remoteTiles) release(t *attempt) bool {
	if r.awaited[t.tile] != t {
		return false
	}
	delete(r.awaited, t.tile)
	r.awaitedBytes -= t.tile.SizeBytes
	return true
}

// firstResult reports whether a local worker's result is the tile's first.
func (r *remoteTiles) firstResult(tile anvil.Tile) (first bool) {
	t := r.recalled[tile]
	if t == nil {
		return true
	}
	delete(r.recalled, tile)
	first, t.done = !t.done, true
	return first
}

// abandon gives up every tile that no local worker has begun.
func (r *remoteTiles) abandon() {
	for _, t := range r.awaited {
		t.done = r.release(t)
	}
	for _, tile := range r.kept {
		r.firstResult(tile)
	}
	r.kept = nil
}

// spawnSenders starts an actor for each remote worker, to read its tiles. It returns the importer's credits for them.
func (job *Import) spawnSenders() []system.Credit {
	workers := job.config.Pool
	if workers == nil {
		return nil
	}
	// With processors of their own, the kernel runs the links and the writer at once however busy the workers are.
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), job.config.Threads+reservedThreads))
	job.lease = workers.NewLease(job.group.System)
	job.config.Observer.WatchPool(job.group, workers)
	for i := range workers.Size() {
		job.senders = append(job.senders, job.group.Spawn(system.Spec{Name: fmt.Sprintf("import-sender-%d", i), Bound: credit.MostJobs, New: job.newSender}))
	}
	return append(job.lease.Credits(), system.CreditFor("tiles sent", credit.MostJobs*workers.Size(), &messages.TileSent{}))
}

func (job *Import) newSender(self *system.Address) system.Receiver {
	return func(message messages.Message) {
		m := message.(*messages.SendTile)
		sent := &messages.TileSent{RemoteJob: m.RemoteJob, Kept: true}
		var detached *anvil.Detached
		select {
		case <-job.group.Closing():
			return
		default:
		}
		if isNew, _ := land.IsNew(job.save, m.Tile); isNew { // The local worker meets any fault again, and reports it.
			detached, _ = job.source.Detach(m.Tile, mostDetachedBytes)
		}
		for i := 0; detached != nil && i < len(detached.Chunks); i++ {
			if detached.Chunks[i].Data != nil {
				sent.Chunks, sent.Kept = sent.Chunks+1, false
			}
		}
		self.Send(job.importer, sent)
		if self.Commit(); !sent.Kept {
			job.lease.Build(self, m.RemoteJob, detached, sent.Chunks, job.source.Dimension)
		}
	}
}

func (a *importerActor) now() time.Duration { return time.Since(a.job.started) }

// dispatchRemote sends one tile off, if it can. What the game changes later is little, and is built here.
func (a *importerActor) dispatchRemote() bool {
	r := &a.remote
	if len(a.tiles) == 0 || a.again || r.awaitedBytes >= mostAwayBytes {
		return false
	}
	room, found := r.ledger.Pick(func(credit.Room) bool { return true })
	if found {
		t := &attempt{tile: a.tiles[0]}
		a.tiles, r.awaited[t.tile], r.awaitedBytes = a.tiles[1:], t, r.awaitedBytes+t.tile.SizeBytes
		a.self.Send(a.job.senders[room.Worker], &messages.SendTile{RemoteJob: r.ledger.Lend(room.Worker, t, 1, a.now()).RemoteJob, Tile: t.tile})
	}
	return found
}

// nextLocalTile takes a tile for an idle local worker, if it should have one.
func (a *importerActor) nextLocalTile() (tile anvil.Tile, found bool) {
	r := &a.remote
	if len(r.kept)+len(a.tiles) == 0 {
		if loan := r.ledger.RecallOldest(a.now(), idlePatience); loan != nil {
			a.recall(loan)
		}
	}
	switch {
	case len(r.kept) > 0:
		tile, r.kept = r.kept[0], r.kept[1:]
	case len(a.tiles) == 0 || a.committing && len(r.awaited) > 0 && len(a.idle) <= reservedThreads:
		return tile, false
	default:
		tile, a.tiles = a.tiles[0], a.tiles[1:]
	}
	return tile, true
}

func (a *importerActor) offers(m *messages.Offers) {
	a.remote.ledger.Offer(m.Workers)
	for _, loan := range a.remote.ledger.RecallOverdue(a.now()) {
		a.recall(loan)
	}
}

func (a *importerActor) recall(loan *credit.Loan[*attempt]) {
	if r, t := &a.remote, loan.Work; r.release(t) {
		r.recalled[t.tile], r.kept = t, append(r.kept, t.tile)
		a.job.lease.Count(loan.Worker, 0, t.chunks)
	}
}

func (a *importerActor) tileSent(m *messages.TileSent) {
	if m.Kept {
		a.recall(a.remote.ledger.Settle(messages.Receipt{RemoteJob: m.RemoteJob, Lost: true}, a.now()))
	} else {
		a.remote.ledger.Find(m.RemoteJob).Work.chunks = m.Chunks
	}
}

func (a *importerActor) tileReturned(m *messages.TileReturned) {
	r := &a.remote
	loan := r.ledger.Settle(m.Receipt, a.now())
	t := loan.Work
	if m.Lost || t.done {
		a.recall(loan)
		return
	}
	r.release(t)
	if i := slices.Index(r.kept, t.tile); i >= 0 {
		r.kept = slices.Delete(r.kept, i, i+1)
		delete(r.recalled, t.tile)
	}
	t.done = true
	a.take(t.tile, m.Built)
	a.job.lease.Count(m.Worker, m.Built.Report.Chunks, 0)
}
