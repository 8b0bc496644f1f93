// Package guest is a player's side of a shared world. It stands in for the editor of a
// world that is on a server, connects again when the link drops, and trusts nothing that it is sent.
package guest

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

// redialPause is the wait between attempts to connect again.
const redialPause = 500 * time.Millisecond

// Config describes a Guest. The package actors explains its fields.
type Config struct {
	Invite     link.Invite
	Key        ed25519.PrivateKey
	Name       string
	KeepName   bool
	Avatar     bool
	Skin       []byte
	Terrain    world.Terrain
	NoSIMD     bool
	CacheDir   string
	CacheBytes int64
	Patience   time.Duration
	Log        *slog.Logger
}

// Guest is a link to a server. It is the host.Remote of the joined world. Any goroutine may use it.
type Guest struct {
	// These are as the server first told them.
	WorldName, Dimension string
	Spawn                gen.Spawn
	Place                *save.Player
	// Terrain is nil if the ground comes from the server.
	Terrain world.Terrain
	*Presence

	config  Config
	socket  *Socket
	hello   *wire.Hello
	worldID string
	names   wire.Names
	ground  groundCache

	group            *system.Group
	outside, replica *system.Address
	credits          chan struct{} // For the messages that wait for the replica.
	unsaved          atomic.Int64

	ctx     context.Context
	stop    context.CancelCauseFunc
	running sync.WaitGroup

	mu         sync.Mutex
	connection *Connection   // Nil while the link is down.
	changed    chan struct{} // Closed when that changes.
}

// Dial joins a server. The world that is opened on it must be closed before it is.
func Dial(ctx context.Context, config Config) (g *Guest, err error) {
	g = &Guest{config: config, Presence: newPresence(), credits: make(chan struct{}, replicaCredits), changed: make(chan struct{})}
	g.hello = &wire.Hello{
		Version: link.Version, Secret: config.Invite.Secret, Name: link.Clean(config.Name, link.MaxNameRunes),
		Session: NewSession(), KeepName: config.KeepName, Avatar: config.Avatar, Skin: config.Skin,
	}
	if g.socket, err = OpenSocket(config.Invite, config.Key); err != nil {
		return nil, err
	}
	c, err := g.socket.Dial(ctx, g.hello)
	if err == nil {
		if err = g.learn(c.Welcome); err != nil {
			c.Leave()
		}
	}
	if err != nil {
		g.socket.Release()
		return nil, err
	}
	g.ctx, g.stop = context.WithCancelCause(context.Background())
	g.setConnection(c)
	return g, nil
}

func (g *Guest) learn(w *wire.Welcome) error {
	var places [3]world.Pos
	for i := range places {
		if len(w.Spawn) != 3*len(places) {
			return &link.Error{Code: link.Violation, Cause: "the server named no place to start"}
		}
		const reach = world.MaxXZ
		clamp := func(n int32) int32 { return min(max(n, -reach), reach) }
		places[i] = world.Pos{X: clamp(w.Spawn[3*i]), Y: clamp(w.Spawn[3*i+1]), Z: clamp(w.Spawn[3*i+2])}
	}
	g.worldID, g.Spawn, g.Place = w.WorldId, gen.Spawn{Feet: places[0], Eye: places[1], Look: places[2]}, link.PlayerOf(w.Place)
	g.WorldName, g.Dimension = link.Clean(w.WorldName, 2*link.MaxNameRunes), link.Clean(w.Dimension, 2*link.MaxNameRunes)
	if t := w.Terrain; t != nil {
		id := world.TerrainID{Name: t.Name, Version: int(t.Version), Seed: t.Seed, Params: t.Params}
		if own := g.config.Terrain; own != nil && own.ID() == id {
			g.Terrain = own
		} else if builtin, err := terrain.Builtin(id, g.config.NoSIMD); err == nil && builtin.ID() == id {
			g.Terrain = builtin
		} else {
			g.config.Log.Info("this program lacks the world's terrain, so its chunks come from the server", "terrain", link.Clean(id.String(), link.MaxChatRunes))
		}
	}
	if g.Terrain == nil {
		g.ground.open(&g.config, g.worldID)
	}
	return nil
}

// Start implements host.Remote.
func (g *Guest) Start(group *system.Group, cache *system.Address) *system.Address {
	r := &replica{guest: g, cache: cache, mirror: newMirror()}
	g.group, g.outside = group, group.Outside("server")
	g.replica = group.Spawn(system.Spec{Name: "replica", Bound: replicaBound, OnPanic: system.FailGroup, New: func(self *system.Address) system.Receiver {
		r.self = self
		return r.receive
	}})
	g.running.Go(g.run)
	return g.replica
}

