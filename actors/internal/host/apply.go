package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

const (
	// EditCredits is how many batches may be on their way to every level.
	EditCredits = 1 << 14
	// MaxBatchChunks is how many chunks one batch may reach into.
	MaxBatchChunks = 1 << 15

	mostWaitingChunks = 4 * MaxBatchChunks
)

// ErrNotStored is the answer to Durable in a world that has no save to write to.
var ErrNotStored = errors.New("the world is a throwaway one or open for reading only, so its edits are not stored")

// gate holds the credits of callers from outside, and sees to it that whatever
// it has accepted is ahead of the Flush.
type gate struct {
	sync.Mutex
	shut     bool
	accepted uint64
	// waiting counts the batches that are not yet applied, and the chunks that they reach into.
	waiting, waitingChunks int
	// notes gathers what is to be stored while the editor has yet to take the last.
	notes         *messages.SaveNotes
	notesInFlight bool
}

// Answers is how an Apply's sender hears of it. Its methods run in the actor
// that answers, so they must only hand the news on.
type Answers interface {
	OnApplied(*messages.Applied)
	OnDurable(*messages.Durable)
}

// Apply hands the editor a batch that has been checked, unless there is no credit for it.
// It returns how many batches have now been accepted: this one has reached every level once as many have finished.
func (h *Host) Apply(m *messages.Apply, answers Answers) (accepted uint64, err error) {
	g, chunks := &h.gate, len(m.Layers)
	g.Lock()
	defer g.Unlock()
	switch {
	case g.shut:
		return 0, system.ErrShutDown
	case h.Group.Failure() != nil:
		return 0, h.Group.Failure()
	case g.accepted-h.cacheStatus.Get().finished >= EditCredits, g.waitingChunks+chunks > mostWaitingChunks:
		return 0, Overloaded("too many edits are waiting")
	case h.editorStatus.Get().unsavedBytes > h.Budget.OfWorld().Edits/2: // The rest is for the batches that the editor has yet to count.
		return 0, Overloaded("too many edits are waiting for the disk")
	}
	g.accepted, g.waiting, g.waitingChunks = g.accepted+1, g.waiting+1, g.waitingChunks+chunks
	h.outside.WithReply(func(answer messages.Message) {
		switch answer := answer.(type) {
		case *messages.Applied:
			h.applied(chunks, answer.Err)
			answers.OnApplied(answer)
		case *messages.Durable:
			answers.OnDurable(answer)
		}
	}).Post(h.editor, m)
	return g.accepted, nil
}

func (h *Host) applied(chunks int, refusal error) {
	// What a server will not take for now, or from this player, is its sender's to try again or to explain.
	if own, _ := errors.AsType[*Refusal](refusal); refusal != nil && (own == nil || own.Reason != Overload && own.Reason != Forbidden) {
		h.refusal.Set(&warning{fmt.Sprintf("An edit was not made. %v", refusal), time.Now()})
	}
	h.gate.Lock()
	defer h.gate.Unlock()
	h.gate.waiting, h.gate.waitingChunks = h.gate.waiting-1, h.gate.waitingChunks-chunks
}

// Accepted counts the batches that Apply has taken.
func (h *Host) Accepted() uint64 {
	h.gate.Lock()
	defer h.gate.Unlock()
	return h.gate.accepted
}

// SavePlayer stores the player with the next commit.
func (h *Host) SavePlayer(player *save.Player) {
	h.saveNotes(func(m *messages.SaveNotes) { m.Player = player })
}

// SaveNote stores a small record with the next commit, for save.Save.Note.
func (h *Host) SaveNote(name string, data json.RawMessage) {
	h.saveNotes(func(m *messages.SaveNotes) { m.Notes[name] = data })
}

func (h *Host) saveNotes(add func(*messages.SaveNotes)) {
	g := &h.gate
	g.Lock()
	defer g.Unlock()
	if g.shut {
		return
	}
	if g.notes == nil {
		g.notes = &messages.SaveNotes{Notes: map[string]json.RawMessage{}}
	}
	if add(g.notes); !g.notesInFlight {
		h.sendNotes()
	}
}

// sendNotes is called with the gate locked.
func (h *Host) sendNotes() {
	g := &h.gate
	if g.notesInFlight = g.notes != nil; !g.notesInFlight {
		return
	}
	h.outside.WithReply(func(messages.Message) {
		g.Lock()
		defer g.Unlock()
		h.sendNotes()
	}).Post(h.editor, g.notes)
	g.notes = nil
}

func (h *Host) shutGate() {
	h.gate.Lock()
	defer h.gate.Unlock()
	h.gate.shut = true
	h.sendNotes()
}

// Pending is the Answers that any goroutine can wait for.
type Pending struct {
	group            *system.Group
	applied, durable chan struct{}
	setbacks         chan error
	step             uint64
	refusal, loss    error
}

// NewPending returns the answers for one Apply.
func (h *Host) NewPending() *Pending {
	return &Pending{group: h.Group, applied: make(chan struct{}), durable: make(chan struct{}), setbacks: make(chan error, 1)}
}

// OnApplied implements Answers.
func (p *Pending) OnApplied(m *messages.Applied) {
	p.step, p.refusal = m.Step, m.Err
	if close(p.applied); m.Err != nil {
		p.OnDurable(&messages.Durable{Err: m.Err})
	}
}

// OnDurable implements Answers.
func (p *Pending) OnDurable(m *messages.Durable) {
	if !m.Retrying {
		p.loss = m.Err
		close(p.durable)
		return
	}
	select {
	case p.setbacks <- m.Err:
	default:
	}
}

// Answered is closed once the batch has been applied or refused.
func (p *Pending) Answered() <-chan struct{} { return p.applied }

// Applied waits for the first answer.
func (p *Pending) Applied(ctx context.Context) (step uint64, err error) {
	if err := p.await(ctx, p.applied, nil); err != nil {
		return 0, err
	}
	return p.step, p.refusal
}

// Durable waits for the second answer, or for a commit to fail.
func (p *Pending) Durable(ctx context.Context) error {
	if err := p.await(ctx, p.durable, p.setbacks); err != nil {
		return err
	}
	return p.loss
}

// await prefers an answer to any reason for giving up.
func (p *Pending) await(ctx context.Context, answered <-chan struct{}, setbacks <-chan error) (err error) {
	select {
	case <-answered:
	case err = <-setbacks:
	case <-p.group.Failed():
		err = p.group.Failure()
	case <-ctx.Done():
		err = ctx.Err()
	}
	select {
	case <-answered:
		return nil
	default:
		return err
	}
}
