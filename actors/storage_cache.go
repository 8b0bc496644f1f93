package actors

import (
	"slices"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
)

const (
	readBatchChunks = 16
	// Generated chunks beyond this many are not cached while the disk is behind.
	mostWaitingSpills = 512
	spillBatchChunks  = 64
)

// cacheActor answers loads from memory, and passes the rest to the readers.
type cacheActor struct {
	*storage
	self   *station
	engine *Engine
	edits  *patch.Index

	waiting     []messages.ReadJob
	idleReaders []int
	spills      []cache.Made
	spilling    bool
	flushing    bool
	reported    map[string]bool // Faults of the save that the log has had.
}

func newCacheActor(e *Engine, edits *patch.Index) *cacheActor {
	a := &cacheActor{storage: e.storage, engine: e, edits: edits, reported: map[string]bool{}}
	for i := range a.readers {
		a.idleReaders = append(a.idleReaders, i)
	}
	return a
}

func (a *cacheActor) at(self *station) receiver { a.self = self; return a }

func (a *cacheActor) receive(message messages.Message) {
	switch m := message.(type) {
	case *messages.Load:
		a.load(m.Jobs)
	case *messages.ReadDone:
		a.readDone(m)
	case *messages.Keep:
		a.keep(m.Chunks)
	case *messages.Spilled:
		a.spilling = false
	case *messages.Edited:
		a.edited(m)
	case *messages.Committed:
		a.edits.Saved(m.Chunks)
	case *messages.Flush:
		a.flushing, a.waiting = true, nil
	}
	a.dispatch()
}

func (a *cacheActor) load(jobs []messages.Job) {
	results := make([]messages.LoadResult, 0, len(jobs))
	for _, job := range jobs {
		read := messages.ReadJob{Job: job, Query: cache.Query{Key: job.Key}}
		read.Query.Edits, read.Query.Revision = a.edits.Around(job.Key)
		switch answer, answered := a.loader.Peek(read.Query); {
		case !answered && slices.ContainsFunc(read.Query.Edits, func(r patch.Ref) bool { return r.Unsaved != nil }):
			a.waiting = slices.Insert(a.waiting, 0, read) // A fresh edit jumps the queue.
		case !answered:
			a.waiting = append(a.waiting, read)
		default:
			results = append(results, resultOf(read, answer))
			if answer.Chunk == nil {
				a.misses.Add(1)
			} else if answer.Survey.Kind != lod.Air { // The air round imported land is in no cache.
				a.memoryHits.Add(1)
			}
		}
	}
	if len(results) > 0 {
		a.self.send(a.engine.coordinator, &messages.Loaded{Results: results})
	}
}

func resultOf(job messages.ReadJob, a cache.Answer) messages.LoadResult {
	return messages.LoadResult{
		Job: job.Job, Chunk: a.Chunk, Survey: a.Survey, Patches: a.Patch, Keep: a.Chunk == nil, Stamp: job.Query.Revision,
	}
}

func (a *cacheActor) readDone(m *messages.ReadDone) {
	a.idleReaders = append(a.idleReaders, m.Reader)
	for _, fault := range m.Faults {
		if text := fault.Error(); !a.reported[text] {
			a.reported[text] = true
			a.warn(&a.readWarning, text)
		}
	}
	for _, result := range m.Results {
		if result.Chunk != nil {
			a.diskHits.Add(1)
		} else {
			a.misses.Add(1)
		}
	}
	if !a.flushing {
		a.self.send(a.engine.coordinator, &m.Loaded)
	}
}

func (a *cacheActor) keep(chunks []messages.KeptChunk) {
	for _, kept := range chunks {
		surveyed := cache.Surveyed{Chunk: kept.Chunk, Survey: kept.Survey}
		a.loader.Memory.PutChunk(kept.Key, kept.Stamp, surveyed)
		if disk := a.loader.Disk; disk != nil && kept.Stamp == 0 && disk.Worth(kept.Cost) && len(a.spills) < mostWaitingSpills {
			a.spills = append(a.spills, cache.Made{Key: kept.Key, Surveyed: surveyed})
		}
	}
}

func (a *cacheActor) edited(m *messages.Edited) {
	a.edits.Record(m.Delta.Changed...)
	if len(m.Delta.Stale) > 0 {
		a.self.send(a.engine.coordinator, &messages.Invalidate{Chunks: m.Delta.Stale})
	}
	if m.Finished > 0 {
		a.self.send(a.engine.render, &messages.EditsFinished{Count: m.Finished})
	}
}

// dispatch spends whatever credits have work waiting.
func (a *cacheActor) dispatch() {
	for len(a.waiting) > 0 && len(a.idleReaders) > 0 {
		last := len(a.idleReaders) - 1
		share := min((len(a.waiting)+last)/(last+1), readBatchChunks)
		read := &messages.Read{Reader: a.idleReaders[last], Jobs: slices.Clone(a.waiting[:share])}
		a.waiting, a.idleReaders = slices.Delete(a.waiting, 0, share), a.idleReaders[:last]
		a.self.send(a.readers[read.Reader], read)
	}
	if !a.spilling && (len(a.spills) >= spillBatchChunks || a.flushing && len(a.spills) > 0) {
		a.self.send(a.spiller, &messages.Spill{Chunks: a.spills})
		a.spills, a.spilling = nil, true
	}
	if a.flushing && !a.spilling && len(a.idleReaders) == len(a.readers) {
		a.flushing = false
		a.flushed <- nil
	}
}
