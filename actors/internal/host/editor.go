package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"time"

	"github.com/yonder/yonder/actors/internal/history"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

const (
	// retryPause is the wait after a failed commit.
	retryPause = 500 * time.Millisecond
	// flushAttempts is how many commits may fail before a shutdown gives up.
	flushAttempts = 4
	// Under a stream of small batches the editor rests between autosaves for this many
	// times what the last one took, so that they share the coarse levels' work.
	restFactor, mostRest = 10, 100 * time.Millisecond
)

// editorActor owns the edits until the writer has acknowledged them. An edit
// shows at level 0 at once. An autosave carries it to the other levels, and
// commits all that is dirty unless a commit is in flight.
type editorActor struct {
	self, cache *system.Address
	writer      *system.Address // Nil if edits are not stored.
	memory      *cache.Memory
	log         *slog.Logger
	published   *system.Published[editorStatus]

	edits   *patch.Editor
	history *history.History
	coarse  []patch.Delta // Made by an autosave, and not yet sent.
	// unfinished counts the batches that have not reached the coarse levels.
	unfinished int

	player, savedPlayer *save.Player
	notes               map[string]json.RawMessage
	// waiting is who hears of the next commit, and committing who hears of the one in flight.
	waiting, committing []*system.Address
	inFlight, paused    bool
	failure             string
	// With noRetry, a commit's failure is final, and answers all who wait from then on.
	noRetry      bool
	finalFailure error

	autosaveQueued bool
	restUntil      time.Time
	flushing       bool
	flushFailures  int
}

func (a *editorActor) start(self *system.Address) system.Receiver {
	a.self = self
	return a.receive
}

func (a *editorActor) receive(message messages.Message) {
	switch m := message.(type) {
	case *messages.Apply:
		a.apply(m)
	case *messages.Autosave:
		a.autosave(m)
	case *messages.SaveNotes:
		a.takeNotes(m)
	case *messages.Committed:
		a.self.Commit()
		a.committed(m)
	case *messages.Flush:
		a.self.Commit()
		a.flushing, a.waiting = true, append(a.waiting, a.self.Sender())
		a.queueAutosave()
	}
}

func (a *editorActor) apply(m *messages.Apply) {
	planned, err := a.history.Plan(m, a.edits, time.Now())
	a.self.Commit()
	a.unfinished++
	a.queueAutosave()
	if errors.Is(err, history.ErrTooLarge) {
		err = BadInput("the %v is refused: %v", m.Action, err)
	} else if errors.Is(err, history.ErrOvertaken) {
		err = Overloaded(err.Error())
	}
	if err != nil {
		a.self.Send(a.self.Sender(), &messages.Applied{Err: err})
		return
	}
	if planned.Edit != nil {
		a.history.Record(planned)
		if delta := a.edits.Commit(planned.Edit); len(delta.Changed) > 0 {
			a.self.Send(a.cache, &messages.Edited{Delta: delta})
		}
	}
	a.publish()
	a.self.Send(a.self.Sender(), &messages.Applied{Step: planned.Number})
	if a.writer == nil {
		a.self.Send(a.self.Sender(), &messages.Durable{Err: ErrNotStored})
	} else {
		a.waiting = append(a.waiting, a.self.Sender())
	}
}

// takeNotes can be repeated.
func (a *editorActor) takeNotes(m *messages.SaveNotes) {
	a.self.Send(a.self.Sender(), &messages.Applied{})
	if a.writer == nil {
		return
	}
	if m.Player != nil && !reflect.DeepEqual(a.player, m.Player) {
		a.player = m.Player
	}
	if a.notes == nil {
		a.notes = map[string]json.RawMessage{}
	}
	maps.Copy(a.notes, m.Notes)
	if a.self.Commit(); a.dirty() {
		a.queueAutosave()
	}
}

func (a *editorActor) dirty() bool {
	return a.writer != nil && (a.edits.UnsavedCount() > 0 || a.history.UnsavedBytes() > 0 || a.player != a.savedPlayer || len(a.notes) > 0)
}

