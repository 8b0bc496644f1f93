package rules

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
)

// yard is some blocks over a terrain, which by default is stone below y = 0.
type yard struct {
	t       *testing.T
	terrain func(world.Pos) string
	blocks  map[world.Pos]string
	flow    Flow
}

func newYard(t *testing.T) *yard {
	return &yard{t: t, blocks: map[world.Pos]string{}, terrain: func(p world.Pos) string { return either(p.Y < 0, "stone", "air") }}
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (y *yard) at(p world.Pos) string {
	if state, changed := y.blocks[p]; changed {
		return state
	}
	return y.terrain(p)
}

func (y *yard) apply(changes []Change) {
	y.t.Helper()
	for _, c := range changes {
		if _, err := blockstate.Parse(c.State); err != nil {
			y.t.Errorf("%s at %v: %v", c.State, c.Pos, err)
		}
		if y.blocks[c.Pos] = c.State; c.State == y.terrain(c.Pos) {
			delete(y.blocks, c.Pos)
		}
	}
}

func (y *yard) settle() (ticks int) {
	for ; y.flow.Moving(); ticks++ {
		if y.apply(y.flow.Tick(y.at)); ticks > 5000 {
			y.t.Fatal("the flow does not end")
		}
	}
	return ticks
}

// run follows a script. Its commands are separated by semicolons or lines:
//
//	set X,Y,Z STATE                        as a paste would
//	place X,Y,Z FACE HEADING NAME [high]   a click on that face of that block
//	use X,Y,Z HEADING
//	break X,Y,Z
//	flow                                   until it rests
//	want X,Y,Z STATE                       which need not spell out its defaults
//	count N                                blocks differ from the terrain
func (y *yard) run(script string) {
	y.t.Helper()
	for command := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == ';' || r == '\n' }) {
		words := append(strings.Fields(command), "", "", "", "", "", "")
		click := Click{Face: sideCalled(words[2]), Within: mgl64.Vec3{0.4, 0.4, 0.4}}
		_, _ = fmt.Sscanf(words[1], "%d,%d,%d", &click.Pos.X, &click.Pos.Y, &click.Pos.Z)
		yaw := func(heading string) float64 {
			return float64(slices.Index(compass[:], sideCalled(heading))) * math.Pi / 2
		}
		var changes []Change
		switch words[0] {
		case "set":
			y.blocks[click.Pos] = words[2]
		case "place":
			if click.Yaw = yaw(words[3]); words[5] == "high" {
				click.Within[1] = 0.9
			}
			changes = Place(y.at, click, world.MustBlock(words[4]))
		case "use":
			click.Yaw = yaw(words[2])
			changes = Use(y.at, click)
		case "break":
			changes = Break(y.at, click.Pos)
		case "flow":
			y.settle()
		case "want":
			if got := y.at(click.Pos); !parse(got).equals(parse(words[2])) {
				y.t.Errorf("%v holds %s, want %s", click.Pos, got, words[2])
			}
		case "count":
			if len(y.blocks) != int(click.Pos.X) {
				y.t.Errorf("%d blocks have changed, want %s: %.400s", len(y.blocks), words[1], fmt.Sprint(y.blocks))
			}
		}
		y.apply(changes)
		y.flow.Disturb(changes)
	}
}

