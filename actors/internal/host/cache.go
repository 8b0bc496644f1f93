package host

import (
	"log/slog"
	"slices"
	"time"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

const (
	readBatchChunks  = 16
	spillBatchChunks = 64
)

// cacheActor knows the newest revision of every chunk of edits. It answers the
// viewers' loads from memory, passes the rest to the readers, and tells subscribers of changes.
type cacheActor struct {
	self      *system.Address
	loader    *cache.Loader
	streams   bool
	log       *slog.Logger
	status    cacheStatus
	published *system.Published[cacheStatus]
	reported  map[string]bool // Faults of the save that the log has had.

	edits       *patch.Index
	regions     *regionIndex // Nil if the save was opened with no edit.
	subscribers subscribers

	waiting     []waitingRead
	readers     []reader
	idleReaders []int

	diskWriter *system.Address
	spills     []cache.Made
	// Generated chunks beyond mostSpills are not cached while the disk is behind.
	mostSpills int
	spilling   bool
	flusher    *system.Address
}

type waitingRead struct {
	viewer *system.Address
	job    messages.ReadJob
}

type reader struct {
	address *system.Address
	viewer  *system.Address // Whose jobs it has. Nil once that has left.
}

func newCacheActor(loader *cache.Loader, streams bool, published *system.Published[cacheStatus], log *slog.Logger) *cacheActor {
	return &cacheActor{
		loader: loader, streams: streams, published: published, log: log,
		reported: map[string]bool{}, edits: patch.NewIndex(nil), subscribers: subscribers{},
	}
}

func (a *cacheActor) addReader(address *system.Address) {
	a.idleReaders, a.readers = append(a.idleReaders, len(a.readers)), append(a.readers, reader{address: address})
}

func (a *cacheActor) start(self *system.Address) system.Receiver {
	a.self = self
	return func(m messages.Message) {
		a.handle(self.Sender(), m)
		a.dispatch()
		a.status.unwrittenChunks = len(a.spills)
		a.published.Set(&a.status)
	}
}

func (a *cacheActor) handle(from *system.Address, message messages.Message) {
	if missing := a.regions.missing(message); len(missing) > 0 {
		a.self.Commit()
		a.regions.park(from, message, missing)
		return
	}
	switch m := message.(type) {
	case *messages.Load:
		a.load(from, m)
		return
	case *messages.FindEdits:
		a.self.Send(from, a.find(m))
	case *messages.Keep:
		for _, kept := range m.Chunks {
			a.loader.Memory.PutChunk(kept.Key, kept.Stamp, cache.Surveyed{Chunk: kept.Chunk, Survey: kept.Survey})
		}
	}
	a.self.Commit()
	switch m := message.(type) {
	case *messages.Keep:
		a.spill(m.Chunks)
	case *messages.ReadDone:
		a.readDone(m)
	case *messages.Spilled:
		a.spilling, a.status.writingChunks = false, 0
	case *messages.Edited:
		a.edits.Record(m.Delta.Changed...)
		a.status.finished += uint64(m.Finished)
		a.subscribers.note(m.Delta)
	case *messages.Committed:
		a.edits.Saved(m.Chunks)
	case *messages.RegionsListed:
		a.edits.AddSaved(m.Saved)
		a.report(m.Faults)
		for _, p := range a.regions.listed(m.Regions) {
			a.handle(p.from, p.message)
		}
	case *messages.RegionsDropped:
		a.regions.drop(m.Regions)
		a.regions.want(a.subscribers.noteDropped(m.Regions))
	case *messages.LandChanged:
		a.landChanged(from, m)
	case *messages.Subscribe:
		a.subscribers.add(from, m)
		a.regions.watch(m.Box)
	case *messages.ChangesTaken:
		a.subscribers.credit(from)
	case *messages.Unsubscribe:
		a.forget(from)
	case *messages.Flush:
		a.flusher, a.waiting = from, nil
	}
}

func (a *cacheActor) load(viewer *system.Address, m *messages.Load) {
	results := make([]messages.LoadResult, 0, len(m.Jobs))
	var urgent, reads []waitingRead
	status := a.status
	for i, job := range m.Jobs {
		read := messages.ReadJob{Job: job, Query: cache.Query{Key: job.Key, SkipBuried: !m.Dig[i]}, Dig: m.Dig[i]}
		read.Query.Edits, read.Query.Revision = a.edits.Around(job.Key)
		answer, answered := a.loader.Peek(read.Query)
		switch answered = answered && (answer.Chunk != nil || !a.streams); {
		case !answered && slices.ContainsFunc(read.Query.Edits, func(r patch.Ref) bool { return r.Unsaved != nil }):
			urgent = append(urgent, waitingRead{viewer, read}) // A fresh edit jumps the queue.
		case !answered:
			reads = append(reads, waitingRead{viewer, read})
		default:
			if results = append(results, resultOf(read, answer)); answer.Chunk == nil {
				status.misses++
			} else if answer.Survey.Kind != lod.Air { // The air round imported land is in no cache.
				status.memoryHits++
			}
		}
	}
	if len(results) > 0 {
		a.self.Send(viewer, &messages.Loaded{Results: results})
	}
	a.self.Commit()
	a.status, a.waiting = status, append(slices.Insert(a.waiting, 0, urgent...), reads...)
}

func resultOf(job messages.ReadJob, a cache.Answer) messages.LoadResult {
	return messages.LoadResult{
		Job: job.Job, Chunk: a.Chunk, Survey: a.Survey, Patches: a.Patch, Rejected: a.Rejected, Keep: a.Chunk == nil && !a.Rejected, Stamp: job.Query.Revision,
	}
}

func (a *cacheActor) find(m *messages.FindEdits) *messages.EditsFound {
	found := &messages.EditsFound{Unsaved: patch.Layers{}}
	for _, key := range m.Chunks {
		if grid := a.edits.Ref(key).Unsaved; grid != nil {
			found.Unsaved[key] = grid
		}
	}
	if m.Region != nil {
		for _, ref := range a.edits.Unsaved() {
			if save.RegionOf(ref.Key) == *m.Region {
				found.Unsaved[ref.Key] = ref.Unsaved
			}
		}
	}
	return found
}

func (a *cacheActor) readDone(m *messages.ReadDone) {
	a.idleReaders = append(a.idleReaders, m.Reader)
	a.report(m.Faults)
	for _, result := range m.Results {
		if result.Chunk != nil {
			a.status.diskHits++
		} else if !result.Rejected {
			a.status.misses++
		}
	}
	if viewer := a.readers[m.Reader].viewer; viewer != nil {
		a.self.Send(viewer, &m.Loaded)
	}
}

func (a *cacheActor) report(faults []error) {
	for _, fault := range faults {
		if text := fault.Error(); !a.reported[text] && a.flusher == nil {
			a.reported[text], a.status.damage = true, warning{text, time.Now()}
			a.log.Warn(text)
		}
	}
}

func (a *cacheActor) spill(chunks []messages.KeptChunk) {
	for _, kept := range chunks {
		if disk := a.loader.Disk; disk != nil && kept.Stamp == 0 && disk.Worth(kept.Cost) && len(a.spills) < a.mostSpills {
			a.spills = append(a.spills, cache.Made{Key: kept.Key, Surveyed: cache.Surveyed{Chunk: kept.Chunk, Survey: kept.Survey}})
		}
	}
}

// forget drops all that was on its way to a subscriber that has left.
func (a *cacheActor) forget(subscriber *system.Address) {
	delete(a.subscribers, subscriber)
	a.regions.forget(subscriber)
	a.waiting = slices.DeleteFunc(a.waiting, func(r waitingRead) bool { return r.viewer == subscriber })
	for i := range a.readers {
		if a.readers[i].viewer == subscriber {
			a.readers[i].viewer = nil
		}
	}
}

// dispatch spends whatever credits have work waiting.
func (a *cacheActor) dispatch() {
	a.subscribers.send(a.self, a.status.finished)
	a.regions.send(a.self)
	for len(a.waiting) > 0 && len(a.idleReaders) > 0 {
		last := len(a.idleReaders) - 1
		read := &messages.Read{Reader: a.idleReaders[last]}
		r := &a.readers[read.Reader]
		r.viewer = a.waiting[0].viewer
		for _, w := range a.waiting[:min((len(a.waiting)+last)/(last+1), readBatchChunks)] {
			if w.viewer != r.viewer {
				break
			}
			read.Jobs = append(read.Jobs, w.job)
		}
		a.waiting, a.idleReaders = slices.Delete(a.waiting, 0, len(read.Jobs)), a.idleReaders[:last]
		a.self.Send(r.address, read)
	}
	if !a.spilling && (len(a.spills) >= min(spillBatchChunks, a.mostSpills) || a.flusher != nil && len(a.spills) > 0) {
		a.self.Send(a.diskWriter, &messages.Spill{Chunks: a.spills})
		a.spills, a.spilling, a.status.writingChunks = nil, true, len(a.spills)
	}
	if a.flusher != nil && !a.spilling && len(a.idleReaders) == len(a.readers) {
		a.self.Send(a.flusher, &messages.Durable{})
		a.flusher = nil
	}
}
