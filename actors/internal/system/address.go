package system

import (
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/yonder/yonder/messages"
)

// Receiver is the part of an actor that is particular to it.
type Receiver func(m messages.Message)

// Spec describes an actor.
type Spec struct {
	Name  string
	Stage Stage // The stage whose faults apply to it, if any.
	// Credits bound its mailbox, kind by kind. Bound is the most that may wait of all other messages.
	Credits []Credit
	Bound   int
	OnPanic OnPanic
	// New is called at the start and after each panic. State that is to outlive a restart is made outside it.
	New func(self *Address) Receiver
	// Mailbox is nil for an actor that runs on goroutines of its own.
	Mailbox *FrameMailbox
}

// Address is where an actor is reached, with its counters, which outlive its restarts.
type Address struct {
	spec     Spec
	group    *Group
	pid      *actor.PID
	callback Receiver
	closed   atomic.Bool
	stopped  chan struct{}
	probe    *probe

	faults []*armedFault

	mailbox           gauge // Its bound is the sum of the credits'.
	credits           []creditGauge
	working           atomic.Bool
	handled, restarts atomic.Int64

	// Only the actor itself and its supervisor, in turn, touch these.
	inHand       *envelope
	redeliveries int
	holding      bool // What it sends waits in outbox, as its message may yet be delivered again.
	outbox       []outgoing
	panicInside  string // The injected fault that the next Commit fires.
}

// envelope is a message with its sender. Proto.Actor's own headers would cost a map each.
type envelope struct {
	message messages.Message
	from    *Address
	sentAt  time.Duration
	credit  *gauge
}

type outgoing struct {
	to      *Address
	message messages.Message
}

// Spawn starts an actor. Every actor is started here.
func (g *Group) Spawn(spec Spec) *Address {
	spec.Name += g.suffix
	a := &Address{spec: spec, group: g, stopped: make(chan struct{}), probe: g.tracer.newProbe(spec.Name, true)}
	a.credits, a.faults = newCreditGauges(&spec), g.faultsOf(&spec)
	options := []actor.PropsOption{actor.WithGuardian(g.System)}
	if spec.Mailbox != nil {
		options = append(options, actor.WithMailbox(func() actor.Mailbox { return spec.Mailbox }))
	}
	a.pid = g.proto.Root.SpawnPrefix(actor.PropsFromProducer(func() actor.Actor { return &shell{Address: a} }, options...), spec.Name)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.actors = append(g.actors, a)
	return a
}

// Outside returns a sender for code that is no actor.
func (g *Group) Outside(name string) *Address {
	return &Address{spec: Spec{Name: name}, group: g, probe: g.tracer.newProbe(name+g.suffix, false)}
}

// WithReply returns a sender like a, whose answers go to reply. That runs in the
// actor that answers, so it must only hand them on.
func (a *Address) WithReply(reply Receiver) *Address {
	return &Address{spec: Spec{Name: a.spec.Name}, group: a.group, probe: a.probe, callback: reply}
}

// Name returns the actor's name.
func (a *Address) Name() string { return a.spec.Name }

// Sender returns who sent the message in hand. Only the actor may call it.
func (a *Address) Sender() *Address { return a.inHand.from }

// Send sends a message from the actor's own handler.
func (a *Address) Send(to *Address, m messages.Message) {
	if a.holding {
		a.outbox = append(a.outbox, outgoing{to, m})
	} else {
		a.Post(to, m)
	}
}

// Post sends a message in the actor's name, at once and from any goroutine. Every message is sent here.
func (a *Address) Post(to *Address, m messages.Message) {
	switch {
	case to.callback != nil:
		to.callback(m)
	case to.closed.Load():
		a.group.deadLetters.Add(1)
		a.probe.noteDeadLetter(to.probe, m)
	default:
		credit := to.creditOf(m)
		credit.add()
		to.mailbox.add()
		a.group.proto.Root.Send(to.pid, &envelope{m, a, a.probe.now(), credit})
	}
}

// BeginStop lets the actor finish what is in its mailbox, and then end.
func (a *Address) BeginStop() {
	if !a.closed.Swap(true) {
		a.group.proto.Root.Poison(a.pid)
	}
}

// Stop stops some actors, and waits for them to end.
func Stop(actors ...*Address) {
	for _, a := range actors {
		a.BeginStop()
	}
	for _, a := range actors {
		<-a.stopped
		a.group.forget(a)
	}
}