func TestClicks(t *testing.T) {
	for name, script := range map[string]string{
		"a door is whole": `place 0,-1,0 up east oak_door; want 0,0,0 oak_door[facing=east]; want 0,1,0 oak_door[facing=east,half=upper]
			use 0,1,0 east; want 0,0,0 oak_door[facing=east,open=true]; want 0,1,0 oak_door[facing=east,half=upper,open=true]
			use 0,0,0 east; want 0,1,0 oak_door[facing=east,half=upper]; break 0,1,0; count 0`,
		"a door needs headroom and a floor": `set 0,1,0 stone; place 0,-1,0 up north oak_door; place 0,1,0 east north oak_door; count 1
			place 3,-1,0 up north oak_door; break 3,-1,0; want 3,0,0 air; want 3,1,0 air`,
		"two doors are a pair":     `place 0,-1,0 up north oak_door; place 1,-1,0 up north oak_door; want 0,0,0 oak_door; want 1,0,0 oak_door[hinge=right]`,
		"a door hangs on the wall": `set 1,0,0 stone; place 0,-1,0 up north oak_door; want 0,1,0 oak_door[half=upper,hinge=right]`,
		"a bed is whole": `place 0,-1,0 up west red_bed; want 0,0,0 red_bed[facing=west]; want -1,0,0 red_bed[facing=west,part=head]
			break -1,0,0; count 0; set 0,0,1 stone; place 0,-1,0 up south red_bed; count 1`,
		"a tall plant is whole": `place 0,-1,0 up north peony; want 0,1,0 peony[half=upper]; break 0,0,0; count 0
			place 0,-1,0 up north tall_grass; place 0,0,0 south north bricks; want 0,0,0 bricks; count 1`,
		"a trapdoor keeps its hinge": `set 0,0,0 stone; place 0,0,0 east west oak_trapdoor high; want 1,0,0 oak_trapdoor[facing=east,half=top]
			use 1,0,0 north; want 1,0,0 oak_trapdoor[facing=east,half=top,open=true]`,
		"a gate swings away": `place 0,-1,0 up north oak_fence_gate; use 0,0,0 south; want 0,0,0 oak_fence_gate[facing=south,open=true]`,
		"fences join and let go": `place 0,-1,0 up north oak_fence; place 1,-1,0 up north birch_fence; place 0,-1,1 up north stone
			place -1,-1,0 up north oak_fence_gate; place 0,-1,-1 up north oak_leaves; place 2,-1,0 up north nether_brick_fence
			want 0,0,0 oak_fence[east=true,south=true,west=true]; want 1,0,0 birch_fence[west=true]
			break 1,0,0; break 0,0,1; want 0,0,0 oak_fence[west=true]`,
		"panes join walls, not fences": `place 0,-1,0 up north glass_pane; place 1,-1,0 up north brick_wall; place -1,-1,0 up north oak_fence
			place 0,-1,1 up north glass; place 0,-1,-1 up north oak_slab; want 0,0,0 glass_pane[east=true,south=true]; want 1,0,0 brick_wall[west=low]`,
		"a straight wall has no post": `place 0,-1,0 up north brick_wall; place 1,-1,0 up north brick_wall; place -1,-1,0 up north brick_wall
			want 0,0,0 brick_wall[east=low,west=low,up=false]; place 0,0,0 up north stone; want 0,0,0 brick_wall[east=tall,west=tall,up=false]
			break 0,1,0; place 0,0,0 up north lantern; want 0,1,0 lantern; want 0,0,0 brick_wall[east=low,west=low,up=true]`,
		"stairs turn corners": `place 0,-1,0 up north oak_stairs; place 0,-1,-1 up east oak_stairs; want 0,0,0 oak_stairs[shape=outer_right]
			break 0,0,-1; want 0,0,0 oak_stairs; place 0,-1,1 up west brick_stairs; want 0,0,0 oak_stairs[shape=inner_left]
			place -1,-1,0 up north oak_stairs; want 0,0,0 oak_stairs`,
		"slabs merge": `place 0,-1,0 up north oak_slab; place 0,0,0 up north oak_slab; want 0,0,0 oak_slab[type=double]
			place 0,0,0 east west oak_slab high; want 1,0,0 oak_slab[type=top]; place 0,0,0 east west birch_slab; want 1,0,0 oak_slab[type=top]
			place 0,0,0 east west oak_slab; want 1,0,0 oak_slab[type=double]; count 2`,
		"things take the face": `set 0,2,0 stone; place 0,2,0 east west torch; place 0,2,0 up west wall_torch; place 0,2,0 down west lantern
			place 0,2,0 south north ladder; place 0,2,0 north south oak_sign; place 0,2,0 west east stone_button
			want 1,2,0 wall_torch[facing=east]; want 0,3,0 torch; want 0,1,0 lantern[hanging=true]; want 0,2,1 ladder[facing=south]
			want 0,2,-1 oak_wall_sign[facing=north]; want -1,2,0 stone_button[face=wall,facing=west]; break 0,2,0; count 0`,
		"turf is snowy under snow": `set 0,0,0 grass_block; place 0,0,0 up north snow; want 0,0,0 grass_block[snowy=true]
			break 0,1,0; want 0,0,0 grass_block; place 0,0,0 up north stone; want 0,0,0 grass_block`,
		"a torch does not hang":        `set 0,5,0 stone; place 0,5,0 down north torch; count 1`,
		"a sign faces the player":      `place 0,-1,0 up east oak_sign; want 0,0,0 oak_sign[rotation=4]`,
		"logs lie and furnaces face":   `set 0,0,0 stone; place 0,0,0 east west oak_log; want 1,0,0 oak_log[axis=x]; place 0,0,0 up west furnace; want 0,1,0 furnace[facing=east]`,
		"vines cling":                  `set 0,0,0 stone; place 0,0,0 east west vine; want 1,0,0 vine[west=true]`,
		"snow piles up or gives way":   `set 0,0,0 snow; place 0,0,0 up north snow; want 0,0,0 snow[layers=2]; set 2,0,0 snow; place 2,0,0 up north stone; want 2,0,0 stone`,
		"water fills what can hold it": `set 0,0,0 water; place 0,-1,0 up north oak_slab; want 0,0,0 oak_slab[waterlogged=true]; break 0,0,0; want 0,0,0 water`,
		"rails curve and let go": `place 0,-1,0 up east rail; want 0,0,0 rail[shape=east_west]; place 0,-1,1 up east rail; want 0,0,0 rail; want 0,0,1 rail
			place 1,-1,0 up north rail; want 0,0,0 rail[shape=south_east]; want 1,0,0 rail[shape=east_west]
			place -1,-1,0 up north rail; want 0,0,0 rail[shape=south_east]; want -1,0,0 rail; break 0,0,1; want 0,0,0 rail[shape=east_west]`,
		"rails climb": `set 1,0,0 stone; place 0,-1,0 up north powered_rail; place 1,0,0 up north rail; want 0,0,0 powered_rail[shape=ascending_east]
			want 1,1,0 rail[shape=east_west]; place 0,-1,1 up north rail; break 1,0,0; want 1,1,0 air; want 0,0,0 powered_rail[shape=east_west]`,
	} {
		t.Run(name, func(t *testing.T) { newYard(t).run(script) })
	}
}

