// Package node starts Proto.Actor's remote for a worker or for those who use
// it, behind mutual TLS. Each side both listens and dials.
package node

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"runtime/debug"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/remote"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"

	"github.com/yonder/yonder/actors/internal/wire"
)

// WorkerName is the ID of the actor that a worker is reached by.
const WorkerName = "worker"

const (
	// A peer that is silent for the first and then for the second is gone. gRPC allows no less of the first.
	keepaliveTime, keepaliveTimeout = 10 * time.Second, 5 * time.Second
	handshakeTimeout                = 10 * time.Second
	// The window lets 800 MB/s through a round trip of 20 ms. gRPC's own starts at 64 KiB.
	windowBytes = 16 << 20
	bufferBytes = 256 << 10
	// envelopeBytes is room for what remote wraps a message in.
	envelopeBytes = 4 << 10
	// Remote's queues grow as need be, and would start at 16 MB a peer.
	queueMessages = 64
)

var redial = grpc.ConnectParams{
	Backoff: backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second}, MinConnectTimeout: handshakeTimeout,
}

// Config describes a Node.
type Config struct {
	Key    ed25519.PrivateKey
	Listen string
	// Advertise is the address by which peers reach this node, if that is not the one that it listens on.
	Advertise string
	// KeepsDialling waits for a peer that is not there yet. Otherwise what was sent to it is dropped.
	KeepsDialling bool
	// OnDialError, which may be nil, is told why a peer could not be connected to. Any goroutine may call it.
	OnDialError func(address string, err error)
}

// Node is an actor system that others with its key can reach.
type Node struct {
	*actor.ActorSystem
	remote  *remote.Remote
	config  Config
	started time.Time

	ctx    context.Context
	cancel context.CancelFunc
}

// Start listens.
func Start(config Config) (n *Node, err error) {
	listen, err := ParseListen(config.Listen)
	if err != nil {
		return nil, err
	}
	if config.Advertise != "" {
		advertised, err := ParsePeer("the address to advertise", config.Advertise)
		if config.Advertise = advertised.String(); err != nil {
			return nil, err
		}
	}
	secure, err := mutualTLS(config.Key)
	if err != nil {
		return nil, err
	}
	n = &Node{config: config, started: time.Now(), ActorSystem: actor.NewActorSystem(
		actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }),
		actor.WithDeadLetterThrottleInterval(time.Millisecond),
	)}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	n.remote = remote.NewRemote(n.ActorSystem, n.remoteConfig(listen, credentials.NewTLS(secure)))
	defer func() {
		if reason := recover(); reason != nil { // That is how remote reports a port that it cannot have.
			n.cancel()
			n, err = nil, &Error{
				Code: CodeCannotListen, Cause: strings.TrimPrefix(fmt.Sprint(reason), "failed to listen: "),
				Expected: "a free TCP port of this machine", Hint: "choose another address; port 0 picks a free one",
			}
		}
	}()
	n.remote.Start()
	return n, nil
}

func (n *Node) remoteConfig(listen Address, secure credentials.TransportCredentials) *remote.Config {
	c := remote.Configure(strings.TrimSuffix(Address{Host: listen.Host}.String(), ":0"), listen.Port,
		remote.WithAdvertisedHost(n.config.Advertise),
		// gRPC's limit is on a batch, and each of our messages is one already.
		remote.WithEndpointWriterBatchSize(1), remote.WithEndpointWriterQueueSize(queueMessages),
		remote.WithServerOptions(
			grpc.Creds(secure), grpc.ConnectionTimeout(handshakeTimeout), grpc.UnaryInterceptor(refuseCalls), grpc.StreamInterceptor(guardStream),
			grpc.MaxRecvMsgSize(wire.MaxJobBytes+envelopeBytes), grpc.ReadBufferSize(bufferBytes),
			grpc.StaticStreamWindowSize(windowBytes), grpc.StaticConnWindowSize(windowBytes),
			grpc.KeepaliveParams(keepalive.ServerParameters{Time: keepaliveTime, Timeout: keepaliveTimeout}),
			grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: keepaliveTime / 2, PermitWithoutStream: true}),
		),
		remote.WithCallOptions(grpc.WaitForReady(n.config.KeepsDialling)),
		remote.WithDialOptions(
			grpc.WithTransportCredentials(reportingTLS{secure, n.reportDial}), grpc.WithContextDialer(n.dial), grpc.WithWriteBufferSize(bufferBytes),
			grpc.WithStreamInterceptor(n.openStream), grpc.WithConnectParams(redial),
			grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: keepaliveTime, Timeout: keepaliveTimeout}),
		),
	)
	// After its first failure remote leaks a connection with each try. Whoever has more to send starts a new endpoint.
	c.MaxRetryCount = 1
	return c
}

func (n *Node) dial(ctx context.Context, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		n.reportDial(address, err)
	}
	return conn, err
}

// openStream ends each stream with the node. Remote itself cannot be told to give up on a peer.
func (n *Node) openStream(
	_ context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption,
) (grpc.ClientStream, error) {
	return open(n.ctx, desc, conn, method, options...)
}

func (n *Node) reportDial(address string, err error) {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err // The rest repeats the address, and has a new port each time.
	}
	if n.config.OnDialError != nil && n.ctx.Err() == nil {
		n.config.OnDialError(address, err)
	}
}

// Now reads the node's clock. Any goroutine may call it.
func (n *Node) Now() time.Duration { return time.Since(n.started) }

// Close ends every connection, which is how peers learn that this node's actors are gone. Those must have
// ceased to send. They are not stopped, as that would dial their watchers, and idle ones hold no goroutine.
func (n *Node) Close() {
	n.cancel()
	n.remote.Shutdown(false) // The graceful way races with its own readers, and can panic.
}

// DefaultBuild returns the version of Yonder that Go has recorded in the program.
func DefaultBuild() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	for _, module := range info.Deps {
		if module.Path == "github.com/yonder/yonder" {
			return module.Version
		}
	}
	return info.Main.Version
}