func (a *editorActor) publish() {
	const waiterBytes = 256
	status := editorStatus{unsavedChunks: a.edits.UnsavedCount(), failure: a.failure}
	if a.writer != nil { // With no disk to wait for, the edits are the world itself.
		status.unsavedBytes = a.history.UnsavedBytes() + a.edits.UnsavedBytes() + waiterBytes*int64(len(a.waiting))
	}
	a.published.Set(&status)
}

// queueAutosave goes behind the batches in the mailbox, so that they share the work.
func (a *editorActor) queueAutosave() {
	if !a.autosaveQueued {
		a.autosaveQueued = true
		a.remind(time.Until(a.restUntil), &messages.Autosave{})
	}
}

func (a *editorActor) remind(after time.Duration, m *messages.Autosave) {
	if self := a.self; after <= time.Millisecond {
		self.Send(self, m)
	} else {
		time.AfterFunc(after, func() { self.Post(self, m) })
	}
}

func (a *editorActor) autosave(m *messages.Autosave) {
	start := time.Now()
	delta, err := a.edits.Coarsen()
	if len(delta.Changed) > 0 {
		a.coarse = append(a.coarse, delta)
	}
	a.self.Commit()
	if took := time.Since(start); len(a.coarse) > 0 && took < mostRest {
		a.restUntil = time.Now().Add(min(restFactor*took, mostRest))
	}
	if m.Retry {
		a.paused = false
	} else {
		a.autosaveQueued = false
	}
	a.publish()
	for _, delta := range a.coarse {
		a.self.Send(a.cache, &messages.Edited{Delta: delta})
	}
	if a.unfinished > 0 {
		a.self.Send(a.cache, &messages.Edited{Finished: a.unfinished})
	}
	a.coarse, a.unfinished = nil, 0
	switch {
	case a.finalFailure != nil:
		a.answer(&a.waiting, &messages.Durable{Err: a.finalFailure})
	case a.inFlight || a.paused:
	case err != nil:
		a.failed(err)
	case a.dirty():
		a.self.Send(a.writer, &messages.Commit{Chunks: a.edits.Unsaved(), Player: a.player, Steps: a.history.Unsaved(), Notes: a.notes})
		a.inFlight, a.committing, a.waiting, a.notes = true, a.waiting, nil, nil
	default:
		a.answer(&a.waiting, &messages.Durable{})
	}
}

func (a *editorActor) answer(whom *[]*system.Address, m *messages.Durable) {
	for _, waiter := range *whom {
		a.self.Send(waiter, m)
	}
	if !m.Retrying {
		*whom = nil
	}
}

func (a *editorActor) committed(m *messages.Committed) {
	a.inFlight = false
	if m.Err != nil {
		notes := map[string]json.RawMessage{}
		maps.Copy(notes, m.Notes)
		maps.Copy(notes, a.notes)
		a.notes, a.waiting, a.committing = notes, append(a.committing, a.waiting...), nil
		a.failed(m.Err)
		return
	}
	if a.failure != "" {
		a.log.Info("saving works again")
	}
	a.memory.PutEdits(m.Chunks)
	a.edits.Saved(m.Chunks)
	a.history.Saved(len(m.Steps))
	a.savedPlayer, a.failure = m.Player, ""
	a.self.Send(a.cache, m)
	a.publish()
	if a.answer(&a.committing, &messages.Durable{}); a.dirty() || len(a.waiting) > 0 {
		a.queueAutosave()
	}
}

// failed keeps the edits, and tries again after a pause.
func (a *editorActor) failed(err error) {
	if a.noRetry {
		a.finalFailure = err
		a.answer(&a.waiting, &messages.Durable{Err: err})
		return
	}
	if text := fmt.Sprintf("Cannot save; your changes are kept in memory and saving is being retried. %v", err); text != a.failure {
		a.failure = text
		a.log.Warn(text)
	}
	a.publish()
	a.paused = true
	if a.flushing {
		if a.flushFailures++; a.flushFailures >= flushAttempts {
			a.answer(&a.waiting, &messages.Durable{Err: fmt.Errorf("the latest changes were not saved: %w", err)})
			return
		}
	}
	a.answer(&a.waiting, &messages.Durable{Err: err, Retrying: true})
	a.remind(retryPause, &messages.Autosave{Retry: true})
}
