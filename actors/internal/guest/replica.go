package guest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	replicaCredits = 64
	// The replica's mailbox holds the world's batches, a question for each chunk that is being loaded, and the server's news.
	replicaBound = host.EditCredits + link.MaxRegions + replicaCredits
	// flushTime is how long a world that is closing waits for the server to store its batches.
	flushTime = 10 * time.Second
	// placeInterval is how often the player's place is sent.
	placeInterval = 2 * time.Second
)

// The replica's own messages.
type (
	// connected has no outbox when the link has dropped.
	connected struct {
		noKeys
		outbox *link.Outbox
	}
	// ended says that the link is down for good.
	ended struct {
		noKeys
		why error
	}
)

// replica is the actor that stands in for a joined world's editor. A batch shows at once, is
// sent, and is kept until the server has stored it, so that it can be sent again or put back.
type replica struct {
	guest        *Guest
	self, cache  *system.Address
	mirror       *mirror
	outbox       *link.Outbox // Nil while the link is down.
	hasConnected bool
	end          error

	batches    []*batch // In order.
	lastSerial uint64

	place, sentPlace *save.Player
	placeSentAt      time.Time
	flusher          *system.Address
	flushTimer       *time.Timer
}

// batch is one of the player's that the server has not finished with.
type batch struct {
	*messages.Apply
	from      *system.Address
	form      *wire.Batch
	firstSent time.Time
	sent      bool // On this connection.
	answer    *messages.Applied
	// told is set once its sender has had the answer, and finished once the viewers have been told that it is in.
	told, finished  bool
	synced, durable bool
}

func (r *replica) receive(message messages.Message) {
	switch m := message.(type) {
	case *messages.Apply:
		r.apply(m)
	case *messages.ListRegions:
		r.watch(m.Regions)
	case *messages.SaveNotes:
		r.place = cmp.Or(m.Player, r.place)
		r.self.Send(r.self.Sender(), &messages.Applied{})
	case *messages.Flush:
		self := r.self
		r.flusher, r.flushTimer = self.Sender(), time.AfterFunc(flushTime, func() { self.Post(self, &ended{why: errFlushTime}) })
	case *connected:
		<-r.guest.credits
		r.connect(m.outbox)
	case *News:
		<-r.guest.credits
		r.take(m)
	case *ended:
		r.end = m.why
	}
	r.settle()
}

var errFlushTime = &link.Error{Code: link.Unreachable, Cause: "the server did not answer in time"}

func (r *replica) send(m *wire.ToServer) {
	if r.outbox != nil {
		r.outbox.Send(m)
	}
}

func (r *replica) apply(m *messages.Apply) {
	r.lastSerial++
	b := &batch{Apply: m, from: r.self.Sender(), form: &wire.Batch{Serial: r.lastSerial, Action: uint32(m.Action), Layers: wire.GridsOf(m.Layers), PartOf: m.PartOf}}
	r.batches = append(r.batches, b)
	const envelopeBytes = 64
	switch size := proto.Size(b.form); {
	case r.guest.Role() < link.Builder:
		b.answer = &messages.Applied{Err: &host.Refusal{Reason: host.Forbidden, Cause: "a visitor cannot change the world"}}
	case size > link.MaxMessageBytes-envelopeBytes:
		b.answer = &messages.Applied{Err: host.BadInput("it is too detailed to send at once: %d MiB, where a server takes %d", size>>20+1, link.MaxMessageBytes>>20)}
	default:
		r.show(slices.Collect(maps.Keys(m.Layers)))
	}
}

func (b *batch) refused() bool { return b.answer != nil && b.answer.Err != nil }

// show tells the cache how some chunks look now.
func (r *replica) show(keys []world.ChunkKey) {
	var own []patch.Layers
	for _, b := range r.batches {
		if !b.synced && !b.refused() && len(b.Layers) > 0 {
			own = append(own, b.Layers)
		}
	}
	if delta := r.mirror.show(keys, own); len(delta.Changed) > 0 {
		r.self.Send(r.cache, &messages.Edited{Delta: delta})
	}
}

func (r *replica) watch(regions []save.RegionKey) {
	added, dropped := r.mirror.watch(regions)
	if len(dropped) > 0 {
		// The cache must ask again before it loads there, and so hears this first.
		r.self.Send(r.cache, &messages.RegionsDropped{Regions: dropped})
		r.show(r.mirror.drop(dropped))
	}
	r.send(&wire.ToServer{Watch: wire.RegionNumbers(added...), Unwatch: wire.RegionNumbers(dropped...)})
}

