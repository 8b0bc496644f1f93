package host

import (
	"context"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// The actors of this file wait for a disk or a server. They keep no state, so any message can be handled again.

// newWriter returns the one actor that writes the save.
func newWriter(s *save.Save) func(*system.Address) system.Receiver {
	return func(self *system.Address) system.Receiver {
		return func(message messages.Message) {
			m := message.(*messages.Commit)
			err := s.Commit(&save.Batch{Records: patch.Records(m.Chunks), Player: m.Player, Steps: m.Steps, Notes: m.Notes})
			self.Send(self.Sender(), &messages.Committed{Commit: *m, Err: err})
		}
	}
}

// newCacheWriter returns the one actor that writes the disk cache, so that an autosave never waits behind it.
func newCacheWriter(l *cache.Loader) func(*system.Address) system.Receiver {
	return func(self *system.Address) system.Receiver {
		return func(m messages.Message) {
			l.Disk.Put(m.(*messages.Spill).Chunks)
			self.Send(self.Sender(), &messages.Spilled{})
		}
	}
}

// newIndexReader returns the actor that lists the save's edits, a region at a time.
func newIndexReader(s *save.Save) func(*system.Address) system.Receiver {
	return func(self *system.Address) system.Receiver {
		return func(m messages.Message) {
			listed := &messages.RegionsListed{Regions: m.(*messages.ListRegions).Regions}
			for _, region := range listed.Regions {
				saved, err := s.EditedIn(region)
				if listed.Saved = append(listed.Saved, saved...); err != nil {
					listed.Faults = append(listed.Faults, err)
				}
			}
			self.Send(self.Sender(), listed)
		}
	}
}

// newReader returns an actor that reads the save and the disk cache, or the server's ground.
func (h *Host) newReader(self *system.Address) system.Receiver {
	builder := new(world.Builder)
	return func(m messages.Message) {
		read := m.(*messages.Read)
		done := &messages.ReadDone{Reader: read.Reader}
		if h.Streams() {
			h.fetch(builder, read.Jobs, done)
		} else {
			h.load(builder, read.Jobs, done)
		}
		self.Send(self.Sender(), done)
	}
}

func (h *Host) load(b *world.Builder, jobs []messages.ReadJob, done *messages.ReadDone) {
	for _, job := range jobs {
		answer, faults := h.loader.Load(b, job.Query)
		result := resultOf(job, answer)
		result.Keep = result.Keep && len(faults) == 0 // The fault may pass.
		done.Results, done.Faults = append(done.Results, result), append(done.Faults, faults...)
	}
}

// fetch lays the edits over ground from the server. What cannot be had is drawn as air.
func (h *Host) fetch(b *world.Builder, jobs []messages.ReadJob, done *messages.ReadDone) {
	keys, dig := make([]world.ChunkKey, len(jobs)), make([]bool, len(jobs))
	for i, job := range jobs {
		keys[i], dig[i] = job.Key, job.Dig || len(job.Query.Edits) > 0
	}
	ground, err := h.ground(context.Background(), nil, keys, dig)
	if err != nil {
		done.Faults = []error{err}
	}
	for i, job := range jobs {
		found := cache.Surveyed{Survey: lod.Survey{Kind: lod.Air}}
		if err == nil {
			found = ground[i]
		}
		if len(job.Query.Edits) > 0 {
			p := &patch.Patch{Key: job.Key}
			for _, ref := range job.Query.Edits {
				p.Grids.Put(job.Key, ref.Key, ref.Unsaved)
			}
			found.Chunk, found.Survey.Kind, found.Survey.Finer = patched(b, found.Chunk, p), lod.Surface, true
		}
		done.Results = append(done.Results, messages.LoadResult{Job: job.Job, Chunk: found.Chunk, Survey: found.Survey, Rejected: found.Chunk == nil})
	}
}

// patched returns ground, which is nil for air, with edits laid over it.
func patched(b *world.Builder, ground *world.Chunk, p *patch.Patch) *world.Chunk {
	if ground == nil {
		b.Reset()
	} else {
		b.Load(ground)
	}
	p.Apply(b)
	return b.Build()
}
