package builder

import (
	"context"
	"errors"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/player"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/rules"
)

const frame = time.Second / 60

// site is a player and their builder in a real world. Flat land is grass at y = 63.
type site struct {
	testing.TB
	*Builder
	p    *player.Player
	area *actors.Area
	told []string
}

func at(x, y, z int32) world.Pos { return world.Pos{X: x, Y: y, Z: z} }

func openWorld(t testing.TB, config actors.WorldConfig) *actors.World {
	w, err := actors.OpenWorld(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func newSite(t testing.TB, w *actors.World) *site {
	area, err := w.Keep(patch.Box{Min: at(-16, 32, -16), Max: at(16, 95, 16)})
	if err != nil {
		t.Fatal(err)
	}
	chosen := settings.Defaults(settings.High)
	s := &site{TB: t, area: area, Builder: New(Config{
		World: w, Nearby: area.Cells, Settings: &chosen, Spawn: world.PointAt(mgl64.Vec3{100, 70, 100}),
		Colour: func(world.Cell) color.NRGBA { return color.NRGBA{} },
	})}
	t.Cleanup(func() { s.Close(); area.Close() })
	s.p = player.New(s.Builder, &chosen, render.View{})
	s.p.MoveTo(world.PointAt(mgl64.Vec3{0.5, 64, 0.5}))
	s.until("the ground has loaded", func() bool { return area.Cells().Len() == 8 })
	return s
}

// until draws frames until a condition holds.
func (s *site) until(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(time.Millisecond) {
		held := holds()
		for _, news := range s.Update(s.p, time.Millisecond) {
			if news.Err != nil {
				news.Text = news.Err.Error()
			}
			s.told = append(s.told, news.Text)
		}
		if held {
			return
		}
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting until %s; the player was told %q", what, s.told)
		}
	}
}

func (s *site) finish() { s.until("the work is done", s.worker.idle) }

func (s *site) stateAt(pos world.Pos) string {
	states, err := s.config.World.States(s.Context(), pos)
	if err != nil {
		s.Fatal(err)
	}
	return states[0]
}

func (s *site) expect(pos world.Pos, want string) {
	s.Helper()
	if s.finish(); s.stateAt(pos) != want {
		s.Errorf("%v holds %s, want %s; the player was told %q", pos, s.stateAt(pos), want, s.told)
	}
}

func (s *site) expectTold(part string) {
	s.Helper()
	if s.finish(); !slices.ContainsFunc(s.told, func(text string) bool { return strings.Contains(text, part) }) {
		s.Errorf("the player was told %q, and not %q", s.told, part)
	}
	s.told = nil
}

// do acts with a block in hand while looking at a point.
func (s *site) do(action input.Action, held string, x, y, z float64) {
	var view render.View
	view.LookAlong(mgl64.Vec3{x, y, z}.Sub(s.p.Eye().Vec()))
	s.p.Yaw, s.p.Pitch, s.p.Hotbar[s.p.Slot] = view.Yaw, view.Pitch, world.MustBlock(held)
	s.Act(s.p, action, false)
}

func (s *site) key(action input.Action) { s.Act(s.p, action, false) }

// stall keeps the worker busy, as a slow server would, until the result is called.
func (s *site) stall() (release func()) {
	ctx, release := context.WithCancel(s.Context())
	s.ask(s.Context(), "", func(context.Context, *worker) error { <-ctx.Done(); return nil })
	return release
}

func TestClicksBuildOnEachOtherBeforeTheWorldAnswers(t *testing.T) {
	aloneAndJoined(t, func(t *testing.T, s *site) {
		s.p.MoveTo(world.PointAt(mgl64.Vec3{0.5, 65.2, 0.5}))
		release := s.stall()
		for _, action := range []input.Action{input.Break, input.Break, input.Place, input.Place, input.Place, input.Place} {
			s.do(action, "bricks", 0.5, 0, 0.5)
		}
		s.p.SetFlying(false)
		for range 60 {
			s.p.Advance(frame)
			s.Update(s.p, time.Second)
		}
		if y := s.p.Feet().Vec()[1]; y != 65 {
			t.Errorf("the player landed at %v, want on the new blocks", y)
		}
		release()
		for y, want := range []string{"dirt", "bricks", "bricks", "bricks", "air"} { // The last would have been inside the player.
			s.expect(at(0, int32(61+y), 0), want)
		}
		s.until("the predictions have ended", func() bool { return len(s.predicted.cells) == 0 })
	})
}

func TestAClickOpensByTheExactStateUnlessSneaking(t *testing.T) {
	aloneAndJoined(t, func(t *testing.T, s *site) {
		s.do(input.Place, "oak_trapdoor", 3.5, 64, 0.5) // Shut, it looks the same whichever way it faces.
		s.do(input.Place, "stone", 3.5, 64.1, 0.5)
		s.expect(at(3, 64, 0), "oak_trapdoor[facing=west,half=bottom,open=true]")
		s.p.Handle(input.Event{Kind: input.Press, Key: s.config.Settings.Keys[input.Sneak]})
		s.do(input.Place, "stone", 3.9, 64.5, 0.5)
		s.expect(at(2, 64, 0), "stone")
	})
}

func TestUndoTakesBackAFloodThatIsStillMoving(t *testing.T) {
	aloneAndJoined(t, func(t *testing.T, s *site) {
		wet := func(x int32) func() bool {
			return func() bool { return strings.HasPrefix(s.stateAt(at(x, 64, 0)), "water") }
		}
		s.do(input.Place, "water", 3.5, 64, 0.5)
		s.until("the water has begun to spread", wet(4))
		s.do(input.Place, "stone", -5.5, 64, 0.5)
		s.key(input.Undo)
		s.until("the flood has gone on after another step was undone", wet(7))
		s.key(input.Undo)
		s.finish()
		time.Sleep(3 * rules.FlowTick)
		for x := range int32(12) {
			s.expect(at(x, 64, 0), "air")
		}
		s.key(input.Undo)
		s.expectTold("nothing to undo")
		s.key(input.Redo)
		s.until("the flood has gone on after a redo", wet(10))
		s.do(input.Break, "water", 3.5, 64.9, 0.5)
		s.until("the water has been taken away, and has drained", func() bool { return !wet(4)() && !wet(10)() })
		s.expect(at(3, 63, 0), "grass_block")
	})
}

func TestToolsReachFarAndEachUseIsOneStep(t *testing.T) {
	aloneAndJoined(t, func(t *testing.T, s *site) {
		s.p.MoveTo(world.PointAt(mgl64.Vec3{0.5, 3000, 0.5}))
		s.key(input.Select)
		s.do(input.Break, "stone", 20_000.5, 64, 0.5)
		s.do(input.Place, "stone", 20_004.5, 64, 2.5)
		s.key(input.Larger)
		s.Walls(world.MustBlock("water"))
		s.Stack(world.Up, 2)
		s.expect(at(20_004, 68, 2), "water")
		if s.Selection() != (patch.Box{Min: at(20_000, 63, 0), Max: at(20_004, 64, 2)}) {
			t.Errorf("the selection is %v", s.Selection())
		}
		time.Sleep(3 * rules.FlowTick)
		s.expect(at(20_005, 64, 2), "air") // Tools start no flow.
		s.key(input.Undo)
		s.expect(at(20_004, 65, 2), "air")
		s.Move(world.South, 10)
		s.expect(at(20_004, 64, 12), "water")
		s.key(input.Undo)
		s.expect(at(20_004, 64, 2), "water")

		for _, c := range []struct {
			tool   Tool
			action input.Action
			y      int32
			want   string
		}{
			{Sphere, input.Place, 69, "bricks"}, {Sphere, input.Break, 57, "air"}, {Cylinder, input.Place, 67, "bricks"}, {Cylinder, input.Break, 60, "air"},
			{Raise, input.Place, 67, "grass_block"}, {Raise, input.Break, 59, "grass_block"}, {Lower, input.Place, 59, "grass_block"},
			{Lower, input.Break, 67, "grass_block"}, {Paint, input.Place, 63, "bricks"},
		} {
			before := s.stateAt(at(0, c.y, 900))
			s.Tool = c.tool
			s.do(c.action, "bricks", 0.5, 64, 900.5)
			s.expect(at(0, c.y, 900), c.want)
			s.key(input.Undo)
			s.expect(at(0, c.y, 900), before)
		}
		s.do(input.Place, "bricks", 0, 4000, 0)
		s.expectTold("Aim at some ground")
		s.Tool = Sphere
		s.do(input.Place, "bricks", 0.5, 4000, 0.5)
		s.expect(at(0, 3021, 0), "bricks")
	})
}

func TestMirrorSwapsLeftAndRightAsSeenAndTheClipboardSurvivesAFile(t *testing.T) {
	aloneAndJoined(t, func(t *testing.T, s *site) {
		path := filepath.Join(t.TempDir(), "new", "corner.litematic")
		s.do(input.Place, "oak_stairs", 3.5, 64, 0.5)
		s.SetCorner(false, at(1, 64, -1))
		s.SetCorner(true, at(3, 64, 1))
		s.Copy(true)
		s.expect(at(3, 64, 0), "air")
		s.Save(path)
		s.expectTold("saved as")
		s.Save(path)
		s.expectTold("exists already")
		s.Open(filepath.Dir(path))
		s.expectTold("not a file")
		s.Open(path)
		s.expectTold("3 × 1 × 3")

		s.key(input.TurnPaste) // The stairs now lie to the south, and face it.
		s.p.Yaw = math.Pi / 2
		s.key(input.MirrorPaste)
		s.do(input.Place, "stone", 10.5, 64, 0.5)
		s.expect(at(10, 64, -1), "oak_stairs[facing=north,half=bottom,shape=straight]")
		if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
			t.Errorf("the folder holds %v", files)
		}
	})
}