func TestEveryPatternMatchesABlock(t *testing.T) {
	used := map[string]bool{}
	for row := range world.Block(world.BlockCount()) {
		for _, pattern := range ruleOf(row.Name()).patterns {
			used[pattern] = used[pattern] || (&rule{patterns: []string{pattern}}).matches(row.Name())
		}
	}
	for _, r := range table() {
		for _, pattern := range r.patterns {
			if !used[pattern] {
				t.Errorf("%s is the first match of no block", pattern)
			}
		}
	}
}

// apply checks each state against the game's.
func TestEveryBlockIsPlacedInAValidStateAndBrokenWithoutTrace(t *testing.T) {
	for row := range world.Block(world.BlockCount()) {
		if row != Item(row) || row == world.Air {
			continue
		}
		placed := false
		for _, side := range [...]world.Face{world.Up, world.Down, world.East} {
			y := newYard(t)
			y.terrain = func(p world.Pos) string {
				return either(p == world.Pos{}, "stone", either(row.Info().Flooded, "water", "air"))
			}
			y.apply(Place(y.at, Click{Face: side}, row))
			if len(y.blocks) == 0 {
				continue
			}
			placed = true
			if y.apply(Break(y.at, side.Normal())); len(y.blocks) > 0 {
				t.Errorf("%v, placed %s and broken, leaves %v", row, sideNames[side], y.blocks)
			}
		}
		if !placed && row.Name() != "stone" {
			t.Errorf("%v cannot be placed", row)
		}
	}
}

func TestRandomBuildingLeavesEveryJoinTrue(t *testing.T) {
	const seed = 21
	random, y := rand.New(rand.NewPCG(seed, seed)), newYard(t)
	names := strings.Fields("stone oak_fence oak_fence_gate glass_pane brick_wall oak_stairs oak_slab oak_door red_bed torch ladder rail lantern")
	for step := range 3000 {
		click := Click{
			Pos:  world.Pos{X: random.Int32N(4), Y: random.Int32N(4) - 1, Z: random.Int32N(4)},
			Face: world.Face(random.IntN(6)), Yaw: random.Float64() * 7, Within: mgl64.Vec3{0.5, random.Float64(), 0.5},
		}
		switch random.IntN(5) {
		case 0, 1:
			y.apply(Break(y.at, click.Pos))
		case 2:
			y.apply(Use(y.at, click))
		default:
			y.apply(Place(y.at, click, world.MustBlock(names[random.IntN(len(names))])))
		}
		e := newEdit(y.at)
		for pos := range maps.Keys(y.blocks) {
			b := e.at(pos)
			side, paired := b.partnerSide()
			if !e.joined(pos, b).equals(b) || !e.supported(pos, b) || paired && e.at(beside(pos, side)).name() != b.name() {
				t.Fatalf("seed %d, step %d: %s at %v does not suit its neighbours", seed, step, b.text, pos)
			}
		}
	}
}
