package system

import (
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// probe records one actor's messages. It is nil when there is no tracer.
type probe struct {
	tracer *Tracer
	track  trace.Name
	// busySince is when the message in hand was begun, or zero.
	busySince atomic.Int64

	// Only the actor and its supervisor, in turn, touch the rest.
	event trace.Event
	// nextMeasure is when another message may be measured, and wasLong says that the last took long enough for that to cost little.
	nextMeasure time.Duration
	wasLong     bool
	question    bool // The message in hand only asks about the others, and would bury them.
	keys        []world.ChunkKey
	collect     func(world.ChunkKey) bool
	types       map[reflect.Type]trace.Name
	// after, if it is set, sees the chunks of each message once it has been handled.
	after func([]world.ChunkKey)
}

func (t *Tracer) newProbe(name string, isActor bool) *probe {
	if t == nil {
		return nil
	}
	if isActor {
		t.Recorder.AddActor(name)
	}
	p := &probe{tracer: t, track: t.Recorder.Name(name), types: map[reflect.Type]trace.Name{}}
	p.collect = func(key world.ChunkKey) bool {
		p.keys = append(p.keys, key)
		return len(p.keys) < trace.MaxKeys
	}
	return p
}

// now may be called by any goroutine.
func (p *probe) now() time.Duration {
	if p == nil {
		return 0
	}
	return p.tracer.Recorder.Now()
}

// AfterEach shows a traced actor's chunks to see, once each message has been handled. Call it before the first.
func (a *Address) AfterEach(see func([]world.ChunkKey)) { a.probe.after = see }

// noteDeadLetter may be called by any goroutine.
func (p *probe) noteDeadLetter(to *probe, m messages.Message) {
	if p == nil {
		return
	}
	r := p.tracer.Recorder
	now := r.Now()
	r.Add(trace.Event{
		Timing: trace.Timing{Kind: trace.KindDeadLetter, Start: now, End: now}, Track: to.track, From: p.track, Name: r.Name(typeName(m)),
	}, nil)
}

// typeName names a message by its type, or by the last type of a generic one that wraps an embedding program's.
func typeName(m messages.Message) string {
	name := reflect.Indirect(reflect.ValueOf(m)).Type().Name()
	return strings.TrimRight(name[strings.LastIndexAny(name, "[.")+1:], "]")
}

// arrived notes where the next message came from, and how many still wait behind it.
func (p *probe) arrived(e *envelope, depth int64) {
	if p != nil {
		p.event.From, p.event.Start, p.event.Value = e.from.probe.track, e.sentAt, depth
	}
}

// begin reads the message before its handler can pass it on. A message that is
// handled again after a crash has waited since its last attempt.
func (p *probe) begin(m messages.Message) {
	if p == nil {
		return
	}
	e, now := &p.event, p.tracer.Recorder.Now()
	e.Track, e.Waited, e.Start = p.track, now-e.Start, now
	p.busySince.Store(int64(now))
	if e.Name = p.types[reflect.TypeOf(m)]; e.Name == 0 {
		e.Name = p.tracer.Recorder.Name(typeName(m))
		p.types[reflect.TypeOf(m)] = e.Name
	}
	p.keys, e.Requested, e.Answers, p.question = p.keys[:0], 0, false, false
	m.Keys(p.collect)
	switch m := m.(type) {
	case *messages.Plan:
		e.Requested = uint32(len(m.Wants)) // Its Keys lists these first.
	case *messages.Request, *messages.Invalidate, *messages.SendTile:
		e.Requested = uint32(len(p.keys))
	case *messages.Answers, *messages.TileReturned:
		e.Answers = true
	case *messages.Explain, *messages.Story, *messages.ListChunks, *messages.ChunkList:
		p.question = true
	}
}

// measure finds, for a few messages a second, whether the one in hand sleeps. It returns what ends that, or nil.
func (p *probe) measure(actor string) (end func()) {
	const interval = 200 * time.Millisecond
	if p == nil || !p.wasLong || p.event.Start < p.nextMeasure {
		return nil
	}
	p.nextMeasure = p.event.Start + interval
	return p.tracer.Recorder.MeasureMessage(actor)
}

func (p *probe) end(kind trace.Kind) {
	if p == nil {
		return
	}
	if p.after != nil {
		p.after(p.keys)
	}
	p.event.Kind, p.event.End = kind, p.tracer.Recorder.Now()
	p.wasLong = p.event.End-p.event.Start >= time.Millisecond
	if !p.question || kind == trace.KindCrash {
		p.tracer.Recorder.Add(p.event, p.keys)
	}
	p.busySince.Store(0)
}

func (p *probe) noteCrash(c *crash) {
	if p == nil {
		return
	}
	const longestReason = 1000
	p.end(trace.KindCrash)
	p.tracer.OnCrash(c.actor.spec.Name, "panicked, and is restarted: "+c.reason[:min(len(c.reason), longestReason)])
}

// inHand returns how long the actor has been on its current message.
func (p *probe) inHand() time.Duration {
	if p == nil {
		return 0
	}
	if since := time.Duration(p.busySince.Load()); since != 0 {
		return p.tracer.Recorder.Now() - since
	}
	return 0
}
