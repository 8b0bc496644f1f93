package actors

import (
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// Span starts a span of the program's own in the world's trace, and returns what
// ends it. Tracks and names must come from a small set. With no Observer it does nothing.
func (w *World) Span(track, name string) (end func()) { return w.host.Group.Span(track, name) }

// Actor is an actor of the program's own, which takes messages of type M. It is
// traced, inspected and listed in Mailboxes as Yonder's are. Any goroutine may use it.
type Actor[M any] struct {
	group         *system.Group
	address, from *system.Address
	credits       chan struct{}
}

// ownMessage carries a program's message. The trace names it after M.
type ownMessage[M any] struct{ value M }

func (*ownMessage[M]) Keys(func(world.ChunkKey) bool) {}

// Spawn starts an actor beside a world's, with room for bound messages. handle takes them one at a time.
func Spawn[M any](w *World, name string, bound int, handle func(M)) (*Actor[M], error) {
	if err := system.CheckRange("an actor's bound", int64(bound), 1, MaxWindow); err != nil {
		return nil, err
	}
	g := w.host.Group.NewGroup(1)
	a := &Actor[M]{group: g, from: g.Outside("main"), credits: make(chan struct{}, bound)}
	a.address = g.Spawn(system.Spec{Name: name, Bound: bound, OnPanic: system.FailGroup, New: func(*system.Address) system.Receiver {
		return func(m messages.Message) {
			<-a.credits
			g.RunCallback(name+" actor", func() { handle(m.(*ownMessage[M]).value) })
		}
	}})
	return a, nil
}

// Send posts a message. It reports false, and does nothing, if the mailbox is full or the actor is closed.
func (a *Actor[M]) Send(m M) bool {
	select {
	case <-a.group.Closing():
		return false
	default:
	}
	select {
	case a.credits <- struct{}{}:
		a.from.Post(a.address, &ownMessage[M]{m})
		return true
	default:
		return false
	}
}

// Close returns once the mailbox is empty, with the first panic of handle if it had one.
func (a *Actor[M]) Close() error {
	a.group.BeginClose()
	system.Stop(a.address)
	return a.group.Failure()
}