func (r *replica) connect(outbox *link.Outbox) {
	if r.outbox, r.sentPlace = outbox, nil; outbox == nil {
		return
	}
	if regions := r.mirror.restart(); len(regions) > 0 {
		r.send(&wire.ToServer{Watch: wire.RegionNumbers(regions...)})
		if r.guest.Streams() && r.hasConnected { // The land may have followed its Minecraft save meanwhile.
			r.self.Send(r.cache, &messages.LandChanged{Change: land.Change{Regions: slices.Clone(regions)}})
		}
	}
	r.hasConnected = true
	var changed []world.ChunkKey
	for _, b := range r.batches {
		// One that is stored will be in the regions as they come. Any other may have been lost with the server.
		b.sent, b.synced, changed = false, b.durable, slices.AppendSeq(changed, maps.Keys(b.Layers))
	}
	r.show(changed)
}

func (r *replica) take(n *News) {
	changed, listed := r.mirror.take(n)
	for _, b := range r.batches {
		serial, wasShown := b.form.Serial, !b.synced && !b.refused()
		switch {
		case serial != n.Answered || !b.sent:
		case n.Answer.Err != nil && b.answer != nil && b.answer.Step == 0:
			// It changed nothing the first time, so it is not in the history, and the server takes it for overtaken.
			b.synced, b.durable = true, true
		default:
			b.answer = &n.Answer
		}
		answered := b.sent && b.answer != nil
		b.synced, b.durable = b.synced || answered && serial <= n.Synced, b.durable || answered && serial <= n.Durable
		if wasShown && (b.synced || b.refused() || len(listed) > 0) {
			changed = slices.AppendSeq(changed, maps.Keys(b.Layers))
		}
	}
	if r.show(changed); len(listed) > 0 {
		r.self.Send(r.cache, &messages.RegionsListed{Regions: listed})
	}
	if len(n.Ground.Chunks)+len(n.Ground.Regions) > 0 {
		r.self.Send(r.cache, &messages.LandChanged{Change: n.Ground})
	}
	if r.mirror.heldBytes > mostHeldBytes {
		r.guest.fail(&link.Error{Code: link.Violation, Cause: "the server has sent more edits than a client can hold"})
	}
}

// settle gives the answers that are due, forgets the batches that are done, and sends what the window has room for.
func (r *replica) settle() {
	open, finished, unsaved := 0, 0, 0
	var lost error
	type reply struct {
		to *system.Address
		m  messages.Message
	}
	var replies []reply
	r.batches = slices.DeleteFunc(r.batches, func(b *batch) bool {
		if r.end != nil && !b.durable && !b.refused() {
			lost = fmt.Errorf("the latest changes may not have been saved: %w", r.end)
			b.answer = &messages.Applied{Err: lost}
		}
		done := b.refused() || b.durable && (b.synced || r.end != nil)
		// An undo shows only when its changes come, and a read that follows its answer must see it.
		if !b.told && b.answer != nil && (done || b.synced || b.Action == messages.ActionEdit) {
			b.told, replies = true, append(replies, reply{b.from, b.answer})
		} else if b.refused() {
			replies = append(replies, reply{b.from, &messages.Durable{Err: b.answer.Err}})
		}
		if !b.finished && (done || b.synced) {
			b.finished, finished = true, finished+1
		}
		switch {
		case done && !b.refused():
			replies = append(replies, reply{b.from, &messages.Durable{}})
		case !done:
			unsaved++
			open += r.sendIfRoom(b, open)
		}
		return done
	})
	r.guest.unsaved.Store(int64(unsaved))
	if finished > 0 {
		r.self.Send(r.cache, &messages.Edited{Finished: finished})
	}
	for _, reply := range replies {
		r.self.Send(reply.to, reply.m)
	}
	r.sendPlace()
	if r.flusher != nil && len(r.batches) == 0 {
		r.flushTimer.Stop()
		r.self.Send(r.flusher, &messages.Durable{Err: lost})
		r.flusher = nil
	}
}

// sendIfRoom returns 1 if the batch takes a place in the window, as any that waits its turn does.
func (r *replica) sendIfRoom(b *batch, open int) int {
	if b.durable {
		return 0
	}
	if !b.sent && r.outbox != nil && open < link.BatchWindow {
		if b.firstSent.IsZero() {
			b.firstSent = time.Now()
		} else {
			b.form.ResentAfterMillis = uint64(time.Since(b.firstSent).Milliseconds()) + 1
		}
		b.sent = true
		r.send(&wire.ToServer{Batch: b.form})
	}
	return 1
}

func (r *replica) sendPlace() {
	if r.place != nil && r.place != r.sentPlace && r.outbox != nil && (r.flusher != nil || time.Since(r.placeSentAt) >= placeInterval) {
		r.sentPlace, r.placeSentAt = r.place, time.Now()
		r.send(&wire.ToServer{Place: link.PlaceOf(r.place)})
	}
}
