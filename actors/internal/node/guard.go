package node

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/asynkron/protoactor-go/remote"
	"google.golang.org/grpc"
	"google.golang.org/grpc/peer"
)

// localAddress is what Proto.Actor calls this process, whatever it listens on.
const localAddress = "nonhost"

var errNoCalls = errors.New("only the stream of messages is served")

// refuseCalls keeps a peer from remote's other calls, which only panic.
func refuseCalls(context.Context, any, *grpc.UnaryServerInfo, grpc.UnaryHandler) (any, error) {
	return nil, errNoCalls
}

// guardStream ends a peer's stream at its first bad message. Remote checks no index and no type name, and panics on them.
func guardStream(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) (err error) {
	defer func() {
		if reason := recover(); reason != nil {
			err = fmt.Errorf("a malformed message: %v", reason)
		}
	}()
	guarded := guardedStream{ServerStream: stream}
	if p, known := peer.FromContext(stream.Context()); known {
		guarded.peerHost, _, _ = net.SplitHostPort(p.Addr.String()) // It is a TCP address.
	}
	return handle(server, guarded)
}

type guardedStream struct {
	grpc.ServerStream
	peerHost string
}

// RecvMsg implements grpc.ServerStream.
func (s guardedStream) RecvMsg(m any) error {
	if err := s.ServerStream.RecvMsg(m); err != nil {
		return err
	}
	return admit(m.(*remote.RemoteMessage).GetMessageBatch(), s.peerHost)
}

// admit refuses what could stop an actor or start one, and mends the addresses.
func admit(batch *remote.MessageBatch, peerHost string) error {
	if slices.ContainsFunc(batch.GetTypeNames(), func(name string) bool {
		return !strings.HasPrefix(name, "yonder.workers.") && name != "actor.Watch"
	}) {
		return errors.New("a message of a type that workers do not use")
	}
	// Remote would pass on a message for any other name of this machine, as behind a relay, and so send it round for ever.
	for _, target := range batch.GetTargets() {
		target.Address = localAddress
	}
	// One that listens on every interface does not know which the other side can reach.
	for _, sender := range batch.GetSenders() {
		from, err := parse("a sender's address", sender.GetAddress(), 1)
		if err != nil {
			return err
		}
		if from.ip().IsUnspecified() {
			sender.Address = Address{peerHost, from.Port}.String()
		}
	}
	return nil
}
