package tools

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/save"
)

// scene gives the state at each place.
type scene func(world.Pos) string

func eachBlock(box patch.Box, visit func(world.Pos)) {
	for x, z := range eachColumn(box) {
		for y := box.Min.Y; y <= box.Max.Y; y++ {
			visit(world.Pos{X: x, Y: y, Z: z})
		}
	}
}

func (s scene) job() Job {
	made := map[world.ChunkKey]*save.Grid{}
	return Job{Context: context.Background(), Progress: func(float64) {}, Source: func(box patch.Box) (map[world.ChunkKey]*save.Grid, error) {
		for key := range box.Pieces(0) {
			if made[key] == nil {
				var w save.GridWriter
				eachBlock(BoxAt(key.Origin(), world.Pos{X: 32, Y: 32, Z: 32}), func(p world.Pos) { w.Append(save.Entry{State: save.StateOf(s(p))}, 1) })
				made[key] = w.Finish()
			}
		}
		return made, nil
	}}
}

func (s scene) after(t *testing.T, op Operation) scene {
	t.Helper()
	layers, err := op(s.job())
	if err != nil {
		t.Fatal(err)
	}
	return func(p world.Pos) string {
		if grid := layers[p.Chunk(0)]; grid != nil && grid.At(p.Cell(0)).State != nil {
			return grid.At(p.Cell(0)).State.Text
		}
		return s(p)
	}
}

func (s scene) expect(t *testing.T, box patch.Box, want scene) {
	t.Helper()
	eachBlock(box, func(p world.Pos) {
		if got := s(p); got != want(p) {
			t.Fatalf("%v holds %s, want %s", p, got, want(p))
		}
	})
}

func within(box patch.Box, p world.Pos) bool {
	return p.X >= box.Min.X && p.X <= box.Max.X && p.Y >= box.Min.Y && p.Y <= box.Max.Y && p.Z >= box.Min.Z && p.Z <= box.Max.Z
}

// rubble is mostly stone, with air and stairs here and there.
var rubble scene = func(p world.Pos) string {
	return cmp.Or([16]string{"air", "oak_stairs[facing=east]", "dirt", "dirt"}[uint32(p.X*73856093^p.Y*19349663^p.Z*83492791)>>8&15], "stone")
}

func TestOperationsAgreeWithTheirDefinitionBlockByBlock(t *testing.T) {
	const seed = 7
	random, gold := rand.New(rand.NewPCG(seed, seed)), save.StateOf("gold_block")
	corner := func() world.Pos {
		return world.Pos{X: random.Int32N(14) - 7, Y: random.Int32N(14) - 7, Z: random.Int32N(14) - 7}
	}
	for side := range world.Face(world.SideCount) {
		box := patch.BoxBetween(corner(), corner())
		back := func(p world.Pos, blocks int32) world.Pos { return Moved(patch.Box{Min: p}, side, -blocks).Min }
		whole := func(p world.Pos) bool { return within(box, p) && (rubble(p) == "stone" || rubble(p) == "dirt") }
		for name, c := range map[string]struct {
			op   Operation
			want scene // Empty where nothing changes.
		}{
			"fill":  {Fill(box, gold), func(p world.Pos) string { return when(within(box, p), gold.Text) }},
			"walls": {Walls(box, gold), func(p world.Pos) string { return when(within(box, p) && !within(grown(box, -1, 0), p), gold.Text) }},
			"replace": {Replace(box, "oak_stairs", save.StateOf("brick_stairs")), func(p world.Pos) string {
				return when(within(box, p) && strings.HasPrefix(rubble(p), "oak"), "brick_stairs[facing=east]")
			}},
			"replace all": {Replace(box, "", gold), func(p world.Pos) string { return when(within(box, p) && rubble(p) != "air", gold.Text) }},
			"hollow": {Hollow(box), func(p world.Pos) string {
				buried := whole(p)
				for face := range world.Face(world.SideCount) {
					buried = buried && whole(p.Add(face.Normal()))
				}
				return when(buried, "air")
			}},
			"move": {Move(box, side, 3), func(p world.Pos) string {
				if within(box, back(p, 3)) {
					return rubble(back(p, 3))
				}
				return when(within(box, p), "air")
			}},
			"stack": {Stack(box, side, 2), func(p world.Pos) string {
				length := [3]int32{Size(box).X, Size(box).Y, Size(box).Z}[side/2]
				return when(within(box, back(p, length)), rubble(back(p, length))) + when(within(box, back(p, 2*length)), rubble(back(p, 2*length)))
			}},
			"sphere": {Brush{Centre: box.Min, Radius: 6}.Sphere(gold), func(p world.Pos) string {
				return when(world.Point{Block: p}.Sub(world.Point{Block: box.Min}).Len() <= 6.5, gold.Text)
			}},
			"well": {Brush{Centre: box.Min, Radius: 4, Height: -3}.Cylinder(gold), func(p world.Pos) string {
				d := world.Point{Block: p}.Sub(world.Point{Block: box.Min})
				return when(math.Hypot(d[0], d[2]) <= 4.5 && d[1] <= 0 && d[1] > -3, gold.Text)
			}},
		} {
			t.Run(name, func(t *testing.T) {
				rubble.after(t, c.op).expect(t, grown(box, 12, 12), func(p world.Pos) string { return cmp.Or(c.want(p), rubble(p)) })
			})
		}
	}
}

func when(condition bool, state string) string {
	if condition {
		return state
	}
	return ""
}

