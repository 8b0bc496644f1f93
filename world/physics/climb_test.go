package physics

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

func cellOf(state string) world.Cell {
	cell, _ := world.CellForState(state)
	return cell
}

// cliffWith is a cliff six blocks high at x = 3, with something on its face.
func cliffWith(face func(y int) string) *world.Nearby {
	return scene(func(x, y, _ int) world.Cell {
		if x == 2 && y >= 0 && y < 6 {
			return cellOf(face(y))
		}
		return where(y < 0 || x >= 3 && y < 6, stone)
	}).load(0)
}

func TestLaddersAndVinesAreClimbed(t *testing.T) {
	hatch := func(y int) string {
		return map[bool]string{false: "ladder[facing=west]", true: "oak_trapdoor[facing=west,open=true]"}[y == 5]
	}
	for name, c := range map[string]struct {
		face func(int) string
		top  float64
	}{
		"ladder": {func(int) string { return "ladder[facing=west]" }, 6}, "vine": {func(int) string { return "vine[east=true]" }, 6},
		"hatch": {hatch, 6}, "torches": {func(int) string { return "wall_torch[facing=west]" }, 0},
	} {
		p := standing(1, 0, 0.5)
		if p.hold(cliffWith(c.face), Input{Move: east}, 5); p.Feet().Vec()[1] != c.top {
			t.Errorf("%s: the player ended at %v, want a height of %v", name, p.Feet().Vec(), c.top)
		}
	}
}

func TestSneakingHoldsOnToALadderAndLettingGoSlides(t *testing.T) {
	nearby, p := cliffWith(func(int) string { return "ladder[facing=west]" }), standing(2.6, 5, 0.5)
	if p.hold(nearby, Input{Sneak: true}, 1); p.Feet().Vec()[1] != 5 {
		t.Errorf("a sneaking player slid to %v", p.Feet().Vec())
	}
	if p.hold(nearby, Input{}, 1); math.Abs(p.Feet().Vec()[1]-(5-slideSpeed)) > 0.3 {
		t.Errorf("in a second the player slid to %v", p.Feet().Vec())
	}
}

func TestOnlyAnOpenGateLetsAJumperThroughAFence(t *testing.T) {
	for state, passes := range map[string]bool{
		"oak_fence[north=true,south=true]": false, "oak_fence_gate[facing=east]": false, "oak_fence_gate[facing=east,open=true]": true, "stone": true,
	} {
		cell, p := cellOf(state), standing(1, 0, 0.5)
		nearby := scene(func(x, y, _ int) world.Cell { return where(y < 0, stone) | where(x == 3 && y == 0, cell) }).load(0)
		if p.hold(nearby, Input{Move: east, Jump: true}, 3); p.Feet().Vec()[0] > 4 != passes {
			t.Errorf("against %s the player ended at %v", state, p.Feet().Vec())
		}
	}
}

func TestABucketStopsAtStillWater(t *testing.T) {
	nearby := scene(func(_, y, _ int) world.Cell {
		return where(y < 0, stone) | where(y == 0, water) | where(y == 1, water.WithFill(3))
	}).load(0)
	from, down := world.PointAt(mgl64.Vec3{0.5, 4, 0.5}), mgl64.Vec3{0, -1, 0}
	hand, _ := Pick(nearby, from, down, 8)
	if bucket, _ := PickLiquid(nearby, from, down, 8); hand.Pos.Y != -1 || bucket.Pos.Y != 0 {
		t.Errorf("the hand reaches %v and the bucket %v", hand.Pos, bucket.Pos)
	}
}
