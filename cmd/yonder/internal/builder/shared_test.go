package builder

import (
	"strings"
	"testing"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

func savedWorld(t testing.TB, options save.Options) *actors.World {
	options.Create = true
	saved, err := save.Open(t.TempDir(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = saved.Close() })
	return openWorld(t, actors.WorldConfig{Storage: actors.StorageConfig{Save: saved}})
}

// serve shares a world, and returns what joins it as a new player.
func serve(t testing.TB, w *actors.World) (join func(actors.Role) *actors.World) {
	server, err := w.Serve(actors.ServerConfig{Listen: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return func(role actors.Role) *actors.World {
		link, err := actors.Join(t.Context(), actors.JoinConfig{Invite: server.Invite(role)})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = link.Close() })
		return link.World()
	}
}

func serveFlat(t testing.TB) (join func(actors.Role) *actors.World) {
	return serve(t, savedWorld(t, save.Options{Terrain: terrain.Flat().ID()}))
}

// aloneAndJoined runs a test on flat land of the player's own, and on a server's.
func aloneAndJoined(t *testing.T, test func(*testing.T, *site)) {
	t.Parallel()
	t.Run("alone", func(t *testing.T) {
		t.Parallel()
		test(t, newSite(t, openWorld(t, actors.WorldConfig{Terrain: terrain.Flat()})))
	})
	t.Run("joined", func(t *testing.T) {
		t.Parallel()
		test(t, newSite(t, serveFlat(t)(actors.Builder)))
	})
}

func (s *site) see(pos world.Pos, want string) {
	s.Helper()
	s.until(pos.String()+" holds "+want, func() bool { return strings.HasPrefix(s.stateAt(pos), want) })
}

func TestPlayersUseEachOthersBlocksAndUndoOnlyTheirOwn(t *testing.T) {
	join := serveFlat(t)
	ann, bob := newSite(t, join(actors.Builder)), newSite(t, join(actors.Builder))
	ann.SetCorner(false, at(-4, 64, -1))
	ann.SetCorner(true, at(-4, 65, 1))
	ann.Fill(world.MustBlock("bricks"))
	ann.do(input.Place, "oak_door", 3.5, 64, 0.4)
	drawn := func(pos world.Pos) bool { cell, _ := bob.Nearby().Cell(pos); return cell.Exact() != world.Air }
	bob.until("the door and the wall are drawn", func() bool { return drawn(at(3, 65, 0)) && drawn(at(-4, 64, 0)) })
	bob.do(input.Place, "stone", 3, 64.5, 0.5)
	ann.see(at(3, 65, 0), "oak_door[facing=east,half=upper,hinge=left,open=true]")
	bob.do(input.Break, "stone", -3, 64.5, 0.5)
	bob.do(input.Place, "water", -3.5, 64, 0.5)
	ann.see(at(-2, 64, 0), "water")

	bob.key(input.Undo)
	ann.see(at(-2, 64, 0), "air")
	bob.do(input.Place, "gold_block", -3.5, 64, 0.5)
	ann.see(at(-4, 64, 0), "gold_block")
	ann.key(input.Undo) // The door, which is no longer as she left it.
	ann.key(input.Undo)
	bob.see(at(-4, 65, 0), "air")
	bob.expect(at(-4, 64, 0), "gold_block")
	bob.expect(at(3, 65, 0), "oak_door[facing=east,half=upper,hinge=left,open=true]")
}

func TestAVisitorSelectsAndCopiesAndChangesNothing(t *testing.T) {
	s := newSite(t, serveFlat(t)(actors.Visitor))
	s.SetCorner(false, at(0, 60, 0))
	s.SetCorner(true, at(4, 63, 4))
	s.Copy(false)
	s.expectTold("Copied 5 × 4 × 5")
	for name, try := range map[string]func(){
		"break": func() { s.Tool = Hand; s.do(input.Break, "stone", 2.5, 64, 2.5) },
		"pour":  func() { s.Tool = Hand; s.do(input.Place, "water", 2.5, 64, 2.5) },
		"brush": func() { s.Tool = Lower; s.do(input.Place, "stone", 2.5, 64, 2.5) },
		"paste": func() { s.Tool = Paste; s.do(input.Place, "stone", 2.5, 64, 2.5) },
		"fill":  func() { s.Fill(world.Air) }, "move": func() { s.Move(world.Up, 1) }, "cut": func() { s.Copy(true) }, "undo": func() { s.key(input.Undo) },
	} {
		try()
		s.expectTold("visitor")
		s.expect(at(2, 63, 2), "grass_block")
		s.expect(at(2, 64, 2), "air")
		if len(s.predicted.cells) > 0 || s.Corners[0] != at(0, 60, 0) {
			t.Errorf("%s left predictions %v and corners %v", name, s.predicted.cells, s.Corners)
		}
	}
	if warning := s.config.World.SaveStatus().Warning; warning != "" {
		t.Errorf("the player is told a second time: %s", warning)
	}
}