func TestCancelledWorkChangesNothingAndClicksAreKept(t *testing.T) {
	aloneAndJoined(t, func(t *testing.T, s *site) {
		s.SetCorner(false, at(0, -400, 0))
		s.SetCorner(true, at(1000, 63, 1000))
		if err := s.Replace("grass_block", world.MustBlock("sand")); err != nil {
			t.Fatal(err)
		}
		s.do(input.Place, "bricks", -2.5, 64, 0.5)
		s.until("some progress shows", func() bool { return s.Task == "Replace" && s.Progress > 0 })
		s.Cancel()
		s.expectTold("Cancelled")
		s.expect(at(0, 63, 0), "grass_block")
		s.expect(at(-3, 64, 0), "bricks")
		if refusal, ok := errors.AsType[*blockstate.Error](s.Replace("gras_block", world.Air)); !ok || !strings.Contains(refusal.Hint, "grass_block") {
			t.Errorf("a mistyped name gave %v", refusal)
		}
	})
}

func TestAPlayerWhoFallsOffTheWorldIsPutBack(t *testing.T) {
	s := newSite(t, openWorld(t, actors.WorldConfig{}))
	fallUntil := func(what string, holds func() bool) {
		t.Helper()
		s.until(what, func() bool {
			feet := s.p.Feet().Block
			_ = s.area.Move(patch.Box{Min: feet.Add(at(-4, -40, -4)), Max: feet.Add(at(4, 4, 4))})
			s.p.Advance(frame)
			return holds()
		})
	}
	s.p.SetFlying(false)
	fallUntil("they are at the spawn, which has no land", func() bool { return s.p.Flying() && s.p.Feet().Block.X == 100 })
	s.expectTold("fell off")

	s.SetCorner(false, at(0, -200, 0))
	s.Fill(world.MustBlock("stone"))
	s.finish()
	s.p.MoveTo(world.PointAt(mgl64.Vec3{0.5, 0, 0.5}))
	s.p.SetFlying(false)
	fallUntil("a long fall has ended on land", s.p.OnGround)
	if len(s.told) > 0 || s.p.Feet().Block != at(0, -199, 0) {
		t.Errorf("the fall ended at %v, with %q", s.p.Feet(), s.told)
	}
	s.p.Handle(input.Event{Kind: input.Press, Key: s.config.Settings.Keys[input.Forward]})
	fallUntil("they have walked off it", func() bool { return s.p.Feet().Block.Y < -210 })
	s.p.LetGo()
	fallUntil("they stand on it again", func() bool { return s.p.OnGround() && s.p.Feet().Block == at(0, -199, 0) })
}
