// Package server shares a world with players over QUIC. It trusts none of them.
//
// Each connection has goroutines that read, check and limit what its player sends, and an
// outbox that never makes anyone wait. One actor, the hub, owns all that players share.
package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/inspect"
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/terrain"
)

// DefaultMaxPlayers is how many connections a server takes.
const DefaultMaxPlayers = 1100

// The limits on those who have yet to show a secret, and on one address that is not this machine.
const (
	mostHandshakes       = 1024
	helloTime            = 10 * time.Second
	mostPerAddress       = 16
	mostTrackedAddresses = 1 << 16
	handshakesPerSecond  = 2
	// Beyond this many handshakes a client must first prove its address, which costs it a round trip.
	unprovedHandshakes = 64
)

// Config describes a Server.
type Config struct {
	Name string
	// Listen is HOST:PORT, and Advertise the address in invites, which is Listen's if it is empty.
	Listen, Advertise string
	MaxPlayers        int
	// Clock is the time of day of a world that has never been served. Its length of day always holds.
	Clock link.Clock
	// Private is for a server that runs only for one command. Invites keep the address that they had.
	Private bool
}

// Server is a running server. Any goroutine may use it.
type Server struct {
	config  Config
	host    *host.Host
	group   *system.Group
	access  *access
	welcome *wire.Welcome // What is the same for every player.
	names   wire.Names

	transport *quic.Transport
	listener  *quic.Listener
	hub       *system.Address
	outside   *system.Address
	roster    system.Published[[]*peer]
	gate      gate
	lastPeer  atomic.Uint32
	uploading sync.Mutex // Held while uploadFile is in use.

	ctx  context.Context
	stop context.CancelFunc
	// running is the connections, and loading the reads that the hub has started.
	running, loading sync.WaitGroup
	// Close tells the players, and stops. It leaves the world open.
	Close func() error
}

// Start listens, and returns once players can join.
func Start(h *host.Host, config Config) (s *Server, err error) {
	if h.Save() == nil || h.Save().ReadOnly() {
		return nil, &link.Error{Code: link.CannotServe, Cause: "only a world with a save that can be written can be served"}
	}
	config.MaxPlayers = cmp.Or(config.MaxPlayers, DefaultMaxPlayers)
	if err := cmp.Or(system.CheckRange("the most players", int64(config.MaxPlayers), 1, link.MaxPlayers), h.OpenCaches()); err != nil {
		return nil, err
	}
	s = &Server{config: config, host: h, group: h.Group.NewGroup(1), welcome: welcomeTo(h, config.Name)}
	s.gate = gate{mostPlayers: config.MaxPlayers, addresses: map[netip.Addr]*addressUse{}}
	if s.access, err = openAccess(h.Save().Info().Dir); err != nil {
		return nil, err
	}
	if err := s.listen(); err != nil {
		return nil, err
	}
	_ = os.Remove(s.uploadPath()) // There seldom is one.
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.outside, s.Close = s.group.Outside("players"), sync.OnceValue(s.close)
	s.hub = startHub(s)
	s.running.Go(s.accept)
	s.running.Go(s.storeNames)
	return s, nil
}

func welcomeTo(h *host.Host, name string) *wire.Welcome {
	info := h.Save().Info()
	w := &wire.Welcome{WorldId: info.ID, WorldName: link.Clean(name, link.MaxChatRunes), Dimension: info.Dimension}
	var spawn gen.Spawn
	if info.Imported {
		spawn = gen.Spawn{Feet: info.Spawn.Feet, Eye: info.Spawn.Eye, Look: info.Spawn.Look}
	} else {
		spawn = terrain.Spawn(h.Terrain)
		w.Terrain = &wire.Terrain{Name: info.Terrain.Name, Version: int64(info.Terrain.Version), Seed: info.Terrain.Seed, Params: info.Terrain.Params}
	}
	for _, p := range [...]world.Pos{spawn.Feet, spawn.Eye, spawn.Look} {
		w.Spawn = append(w.Spawn, p.X, p.Y, p.Z)
	}
	return w
}

