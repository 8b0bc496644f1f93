package server

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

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
	// Changes and poses go out in ticks, so that they share packets. A crowd has longer ones.
	shortTick, longTick = 25 * time.Millisecond, 33 * time.Millisecond
	crowdPlayers        = 32
	// hubCredits is what one player may have waiting for the hub: messages, two answers to each batch, coming and going.
	hubCredits = peerCredits + 2*link.BatchWindow + 2

	clockNote = "clock"
)

// The hub's messages. They name connections, and so stay in this package.
type (
	joined struct {
		noKeys
		peer *peer
	}
	left struct {
		noKeys
		peer *peer
		why  *link.Error
	}
	// said is one message of a player's, checked.
	said struct {
		noKeys
		peer           *peer
		batch          *messages.Apply
		refusal        error // Why the batch is not to be applied.
		watch, unwatch []save.RegionKey
		chat           string
		place          *save.Player
		clock          *link.Clock
	}
	// answered is one of the editor's answers to a batch.
	answered struct {
		noKeys
		peer    *peer
		serial  uint64
		applied *messages.Applied // Nil for the second answer.
	}
	regionsLoaded struct {
		noKeys
		regions map[*region]patch.Layers
	}
	tick     struct{ noKeys }
	stopping struct{ noKeys }
)

type noKeys struct{}

func (noKeys) Keys(func(world.ChunkKey) bool) {}

// hub is the actor that owns what players share: who is there, what each watches, and the time of day.
type hub struct {
	*Server
	self  *system.Address
	peers []*peer
	feed  feed
	crowd crowd

	clock        link.Clock
	clockSetAt   time.Time
	clockChanged bool

	// finished is how many of the world's batches the feed has been told the last of.
	finished uint64
	timer    *time.Timer // Set while a tick is due.
	lastTick time.Time
}

func startHub(s *Server) *system.Address {
	h := &hub{Server: s, feed: newFeed(), clock: s.config.Clock, clockSetAt: time.Now()}
	var saved link.Clock
	if found, _ := s.host.Save().Note(clockNote, &saved); found {
		h.clock.DayFraction = saved.DayFraction
	}
	bound := (s.config.MaxPlayers+mostPerAddress)*hubCredits + regionLoaders + 3
	address := s.group.Spawn(system.Spec{Name: "hub", Bound: bound, OnPanic: system.FailGroup, New: func(self *system.Address) system.Receiver {
		h.self = self
		return h.receive
	}})
	s.host.Cache.RaiseBound(3) // Its subscription, and the credit.
	address.Post(s.host.Cache, &messages.Subscribe{WithGrids: true})
	return address
}

func (h *hub) receive(message messages.Message) {
	switch m := message.(type) {
	case *joined:
		h.join(m.peer)
	case *left:
		h.leave(m.peer, m.why)
	case *said:
		<-m.peer.credits
		h.hear(m)
	case *answered:
		h.answer(m)
	case *messages.Changed:
		h.feed.note(m.Chunks)
		h.groundChanged(m.Land)
		h.finished = m.Finished
		h.self.Send(h.host.Cache, &messages.ChangesTaken{})
	case *regionsLoaded:
		h.feed.loaded(m.regions)
	case *tick:
		h.timer = nil
		h.tick()
	case *stopping:
		h.stopTicking()
		return
	}
	h.loadRegions()
	h.scheduleTick()
}

// scheduleTick ticks at once after a quiet time, and not at all with nothing to send.
func (h *hub) scheduleTick() {
	if h.timer != nil || h.ctx.Err() != nil || !h.feed.hasNews() && !h.clockChanged && len(h.crowd.avatars) < 2 && !slices.ContainsFunc(h.peers, (*peer).hasNews) {
		return
	}
	period, self := shortTick, h.self
	if len(h.peers) > crowdPlayers {
		period = longTick
	}
	h.timer = time.AfterFunc(time.Until(h.lastTick.Add(period)), func() { self.Post(self, &tick{}) })
}

func (p *peer) hasNews() bool {
	return p.flush || p.inCrowd || len(p.unsent) > 0 || len(p.batches.unsynced) > 0
}

func (h *hub) stopTicking() {
	if h.timer != nil {
		h.timer.Stop()
	}
	h.self.Send(h.host.Cache, &messages.Unsubscribe{})
	h.storeClock()
}

func (h *hub) tick() {
	h.lastTick = time.Now()
	h.feed.sendChanges()
	h.crowd.sendPoses(h.lastTick)
	if h.clockChanged {
		h.clockChanged = false
		h.broadcast(&wire.ToClient{Clock: h.now().Wire()})
	}
	for _, p := range h.peers {
		if synced, moved := p.batches.sync(h.finished); moved {
			p.queueUnhurried(link.Frame(&wire.ToClient{Synced: synced, Durable: p.batches.durable}))
		}
		if h.feed.sendRegions(p); p.flush {
			p.flush = false
			p.outbox.Flush()
		}
	}
}

// queue adds frames for the next tick to send.
func (p *peer) queue(frames ...[]byte) {
	if p.dropped {
		return
	}
	addedBytes := 0
	for _, frame := range frames {
		addedBytes += len(frame)
	}
	if p.flush = true; p.outbox.Add(frames...)-addedBytes > mostWaitingBytes {
		p.dropped = true
		p.drop(&link.Error{Code: link.Busy, Cause: "the connection fell too far behind"})
	}
}

