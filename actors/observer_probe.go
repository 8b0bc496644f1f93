package actors

import (
	"reflect"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// letter is a message with its postmark. Proto.Actor's own headers would cost a map each.
type letter struct {
	message messages.Message
	from    trace.Name
	sentAt  time.Duration
}

// probe records one station's messages. It is nil when there is no observer.
type probe struct {
	observer *Observer
	track    trace.Name
	// busySince is when the message in hand was begun, or zero.
	busySince atomic.Int64

	// Only the actor and its supervisor, in turn, touch the rest.
	event   trace.Event
	keys    []world.ChunkKey
	collect func(world.ChunkKey) bool
	types   map[reflect.Type]trace.Name
	// after, if it is set, sees the chunks of each message once it has been handled.
	after func([]world.ChunkKey)
}

func (o *Observer) newProbe(name string, isActor bool) *probe {
	if o == nil {
		return nil
	}
	if isActor {
		o.recorder.AddActor(name)
	}
	p := &probe{observer: o, track: o.recorder.Name(name), types: map[reflect.Type]trace.Name{}}
	p.collect = func(key world.ChunkKey) bool {
		p.keys = append(p.keys, key)
		return len(p.keys) < trace.MaxKeys
	}
	return p
}

// postmark may be called by any goroutine.
func (p *probe) postmark(m messages.Message) *letter {
	return &letter{m, p.track, p.observer.recorder.Now()}
}

// noteDeadLetter may be called by any goroutine.
func (p *probe) noteDeadLetter(to *probe, m messages.Message) {
	if p == nil {
		return
	}
	r := p.observer.recorder
	now := r.Now()
	r.Add(trace.Event{
		Timing: trace.Timing{Kind: trace.KindDeadLetter, Start: now, End: now}, Track: to.track, From: p.track, Name: r.Name(typeName(m)),
	}, nil)
}

func typeName(m messages.Message) string { return reflect.Indirect(reflect.ValueOf(m)).Type().Name() }

// open notes where the next message came from, and how many still wait behind it.
func (p *probe) open(l *letter, depth int64) {
	p.event.From, p.event.Start, p.event.Value = l.from, l.sentAt, depth
}

// begin reads the message before its handler can pass it on. A message that is
// handled again after a crash has waited since its last attempt.
func (p *probe) begin(m messages.Message) {
	if p == nil {
		return
	}
	e, now := &p.event, p.observer.recorder.Now()
	e.Track, e.Waited, e.Start = p.track, now-e.Start, now
	p.busySince.Store(int64(now))
	if e.Name = p.types[reflect.TypeOf(m)]; e.Name == 0 {
		e.Name = p.observer.recorder.Name(typeName(m))
		p.types[reflect.TypeOf(m)] = e.Name
	}
	p.keys, e.Requested, e.Answers = p.keys[:0], 0, false
	m.Keys(p.collect)
	switch m := m.(type) {
	case *messages.Plan:
		e.Requested = uint32(len(m.Wants)) // Its Keys lists these first.
	case *messages.Request, *messages.Invalidate:
		e.Requested = uint32(len(p.keys))
	case *messages.Answers:
		e.Answers = true
	}
}

func (p *probe) end(kind trace.Kind) {
	if p == nil {
		return
	}
	if p.after != nil {
		p.after(p.keys)
	}
	p.event.Kind, p.event.End = kind, p.observer.recorder.Now()
	p.observer.recorder.Add(p.event, p.keys)
	p.busySince.Store(0)
}

func (p *probe) noteCrash(c *crash) {
	if p == nil {
		return
	}
	const longestReason = 1000
	p.end(trace.KindCrash)
	p.observer.noteMishap(c.station.name, "crash", "panicked, and is restarted: "+c.reason[:min(len(c.reason), longestReason)])
}

// inHand returns how long the actor has been on its current message.
func (p *probe) inHand() time.Duration {
	if since := time.Duration(p.busySince.Load()); since != 0 {
		return p.observer.recorder.Now() - since
	}
	return 0
}
