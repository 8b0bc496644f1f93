package actors

import (
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// readerActor reads the save and the disk cache.
type readerActor struct {
	*storage
	self    *station
	builder world.Builder
}

func (a *readerActor) at(self *station) receiver { a.self = self; return a }

func (a *readerActor) receive(message messages.Message) {
	read := message.(*messages.Read)
	done := &messages.ReadDone{Reader: read.Reader}
	for _, job := range read.Jobs {
		answer, faults := a.loader.Load(&a.builder, job.Query)
		result := resultOf(job, answer)
		result.Keep = result.Keep && len(faults) == 0 // The fault may pass.
		done.Results, done.Faults = append(done.Results, result), append(done.Faults, faults...)
	}
	a.self.send(a.cache, done)
}

// writerActor alone writes the save.
type writerActor struct {
	*storage
	self *station
}

func (a *writerActor) at(self *station) receiver { a.self = self; return a }

func (a *writerActor) receive(message messages.Message) {
	commit := message.(*messages.Commit)
	err := a.loader.Save.Commit(&save.Batch{Records: patch.Records(commit.Chunks), Player: commit.Player})
	a.self.send(a.editor, &messages.Committed{Commit: *commit, Err: err})
}

// spillerActor alone writes the disk cache, so that an autosave never waits behind it.
type spillerActor struct {
	*storage
	self *station
}

func (a *spillerActor) at(self *station) receiver { a.self = self; return a }

func (a *spillerActor) receive(message messages.Message) {
	a.loader.Disk.Put(message.(*messages.Spill).Chunks)
	a.self.send(a.cache, &messages.Spilled{})
}