// withDefaults reads HOST:PORT, HOST, :PORT or PORT.
func withDefaults(address, defaultHost, defaultPort string) string {
	name, port, err := net.SplitHostPort(address)
	if _, notNumber := strconv.Atoi(address); notNumber == nil {
		port = address
	} else if err != nil {
		name = strings.Trim(address, "[]")
	}
	return net.JoinHostPort(cmp.Or(name, defaultHost), cmp.Or(port, defaultPort))
}

func (s *Server) listen() (err error) {
	address := withDefaults(s.config.Listen, "127.0.0.1", link.DefaultPort)
	packets, err := net.ListenPacket("udp", address)
	if err != nil {
		return &link.Error{Code: link.CannotServe, Cause: fmt.Sprintf("cannot listen on %s: %v", address, cmp.Or(errors.Unwrap(err), err))}
	}
	// With the same key after a restart, it can tell its old clients at once that they must connect again.
	resetKey := quic.StatelessResetKey(sha256.Sum256(slices.Concat([]byte("stateless reset"), s.access.record.Key)))
	s.transport = &quic.Transport{Conn: packets, StatelessResetKey: &resetKey, ConnContext: s.gate.enter, VerifySourceAddress: s.gate.wantsProof}
	if err = s.noteAddresses(packets.LocalAddr().(*net.UDPAddr)); err == nil {
		s.listener, err = s.transport.Listen(link.ServerTLS(s.access.record.Key, s.access.record.Certificate), link.QUICConfig(1+link.MaxRequests))
	}
	if err != nil {
		return errors.Join(err, packets.Close())
	}
	return nil
}

func (s *Server) noteAddresses(bound *net.UDPAddr) error {
	port, local, public := strconv.Itoa(bound.Port), bound.IP.String(), bound.IP.String()
	if bound.IP.IsUnspecified() {
		local, public = "127.0.0.1", networkAddress()
	}
	advertised := withDefaults(s.config.Advertise, public, port)
	if _, err := link.ParseInvite(link.Invite{Address: advertised, Certificate: link.Fingerprint(nil), Secret: link.NewSecret()}.String()); err != nil {
		return &link.Error{Code: link.CannotServe, Cause: fmt.Sprintf("%q cannot be the address in an invite", advertised)}
	}
	return s.access.change(func(r *record) {
		if r.Local = net.JoinHostPort(local, port); !s.config.Private {
			r.Advertised = advertised
		}
	})
}

// networkAddress returns this machine's first IPv4 address on a network. It sends nothing.
func networkAddress() string {
	addresses, _ := net.InterfaceAddrs() // With none, only this machine can join anyway.
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			return network.IP.String()
		}
	}
	return "127.0.0.1"
}

// Invite returns the invite of a role.
func (s *Server) Invite(role link.Role) link.Invite { return s.access.invite(role) }

// Failed is closed once the server cannot go on, and Close then says why.
func (s *Server) Failed() <-chan struct{} { return s.group.Failed() }

func (s *Server) accept() {
	for {
		conn, err := s.listener.Accept(s.ctx)
		if err != nil {
			return
		}
		s.running.Go(func() { s.serve(conn) })
	}
}

// storeNames writes new players' names a little later, so that a crowd that joins shares one write.
func (s *Server) storeNames() {
	for s.ctx.Err() == nil {
		select {
		case <-time.After(time.Second):
		case <-s.ctx.Done():
		}
		if err := s.access.store(); err != nil {
			s.group.Log.Warn("the players' names were not stored", "reason", err)
		}
	}
}

func (s *Server) close() error {
	s.stop()
	s.running.Wait()
	s.outside.Post(s.hub, &stopping{})
	system.Stop(s.hub)
	s.loading.Wait()
	return errors.Join(s.group.Failure(), s.access.store(), s.transport.Close(), s.transport.Conn.Close())
}

// Describe adds the players to a snapshot for the inspector.
func (s *Server) Describe(now *inspect.Snapshot) {
	for _, p := range s.roster.Get() {
		stats := p.conn.ConnectionStats()
		now.Players = append(now.Players, inspect.Player{
			Name: p.name, Role: p.role.String(), Edits: p.edits.Load(),
			Link: inspect.Link{RoundTripMS: stats.SmoothedRTT.Seconds() * 1000, BytesSent: int64(stats.BytesSent), BytesReceived: int64(stats.BytesReceived)},
		})
	}
}
