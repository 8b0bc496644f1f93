package server

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"
	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

// What one connection may send. Each is a rate a second, and a burst.
const (
	messageRate, messageBurst = 1000, 4000
	byteRate, byteBurst       = 4 << 20, 2 * link.MaxMessageBytes
	batchRate, batchBurst     = 100, 400
	chunkRate, chunkBurst     = host.MaxBatchChunks / 2, 2 * host.MaxBatchChunks
	regionRate, regionBurst   = 2000, 2 * link.MaxRegions
	chatRate, chatBurst       = 1, 8
	poseRate, poseBurst       = 40, 40

	// peerCredits is how many of one connection's messages may wait for the hub.
	peerCredits = 4
	// A client with this much that it has not read is dropped. It may connect again, and is then sent only what holds now.
	mostWaitingBytes = 16 << 20
)

// peer is one connection of a player who has been let in.
type peer struct {
	conn    *quic.Conn
	outbox  *link.Outbox
	number  uint32
	id      string
	name    string
	role    link.Role
	session uint64
	avatar  bool
	skin    []byte

	credits chan struct{}
	// pose is the newest. Ten a second from each player would drown the hub's mailbox and its trace.
	pose  atomic.Pointer[pose]
	edits atomic.Int64
	// working bounds the requests that are being worked on, so that one client cannot take every core.
	working chan struct{}

	// Only the hub touches the rest.
	watching
	sight
	batches batchLog
	chat    *rate.Limiter
	flush   bool // Its outbox has something for the next tick.
	// One that is dropped is sent no more, and one that is gone is not heard either.
	dropped, gone bool
}

func (p *peer) player() *wire.Player {
	return &wire.Player{Number: p.number, Name: p.name, Role: uint32(p.role), HasSkin: len(p.skin) > 0}
}

func (p *peer) drop(why *link.Error) { go link.Close(p.conn, why.Code, why.Cause) } // Closing waits for the connection's loop.

func violation(format string, args ...any) *link.Error {
	return &link.Error{Code: link.Violation, Cause: fmt.Sprintf(format, args...)}
}

// serve runs one connection to its end.
func (s *Server) serve(conn *quic.Conn) {
	defer context.AfterFunc(s.ctx, func() { link.Close(conn, link.Stopping, "the server has stopped") })()
	p, stream, reader, refusal := s.greet(conn)
	if refusal != nil {
		link.Close(conn, refusal.Code, refusal.Cause)
		return
	}
	defer s.gate.leave()
	s.outside.Post(s.hub, &joined{peer: p})
	var helpers sync.WaitGroup
	helpers.Go(func() { p.outbox.Run(conn, stream) })
	helpers.Go(func() { s.acceptRequests(p) })
	helpers.Go(p.readPoses)
	why := link.Explain(s.readMessages(p, reader))
	link.Close(conn, why.Code, why.Cause)
	helpers.Wait()
	s.outside.Post(s.hub, &left{peer: p, why: why})
}

// greet reads the Hello. Nothing of the world is read or sent before its secret has been checked.
func (s *Server) greet(conn *quic.Conn) (p *peer, stream *quic.Stream, reader link.Reader, refusal *link.Error) {
	late := time.AfterFunc(helloTime, func() { link.Close(conn, link.Busy, "no greeting came in time") })
	defer late.Stop()
	var hello wire.Hello
	stream, err := conn.AcceptStream(conn.Context())
	if err == nil {
		reader = link.NewReader(stream)
		_, err = reader.Read(&hello, link.MaxHelloBytes)
	}
	switch {
	case err != nil:
		return nil, nil, reader, link.Explain(err)
	case hello.Version != link.Version:
		cause := fmt.Sprintf("the server speaks version %d of the protocol, and this client version %d", link.Version, hello.Version)
		return nil, nil, reader, &link.Error{Code: link.WrongVersion, Cause: cause}
	case len(hello.Skin) > link.MaxSkinBytes:
		return nil, nil, reader, violation("a skin may have %d bytes", link.MaxSkinBytes)
	}
	p = &peer{
		conn: conn, outbox: link.NewOutbox(), number: s.lastPeer.Add(1), id: link.PlayerID(conn),
		session: hello.Session, avatar: hello.Avatar, skin: hello.Skin,
		credits: make(chan struct{}, peerCredits), working: make(chan struct{}, 2), chat: rate.NewLimiter(chatRate, chatBurst),
	}
	if p.role, p.name, refusal = s.access.admit(p.id, hello.Secret, hello.Name, hello.KeepName); refusal != nil {
		return nil, nil, reader, refusal
	}
	if !s.gate.seat(p.role) {
		return nil, nil, reader, &link.Error{Code: link.Busy, Cause: fmt.Sprintf("the server is full, with %d players", s.config.MaxPlayers)}
	}
	welcome := proto.CloneOf(s.welcome)
	welcome.You = p.player()
	var place save.Player
	if found, _ := s.host.Save().Note(placeNote(p.id), &place); found { // With a damaged one they start from the spawn.
		welcome.Place = link.PlaceOf(&place)
	}
	stream.SetPriority(link.ControlUrgency, false)
	p.outbox.Send(welcome)
	return p, stream, reader, nil
}

