package actors

import (
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/yonder/yonder/messages"
)

// receiver is the part of an actor that is particular to it.
type receiver interface {
	receive(m messages.Message)
}

type receiverFunc func(m messages.Message)

func (f receiverFunc) receive(m messages.Message) { f(m) }

// stationSpec describes an actor.
type stationSpec struct {
	name    string
	stage   Stage // The faults that apply to it, if any.
	bound   int   // The most messages that credits let into its mailbox.
	onPanic onPanic
	// make is called at the start and after each panic.
	make    func(self *station) receiver
	mailbox actor.Mailbox // Nil means one that runs on goroutines of its own.
}

// station is an actor's address and counters, which outlive its restarts.
type station struct {
	stationSpec
	system  *system
	pid     *actor.PID
	closed  atomic.Bool
	stopped chan struct{}
	probe   *probe

	depth, maxDepth   atomic.Int64
	handled, restarts atomic.Int64

	// Only the actor itself and its supervisor, in turn, touch these.
	inHand       messages.Message
	redeliveries int
}

// system is a Proto.Actor system, with the supervision of all its actors.
type system struct {
	root     *actor.RootContext
	log      *slog.Logger
	faults   *faultPlan
	observer *Observer // May be nil.
	closing  chan struct{}
	// lostWork is where a crashed actor's jobs go back to.
	lostWork    *station
	failure     atomic.Pointer[Error]
	restarts    atomic.Int64
	deadLetters atomic.Int64

	mu       sync.Mutex
	stations []*station
}

func newSystem(log *slog.Logger, faults []Fault, observer *Observer) *system {
	proto := actor.NewActorSystem(
		actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }),
		// The first dead letter starts a goroutine that sleeps this long.
		actor.WithDeadLetterThrottleInterval(time.Millisecond),
	)
	s := &system{root: proto.Root, log: log, faults: newFaultPlan(faults), observer: observer, closing: make(chan struct{})}
	observer.watchSystem(s)
	proto.EventStream.Subscribe(func(event any) {
		if _, ok := event.(*actor.DeadLetterEvent); ok {
			s.deadLetters.Add(1)
		}
	})
	return s
}

// outside returns a sender for code that is no actor.
func (s *system) outside(name string) *station {
	return &station{stationSpec: stationSpec{name: name}, system: s, probe: s.observer.newProbe(name, false)}
}

// spawn starts an actor. Every actor is started here.
func (s *system) spawn(spec stationSpec) *station {
	st := &station{stationSpec: spec, system: s, stopped: make(chan struct{}), probe: s.observer.newProbe(spec.name, true)}
	options := []actor.PropsOption{actor.WithGuardian(s)}
	if spec.mailbox != nil {
		options = append(options, actor.WithMailbox(func() actor.Mailbox { return spec.mailbox }))
	}
	st.pid = s.root.SpawnPrefix(actor.PropsFromProducer(func() actor.Actor { return &shell{station: st} }, options...), spec.name)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stations = append(s.stations, st)
	return st
}

// send posts a message. Every message is sent here.
func (st *station) send(to *station, m messages.Message) {
	if to.closed.Load() {
		st.system.deadLetters.Add(1)
		st.probe.noteDeadLetter(to.probe, m)
		return
	}
	depth := to.depth.Add(1)
	for most := to.maxDepth.Load(); depth > most && !to.maxDepth.CompareAndSwap(most, depth); {
		most = to.maxDepth.Load()
	}
	if st.probe != nil {
		st.system.root.Send(to.pid, st.probe.postmark(m))
	} else {
		st.system.root.Send(to.pid, m)
	}
}

// stop lets the actor finish what is in its mailbox, and waits for it to end.
func (st *station) stop() {
	st.beginStop()
	st.awaitStop()
}

func (st *station) beginStop() {
	if !st.closed.Swap(true) {
		st.system.root.Poison(st.pid)
	}
}

func (st *station) awaitStop() {
	<-st.stopped
	s := st.system
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stations = slices.DeleteFunc(s.stations, func(other *station) bool { return other == st })
}
