package server

import (
	"context"
	"errors"
	"maps"
	"net"
	"net/netip"
	"sync"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"

	"github.com/yonder/yonder/actors/internal/link"
)

// gate counts connections from their first packet on, and turns away those past a limit before any cryptography.
type gate struct {
	mostPlayers int

	mu                   sync.Mutex
	connections, players int
	addresses            map[netip.Addr]*addressUse
}

type addressUse struct {
	connections int
	handshakes  *rate.Limiter
}

var errTooMany = errors.New("too many connections")

// addressOf returns the zero value for this machine, which has no limit of its own. One IPv6 host has a whole /64.
func addressOf(remote net.Addr) netip.Addr {
	address := remote.(*net.UDPAddr).AddrPort().Addr().Unmap()
	if address.IsLoopback() {
		return netip.Addr{}
	}
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return address
}

// wantsProof keeps forged packets from using up the share of the address that they name, or all the handshakes.
func (g *gate) wantsProof(remote net.Addr) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return addressOf(remote).IsValid() && (g.connections-g.players >= unprovedHandshakes || g.addresses[addressOf(remote)] != nil)
}

func (g *gate) enter(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.connections-g.players >= mostHandshakes {
		return nil, errTooMany
	}
	use := &addressUse{}
	if address := addressOf(client.RemoteAddr); address.IsValid() {
		if len(g.addresses) >= mostTrackedAddresses {
			maps.DeleteFunc(g.addresses, func(_ netip.Addr, u *addressUse) bool { return u.connections == 0 })
		}
		if g.addresses[address] == nil {
			g.addresses[address] = &addressUse{handshakes: rate.NewLimiter(handshakesPerSecond, mostPerAddress)}
		}
		if use = g.addresses[address]; use.connections >= mostPerAddress || !use.handshakes.Allow() {
			return nil, errTooMany
		}
	}
	g.connections++
	use.connections++
	context.AfterFunc(ctx, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.connections--
		use.connections--
	})
	return ctx, nil
}

// seat takes a place for one who has shown a secret. The owner always has one.
func (g *gate) seat(role link.Role) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.players >= g.mostPlayers && role != link.Owner {
		return false
	}
	g.players++
	return true
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.players--
}
