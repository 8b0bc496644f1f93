package coord

import (
	"time"

	"github.com/yonder/yonder/actors/internal/budget"
	"github.com/yonder/yonder/actors/internal/credit"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
)

// A remote worker generates and meshes in one job, and the chunk stays in Generating until that
// is back. One that is recalled is queued again under the same revision, so the first result counts.

const (
	// A remote batch keeps a thread busy for about this long, as its messages cost either side a third of a millisecond.
	remoteBatchTime = 16 * time.Millisecond
	// firstRemoteBatch is small, as a terrain may take any time.
	firstRemoteBatch = 4
	remotePatience   = 250 * time.Millisecond
	// A thread here with nothing to do repeats a batch that has been out this long.
	idlePatience = 100 * time.Millisecond
)

type remoteBatch = credit.Loan[[]messages.GenerateJob]

// mayLeave reports whether a remote worker may make a chunk. It sends no cells back, and what
// the player is about to see or has just edited must not wait for a network.
func (co *Coordinator) mayLeave(c *chunk) bool {
	cellsAsked, _ := c.asked()
	return co.CountRemote != nil && !cellsAsked && !c.meshed && !c.suspect && c.recalls < 2 &&
		(c.stored == nil || c.stored.Patches == nil) && c.rank().priority < lod.NearbyPriority
}

func (co *Coordinator) awaitGenerator(c *chunk) {
	if co.mayLeave(c) {
		co.toShare.push(c)
	} else {
		co.toGenerate.push(c)
	}
}

// keepHere takes a chunk that has become urgent from the remote workers.
func (co *Coordinator) keepHere(c *chunk) {
	if (c.awayAt == 0 && c.queue != &co.toShare) || co.mayLeave(c) {
		return
	}
	if c.awayAt == 0 {
		co.toShare.remove(c)
	} else {
		co.CountRemote(int(c.awayAt-1), 0, 1)
		co.setAway(c, 0)
	}
	co.toGenerate.push(c)
}

func (co *Coordinator) setAway(c *chunk, at uint16) {
	co.away += int(min(at, 1)) - int(min(c.awayAt, 1))
	c.awayAt = at
}

// nextToGenerate returns the queue that a local worker takes from.
func (co *Coordinator) nextToGenerate() *queue {
	if co.toShare.len() > 0 && (co.toGenerate.len() == 0 || co.toShare.slots[0].before(co.toGenerate.slots[0].rank)) {
		return &co.toShare
	}
	return &co.toGenerate
}

// AwaitsRemote reports whether any batch may yet become overdue.
func (co *Coordinator) AwaitsRemote() bool { return co.remote.Awaited() > 0 }

func (co *Coordinator) offers(m *messages.Offers) {
	co.remote.Offer(m.Workers)
	for _, batch := range co.remote.RecallOverdue(co.now) {
		co.recall(batch, 1)
	}
	for idle := co.mostRunning() - co.running; idle > 0 && co.toShare.len()+co.toMesh.len() == 0 && co.toGenerate.len() < idle*batchChunks; {
		batch := co.remote.RecallOldest(co.now, idlePatience)
		if batch == nil {
			return
		}
		co.recall(batch, 2)
	}
}

// recall queues a batch's chunks again. A chunk that has come back twice is made here.
func (co *Coordinator) recall(batch *remoteBatch, times uint8) {
	count := 0
	for _, job := range batch.Work {
		if c := co.chunks[job.Key]; c != nil && c.revision == job.Revision && int(c.awayAt) == batch.Worker+1 {
			co.setAway(c, 0)
			c.recalls += times
			co.awaitGenerator(c)
			count++
		}
	}
	co.CountRemote(batch.Worker, 0, count)
}

func (co *Coordinator) made(m *messages.Made) {
	if batch := co.remote.Settle(m.Receipt, co.now); m.Lost && !batch.Recalled {
		co.recall(batch, 1)
	}
	used := 0
	for _, r := range m.Results {
		c := co.current(r.Job)
		if c == nil {
			continue
		}
		// It was recalled, and has been made here or now needs its cells.
		if cellsAsked, _ := c.asked(); c.state != messages.Generating || c.nearby || cellsAsked {
			co.tally.Stale++
			continue
		}
		if co.lastRevision++; r.Mesh != nil {
			used++
		}
		c.revision = co.lastRevision // Whoever else has it is now too late.
		co.gotRemote(c, r)
	}
	co.tally.Generated += int64(used)
	co.CountRemote(m.Worker, used, 0)
}

func (co *Coordinator) gotRemote(c *chunk, r messages.MakeResult) {
	if c.survey = r.Survey; r.Mesh == nil || !c.needsMesh() || c.meshed {
		co.gotCells(c, nil, r.Survey)
		return
	}
	c.stored = nil
	co.move(c, messages.OnCells)
	co.move(c, messages.OnMeshStart)
	co.gotMeshResult(c, r.Mesh)
}

// dispatchRemote gives one remote worker a batch, if there is any to give.
func (co *Coordinator) dispatchRemote() bool {
	if !co.mayGenerate(&co.toShare) {
		return false
	}
	most := min(co.toShare.len(), co.remoteRoom())
	// A worker whose threads all have work waits for a whole batch.
	room, found := co.remote.Pick(func(r credit.Room) bool { return most > 0 && (r.Idle || most >= remoteBatchSize(r)) })
	if !found {
		return false
	}
	size := remoteBatchSize(room)
	jobs := takeUpTo(&co.toShare, size, min(most, 2*size), func(c *chunk) messages.GenerateJob {
		co.setAway(c, uint16(room.Worker+1))
		return messages.GenerateJob{Job: c.job(), Dig: c.needsCells()}
	})
	co.Send(Remote, room.Worker, &messages.Make{RemoteJob: co.remote.Lend(room.Worker, jobs, len(jobs), co.now).RemoteJob, Jobs: jobs})
	return true
}

func remoteBatchSize(r credit.Room) int {
	if r.UnitWork == 0 {
		return firstRemoteBatch
	}
	return int(min(max(remoteBatchTime/r.UnitWork, 1), 2*batchChunks))
}

// remoteRoom returns for how many more remote chunks' meshes the memory budget has room.
func (co *Coordinator) remoteRoom() int {
	if co.Memory == nil {
		return co.toShare.len()
	}
	heldBytes := co.meshBytesIn[messages.MeshReady] + co.meshBytesIn[messages.Uploading] + int64(co.chunksIn[messages.Meshing])*reservedMeshBytes
	return int((partFor(co.toShare.first(), co.Memory.OfViewer().Meshes)-heldBytes)/budget.CellsBytes) - co.away
}
