package coord

import (
	"cmp"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
)

// The credits, which bound the mailboxes that the coordinator sends to.
const (
	// LoadCredits is how many jobs cache I/O may hold, beside an edit's.
	LoadCredits = 1024
	// UploadCredits is how many Uploads may wait in the upload actor's mailbox.
	UploadCredits = 4
)

const (
	// A batch keeps a worker busy for a millisecond or two: long enough to hide
	// the cost of its messages, and short enough for an edit to wait behind.
	batchChunks = 32
	// Chunks are loaded this many batches ahead of each worker.
	loadAheadBatches = 3
	// The upload actor holds the meshes of this many frames. The rest wait here,
	// where they can be reordered.
	uploadAheadFrames = 2
	uploadAheadChunks = 8192
	// Generation pauses while this much waits to be uploaded, as the camera may
	// move on first. With no device it goes on, within the memory budget.
	backlogBytes = 32 << 20
)

func (co *Coordinator) dispatch() {
	for i := range co.groups {
		co.advance(&co.groups[i])
	}
	co.dispatchUploads()
	co.dispatchLoads()
	co.sendNews()
	// Go runs the goroutine that was woken last on this core, where the cells
	// that were just made are still in cache.
	for co.running < co.mostRunning() && co.dispatchWork() {
	}
	for co.dispatchRemote() {
	}
}

// mostRunning leaves some cores to a device that is being opened, as no picture can come before it.
func (co *Coordinator) mostRunning() int {
	if co.deviceReady {
		return min(co.Threads, cmp.Or(co.mostWorkers, co.Threads))
	}
	return max(1, co.Threads*3/4)
}

func (co *Coordinator) sendNews() {
	if len(co.keeps) > 0 {
		co.Send(Cache, 0, &messages.Keep{Chunks: co.keeps})
		co.keeps = nil
	}
	for client, answers := range co.answers {
		co.Send(Client, client, &messages.Answers{Answers: answers})
	}
	clear(co.answers)

	r, last := &co.report, &co.reported
	r.Idle = co.tally.Pending == 0 && len(co.drops) == 0
	changed := r.CameraSerial != last.CameraSerial || r.Generation != last.Generation ||
		r.CameraSerial > 0 && (r.Idle != last.Idle || r.Idle && r.PlanSerial != last.PlanSerial)
	if co.mayReport && (changed || r.NoRoom || len(r.Outcomes)+len(r.Resident) > 0) {
		report := *r
		co.Send(Streamer, 0, &report)
		r.Outcomes, r.Resident, r.NoRoom = nil, nil, false
		*last, co.mayReport = *r, false
	}
}

// admits reports whether the best chunk of a queue may pass a limit on the
// stage ahead. A chunk that outranks all that wait there may go to twice the
// limit, and the cover, the surroundings and edits always pass.
func admits(from, ahead *queue, used, limit int64) bool {
	return from.len() > 0 &&
		(used < limit || from.best() >= lod.NearbyPriority || used < 2*limit && ahead.len() > 0 && from.best() > ahead.best())
}

func (co *Coordinator) dispatchLoads() {
	limit := int64(max((co.Threads+co.remote.Threads())*loadAheadBatches*batchChunks, co.LoadAheadChunks))
	used := func() int64 { return int64(co.loading + co.toGenerate.len() + co.toShare.len() + co.toMesh.len()) }
	// Wait for room for a whole batch, rather than send a message a chunk.
	if !admits(&co.toLoad, co.nextToGenerate(), used()+batchChunks, limit+1) || !co.mayLoad(batchChunks) {
		return
	}
	var load messages.Load
	for admits(&co.toLoad, co.nextToGenerate(), used(), limit) && (co.loading < LoadCredits || co.toLoad.first().inGroup) && co.mayLoad(1) {
		c := co.toLoad.first()
		co.move(c, messages.OnStart)
		co.loading++
		if c.suspect {
			co.Send(Cache, 0, &messages.Load{Jobs: []messages.Job{c.job()}, Dig: []bool{c.needsCells()}})
		} else {
			load.Jobs, load.Dig = append(load.Jobs, c.job()), append(load.Dig, c.needsCells())
		}
	}
	if len(load.Jobs) > 0 {
		co.Send(Cache, 0, &load)
	}
}