func TestPasteMovesAndTurnsEachBlock(t *testing.T) {
	box := patch.Box{Min: world.Pos{X: -3, Y: 30, Z: -2}, Max: world.Pos{X: 3, Y: 33, Z: 1}}
	clipboard, err := Copy(rubble.job(), box)
	if err != nil {
		t.Fatal(err)
	}
	for i := range 8 {
		p := Placement{Foot: world.Pos{X: 64, Y: -1, Z: 9}, Transform: blockstate.Transform{Quarters: i & 3, MirrorX: i >= 4}, SkipAir: i%3 == 0}
		pasted := scene(func(world.Pos) string { return "sand" }).after(t, clipboard.Paste(p))
		eachBlock(BoxAt(world.Pos{}, Size(box)), func(local world.Pos) {
			want := blockstate.Turn(rubble(box.Min.Add(local)), p.Transform)
			if want == "air" && p.SkipAir {
				want = "sand"
			}
			if got := pasted(clipboard.Target(p).Min.Add(p.Transform.Move(local, Size(box)))); got != want {
				t.Fatalf("%+v puts %s where %v goes, want %s", p, got, local, want)
			}
		})
	}
}

// shore is a meadow with a tree at x = -3, and from x = 4 on a sea, whose surface is level with it.
var shore scene = func(p world.Pos) string {
	switch {
	case p.X >= 4:
		return cmp.Or(when(p.Y < -4, "sand"), when(p.Y < 0, "water"), "air")
	case p.Y >= 0:
		return cmp.Or(when(p.X == -3 && p.Y < 4, "oak_log"), when(p.Y == 0, "short_grass"), "air")
	}
	return cmp.Or(when(p.Y == -1, "grass_block"), when(p.Y > -4, "dirt"), "stone")
}

func (s scene) column(x, fromY, toY int32) string {
	var names []string
	for y := fromY; y <= toY; y++ {
		names = append(names, s(world.Pos{X: x, Y: y}))
	}
	return strings.Join(names, " ")
}

func TestLandBrushesCarryPlantsAndKeepTheWaterLevel(t *testing.T) {
	raised := shore.after(t, Brush{Radius: 16, Height: 2}.Raise())
	sunk := shore.after(t, Brush{Radius: 16, Height: -2}.Raise())
	inland := shore.after(t, Brush{Centre: world.Pos{X: -30}, Radius: 8, Height: -2}.Raise())
	painted := shore.after(t, Brush{Radius: 16}.Paint(save.StateOf("gravel")))
	for _, c := range [][2]string{
		{raised.column(0, -1, 3), "dirt dirt grass_block short_grass air"},
		{raised.column(-3, 1, 6), "grass_block oak_log oak_log oak_log oak_log air"},
		{raised.column(4, -4, 0), "sand sand water water air"},
		{raised.column(-16, -1, 1), "grass_block short_grass air"},
		{sunk.column(0, -3, 0), "grass_block water water air"},
		{inland.column(-30, -4, 0), "dirt grass_block short_grass air air"},
		{painted.column(-3, -2, 0), "dirt gravel oak_log"},
		{painted.column(4, -5, -4), "gravel water"},
		{painted.column(-17, -1, -1), "grass_block"},
	} {
		if c[0] != c[1] {
			t.Errorf("a column is %q, want %q", c[0], c[1])
		}
	}
}

func TestSmoothTurnsACliffIntoASlopeAndLeavesASlopeAlone(t *testing.T) {
	cliff := scene(func(p world.Pos) string { return cmp.Or(when(p.Y < 0 || p.X >= 0 && p.Y < 9, "stone"), "air") })
	smoothed := cliff.after(t, Brush{Radius: 16}.Smooth())
	for x := int32(-6); x <= 6; x++ {
		if height := strings.Count(smoothed.column(x, 0, 12), "stone"); height != int(min(max(x+5, 0), 9)) {
			t.Errorf("the land is %d high at x = %d", height, x)
		}
	}
	slope := scene(func(p world.Pos) string { return cmp.Or(when(p.Y < p.X, "stone"), "air") })
	if layers, err := (Brush{Radius: 16}).Smooth()(slope.job()); len(layers) > 0 || err != nil {
		t.Errorf("smoothing a slope changed %d chunks: %v", len(layers), err)
	}
}

func TestOperationsRefuseStopAndFailWhole(t *testing.T) {
	box := patch.Box{Max: world.Pos{X: 99, Y: 1, Z: 1}}
	for code, op := range map[string]Operation{
		"edit-too-large": Hollow(patch.Box{Max: world.Pos{X: 1024, Y: 1023, Z: 1023}}), "out-of-world": Move(box, world.Up, world.MaxY),
	} {
		if _, err := op(rubble.job()); err == nil || problem.Describe(err).Code != code {
			t.Errorf("got %v, want %s", err, code)
		}
	}
	cancelled, shares := rubble.job(), 0
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelled.Context, cancelled.Progress = ctx, func(float64) { shares++; cancel() }
	if _, err := Hollow(box)(cancelled); !errors.Is(err, context.Canceled) || shares != 1 {
		t.Errorf("a cancelled job gave %v after %d columns", err, shares)
	}
	failing, damage := rubble.job(), errors.New("damage")
	failing.Source = func(patch.Box) (map[world.ChunkKey]*save.Grid, error) { return nil, damage }
	for _, op := range []Operation{Hollow(box), Move(box, world.Up, 1), Brush{Radius: 2}.Smooth()} {
		if _, err := op(failing); !errors.Is(err, damage) {
			t.Errorf("a failed read gave %v", err)
		}
	}
}