// ID has the certificate in it, so that no server can pass its world for another's.
func (g *Guest) ID() string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(g.config.Invite.Certificate+g.worldID)))
}

// Streams implements host.Remote.
func (g *Guest) Streams() bool { return g.Terrain == nil }

// Unsaved implements host.Remote.
func (g *Guest) Unsaved() int { return int(g.unsaved.Load()) }

// Bytes returns how much has crossed the socket.
func (g *Guest) Bytes() (received, sent int64) { return g.socket.Bytes() }

// Connection returns nil while the link is down.
func (g *Guest) Connection() *Connection {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.connection
}

func (g *Guest) setConnection(c *Connection) {
	if c != nil {
		g.welcome(c.Welcome.You)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	close(g.changed)
	g.connection, g.changed = c, make(chan struct{})
}

// awaitConnection waits for one that is not old, until the link or its world has ended.
func (g *Guest) awaitConnection(ctx context.Context, old *Connection) (*Connection, error) {
	for {
		g.mu.Lock()
		c, changed := g.connection, g.changed
		g.mu.Unlock()
		if c != nil && c != old {
			return c, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// run reads each connection to its end, and makes the next, until that is of no use.
func (g *Guest) run() {
	for {
		c := g.Connection()
		g.post(&connected{outbox: c.Outbox})
		g.running.Go(func() { g.readPoses(c) })
		keep := context.AfterFunc(g.ctx, c.Leave)
		why := link.Explain(g.readMessages(c))
		keep()
		link.Close(c.Conn, why.Code, why.Cause)
		g.setConnection(nil)
		g.post(&connected{})
		next, err := g.redial(why)
		if err != nil {
			g.fail(err)
			return
		}
		g.setConnection(next)
	}
}

// fail ends the link for good, and the world with it, unless it is being closed anyway.
func (g *Guest) fail(why error) {
	if g.ctx.Err() == nil {
		g.stop(why)
		g.group.Fail(why)
		g.outside.Post(g.replica, &ended{why: why})
	}
}

func (g *Guest) redial(why *link.Error) (*Connection, error) {
	if why.Passing() && g.ctx.Err() == nil {
		g.config.Log.Info("the link dropped, and is being made again", "reason", why.Cause)
	}
	for lost := time.Now(); why.Passing() && (g.config.Patience == 0 || time.Since(lost) < g.config.Patience); {
		select { // Not all at the same moment, after a server's restart.
		case <-time.After(rand.N(redialPause)):
		case <-g.ctx.Done():
			return nil, context.Cause(g.ctx)
		}
		c, err := g.socket.Dial(g.ctx, g.hello)
		if err != nil {
			why = link.Explain(err)
		} else if c.Welcome.WorldId == g.worldID {
			return c, nil
		} else {
			c.Leave()
			why = &link.Error{Code: link.WrongWorld, Cause: "the server now has another world"}
		}
	}
	return nil, why
}

// post waits for a credit, so that a server that sends too fast is read more slowly.
func (g *Guest) post(m messages.Message) {
	select {
	case g.credits <- struct{}{}:
		g.outside.Post(g.replica, m)
	case <-g.ctx.Done():
	}
}

func (g *Guest) readMessages(c *Connection) error {
	for {
		var m wire.ToClient
		if _, err := c.Reader.Read(&m, link.MaxMessageBytes); err != nil {
			return err
		}
		g.hear(&m)
		news, err := Parse(&m, &g.names)
		if err != nil {
			return err
		}
		if news != nil {
			g.post(news)
		}
	}
}

func (g *Guest) readPoses(c *Connection) {
	for {
		data, err := c.ReceiveDatagram(c.Context())
		if err != nil {
			return
		}
		g.hearPoses(data)
	}
}

// Send sends a message, unless the link is down or the server is not reading.
func (g *Guest) Send(m *wire.ToServer) bool {
	c := g.Connection()
	if c == nil || c.Outbox.Add() > link.MaxMessageBytes {
		return false
	}
	c.Outbox.Send(m)
	return true
}

// SendPose sends the player's pose, which may be lost.
func (g *Guest) SendPose(pose link.Pose) {
	if c := g.Connection(); c != nil {
		data, _ := proto.Marshal(pose.Wire(time.Since(g.started))) // A block's name is ASCII.
		c.Outbox.SetDatagram(data)
		c.Outbox.Flush()
	}
}

// Close leaves the server.
func (g *Guest) Close() {
	g.stop(system.ErrShutDown)
	if g.replica == nil { // No world was opened, so nothing else will.
		g.Connection().Leave()
	}
	g.running.Wait()
	g.socket.Release()
	g.ground.close()
}
