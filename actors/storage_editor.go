package actors

import (
	"fmt"
	"reflect"
	"time"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

const (
	// retryPause is the wait after a failed commit.
	retryPause = 500 * time.Millisecond
	// flushAttempts is how many commits may fail before a shutdown gives up.
	flushAttempts = 4
)

// editorActor owns the edits until the writer has acknowledged them. A commit
// starts as soon as the last one has ended, and takes all that is dirty.
type editorActor struct {
	*storage
	self, timer *station
	edits       *patch.Editor
	history     patch.History

	player, savedPlayer *save.Player
	unfinished          int // Edits that have not reached the coarse levels.
	autosaveQueued      bool
	committing          bool
	pause               *time.Timer // Set while waiting to try again.
	flushing            bool
	flushFailures       int
}

func (a *editorActor) at(self *station) receiver { a.self = self; return a }

func (a *editorActor) receive(message messages.Message) {
	switch m := message.(type) {
	case *messages.Edit:
		a.publish(a.history.Do(a.edits, m.Change))
	case *messages.Undo:
		a.publish(a.history.Undo(a.edits))
	case *messages.Redo:
		a.publish(a.history.Redo(a.edits))
	case *messages.SavePlayer:
		a.playerInFlight.Store(false)
		if !reflect.DeepEqual(a.player, &m.Player) {
			a.player = &m.Player
			a.queueAutosave()
		}
	case *messages.Autosave:
		if m.Retry {
			a.pause = nil
		} else {
			a.autosaveQueued = false
		}
		a.autosave()
	case *messages.Committed:
		a.committed(m)
	case *messages.Flush:
		a.flushing = true
		a.autosave()
	}
	if a.stores() {
		a.unsavedChunks.Store(int64(a.edits.UnsavedCount()))
	}
}

func (a *editorActor) stores() bool { return a.loader.Save != nil && !a.loader.Save.ReadOnly() }

// publish shows an edit at level 0 at once. The other levels follow.
func (a *editorActor) publish(delta patch.Delta, err error) {
	if err != nil {
		a.warn(&a.readWarning, fmt.Sprintf("A block was not changed. %v", err))
	}
	if len(delta.Changed) > 0 {
		a.self.send(a.cache, &messages.Edited{Delta: delta})
	}
	a.unfinished++
	a.queueAutosave()
}

func (a *editorActor) queueAutosave() {
	if !a.autosaveQueued {
		a.autosaveQueued = true
		a.self.send(a.self, &messages.Autosave{})
	}
}

func (a *editorActor) autosave() {
	delta, err := a.edits.Coarsen()
	if len(delta.Changed) > 0 || a.unfinished > 0 {
		a.self.send(a.cache, &messages.Edited{Delta: delta, Finished: a.unfinished})
		a.unfinished = 0
	}
	switch {
	case a.committing || a.pause != nil:
	case err != nil:
		a.failed(err)
	case a.stores() && (a.edits.UnsavedCount() > 0 || a.player != a.savedPlayer):
		a.committing = true
		a.self.send(a.writer, &messages.Commit{Chunks: a.edits.Unsaved(), Player: a.player})
	default:
		a.endFlush(nil)
	}
}

func (a *editorActor) committed(m *messages.Committed) {
	a.committing = false
	if m.Err != nil {
		a.failed(m.Err)
		return
	}
	if a.writeWarning.Swap(nil) != nil {
		a.log.Info("saving works again")
	}
	a.loader.Memory.PutEdits(m.Chunks)
	a.edits.Saved(m.Chunks)
	a.savedPlayer = m.Player
	a.self.send(a.cache, m)
	a.autosave()
}

// failed keeps the edits, and tries again after a pause.
func (a *editorActor) failed(err error) {
	a.warn(&a.writeWarning, fmt.Sprintf("Cannot save; your changes are kept in memory and saving is being retried. %v", err))
	if a.flushing {
		if a.flushFailures++; a.flushFailures >= flushAttempts {
			a.endFlush(fmt.Errorf("the latest changes were not saved: %w", err))
			return
		}
	}
	timer, self := a.timer, a.self
	a.pause = time.AfterFunc(retryPause, func() { timer.send(self, &messages.Autosave{Retry: true}) })
}

func (a *editorActor) endFlush(err error) {
	if a.flushing {
		a.flushing, a.committing = false, true // Nothing may start after the answer.
		a.flushed <- err
	}
}
