// Package system runs Yonder's actors on Proto.Actor. It owns their addresses,
// mailboxes, supervision, injected faults and the recording of their messages,
// and knows nothing of what any of them does.
package system

import (
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/yonder/yonder/actors/internal/trace"
)

// MaxThreads bounds every pool of workers.
const MaxThreads = 256

// DefaultThreads is one for each core. It is read before a viewer has had a chance to raise GOMAXPROCS.
var DefaultThreads = min(runtime.GOMAXPROCS(0), MaxThreads)

// Tracer is where a system records its messages.
type Tracer struct {
	Recorder *trace.Recorder
	OnCrash  func(actor, text string)
}

// System is a set of actors that can reach each other: a world and its viewers, or an import.
type System struct {
	Log *slog.Logger

	proto       *actor.ActorSystem
	faults      []*armedFault
	tracer      *Tracer // May be nil.
	deadLetters atomic.Int64

	mu     sync.Mutex
	actors []*Address
}

// New returns a system with no actor. The log and the tracer may be nil.
func New(log *slog.Logger, faults []Fault, tracer *Tracer) *System {
	discard := slog.New(slog.DiscardHandler)
	if log == nil {
		log = discard
	}
	s := &System{Log: log, faults: arm(faults), tracer: tracer, proto: actor.NewActorSystem(
		actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return discard }),
		// The first dead letter starts a goroutine that sleeps this long.
		actor.WithDeadLetterThrottleInterval(time.Millisecond),
	)}
	s.proto.EventStream.Subscribe(func(event any) {
		if _, ok := event.(*actor.DeadLetterEvent); ok {
			s.deadLetters.Add(1)
		}
	})
	return s
}

// DeadLetters counts messages to actors that had stopped.
func (s *System) DeadLetters() int64 { return s.deadLetters.Load() }

// Recorder returns nil if there is no trace.
func (s *System) Recorder() *trace.Recorder {
	if s.tracer == nil {
		return nil
	}
	return s.tracer.Recorder
}

// Span starts a span on a track of the trace, if there is one, and returns what ends it.
func (s *System) Span(track, name string) (end func()) {
	if s.tracer == nil {
		return func() {}
	}
	return s.tracer.Span(track, name)
}

// Span starts a span on a track of the trace, and returns what ends it.
func (t *Tracer) Span(track, name string) (end func()) {
	r := t.Recorder
	start := r.Now()
	return func() {
		r.Add(trace.Event{Timing: trace.Timing{Kind: trace.KindSpan, Start: start, End: r.Now()}, Track: r.Name(track), Name: r.Name(name)}, nil)
	}
}

// Mailbox describes one actor.
type Mailbox struct {
	Name                   string
	Depth, MaxDepth, Bound int
	Handled, Restarts      int64
	Credits                []CreditUse
	// InHand is how long it has been on its current message, if it is traced.
	InHand time.Duration
}

// Mailboxes describes every running actor.
func (s *System) Mailboxes() []Mailbox {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := make([]Mailbox, len(s.actors))
	for i, a := range s.actors {
		list[i] = Mailbox{
			Name: a.spec.Name, Depth: int(a.mailbox.depth.Load()), MaxDepth: int(a.mailbox.maxDepth.Load()),
			Handled: a.handled.Load(), Restarts: a.restarts.Load(), InHand: a.probe.inHand(),
		}
		list[i].Credits, list[i].Bound = a.creditUses()
	}
	return list
}

func (s *System) forget(a *Address) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.actors = slices.DeleteFunc(s.actors, func(other *Address) bool { return other == a })
}

// Group is actors that stop together and fail together, such as one viewer's.
type Group struct {
	*System
	suffix   string
	closing  chan struct{}
	close    func()
	failed   chan struct{}
	failure  atomic.Pointer[error]
	restarts atomic.Int64
}

// NewGroup returns a group. From the second of its kind on, its number ends its actors' names.
func (s *System) NewGroup(number int) *Group {
	g := &Group{System: s, closing: make(chan struct{}), failed: make(chan struct{})}
	g.close = sync.OnceFunc(func() { close(g.closing) })
	if number > 1 {
		g.suffix = fmt.Sprintf("@%d", number)
	}
	return g
}

// Suffix returns what ends the names of the group's actors.
func (g *Group) Suffix() string { return g.suffix }

// BeginClose tells all who wait on the group that it is about to stop.
func (g *Group) BeginClose() { g.close() }

// Closing is closed by BeginClose.
func (g *Group) Closing() <-chan struct{} { return g.closing }

// Fail records what the group cannot go on after, unless it has failed already.
func (g *Group) Fail(err error) {
	if g.failure.CompareAndSwap(nil, &err) {
		close(g.failed)
	}
}

// Failed is closed once Failure is set.
func (g *Group) Failed() <-chan struct{} { return g.failed }

// Failure returns why the group cannot go on, or nil.
func (g *Group) Failure() error {
	if failure := g.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// Restarts counts the panics of the group's actors.
func (g *Group) Restarts() int64 { return g.restarts.Load() }

// Published is a copy of an actor's counters, for any goroutine to read.
type Published[T any] struct {
	mu    sync.Mutex
	value T
}

// Set replaces the copy.
func (p *Published[T]) Set(value *T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.value = *value
}

// Get returns the copy.
func (p *Published[T]) Get() T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.value
}
