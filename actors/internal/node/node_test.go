package node

import (
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/remote"
	"golang.org/x/text/encoding/unicode"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
)

func TestKeyFilesAsPeopleSaveThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	var starting sync.WaitGroup
	keys := make([]ed25519.PrivateKey, 8)
	for i := range keys {
		starting.Go(func() {
			_, _ = MakeKey(path)
			keys[i], _ = ReadKey(path)
		})
	}
	starting.Wait()
	for _, key := range keys {
		if files, _ := os.ReadDir(filepath.Dir(path)); key == nil || !key.Equal(keys[0]) || len(files) != 1 {
			t.Fatalf("workers that start at once do not share one key, or leave %v", files)
		}
	}
	data, _ := os.ReadFile(path)
	line := strings.TrimSpace(string(data))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(line + "\r\n")
	for text, same := range map[string]bool{
		line: true, "\ufeff" + line + "\r\n": true, "\n " + line + " \n\n": true, wide: true,
		"": false, line[:len(line)-2]: false, line + "\n" + line: false, "hello": false,
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		key, err := ReadKey(path)
		if _, named := errors.AsType[*Error](err); same && !keys[0].Equal(key) || !same && !named {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestAddresses(t *testing.T) {
	for text, want := range map[string]string{
		" Box.LAN:9664\r": "box.lan:9664", ":1": "127.0.0.1:1", "[::1]:80": "[::1]:80",
		"box": "", "box:0": "", "box:65536": "", "0.0.0.0:1": "", "unix:///tmp/x:1": "", "a b:1": "", "box:http": "",
	} {
		if got, err := ParsePeer("it", text); (err == nil) != (want != "") || err == nil && got.String() != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

// It is the only test here that starts a node, since remote sets gRPC's logger with no lock.
func TestOnlyAPeerWithTheKeyReachesAnActorAndNoneEndsIt(t *testing.T) {
	key := link.NewKey()
	n, err := Start(Config{Key: key})
	if err != nil {
		t.Fatal(err)
	}
	defer n.Close()
	heard := make(chan string, 100)
	_, _ = n.Root.SpawnNamed(actor.PropsFromFunc(func(ctx actor.Context) {
		if _, isHello := ctx.Message().(*wire.WorkerHello); isHello {
			heard <- ctx.Sender().GetAddress()
		}
	}), WorkerName)

	// send reports whether the node takes a batch.
	send := func(secure credentials.TransportCredentials, typeName string, envelope *remote.MessageEnvelope) bool {
		conn, err := grpc.NewClient("passthrough:///"+n.Address(), grpc.WithTransportCredentials(secure), grpc.WithNoProxy())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		client := remote.NewRemotingClient(conn)
		if _, err := client.ListProcesses(context.Background(), &remote.ListProcessesRequest{}); err == nil {
			t.Error("it lists its actors")
		}
		stream, err := client.Receive(context.Background())
		if err != nil {
			return false
		}
		for _, m := range []*remote.RemoteMessage{
			{MessageType: &remote.RemoteMessage_MessageBatch{MessageBatch: &remote.MessageBatch{
				TypeNames: []string{typeName}, Envelopes: []*remote.MessageEnvelope{envelope},
				Targets: []*actor.PID{actor.NewPID("another-name:1", WorkerName)}, Senders: []*actor.PID{actor.NewPID("[::]:7", "link")},
			}}},
			{MessageType: &remote.RemoteMessage_ConnectRequest{ConnectRequest: &remote.ConnectRequest{
				ConnectionType: &remote.ConnectRequest_ServerConnection{ServerConnection: &remote.ServerConnection{}},
			}}},
		} {
			_ = stream.Send(m) // Recv tells.
		}
		_, err = stream.Recv()
		return err == nil
	}

	const hello = "yonder.workers.WorkerHello"
	own, _ := mutualTLS(key)
	other, _ := mutualTLS(link.NewKey())
	other.VerifyConnection = nil
	copied := &tls.Config{InsecureSkipVerify: true, Certificates: []tls.Certificate{{Certificate: own.Certificates[0].Certificate, PrivateKey: link.NewKey()}}}
	for name, secure := range map[string]credentials.TransportCredentials{
		"no TLS": insecure.NewCredentials(), "no certificate": credentials.NewTLS(&tls.Config{InsecureSkipVerify: true}),
		"another key": credentials.NewTLS(other), "the certificate without its key": credentials.NewTLS(copied),
	} {
		if send(secure, hello, &remote.MessageEnvelope{}) {
			t.Errorf("a peer with %s is let in", name)
		}
	}
	for typeName, envelope := range map[string]*remote.MessageEnvelope{
		"actor.Stop": {}, "actor.PoisonPill": {}, "yonder.workers.Unknown": {}, hello: {Target: 9}, "yonder.workers.Job": {SerializerId: 9},
	} {
		if send(credentials.NewTLS(own), typeName, envelope) {
			t.Errorf("%s in %v is taken", typeName, envelope)
		}
	}
	if !send(credentials.NewTLS(own), hello, &remote.MessageEnvelope{Sender: 1}) {
		t.Fatal("a peer with the key is refused")
	}
	if from := <-heard; from != "127.0.0.1:7" {
		t.Errorf("the first that the actor hears is from %q", from)
	}
}
