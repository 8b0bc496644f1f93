package server

import (
	"errors"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

// batchLog follows one connection's batches from when they are accepted until their changes have been sent.
type batchLog struct {
	lastSerial uint64
	// open counts those that are neither refused nor durable.
	open     int
	unsynced []acceptedBatch
	durable  uint64
}

// acceptedBatch has reached every level once the world has finished as many batches as ordinal.
type acceptedBatch struct{ serial, ordinal uint64 }

// sync returns the last serial that has finished, and whether that is news.
func (l *batchLog) sync(finished uint64) (serial uint64, moved bool) {
	for ; len(l.unsynced) > 0 && l.unsynced[0].ordinal <= finished; l.unsynced = l.unsynced[1:] {
		serial, moved = l.unsynced[0].serial, true
	}
	return serial, moved
}

// batchAnswers passes the editor's answers to the hub.
type batchAnswers struct {
	server *Server
	peer   *peer
	serial uint64
}

func (a *batchAnswers) OnApplied(m *messages.Applied) {
	a.server.outside.Post(a.server.hub, &answered{peer: a.peer, serial: a.serial, applied: m})
}

// OnDurable says nothing while the disk fails. The client keeps the batch, and would send it again to a new server.
func (a *batchAnswers) OnDurable(m *messages.Durable) {
	if m.Err == nil {
		a.server.outside.Post(a.server.hub, &answered{peer: a.peer, serial: a.serial})
	}
}

func (h *hub) apply(p *peer, batch *messages.Apply, refusal error) {
	log := &p.batches
	if batch.Serial <= log.lastSerial || log.open >= link.BatchWindow {
		p.drop(violation("batches must come in order, and at most %d at a time", link.BatchWindow))
		return
	}
	var ordinal uint64
	if log.lastSerial = batch.Serial; refusal == nil {
		ordinal, refusal = h.host.Apply(batch, &batchAnswers{h.Server, p, batch.Serial})
		// One that is sent again may have been applied, so its client must not hear that it was not.
		if refusal != nil && !batch.FirstSent.IsZero() {
			h.leave(p, errBusy)
			p.drop(errBusy)
			return
		}
	}
	if refusal != nil {
		p.tell(&wire.ToClient{Answer: answerOf(batch.Serial, &messages.Applied{Err: refusal})})
		return
	}
	log.open, log.unsynced = log.open+1, append(log.unsynced, acceptedBatch{batch.Serial, ordinal})
}

var errBusy = &link.Error{Code: link.Busy, Cause: "the server is too busy"}

func (h *hub) answer(m *answered) {
	p := m.peer
	switch {
	case m.applied == nil:
		p.batches.open, p.batches.durable = p.batches.open-1, m.serial
		if p.queueUnhurried(link.Frame(&wire.ToClient{Durable: m.serial})); len(h.peers) <= crowdPlayers {
			p.outbox.Flush()
		}
		return
	case m.applied.Err != nil:
		p.batches.open--
	default:
		p.edits.Add(1)
	}
	p.tell(&wire.ToClient{Answer: answerOf(m.serial, m.applied)})
}

func answerOf(serial uint64, m *messages.Applied) *wire.Answer {
	answer := &wire.Answer{Serial: serial, Step: m.Step}
	if refusal, refused := errors.AsType[*host.Refusal](m.Err); refused {
		answer.Reason, answer.Cause = string(refusal.Reason), refusal.Cause
	} else if m.Err != nil {
		answer.Reason, answer.Cause = string(host.BadEdit), publicCause(m.Err)
	}
	return answer
}

// publicCause keeps the server's own paths from its players.
func publicCause(err error) string {
	if own, ok := errors.AsType[*save.Error](err); ok && host.IsDamage(err) {
		return link.Clean("on the server, "+own.Cause, link.MaxChatRunes)
	}
	if own, ok := errors.AsType[*link.Error](err); ok {
		return own.Cause
	}
	return "the server could not do that; its log says why"
}
