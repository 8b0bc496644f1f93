package actors

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	gocmp "github.com/google/go-cmp/cmp"

	"github.com/yonder/yonder/actors/internal/guest"
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

// shared is a served world.
type shared struct {
	*World
	server *Server
	save   *save.Save
}

func serveSave(t testing.TB, s *save.Save, t0 world.Terrain) *shared {
	t.Helper()
	w := openTestWorld(t, WorldConfig{Terrain: t0, Storage: StorageConfig{Save: s}})
	server, err := w.Serve(ServerConfig{Name: "Test", Listen: "127.0.0.1:0"})
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	return &shared{w, server, s}
}

func saveOf(t testing.TB, ground world.Terrain) *save.Save {
	s, err := save.Open(t.TempDir(), save.Options{Create: true, Terrain: ground.ID()})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func serveFlat(t testing.TB) *shared { return serveSave(t, saveOf(t, terrain.Flat()), nil) }

func join(t testing.TB, config JoinConfig) *Link {
	t.Helper()
	l, err := Join(patience(t), config)
	must(t, err)
	t.Cleanup(func() { _ = l.Close() }) // A test that cares checks it first.
	return l
}

func (s *shared) join(t testing.TB, role Role, name string) *Link {
	return join(t, JoinConfig{Invite: s.server.Invite(role), Name: name, Avatar: true})
}

func stored(t testing.TB) func(*Pending, error) {
	return func(p *Pending, err error) {
		t.Helper()
		must(t, err)
		must(t, p.Durable(patience(t)))
	}
}

// converges waits until a joined world has the server's chunks round some places, at every level.
func converges(t testing.TB, joined, server *World, places ...world.Pos) {
	t.Helper()
	for level := range world.MaxLevel + 1 {
		for _, pos := range places {
			eventually(t, fmt.Sprint("the server's ", pos.Chunk(level)), func() bool {
				want, err := server.ReadChunk(patience(t), pos.Chunk(level))
				must(t, err)
				got, err := joined.ReadChunk(patience(t), pos.Chunk(level))
				must(t, err)
				return got.Equal(want)
			})
		}
	}
}

func codeOf(err error) string {
	if failure, ok := errors.AsType[*LinkError](err); ok {
		code, _, _, _ := failure.Problem()
		return code
	}
	return fmt.Sprint(err)
}

func TestPlayersEndWithTheSameBlocksAtEveryLevel(t *testing.T) {
	s := serveFlat(t)
	ann, bob := s.join(t, Builder, "Ann").World(), s.join(t, Builder, "Bob").World()
	foot, lamp := world.Pos{X: 20_000, Y: 64, Z: -7}, world.Pos{X: 20_040, Y: 64}
	converges(t, bob, s.World, foot) // From now on Bob is sent changes, and Ann will be sent whole regions.
	stored(t)(ann.Apply(Batch{Boxes: []BoxEdit{{patch.Box{Min: foot, Max: foot.Add(world.Pos{X: 15, Y: 900, Z: 15})}, "gold_block"}}}))
	stored(t)(ann.Apply(set("", lamp, "glowstone")))
	stored(t)(bob.Apply(set("", foot, "oak_log[axis=x]")))
	for _, w := range []*World{ann, bob} {
		converges(t, w, s.World, foot, lamp)
	}
	applied(t)(ann.Undo(""))
	applied(t)(ann.Undo(""))
	wantStates(t, ann, map[world.Pos]string{foot: "oak_log[axis=x]", foot.Add(world.Pos{Y: 1}): "air", lamp: "air"})
	converges(t, bob, s.World, foot, lamp)
}

func TestAnEditShowsAtOnceAndIsPutBackIfTheServerRefusesIt(t *testing.T) {
	flat, pos := saveOf(t, terrain.Flat()), world.Pos{Y: 70}
	must(t, flat.Commit(&save.Batch{Records: []save.Record{{Key: save.Key{ChunkKey: pos.Chunk(0), Layer: save.Edits}, Data: []byte("damage")}}}))
	s := serveSave(t, flat, nil)
	_, invite := startRelay(t, s.server.Invite(Builder), linkShape{delay: 100 * time.Millisecond})
	w := join(t, JoinConfig{Invite: invite}).World()
	seen := make(chan string, 8)
	watcher, err := w.Watch(patch.Box{Min: pos, Max: pos}, func([]world.ChunkKey) {
		states, _ := w.States(context.Background(), pos)
		seen <- strings.Join(states, "")
	})
	must(t, err)
	defer watcher.Close()
	wantStates(t, w, map[world.Pos]string{pos: "air"})
	pending, err := w.Apply(set("", pos, "glass"))
	must(t, err)
	if first := <-seen; first != "glass" {
		t.Errorf("before the answer the author sees %s", first)
	}
	_, err = pending.Applied(patience(t))
	if refusal, _ := errors.AsType[*Refusal](err); refusal == nil || strings.Contains(refusal.Cause, flat.Info().Dir) || <-seen != "air" {
		t.Errorf("the answer is %v", err)
	}
}

func TestGroundThatAClientCannotMakeIsStreamedAndCached(t *testing.T) {
	dir := t.TempDir()
	job, err := StartImport(ImportConfig{Source: mc.Square(-4, 3, mc.Hills).Write(t, t.TempDir()), WorldDir: dir})
	must(t, err)
	_, err = job.Wait()
	must(t, err)
	custom := newTerraces().(terraces).Terrain
	for name, s := range map[string]*shared{"imported": serveSave(t, openSave(t, dir), nil), "custom": serveSave(t, saveOf(t, custom), custom)} {
		pos := world.Pos{X: 3, Y: 66, Z: 3}
		stored(t)(s.Apply(set("", pos, "glass")))
		local := startViewer(t, s.World, ViewerConfig{})
		must(t, local.WaitSettled(patience(t), viewFrom(pos)))
		var bytes []int64
		for cacheDir := t.TempDir(); len(bytes) < 2; {
			l := join(t, JoinConfig{Invite: s.server.Invite(Visitor), World: WorldConfig{Storage: StorageConfig{CacheDir: cacheDir, CacheBytes: 64 << 20}}})
			v := startViewer(t, l.World(), ViewerConfig{})
			must(t, v.WaitSettled(patience(t), viewFrom(pos)))
			received, _ := l.Bytes()
			bytes = append(bytes, received)
			if diff := gocmp.Diff(local.inner.Scene(), v.inner.Scene()); diff != "" || l.World().Terrain() != nil {
				t.Errorf("%s: the scene differs from the server's:\n%s", name, diff)
			}
			converges(t, l.World(), s.World, pos)
			below := pos.Add(world.Pos{Y: -30})
			want, err := s.States(patience(t), below)
			must(t, err)
			wantStates(t, l.World(), map[world.Pos]string{pos: "glass", below: want[0]})
			tops, err := l.World().SavedTops(0, 0, 0)
			if own, _ := s.host.Tops(patience(t), save.ColumnKey{}); err != nil || *tops != *own || tops[0].Cell == 0 {
				t.Errorf("%s: the map differs, with %v", name, err)
			}
			must(t, errors.Join(v.Close(), l.Close()))
		}
		if name == "imported" && bytes[1] >= bytes[0] { // The other's chunks are so plain that they are lost among the packets' headers.
			t.Errorf("%s: the two visits took %v bytes", name, bytes)
		}
	}
}

func TestNobodyGetsInWithoutTheSecretOrMeetsAnotherServer(t *testing.T) {
	s := serveFlat(t)
	good, err := link.ParseInvite(s.server.Invite(Builder))
	must(t, err)
	for want, invite := range map[string]string{
		"wrong-secret":      link.Invite{Address: good.Address, Certificate: good.Certificate, Secret: link.NewSecret()}.String(),
		"wrong-certificate": link.Invite{Address: good.Address, Certificate: link.Fingerprint(nil), Secret: good.Secret}.String(),
		"bad-invite":        good.String()[:len(good.String())-1],
		"<nil>":             " “" + strings.ToUpper(good.String()[:40]) + "\r\n" + good.String()[40:] + "”.",
	} {
		l, err := Join(patience(t), JoinConfig{Invite: invite})
		if codeOf(err) != want || err != nil && strings.Contains(err.Error(), good.Secret[:20]) {
			t.Errorf("got %v, want %s", err, want)
		}
		if err == nil {
			must(t, l.Close())
		}
	}
}

// rawClient says what it is told to, as no real client would.
func rawClient(t *testing.T, invite string, version uint32) (*guest.Connection, error) {
	parsed, err := link.ParseInvite(invite)
	must(t, err)
	socket, err := guest.OpenSocket(parsed, link.NewKey())
	must(t, err)
	t.Cleanup(socket.Release)
	return socket.Dial(patience(t), &wire.Hello{Version: version, Secret: parsed.Secret, Session: 1})
}

func TestAClientThatBreaksTheRulesIsRefusedAndHarmsNobody(t *testing.T) {
	s := serveFlat(t)
	if _, err := rawClient(t, s.server.Invite(Builder), link.Version+1); codeOf(err) != "protocol-version" {
		t.Errorf("another version got %v", err)
	}
	layers := patch.Layers{}
	layers.Set(patch.Change{Pos: world.Pos{Y: 70}, State: save.StateOf("stone")})
	batch := func(serial uint64, action messages.Action) []byte {
		return link.Frame(&wire.ToServer{Batch: &wire.Batch{Serial: serial, Action: uint32(action), Layers: wire.GridsOf(layers)}})
	}
	var regions []save.RegionKey
	for x := range int32(link.MaxRegions + 1) {
		regions = append(regions, save.RegionKey{X: x})
	}
	for name, frames := range map[string][][]byte{
		"too large": {binary.AppendUvarint(nil, link.MaxMessageBytes+1)}, "no message": {{3, 0, 0xff, 0xff}},
		"rollback": {batch(1, messages.ActionRollback)}, "out of order": {batch(2, 0), batch(1, 0)},
		"too many regions": {link.Frame(&wire.ToServer{Watch: wire.RegionNumbers(regions...)})},
	} {
		c, err := rawClient(t, s.server.Invite(Visitor), link.Version)
		must(t, err)
		c.Outbox.Add(frames...)
		for c.Outbox.Flush(); err == nil; {
			var m wire.ToClient
			if _, err = c.Reader.Read(&m, link.MaxMessageBytes); m.Answer != nil && m.Answer.Reason != string(Forbidden) {
				t.Errorf("%s: a visitor's batch got %v", name, m.Answer)
			}
		}
		if got := codeOf(link.Explain(err)); got != "protocol-error" {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
	wantStates(t, s.World, map[world.Pos]string{{Y: 70}: "air"})

	hasty, overloads := s.join(t, Builder, "Hasty").World(), 0
	var pendings []*Pending
	for range 60 {
		pending, err := hasty.Apply(Batch{Boxes: []BoxEdit{{patch.Box{Max: world.Pos{X: 31, Y: 31, Z: 32*2048 - 1}}, "stone"}}})
		must(t, err)
		pendings = append(pendings, pending)
	}
	for _, pending := range pendings {
		if refusal, _ := errors.AsType[*Refusal](pending.Durable(patience(t))); refusal != nil && refusal.Reason == Overload {
			overloads++
		}
	}
	if overloads == 0 || overloads == len(pendings) {
		t.Errorf("%d batches of %d were refused for haste", overloads, len(pendings))
	}
}

func TestAClientThatReadsNothingIsDroppedAndDelaysNobody(t *testing.T) {
	s := serveFlat(t)
	silent, err := rawClient(t, s.server.Invite(Visitor), link.Version)
	must(t, err)
	silent.Outbox.Send(&wire.ToServer{Watch: wire.RegionNumbers(save.RegionKey{})})
	other, random := s.join(t, Builder, "Other").World(), rand.New(rand.NewPCG(1, 1))
	for silent.Context().Err() == nil {
		var w save.GridWriter // Long, random names make a megabyte that nothing compresses.
		for range 1000 {
			name := make([]byte, 750)
			_, _ = rand.NewChaCha8([32]byte(binary.LittleEndian.AppendUint64(make([]byte, 24), random.Uint64()))).Read(name)
			w.Append(save.Entry{State: save.StateOf(base64.StdEncoding.EncodeToString(name))}, 1)
		}
		applied(t)(s.Apply(Batch{Chunks: []ChunkEdit{{world.ChunkKey{Y: 9}, w.Finish()}}}))
		stored(t)(other.Apply(set("", world.Pos{X: -9000, Y: 70 + random.Int32N(1000)}, "stone")))
	}
	if got := codeOf(link.Explain(context.Cause(silent.Context()))); got != "server-busy" {
		t.Errorf("it ended with %s", got)
	}
}

func TestPlayersSeeHearAndKeepTheirPlace(t *testing.T) {
	s, key := serveFlat(t), link.NewKey()
	config := JoinConfig{Invite: s.server.Invite(Builder), Key: key, Name: "Ann\x1b[2J\u202e", Avatar: true, Skin: []byte("skin")}
	ann, namesake := join(t, config), s.join(t, Visitor, "ANN[2J")
	eventually(t, "Ann in the list", func() bool { return len(namesake.Players()) == 1 })
	listed := namesake.Players()[0]
	if skin, err := namesake.Skin(patience(t), listed.Number); listed.Name != "Ann[2J" || listed.Role != Builder || string(skin) != "skin" || !strings.HasPrefix(namesake.You().Name, "ANN[2J-") {
		t.Errorf("Ann is %+v with the skin %q and %v, and the other is %+v", listed, skin, err, namesake.You())
	}
	pose := Pose{Feet: world.PointAt(mgl64.Vec3{-999_999_999.5, 70.25, 3}), Yaw: math.Pi / 2, Flying: true, Swings: 3, Held: world.MustBlock("bricks")}
	ann.Say("hello\nthere\a")
	ann.SetClock(Clock{DayFraction: 0.75})
	namesake.SetClock(Clock{DayFraction: 0.1})
	var seen []Sighting
	var heard []ChatLine
	eventually(t, "a pose, the chat and the time", func() bool {
		ann.SendPose(pose)
		sightings, lines := namesake.Take()
		seen, heard = append(seen, sightings...), append(heard, lines...)
		clock, _ := namesake.Clock()
		return len(seen) > 0 && slices.Contains(heard, ChatLine{From: "Ann[2J", Text: "hello there"}) && clock.DayFraction == 0.75
	})
	if seen[0].Pose != pose {
		t.Errorf("the pose came as %+v", seen[0].Pose)
	}
	ann.World().SavePlayer(save.Player{Feet: pose.Feet, Hotbar: []string{"glass"}})
	must(t, ann.Close())
	eventually(t, "Ann leave", func() bool { return len(namesake.Players()) == 0 && s.SaveStatus().Unsaved == 0 })
	stored(t)(s.Apply(Batch{}))
	if place := join(t, config).Welcome().Place; place == nil || place.Feet != pose.Feet || place.Hotbar[0] != "glass" {
		t.Errorf("Ann comes back to %+v", place)
	}
}

func TestTheOwnerReadsTheLogRollsBackAndBans(t *testing.T) {
	s, ctx := serveFlat(t), patience(t)
	config := JoinConfig{Invite: s.server.Invite(Builder), Key: link.NewKey(), Name: "Vandal"}
	owner, vandal := s.join(t, Owner, "Owner"), join(t, config)
	a, b := world.Pos{Y: 70}, world.Pos{X: 2, Y: 71}
	stored(t)(owner.World().Apply(set("", a, "bricks")))
	stored(t)(vandal.World().Apply(Batch{Boxes: []BoxEdit{{patch.Box{Min: a, Max: b}, "lava"}}}))
	stored(t)(owner.World().Apply(set("", b, "glass")))
	if _, err := vandal.Invite(ctx, Owner, false); codeOf(err) != "command-refused" {
		t.Errorf("a builder who asks for the owner's invite gets %v", err)
	}
	log, err := owner.Log(ctx, "vandal", time.Time{}, 0)
	if want := (LogEntry{Author: "Vandal", Action: "edit", Blocks: 6, State: "lava", From: [3]int32{0, 70, 0}, To: [3]int32{2, 71, 0}}); err != nil || len(log) != 1 {
		t.Fatalf("the log is %+v, with %v", log, err)
	} else if want.Time = log[0].Time; log[0] != want {
		t.Errorf("the log has %+v", log[0])
	}
	for i, since := range []time.Duration{time.Hour, -time.Hour} {
		if blocks, err := owner.Rollback(ctx, "Vandal", time.Now().Add(since)); err != nil || blocks != uint64(5*i) {
			t.Errorf("a rollback put back %d blocks, with %v", blocks, err)
		}
	}
	wantStates(t, s.World, map[world.Pos]string{a: "bricks", b: "glass", {X: 1, Y: 70}: "air"})

	must(t, owner.Ban(ctx, "Vandal", true))
	eventually(t, "the ban", func() bool { _, err := vandal.World().Apply(Batch{}); return codeOf(err) == "banned" })
	if _, err := Join(ctx, config); codeOf(err) != "banned" {
		t.Errorf("coming back gave %v", err)
	}
	must(t, owner.Ban(ctx, "Vandal", false))
	join(t, config)
	must(t, owner.Kick(ctx, "Vandal"))
	renewed, err := owner.Invite(ctx, Builder, true)
	if _, old := Join(ctx, config); err != nil || codeOf(old) != "wrong-secret" || renewed != s.server.Invite(Builder) {
		t.Errorf("after a new invite the old one gives %v, with %v", old, err)
	}
}

// Each seed is a link with loss and reordering, over which players build while connections are cut and the server restarts.
func TestSoakEveryBatchCountsOnceAndAllConverge(t *testing.T) {
	seeds, batches := uint64(2), 60
	if soaking {
		seeds = 100
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, flat := rand.New(rand.NewPCG(seed, 9)), saveOf(t, terrain.Flat())
			s := serveSave(t, flat, nil)
			var links []*Link
			var relays []*relay
			places := []world.Pos{{Y: 70}, {X: 1, Y: 70}, {X: -1, Y: 70}, {X: 300, Y: 95}}
			for i := range uint64(3) {
				r, invite := startRelay(t, s.server.Invite(Builder), linkShape{delay: time.Millisecond, jitter: 8 * time.Millisecond, loss: 0.05, seed: seed<<8 + i})
				links, relays = append(links, join(t, JoinConfig{Invite: invite})), append(relays, r)
				converges(t, links[i].World(), s.World, places[0])
			}
			var pendings []*Pending
			for i := range batches {
				l := links[random.IntN(len(links))]
				// One block is the batch's alone, so that it is a step however the others fall.
				pending, err := l.World().Apply(Batch{Blocks: []BlockEdit{
					{world.Pos{X: int32(i), Y: 80}, "stone"}, {places[random.IntN(len(places))], []string{"air", "glass", "glowstone"}[random.IntN(3)]},
				}})
				must(t, err)
				pendings = append(pendings, pending)
				time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
				if c := l.guest.Connection(); random.IntN(8) == 0 && c != nil {
					link.Close(c.Conn, link.Left, "cut")
				} else if i == batches/2 {
					must(t, errors.Join(s.server.Close(), s.Close()))
					s = serveSave(t, flat, nil)
					for _, r := range relays {
						r.leadTo(t, s.server.Invite(Builder))
					}
				}
			}
			for _, pending := range pendings {
				stored(t)(pending, nil)
			}
			if steps, err := flat.Steps(save.StepQuery{}); err != nil || len(steps) != batches {
				t.Errorf("%d batches made %d steps, with %v", batches, len(steps), err)
			}
			for _, l := range links {
				converges(t, l.World(), s.World, places...)
				must(t, l.Close())
			}
		})
	}
}

func TestBotsFlyEditAndSeeEachOther(t *testing.T) {
	report, err := RunBots(patience(t), serveFlat(t).server.Invite(Builder), 8, 1500*time.Millisecond)
	if err != nil || report.Edits == 0 || report.Lost+report.Refused > 0 || report.Sightings == 0 || report.SeenMax < report.SeenP50 {
		t.Errorf("got %+v, with %v", report, err)
	}
}
