package system

import (
	"slices"
	"sync/atomic"
	"testing"

	"github.com/yonder/yonder/messages"
)

func ignoring(*Address) Receiver { return func(messages.Message) {} }

func TestASmallCreditIsNotHiddenByALargeOne(t *testing.T) {
	g, mailbox := New(nil, nil, nil).NewGroup(1), new(FrameMailbox)
	a := g.Spawn(Spec{Name: "render", Mailbox: mailbox, New: ignoring, Bound: 1000, Credits: []Credit{CreditFor("scenes", 1, &messages.Scene{})}})
	for _, m := range []messages.Message{&messages.Scene{}, &messages.Batch{}, &messages.Scene{}} {
		g.Outside("main").Post(a, m)
	}
	if got := g.Mailboxes()[0]; got.MaxDepth != 3 || got.Bound != 1001 || !slices.Equal(got.Credits, []CreditUse{{"scenes", 2, 1}, {"other messages", 1, 1000}}) || g.Quiet() {
		t.Errorf("the mailbox is %+v", got)
	}
	a.BeginStop()
	if mailbox.Drain(1 << 62); !g.Quiet() {
		t.Error("with its mail handled, the system is not quiet")
	}
	Stop(a)
}

func TestAFaultReachesTheActorsThatItNames(t *testing.T) {
	for target, want := range map[string]bool{"reader": true, "reader-3": true, "reader@2": true, "reader-3@2": true, "reader-1": false, "reader@3": false, "read": false} {
		var fired atomic.Bool
		g := New(nil, []Fault{{Actor: target, Delay: 1, Fired: &fired}}, nil).NewGroup(2)
		a := g.Spawn(Spec{Name: "reader-3", New: ignoring, Bound: 1})
		g.Outside("main").Post(a, &messages.Read{})
		if Stop(a); fired.Load() != want {
			t.Errorf("a fault of %q fired on reader-3@2: %v", target, fired.Load())
		}
	}
}
