package system

import (
	"fmt"
	"runtime/debug"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/messages"
)

// OnPanic is what becomes of the message in hand when an actor panics.
type OnPanic uint8

const (
	// Redeliver hands it to the restarted actor ahead of the mailbox, a few times.
	// Nothing that the failed attempt sent leaves the actor. Its handler must do
	// whatever can fail first, and call Commit before a change that it cannot repeat.
	Redeliver OnPanic = iota
	// ReturnToSender gives it back in a messages.Crashed.
	ReturnToSender
	// FailGroup is for actors whose state any panic may have left broken.
	FailGroup
)

// MostRedeliveries is how often a message is delivered again before its group fails.
const MostRedeliveries = 8

// shell is one incarnation of an actor.
type shell struct {
	*Address
	receive Receiver
}

// Receive implements actor.Actor.
func (a *shell) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *envelope:
		a.working.Store(true)
		m.credit.depth.Add(-1)
		a.probe.arrived(m, a.mailbox.depth.Add(-1))
		a.inHand, a.redeliveries = m, 0
		a.handle()
	case *actor.Started:
		if a.inHand != nil {
			a.handle()
		}
	case *actor.Stopped:
		close(a.stopped)
	}
}

// crash is a panic on its way to the supervisor.
type crash struct {
	actor  *Address
	reason string
	stack  []byte
}

func (a *shell) handle() {
	defer func() {
		if reason := recover(); reason != nil {
			panic(&crash{a.Address, fmt.Sprint(reason), debug.Stack()})
		}
	}()
	a.holding = a.spec.OnPanic != FailGroup
	a.probe.begin(a.inHand.message)
	if end := a.probe.measure(a.spec.Name); end != nil {
		defer end()
	}
	if a.receive == nil {
		a.receive = a.spec.New(a.Address)
	}
	a.applyFaults()
	a.receive(a.inHand.message)
	a.Commit()
	a.probe.end(trace.KindMessage)
	a.inHand = nil
	a.handled.Add(1)
	a.working.Store(false)
}

// Commit ends the part of a handler that may be run again, and sends what that
// part sent. A panic after it fails the group, as the actor's state is then half changed.
func (a *Address) Commit() {
	if reason := a.panicInside; reason != "" {
		a.panicInside = ""
		panic(reason)
	}
	a.holding = false
	for _, out := range a.outbox {
		a.Send(out.to, out.message)
	}
	a.emptyOutbox()
}

func (a *Address) emptyOutbox() {
	clear(a.outbox)
	a.outbox = a.outbox[:0]
}

// HandleFailure implements actor.SupervisorStrategy. It runs while the failed
// actor is suspended, and always restarts it.
func (s *System) HandleFailure(_ *actor.ActorSystem, supervisor actor.Supervisor, child *actor.PID, _ *actor.RestartStatistics, reason, _ any) {
	if c, ok := reason.(*crash); ok {
		c.settle()
	}
	supervisor.RestartChildren(child)
}

// settle decides what becomes of the message in hand.
func (c *crash) settle() {
	a, g := c.actor, c.actor.group
	a.probe.noteCrash(c)
	a.restarts.Add(1)
	g.restarts.Add(1)
	g.Log.Warn("an actor panicked, and is restarted", "actor", a.spec.Name, "reason", c.reason)
	g.Log.Debug("the panic's stack", "actor", a.spec.Name, "stack", string(c.stack))
	repeatable := a.holding
	a.holding = false
	a.emptyOutbox()
	if a.redeliveries++; repeatable && a.spec.OnPanic == Redeliver && a.redeliveries <= MostRedeliveries {
		return
	}
	defer a.working.Store(false)
	lost := a.inHand
	a.inHand = nil
	// The coordinator can try a Load's chunks one by one, and set aside the one that is to blame.
	if _, isLoad := lost.message.(*messages.Load); repeatable && (a.spec.OnPanic == ReturnToSender || isLoad) {
		a.Send(lost.from, &messages.Crashed{Lost: lost.message, Reason: c.reason})
		return
	}
	g.Fail(actorFailed(a.spec.Name, c.reason, c.stack))
}

// RunCallback runs a function of the embedding program's. If that panics the
// group fails, with an error that names the function and not an actor.
func (g *Group) RunCallback(name string, callback func()) {
	defer func() {
		if reason := recover(); reason != nil {
			g.Fail(callbackFailed(name, fmt.Sprint(reason), debug.Stack()))
		}
	}()
	callback()
}
