package system

import (
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// FrameMailbox is the render actor's mailbox. Any goroutine posts to it, and
// nothing runs until the main thread drains it.
type FrameMailbox struct {
	invoker   actor.MessageInvoker
	suspended bool

	mu           sync.Mutex
	system, user fifo
}

type fifo struct {
	items []any
	head  int
}

func (f *fifo) pop() any {
	if f.head == len(f.items) {
		return nil
	}
	item := f.items[f.head]
	f.items[f.head] = nil
	if f.head++; 2*f.head >= len(f.items) {
		rest := copy(f.items, f.items[f.head:])
		clear(f.items[rest:])
		f.items, f.head = f.items[:rest], 0
	}
	return item
}

// PostUserMessage implements actor.Mailbox.
func (m *FrameMailbox) PostUserMessage(message any) { m.post(&m.user, message) }

// PostSystemMessage implements actor.Mailbox.
func (m *FrameMailbox) PostSystemMessage(message any) { m.post(&m.system, message) }

func (m *FrameMailbox) post(to *fifo, message any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	to.items = append(to.items, message)
}

// RegisterHandlers implements actor.Mailbox.
func (m *FrameMailbox) RegisterHandlers(invoker actor.MessageInvoker, _ actor.Dispatcher) {
	m.invoker = invoker
}

// Start implements actor.Mailbox.
func (m *FrameMailbox) Start() {}

// UserMessageCount implements actor.Mailbox.
func (m *FrameMailbox) UserMessageCount() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.user.items) - m.user.head
}

// Drain runs queued messages until the budget is spent. It always tries one,
// so slow frames cannot starve uploads.
func (m *FrameMailbox) Drain(budget time.Duration) {
	for start := time.Now(); m.runNext() && time.Since(start) < budget; {
	}
}

func (m *FrameMailbox) next() (message any, isSystem bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if message = m.system.pop(); message != nil || m.suspended {
		return message, true
	}
	return m.user.pop(), false
}

func (m *FrameMailbox) runNext() (ran bool) {
	message, isSystem := m.next()
	if message == nil {
		return false
	}
	defer func() {
		if reason := recover(); reason != nil {
			m.invoker.EscalateFailure(reason, message)
			ran = true
		}
	}()
	switch message.(type) {
	case *actor.SuspendMailbox:
		m.suspended = true
	case *actor.ResumeMailbox:
		m.suspended = false
	default:
		if isSystem {
			m.invoker.InvokeSystemMessage(message)
		} else {
			m.invoker.InvokeUserMessage(message)
		}
	}
	return true
}