// queueUnhurried is queue, except that in a crowd the frames wait for the next poses. Most of a crowd's cost is by the packet.
func (p *peer) queueUnhurried(frames ...[]byte) {
	flush := p.flush || !p.inCrowd
	p.queue(frames...)
	p.flush = flush
}

// tell sends something at once, for a player who waits for it.
func (p *peer) tell(m *wire.ToClient) {
	flush := p.flush
	p.queue(link.Frame(m))
	p.outbox.Flush()
	p.flush = flush
}

func (h *hub) broadcast(m *wire.ToClient) {
	frame := link.Frame(m)
	for _, p := range h.peers {
		p.queue(frame)
	}
}

func (h *hub) join(p *peer) {
	// The connection that this one replaces may not have timed out yet. From here on nothing of it is applied.
	if i := slices.IndexFunc(h.peers, func(old *peer) bool { return old.id == p.id && old.session == p.session }); i >= 0 {
		replaced := &link.Error{Code: link.Left, Cause: "it connected again"}
		h.peers[i].drop(replaced)
		h.leave(h.peers[i], replaced)
	}
	first := &wire.ToClient{Clock: h.now().Wire()}
	for _, other := range h.crowd.avatars {
		first.Joined = append(first.Joined, other.player())
	}
	if p.tell(first); p.avatar {
		h.broadcast(&wire.ToClient{Joined: []*wire.Player{p.player()}})
		h.crowd.add(p)
	}
	h.setPeers(append(slices.Clip(h.peers), p))
	h.group.Log.Info("a player joined", "name", p.name, "role", p.role.String(), "from", p.conn.RemoteAddr().String())
}

// setPeers takes a new list, as other goroutines may be reading the old.
func (h *hub) setPeers(peers []*peer) {
	h.peers = peers
	h.roster.Set(&peers)
}

func (h *hub) leave(p *peer, why *link.Error) {
	if p.gone {
		return
	}
	p.gone, p.dropped = true, true
	h.feed.unwatch(p, slices.Collect(maps.Keys(p.regions)))
	if h.setPeers(slices.DeleteFunc(slices.Clone(h.peers), func(other *peer) bool { return other == p })); p.avatar {
		h.crowd.remove(p)
		h.broadcast(&wire.ToClient{Left: []uint32{p.number}})
	}
	if len(h.peers) == 0 {
		h.storeClock()
	}
	h.group.Log.Info("a player left", "name", p.name, "reason", why.Cause)
}

func (h *hub) hear(m *said) {
	p := m.peer
	if p.gone {
		return
	}
	h.feed.unwatch(p, m.unwatch)
	if err := h.feed.watch(p, m.watch); err != nil {
		p.drop(err)
	}
	if m.batch != nil {
		h.apply(p, m.batch, m.refusal)
	}
	if m.place != nil && p.avatar {
		data, _ := json.Marshal(m.place) // Its numbers are finite.
		h.host.SaveNote(placeNote(p.id), data)
	}
	if m.clock != nil {
		h.clock.DayFraction, h.clockSetAt = m.clock.DayFraction, time.Now()
		if p.role == link.Owner {
			h.clock.DayMinutes = m.clock.DayMinutes
		}
		h.clockChanged = true
	}
	switch {
	case m.chat == "":
	case p.chat.Allow():
		h.broadcast(&wire.ToClient{Chat: &wire.Chat{From: p.name, Text: m.chat}})
		h.group.Log.Info("chat", "name", p.name, "text", m.chat)
	default:
		p.tell(&wire.ToClient{Chat: &wire.Chat{Text: "That was not sent: you are chatting too fast."}})
	}
}

// groundChanged has the players fetch again whatever they hold of some land.
func (h *hub) groundChanged(change land.Change) {
	chunks := slices.DeleteFunc(slices.Clone(change.Chunks), func(key world.ChunkKey) bool { return system.CheckKey(key) != nil })
	for part := range slices.Chunk(chunks, wire.MostChunks) {
		h.broadcast(&wire.ToClient{GroundChanged: wire.NumbersOf(part)})
	}
	for part := range slices.Chunk(change.Regions, wire.MostChunks) {
		h.broadcast(&wire.ToClient{GroundChangedRegions: wire.RegionNumbers(part...)})
	}
}

func (h *hub) now() link.Clock { return h.clock.After(time.Since(h.clockSetAt)) }

func (h *hub) storeClock() {
	if !h.config.Private {
		data, _ := json.Marshal(h.now()) // Its numbers are finite.
		h.host.SaveNote(clockNote, data)
	}
}

// loadRegions spends the credits for reading the save. A read waits for the disk, so it has a goroutine of its own.
func (h *hub) loadRegions() {
	for regions := h.feed.nextToLoad(); len(regions) > 0 && h.ctx.Err() == nil; regions = h.feed.nextToLoad() {
		h.loading.Go(func() {
			loaded := &regionsLoaded{regions: map[*region]patch.Layers{}}
			for _, r := range regions {
				edits, err := h.host.RegionEdits(h.ctx, r.key)
				if loaded.regions[r] = visible(edits); host.IsDamage(err) {
					h.group.Log.Warn(err.Error())
				} else if err != nil {
					loaded.regions[r] = nil
				}
			}
			h.outside.Post(h.hub, loaded)
		})
	}
}