func placeNote(id string) string { return "place of " + id }

// readMessages checks and decodes what a player sends, away from the hub. One who sends too much is read more slowly.
func (s *Server) readMessages(p *peer, reader link.Reader) error {
	ctx := p.conn.Context()
	count, size, regions := rate.NewLimiter(messageRate, messageBurst), rate.NewLimiter(byteRate, byteBurst), rate.NewLimiter(regionRate, regionBurst)
	batches, chunks := rate.NewLimiter(batchRate, batchBurst), rate.NewLimiter(chunkRate, chunkBurst)
	for {
		var m wire.ToServer
		if _, err := reader.Read(&m, link.MaxMessageBytes); err != nil {
			return err
		}
		said, err := s.parse(p, &m)
		if err != nil {
			return err
		}
		switch b := said.batch; {
		case b == nil || said.refusal != nil:
		case !b.FirstSent.IsZero(): // It may have been applied already, so it waits its turn and is not refused.
			if cmp.Or(batches.Wait(ctx), chunks.WaitN(ctx, len(b.Layers))) != nil {
				return context.Cause(ctx)
			}
		case !batches.Allow() || !chunks.AllowN(time.Now(), len(b.Layers)):
			said.refusal = host.Overloaded("you are editing faster than the server allows")
		}
		select {
		case p.credits <- struct{}{}:
			s.outside.Post(s.hub, said)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if cmp.Or(count.Wait(ctx), size.WaitN(ctx, min(proto.Size(&m), byteBurst)), regions.WaitN(ctx, len(said.watch))) != nil {
			return context.Cause(ctx)
		}
	}
}

// parse turns a message into plain types. A batch that a player may not make is refused, but one that no client makes ends the connection.
func (s *Server) parse(p *peer, m *wire.ToServer) (_ *said, err error) {
	out := &said{peer: p, chat: link.Clean(m.Chat, link.MaxChatRunes), place: link.PlayerOf(m.Place)}
	if max(len(m.Watch), len(m.Unwatch)) > 3*link.MaxRegions {
		return nil, errTooManyRegions
	}
	if out.watch, err = wire.RegionsOf(m.Watch); err != nil {
		return nil, err
	}
	if out.unwatch, err = wire.RegionsOf(m.Unwatch); err != nil {
		return nil, err
	}
	if clock, valid := link.ClockOf(m.Clock); valid && p.role >= link.Builder {
		out.clock = &clock
	}
	b := m.Batch
	if b == nil {
		return out, nil
	}
	if b.Action > uint32(messages.ActionRedo) {
		return nil, violation("there is no action %d", b.Action)
	}
	out.batch = &messages.Apply{Author: p.id, Action: messages.Action(b.Action), PartOf: min(b.PartOf, math.MaxInt64), Session: p.session, Serial: b.Serial}
	if b.ResentAfterMillis > 0 {
		out.batch.FirstSent = time.Now().Add(-time.Duration(min(b.ResentAfterMillis, math.MaxUint32)) * time.Millisecond)
	}
	switch {
	case p.role < link.Builder:
		out.refusal = &host.Refusal{Reason: host.Forbidden, Cause: "a visitor cannot change the world"}
	case len(b.Layers.GetShared()) > host.MaxBatchChunks:
		out.refusal = host.BadInput("the batch reaches into more than %d chunks", host.MaxBatchChunks)
	default:
		if out.batch.Layers, err = b.Layers.Layers(&s.names); err != nil {
			return nil, err
		}
		for key, layer := range out.batch.Layers {
			out.refusal = cmp.Or(out.refusal, host.CheckLayer(key, layer))
		}
	}
	return out, nil
}

var errTooManyRegions = violation("a client may watch %d regions", link.MaxRegions)

func (p *peer) readPoses() {
	limit := rate.NewLimiter(poseRate, poseBurst)
	for {
		data, err := p.conn.ReceiveDatagram(p.conn.Context())
		if err != nil {
			return
		}
		var sent wire.Pose
		if !p.avatar || !limit.Allow() || (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(data, &sent) != nil || !link.ValidPose(&sent) {
			continue
		}
		if old := p.pose.Load(); old == nil || int32(sent.Millis-old.millis) > 0 { // Datagrams overtake each other.
			sent.Number = p.number
			p.pose.Store(newPose(&sent))
		}
	}
}