// dispatchWork gives one idle worker a batch, if there is any to give. Meshing
// goes first, as it frees memory and finishes what was begun.
func (co *Coordinator) dispatchWork() bool {
	editWaits := co.toGenerate.best() >= coarseEditPriority && co.toGenerate.best() > co.toMesh.best()
	switch room, toGenerate := co.meshRoom(), co.nextToGenerate(); {
	case room > 0 && !editWaits:
		m := &messages.Mesh{Worker: co.wake(&co.idleMeshers)}
		m.Jobs = takeBatch(co, &co.toMesh, room, func(c *chunk) messages.MeshJob {
			co.move(c, messages.OnMeshStart)
			return messages.MeshJob{Job: c.job(), Chunk: c.cells, Pack: co.packs(c)}
		})
		co.Send(Mesher, m.Worker, m)
	case co.mayGenerate(toGenerate):
		m := &messages.Generate{Worker: co.wake(&co.idleGenerators)}
		m.Jobs = takeBatch(co, toGenerate, toGenerate.len(), func(c *chunk) messages.GenerateJob {
			job := messages.GenerateJob{Job: c.job(), Dig: c.needsCells()}
			if c.stored != nil {
				job.Patches = c.stored.Patches
			}
			return job
		})
		co.Send(Generator, m.Worker, m)
	default:
		return false
	}
	return true
}

func (co *Coordinator) mayGenerate(q *queue) bool {
	return admits(q, &co.toUpload, co.meshBytesIn[messages.MeshReady]+int64(co.toCount.len())*packedBytes, backlogBytes) ||
		!co.deviceReady && !co.GPUMesher && q.len() > 0
}

// wake spends the credit of the worker that finished last, whose caches are warmest.
func (co *Coordinator) wake(idle *[]int) int {
	worker := (*idle)[len(*idle)-1]
	*idle = (*idle)[:len(*idle)-1]
	co.running++
	return worker
}

// takeBatch removes one worker's share of a queue.
func takeBatch[J any](co *Coordinator, q *queue, most int, job func(*chunk) J) []J {
	sharers := co.Threads - co.running + 1
	return takeUpTo(q, min(batchChunks, (q.len()+sharers-1)/sharers), min(most, 2*batchChunks), job)
}

// takeUpTo removes size chunks, and then up to most so as not to end in the middle
// of a column. It does not make an edit wait for other chunks.
func takeUpTo[J any](q *queue, size, most int, job func(*chunk) J) []J {
	jobs := make([]J, 0, size+4)
	for head := q.first(); ; {
		c := q.first()
		q.remove(c)
		jobs = append(jobs, job(c))
		if q.len() == 0 || c.suspect {
			return jobs
		}
		next := q.first()
		sameColumn := next.key.X == c.key.X && next.key.Z == c.key.Z && next.key.Level == c.key.Level
		full := len(jobs) >= size && !sameColumn || len(jobs) >= most
		if full || next.suspect || head.inGroup && (!next.inGroup || next.key.Level > 0 && head.key.Level == 0) {
			return jobs
		}
	}
}

func (co *Coordinator) dispatchUploads() {
	if co.uploadCredits == 0 {
		return
	}
	var items []messages.UploadItem
	if co.deviceReady {
		for i := range co.groups {
			items = co.takeIfReady(&co.groups[i], items)
		}
		for co.toUpload.len() > 0 && co.chunksIn[messages.Uploading] < uploadAheadChunks &&
			co.meshBytesIn[messages.Uploading] < uploadAheadFrames*co.UploadBudgetBytes {
			items = append(items, co.takeItem(co.toUpload.first()))
		}
		items = co.takeCounts(items)
	}
	if len(items)+len(co.drops) > 0 {
		co.Send(Uploader, 0, &messages.Upload{Generation: co.generation, Drops: co.drops, Items: items})
		co.drops = nil
		co.uploadCredits--
	}
}

func (co *Coordinator) takeItem(c *chunk) messages.UploadItem {
	c.sentMesh, c.sentCells = c.sentMesh || c.mesh != nil, c.sentCells || c.cells != nil
	co.move(c, messages.OnUploadStart)
	return messages.UploadItem{Job: c.job(), Mesh: c.mesh, Cells: c.cells}
}
