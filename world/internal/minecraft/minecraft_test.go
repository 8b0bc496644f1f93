package minecraft

import (
	"slices"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/testdata/prismarine"
)

// gameBlock is a block as PrismarineJS's minecraft-data has it.
type gameBlock struct {
	Name     string
	Values   map[string][]string
	Defaults map[string]string
}

func TestRulesAgreeWithAnIndependentList(t *testing.T) {
	for _, release := range []string{"1.13.2", "1.15.2", "1.20.4", "1.21.4", Release, "26.1"} {
		blocks := prismarine.Run[[]gameBlock](t, "blocks", release)
		if len(blocks) < 500 {
			t.Fatalf("%s has only %d blocks", release, len(blocks))
		}
		for _, b := range blocks {
			rules := Rules(b.Name)
			for key, values := range b.Values {
				at := slices.IndexFunc(rules, func(r Rule) bool { return r.Key == key })
				if at < 0 || slices.ContainsFunc(values, func(v string) bool { return !slices.Contains(slices.Concat(rules[at].Values, rules[at].Others), v) }) {
					t.Errorf("in %s, %s has %s=%v; we have %v", release, b.Name, key, values, rules)
				}
			}
			for _, r := range rules {
				// Releases up to this one gave signs and banners another default.
				if release == Release && (len(r.Values) != len(b.Values[r.Key]) || len(r.Values) > 0 && r.Key != "rotation" && r.Values[0] != b.Defaults[r.Key]) {
					t.Errorf("%s has %s=%v, by default %s; we have %v", b.Name, r.Key, b.Values[r.Key], b.Defaults[r.Key], r.Values)
				}
			}
		}
	}
}

func TestEveryBlockOfOursLeavesAsOneThatTheGameHas(t *testing.T) {
	game := map[string]gameBlock{}
	for _, b := range prismarine.Run[[]gameBlock](t, "blocks", Release) {
		game[b.Name] = b
	}
	for row := range world.BlockCount() {
		block := world.Block(row)
		s, isSubstitute := ForWorld(block.State())
		b, exists := game[s.Name]
		if _, had := game[block.Name()]; !exists || isSubstitute == had || len(s.Properties) != len(b.Values) {
			t.Errorf("%v leaves as %v (substitute: %v)", block, s, isSubstitute)
		}
	}
}

func TestWhatLeavesLooksTheSameInTheGame(t *testing.T) {
	for text, want := range map[string]string{
		"stone": "stone", "oak_stairs[half=top,facing=east]": "oak_stairs[half=top,facing=east]", "oak_leaves": "oak_leaves[persistent=true]",
		"oak_button": "oak_button[face=floor]", "tube_coral": "tube_coral[waterlogged=false]", "oak_stairs[facng=east]": "oak_stairs",
		"grass": "short_grass", "cauldron[level=2]": "water_cauldron[level=2]", "brick_wall[east=true]": "brick_wall[east=low]",
		"red_lamp": "shroomlight", "mod:pipe[a=b]": "mod:pipe[a=b]", "poplar_log": "poplar_log", "legacy:999[data=1]": standIn,
	} {
		if got, _ := ForSchematic(text); got.String() != want {
			t.Errorf("%s leaves as %v; want %s", text, got, want)
		}
	}
}

func TestStatesOfMinecraft112GetTodaysNames(t *testing.T) {
	for old, want := range map[string]string{
		"grass[snowy=false]": "grass_block[snowy=false]", "dirt[snowy=false,variant=podzol]": "podzol[snowy=false]", "stone[variant=smooth_granite]": "polished_granite",
		"wool[color=silver]": "light_gray_wool", "concrete[color=blue]": "blue_concrete", "stained_glass[color=blue]": "blue_stained_glass",
		"log2[axis=x,variant=dark_oak]": "dark_oak_log[axis=x]", "stone_slab[half=top,variant=stone]": "smooth_stone_slab[type=top]",
		"double_wooden_slab[variant=birch]": "birch_slab[type=double]", "torch[facing=south]": "wall_torch[facing=south]", "torch[facing=up]": "torch",
		"snow": "snow_block", "lit_furnace[facing=west]": "furnace[facing=west,lit=true]", "quartz_block[variant=lines_z]": "quartz_pillar[axis=z]",
		"monster_egg[variant=stone_brick]": "infested_stone_bricks", "lever[facing=up_x]": "lever[face=floor]", "mod:a[b=c]": "mod:a[b=c]",
	} {
		if got := Flattened(Split(old)).String(); got != want {
			t.Errorf("%s gives %s; want %s", old, got, want)
		}
	}
	blocks := prismarine.Run[[]struct {
		ID   int
		Name string
	}](t, "ids", "1.12.2")
	for _, b := range blocks {
		if got, want := Flattened(State{Name: b.Name}).Name, Split(NumericState(b.ID, 0)).Name; got != want {
			t.Errorf("%s, with id %d, gives %s; want %s", b.Name, b.ID, got, want)
		}
	}
}
