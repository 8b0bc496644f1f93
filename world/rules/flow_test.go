package rules

import (
	"testing"

	"github.com/yonder/yonder/world"
)

func TestFlows(t *testing.T) {
	for name, script := range map[string]string{
		"water spreads seven and drains": `place 0,-1,0 up north water; flow; want 3,0,-2 water[level=5]; want 7,0,0 water[level=7]; count 113; break 0,0,0; flow; count 0`,
		"lava spreads three":             `place 0,-1,0 up north lava; flow; want 3,0,0 lava[level=6]; count 25; break 0,0,0; flow; count 0`,
		"water makes for a drop":         `set 3,-1,0 air; place 0,-1,0 up north water; flow; want 3,-1,0 water[level=8]; want -1,0,0 air; count 5`,
		"a dammed stream turns aside":    `set 3,-1,0 air; place 0,-1,0 up north water; flow; place 1,-1,0 up north stone; flow; want 0,0,1 water[level=1]`,
		"a waterfall drains": `set 0,20,0 stone; place 0,20,0 up north water; flow; want 1,9,0 water[level=8]; want 2,0,0 water[level=1]
			break 0,21,0; flow; count 1`,
		"two sources make a third": `place 0,-1,0 up north water; place 2,-1,0 up north water; flow; want 1,0,0 water`,
		"plants are washed away whole, and doors hold": `place 1,-1,0 up north peony; place -1,-1,0 up north oak_door; place 0,-1,0 up north water; flow
			want 1,1,0 air; want -1,0,0 oak_door`,
		"lava cools":          `set 2,0,0 lava; place 0,-1,0 up north water; flow; want 2,0,0 obsidian`,
		"pastes do not start": `set 9,0,0 water; set 9,5,9 lava; place 0,-1,0 up north stone; flow; count 3`,
	} {
		t.Run(name, func(t *testing.T) { newYard(t).run(script) })
	}
}

// lakeOver returns an endless lake on a bed two blocks thick.
func lakeOver(t *testing.T, below func(world.Pos) string) *yard {
	y := newYard(t)
	y.terrain = func(p world.Pos) string {
		if p.Y < -2 {
			return below(p)
		}
		return either(p.Y < 0, "stone", either(p.Y < 3, "water", "air"))
	}
	return y
}

func TestDiggingUnderALakeLeavesNoAir(t *testing.T) {
	lakeOver(t, func(world.Pos) string { return "stone" }).run(`break 0,-1,0; break 0,-2,0; break 1,-2,0; break 2,-2,0; break 3,-2,0; flow
		want 0,-1,0 water; want 0,-2,0 water; want 3,-2,0 water; break 0,2,0; flow; want 0,2,0 water`)
}

func TestABreachEndsAndEachTickIsBounded(t *testing.T) {
	abs := func(n int32) int32 { return max(n, -n) }
	for name, c := range map[string]struct {
		below       func(world.Pos) string
		least, most int
	}{
		"an endless shaft": {func(world.Pos) string { return "air" }, maxFloodSteps, maxFloodSteps + 4},
		"an endless slope": {func(p world.Pos) string { return either(p.Y < -4-(abs(p.X)+abs(p.Z)), "stone", "air") }, maxFloodBlocks / 2, maxFloodBlocks + 2},
	} {
		y := lakeOver(t, c.below)
		y.run("break 0,-1,0; break 0,-2,0")
		for y.flow.Moving() {
			changes := y.flow.Tick(y.at)
			if y.apply(changes); len(changes) > maxTickBlocks {
				t.Fatalf("%s: a tick changed %d blocks", name, len(changes))
			}
		}
		if len(y.blocks) < c.least || len(y.blocks) > c.most {
			t.Errorf("%s: %d blocks flooded, want %d to %d", name, len(y.blocks), c.least, c.most)
		}
		y.run("place 1,-1,0 west north stone; break 0,-2,0; flow; count 1")
	}
}
