package server

import (
	"bytes"
	"encoding/json"
	"net"
	"net/netip"
	"strings"
	"testing"
	"unicode"

	"github.com/quic-go/quic-go"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// FuzzWhatAClientSends reads a stream as a server does, and lays each batch that it accepts.
func FuzzWhatAClientSends(f *testing.F) {
	layers := patch.Layers{}
	layers.Fill(save.StateOf("stone"), patch.Box{Max: world.Pos{X: 40, Y: 2}})
	f.Add(link.Frame(&wire.ToServer{Batch: &wire.Batch{Serial: 1, Layers: wire.GridsOf(layers)}, Chat: "hi"}))
	f.Add(link.Frame(&wire.ToServer{Watch: []int32{0, 1, 2}, Place: link.PlaceOf(&save.Player{Hotbar: []string{"glass"}}), Clock: &wire.Clock{}}))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var m wire.ToServer
		if _, err := link.NewReader(bytes.NewReader(stream)).Read(&m, 1<<16); err != nil {
			return
		}
		said, err := new(Server).parse(&peer{role: link.Builder}, &m)
		if err != nil {
			return
		}
		if _, err := json.Marshal(said.place); err != nil || strings.ContainsFunc(said.chat, unicode.IsControl) {
			t.Fatalf("accepted %+v and %q", said.place, said.chat)
		}
		if said.batch != nil && said.refusal == nil {
			editor := patch.NewEditor(nil, nil)
			prepared, err := editor.Prepare(said.batch.Layers)
			if editor.Commit(prepared); err != nil {
				t.Fatal(err)
			}
			for _, ref := range editor.Unsaved() {
				if _, err := save.DecodeGrid(ref.Unsaved.Encode()); err != nil {
					t.Fatalf("the save could not read %v again: %v", ref.Key, err)
				}
			}
		}
	})
}

func TestOneAddressHasALimitAndLoopbackHasNone(t *testing.T) {
	for address, want := range map[string]int{"127.0.0.1": 100, "192.0.2.1": mostPerAddress, "2001:db8::1": mostPerAddress} {
		g, admitted := gate{mostPlayers: 1, addresses: map[netip.Addr]*addressUse{}}, 0
		for port := range 100 { // No packet is sent.
			if _, err := g.enter(t.Context(), &quic.ClientInfo{RemoteAddr: &net.UDPAddr{IP: net.ParseIP(address), Port: port}}); err == nil {
				admitted++
			}
		}
		if admitted != want || !g.seat(link.Builder) || g.seat(link.Builder) || !g.seat(link.Owner) {
			t.Errorf("%s had %d connections, want %d, or the seats are wrong", address, admitted, want)
		}
	}
}
