package actors

import (
	"fmt"
	"runtime/debug"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/messages"
)

// onPanic is what becomes of the message in hand when an actor panics.
type onPanic uint8

const (
	// redeliver hands it to the restarted actor ahead of the mailbox, a few times.
	redeliver onPanic = iota
	// returnWork gives it back to the coordinator, which tries its chunks one by one.
	returnWork
	// failEngine is for actors whose state a panic may have left broken.
	failEngine
)

const mostRedeliveries = 8

// shell is one incarnation of an actor.
type shell struct {
	*station
	receiver receiver
}

// Receive implements actor.Actor.
func (a *shell) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *letter:
		a.probe.open(m, a.depth.Add(-1))
		a.redeliveries = 0
		a.handle(m.message)
	case messages.Message:
		a.depth.Add(-1)
		a.redeliveries = 0
		a.handle(m)
	case *actor.Started:
		if a.inHand != nil {
			a.handle(a.inHand)
		}
	case *actor.Stopped:
		close(a.stopped)
	}
}

// crash is a panic on its way to the supervisor.
type crash struct {
	station *station
	reason  string
	stack   []byte
}

func (a *shell) handle(m messages.Message) {
	defer func() {
		if reason := recover(); reason != nil {
			panic(&crash{a.station, fmt.Sprint(reason), debug.Stack()})
		}
	}()
	a.inHand = m
	a.probe.begin(m)
	if a.receiver == nil {
		a.receiver = a.make(a.station)
	}
	a.system.faults.apply(a.stage, a.system.closing)
	a.receiver.receive(m)
	a.probe.end(trace.KindMessage)
	a.inHand = nil
	a.handled.Add(1)
}

// HandleFailure implements actor.SupervisorStrategy. It runs while the failed
// actor is suspended, and always restarts it.
func (s *system) HandleFailure(_ *actor.ActorSystem, supervisor actor.Supervisor, child *actor.PID, _ *actor.RestartStatistics, reason, _ any) {
	if c, ok := reason.(*crash); ok {
		s.crashed(c)
	}
	supervisor.RestartChildren(child)
}

func (s *system) crashed(c *crash) {
	st := c.station
	st.probe.noteCrash(c)
	st.restarts.Add(1)
	s.restarts.Add(1)
	s.log.Warn("an actor panicked, and is restarted", "actor", st.name, "reason", c.reason)
	s.log.Debug("the panic's stack", "actor", st.name, "stack", string(c.stack))
	if st.redeliveries++; st.onPanic == redeliver && st.redeliveries <= mostRedeliveries {
		return
	}
	lost := st.inHand
	st.inHand = nil
	if _, isLoad := lost.(*messages.Load); st.onPanic == returnWork || isLoad {
		st.send(s.lostWork, &messages.Crashed{Lost: lost, Reason: c.reason})
		return
	}
	s.failure.CompareAndSwap(nil, actorFailed(st.name, c.reason, c.stack))
}
