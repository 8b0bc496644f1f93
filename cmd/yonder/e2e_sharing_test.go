package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/save"
)

// served is a running `yonder serve`.
type served struct {
	*exec.Cmd
	invite string
}

func (u *user) serve(args ...string) *served {
	u.t.Helper()
	s := &served{Cmd: u.command(append([]string{"serve"}, args...)...)}
	out, err := s.StdoutPipe()
	if err = cmp.Or(err, s.Start()); err != nil {
		u.t.Fatal(err)
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	if s.invite = strings.TrimSpace(line); !strings.HasPrefix(s.invite, "yonder://127.0.0.1:") {
		u.t.Fatalf("the server's first line is %q, with %v", line, err)
	}
	return s
}

func (s *served) address() string { return strings.Split(s.invite, "/")[2] }

func (s *served) stop(t *testing.T) {
	t.Helper()
	if err := cmp.Or(s.Process.Signal(os.Interrupt), s.Wait()); err != nil {
		t.Fatalf("the server stopped with %v", err)
	}
}

func TestAScriptEditsAServedWorldAndItsOwnerRunsIt(t *testing.T) {
	u, friend := newUser(t), newUser(t)
	s := u.serve("--world", "w", "--terrain", "flat", "--listen", "127.0.0.1:0")
	asFriend := func(args ...string) []string { return append(args, "--join", s.invite, "--set", "name=Friend") }
	if got := friend.withInput("1 64 1 glass\n2 64 1 bricks\n").succeed(asFriend("block", "set")...); !strings.HasSuffix(got, "saved 2\n") {
		t.Errorf("block set printed %q", got)
	}
	for _, where := range [][]string{{"--world", "w"}, {"--join", s.invite}} {
		if got := u.withInput("1 64 1\n1 63 1\n").succeed(append([]string{"block", "get"}, where...)...); got != "1\t64\t1\tglass\n1\t63\t1\tgrass_block\n" {
			t.Errorf("with %s block get printed %q", where[0], got)
		}
	}
	if refusal := u.fail(2, "block", "set", "--world", "w"); !strings.Contains(refusal.Hint, "--join") {
		t.Errorf("the world in use is refused with %+v", refusal)
	}
	visitor := strings.TrimSpace(u.succeed("admin", "invite", "--role", "visitor", "--world", "w"))
	if refusal := friend.withInput("0 70 0 stone\n").fail(2, "block", "set", "--join", visitor); refusal.Code != "forbidden" {
		t.Errorf("a visitor's edit is refused with %+v", refusal)
	}
	if log := u.succeed("admin", "log", "Friend", "--world", "w"); !strings.Contains(log, "Friend  edit") {
		t.Errorf("the log is %q", log)
	}
	bots := report[botReport](u, "stress", "--join", s.invite, "--players", "6", "--duration", "1200ms")
	if bots.Players != 6 || bots.Edits == 0 || bots.EditsLost != 0 || bots.EditSeenMS.P50 == 0 || bots.Network.BytesSent == 0 {
		t.Errorf("the bots report %+v", bots)
	}
	s.stop(t)

	// With no server running, the owner's commands still work, and the invite stays as it was.
	if got := u.succeed("admin", "rollback", "Friend", "--since", "1h", "--world", "w"); got != "put back 2 blocks\n" {
		t.Errorf("the rollback printed %q", got)
	}
	u.succeed("admin", "ban", "Friend", "--world", "w")
	again := u.serve("--world", "w", "--listen", s.address())
	if refusal := friend.fail(2, asFriend("block", "get")...); again.invite != s.invite || refusal.Code != "banned" {
		t.Errorf("after a restart the invite is %s, and the friend gets %+v", again.invite, refusal)
	}
	again.stop(t)
}

func TestAJoinedShotEqualsALocalOne(t *testing.T) {
	u := newUser(t)
	source, err := filepath.Abs(filepath.Join(realWorlds, "forest-1.18.1"))
	if err != nil {
		t.Fatal(err)
	}
	u.succeed("import", source, "--world", "imported")
	u.succeed("block", "fill", "--world", "generated", "--from", "-17400,60,28700", "--to", "-17380,400,28720", "gold_block")
	for _, name := range []string{"generated", "imported"} {
		u.succeed("block", "fill", "--world", name, "--from", "0,60,0", "--to", "3,130,3", "glowstone")
		s := u.serve("--world", name, "--listen", "127.0.0.1:0")
		var pictures [2]*image.RGBA
		for i, where := range [][]string{{"--world", name}, {"--join", s.invite}} {
			args := append([]string{"shot", "--out", "shot.png", "--size", "192x108", "--preset", "low", "--set", "horizon=4096", "--set", "detail=64"}, where...)
			if r := report[struct{ Network *session.Network }](u, args...); r.Network != nil != (i == 1) {
				t.Errorf("with %s the network is %+v", where[0], r.Network)
			}
			pictures[i] = u.picture("shot.png")
		}
		if s.stop(t); !bytes.Equal(pictures[0].Pix, pictures[1].Pix) {
			t.Errorf("the %s world looks otherwise when it is joined", name)
		}
	}
}

func TestAShotFindsItsInviteInTheEnvironmentAndItsWaypointAtHome(t *testing.T) {
	u := newUser(t)
	s := u.serve("--world", "w", "--terrain", "flat", "--listen", "127.0.0.1:0")
	defer s.stop(t)
	_, key, _ := ed25519.GenerateKey(nil)
	link, err := actors.Join(t.Context(), actors.JoinConfig{Invite: s.invite, Key: key, Name: "Ann"})
	if err != nil {
		t.Fatal(err)
	}
	known, _ := json.Marshal(places.Places{Waypoints: []places.Waypoint{{Name: "Camp", Place: places.Place{Feet: world.Point{Block: world.Pos{X: 70, Y: 300}}}}}})
	anviltest.WriteFile(t, known, u.path("data/yonder", "places-"+link.Welcome().WorldID+".json"))
	if err := link.World().Close(); err != nil {
		t.Fatal(err)
	}

	args := append([]string{"shot", "--join=env", "--waypoint=Camp", "--out=a.png", "--backend=null"}, tinyWorld...)
	if refusal := u.fail(2, args...); !strings.Contains(refusal.Expected, "YONDER_INVITE") {
		t.Errorf("with no invite it fails with %+v", refusal)
	}
	shot := u.command(append(args, "--json")...)
	shot.Env = append(shot.Env, "YONDER_INVITE="+s.invite)
	out, err := shot.Output()
	if got := decode[drawn](t, string(out)).Pos; err != nil || got[0] != 70 || int(got[1]) != 301 {
		t.Errorf("the eye is at %v, with %v", got, err)
	}
}

func TestTheOwnerImportsIntoAServedWorld(t *testing.T) {
	u := newUser(t)
	anviltest.Square(0, 1, anviltest.Hills).Write(t, u.home, "first", "region")
	anviltest.Square(-3, 1, anviltest.Hills).Write(t, u.home, "grown", "region")
	u.succeed("import", "first", "--world", "w")
	s := u.serve("--world", "w", "--listen", "127.0.0.1:0")
	defer s.stop(t)
	owner := strings.TrimSpace(u.succeed("admin", "invite", "--role", "owner", "--world", "w"))
	if refusal := u.fail(2, "import", "grown", "--join", s.invite); !strings.Contains(refusal.Message, "only the owner") {
		t.Errorf("a builder's import gives %+v", refusal)
	}
	if refusal := u.fail(2, "import", "grown", "--join", owner, "--follow"); !strings.Contains(refusal.Message, "--follow") {
		t.Errorf("following through a server gives %+v", refusal)
	}
	if got := report[actors.ImportReport](u, "import", "grown", "--join", owner); got.Chunks+got.Unchanged != 25 || got.Chunks < 21 {
		t.Errorf("the import reports %+v", got)
	}
	if got := u.withInput("-40 0 -40").succeed("block", "get", "--join", s.invite); !strings.Contains(got, anviltest.Hills(-40, 0, -40)) {
		t.Errorf("the new land holds %q", got)
	}
	anviltest.Square(0, 0, anviltest.Hills).Write(t, u.home, "nether", "DIM-1", "region")
	if refusal := u.fail(2, "import", "nether", "--dimension", "nether", "--join", owner); !strings.Contains(refusal.Message, "overworld") {
		t.Errorf("another dimension gives %+v", refusal)
	}
	if left, _ := filepath.Glob(u.path("w", "*.zip")); len(left) > 0 {
		t.Errorf("the server keeps %v", left)
	}
}

func TestSoakKillsOfTheServerLoseNoAcknowledgedEdit(t *testing.T) {
	kills := 3
	if os.Getenv("YONDER_SOAK") == "1" {
		kills = 100
	}
	u, random := newUser(t), rand.New(rand.NewPCG(1, 6))
	s := u.serve("--world", "w", "--terrain", "flat", "--listen", "127.0.0.1:0")
	var mu sync.Mutex
	var acknowledged []world.Pos
	var builders sync.WaitGroup
	building, stop := context.WithCancel(t.Context())
	for z := range int32(8) {
		link, err := actors.Join(t.Context(), actors.JoinConfig{Invite: s.invite})
		if err != nil {
			t.Fatal(err)
		}
		builders.Go(func() {
			defer link.Close()
			for x := int32(0); building.Err() == nil; x++ {
				pos := world.Pos{X: x, Y: 70, Z: 40 * z}
				if pending, err := link.World().Apply(actors.Batch{Blocks: []actors.BlockEdit{{Pos: pos, State: "stone"}}}); err == nil && pending.Durable(t.Context()) == nil {
					mu.Lock()
					acknowledged = append(acknowledged, pos)
					mu.Unlock()
				}
			}
		})
	}
	count := func() int { mu.Lock(); defer mu.Unlock(); return len(acknowledged) }
	for range kills {
		before := count()
		eventually(t, "more edits", func() bool { return count() > before+16 })
		time.Sleep(time.Duration(random.IntN(50)) * time.Millisecond)
		_, _ = s.Process.Kill(), s.Wait() // It ends as killed.
		s = u.serve("--world", "w", "--listen", s.address())
	}
	stop()
	builders.Wait()
	s.stop(t)
	var lines strings.Builder
	for _, pos := range acknowledged {
		fmt.Fprintln(&lines, pos)
	}
	if found := strings.Count(u.withInput(lines.String()).succeed("block", "get", "--world", "w"), "stone"); found != len(acknowledged) {
		t.Errorf("of %d acknowledged edits, %d are there", len(acknowledged), found)
	}
	saved, err := save.Open(u.path("w"), save.Options{ReadOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	defer saved.Close()
	if steps, err := saved.Steps(save.StepQuery{}); err != nil || len(steps) != len(acknowledged) {
		t.Errorf("%d edits made %d steps, with %v", len(acknowledged), len(steps), err)
	}
}
