package guest

import (
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
)

// Socket is a client's UDP socket, which counts what crosses it. It outlasts the connections that are made from it.
type Socket struct {
	net.PacketConn
	received, sent atomic.Int64

	transport *quic.Transport
	address   string
	server    *net.UDPAddr
	tls       *tls.Config
}

// OpenSocket prepares to connect to the server of an invite, as the player with a key.
func OpenSocket(invite link.Invite, key ed25519.PrivateKey) (s *Socket, err error) {
	s = &Socket{address: invite.Address}
	if s.server, err = net.ResolveUDPAddr("udp", invite.Address); err != nil {
		return nil, &link.Error{Code: link.Unreachable, Cause: fmt.Sprintf("the server %s cannot be found: %v", invite.Address, err)}
	}
	if s.tls, err = link.ClientTLS(key, invite.Certificate); err != nil {
		return nil, err
	}
	local := &net.UDPAddr{}
	if s.server.IP.IsLoopback() {
		local.IP = s.server.IP
	}
	if s.PacketConn, err = net.ListenUDP("udp", local); err != nil {
		return nil, err
	}
	s.transport = &quic.Transport{Conn: s}
	return s, nil
}

// ReadFrom implements net.PacketConn.
func (s *Socket) ReadFrom(p []byte) (int, net.Addr, error) {
	n, from, err := s.PacketConn.ReadFrom(p)
	s.received.Add(int64(n))
	return n, from, err
}

// WriteTo implements net.PacketConn.
func (s *Socket) WriteTo(p []byte, to net.Addr) (int, error) {
	n, err := s.PacketConn.WriteTo(p, to)
	s.sent.Add(int64(n))
	return n, err
}

// SetReadBuffer lets QUIC size the socket's buffer.
func (s *Socket) SetReadBuffer(sizeBytes int) error {
	return s.PacketConn.(*net.UDPConn).SetReadBuffer(sizeBytes)
}

// SetWriteBuffer lets QUIC size the socket's buffer.
func (s *Socket) SetWriteBuffer(sizeBytes int) error {
	return s.PacketConn.(*net.UDPConn).SetWriteBuffer(sizeBytes)
}

// Bytes returns how much has crossed the socket.
func (s *Socket) Bytes() (received, sent int64) { return s.received.Load(), s.sent.Load() }

// Release closes the socket, once its connections have ended.
func (s *Socket) Release() { _, _ = s.transport.Close(), s.Close() } // Nothing can be done about either.

// Connection is one connection that a server has welcomed.
type Connection struct {
	*quic.Conn
	Welcome *wire.Welcome
	Outbox  *link.Outbox
	Reader  link.Reader
}

// greetingTime bounds a connection's handshake and its welcome together.
const greetingTime = 15 * time.Second

// Dial connects and says hello. Its error is a *link.Error, or the context's.
func (s *Socket) Dial(ctx context.Context, hello *wire.Hello) (*Connection, error) {
	limited, cancel := context.WithTimeout(ctx, greetingTime)
	defer cancel()
	c, err := s.greet(limited, hello)
	if err == nil {
		return c, nil
	} else if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	why := link.Explain(err)
	if why.Code == link.Unreachable {
		why.Cause = fmt.Sprintf("no server answers at %s", s.address)
	}
	return nil, why
}

func (s *Socket) greet(ctx context.Context, hello *wire.Hello) (*Connection, error) {
	conn, err := s.transport.Dial(ctx, s.server, s.tls, link.QUICConfig(-1))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { link.Close(conn, link.Unreachable, "no welcome came") })()
	stream, err := conn.OpenStreamSync(ctx)
	if err == nil {
		stream.SetPriority(link.ControlUrgency, false)
		c := &Connection{conn, &wire.Welcome{}, link.NewOutbox(), link.NewReader(stream)}
		go c.Outbox.Run(conn, stream)
		c.Outbox.Send(hello)
		if _, err = c.Reader.Read(c.Welcome, link.MaxHelloBytes); err == nil {
			return c, nil
		}
	}
	link.Close(conn, link.Left, "the greeting failed")
	return nil, err
}

// Leave ends a connection once the server has all that was sent, or has had a moment for it.
func (c *Connection) Leave() {
	const moment = time.Second
	c.Outbox.End()
	select {
	case <-c.Context().Done():
	case <-time.After(moment):
	}
	link.Close(c.Conn, link.Left, "it left")
}

// NewSession returns a number that tells one client's batches from another's.
func NewSession() uint64 { return rand.Uint64() | 1 }
