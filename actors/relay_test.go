package actors

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yonder/yonder/actors/internal/link"
)

// relay passes one client's packets to a server on loopback and back, as a poor link would.
type relay struct {
	linkShape
	front, back net.PacketConn
	client      atomic.Pointer[net.Addr]
	server      atomic.Pointer[net.UDPAddr]
	running     sync.WaitGroup
}

type linkShape struct {
	delay, jitter  time.Duration // Each way. Jitter reorders packets.
	loss           float64
	bytesPerSecond float64 // Zero is no limit.
	seed           uint64
}

// startRelay returns an invite that leads through the relay.
func startRelay(t testing.TB, invite string, shape linkShape) (*relay, string) {
	parsed, err := link.ParseInvite(invite)
	must(t, err)
	r := &relay{linkShape: shape}
	r.front, err = net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	r.back, err = net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	r.leadTo(t, invite)
	r.running.Go(func() {
		r.pass(0, r.front, func(from net.Addr) { r.client.Store(&from) }, func(p []byte) { _, _ = r.back.WriteTo(p, r.server.Load()) })
	})
	r.running.Go(func() {
		r.pass(1, r.back, func(net.Addr) {}, func(p []byte) { _, _ = r.front.WriteTo(p, *r.client.Load()) })
	})
	t.Cleanup(func() {
		must(t, errors.Join(r.front.Close(), r.back.Close()))
		r.running.Wait()
	})
	parsed.Address = r.front.LocalAddr().String()
	return r, parsed.String()
}

func (r *relay) leadTo(t testing.TB, invite string) {
	parsed, err := link.ParseInvite(invite)
	must(t, err)
	r.server.Store(net.UDPAddrFromAddrPort(netip.MustParseAddrPort(parsed.Address)))
}

func (r *relay) pass(way uint64, from net.PacketConn, heard func(net.Addr), send func([]byte)) {
	const queueTime = 50 * time.Millisecond // A router drops what would wait longer.
	type packet struct {
		data []byte
		due  time.Time
	}
	inOrder, random := make(chan packet, 1<<12), rand.New(rand.NewPCG(r.seed, way))
	defer close(inOrder)
	r.running.Go(func() {
		for p := range inOrder {
			time.Sleep(time.Until(p.due))
			send(p.data)
		}
	})
	for free, buffer := time.Now(), make([]byte, 1<<11); ; {
		n, address, err := from.ReadFrom(buffer)
		if err != nil {
			return
		}
		heard(address)
		if now := time.Now(); free.Before(now) {
			free = now
		}
		if random.Float64() < r.loss || time.Until(free) > queueTime {
			continue
		}
		if r.bytesPerSecond > 0 {
			const headerBytes = 28
			free = free.Add(time.Duration(float64(n+headerBytes) / r.bytesPerSecond * float64(time.Second)))
		}
		if p := (packet{bytes.Clone(buffer[:n]), free.Add(r.delay)}); r.jitter == 0 {
			inOrder <- p
		} else {
			time.AfterFunc(time.Until(p.due)+time.Duration(random.Int64N(int64(r.jitter))), func() { send(p.data) })
		}
	}
}
