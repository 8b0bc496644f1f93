package blockstate

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/minecraft"
)

func TestATypoIsRefusedWithTheNearestName(t *testing.T) {
	for typed, hint := range map[string]string{
		"oak_stairs[facng=east]": "facing?", "oak_stairs[facing=esat]": "facing=east?", "oak_stairs[facing=up]": "facing=", "snow[layers=99]": "layers=8?",
		"snow[layers=0]": "layers=1?", "oak_door[half=top]": "half=", "oak_door[opne=true]": "open?", "oak_door[open=ture]": "open=true?",
		"oak_fence[north=low]": "north=", "stone[waterlogged=true]": "stone alone", "oak_log[axis=x,axis=y]": "one of the two",
		"gold_blok": "gold_block?", "stone[": "NAME[key", "": "NAME", "minecaft:stone": "", "minecarft:stone": "", "mod:a b": "",
	} {
		_, err := Parse(typed)
		if refusal, ok := errors.AsType[*Error](err); !ok || !strings.Contains(refusal.Hint, hint) {
			t.Errorf("%q gives %#v; want a hint with %q", typed, err, hint)
		}
	}
}

func TestStatesOfAnyReleaseAndOurOwnAreAccepted(t *testing.T) {
	states := []string{"oak_door[powered=false]", "cobblestone_wall[east=true,north=tall]", "cauldron[level=2]", "sign[rotation=3]", "chain[axis=x]"}
	for row := range world.BlockCount() {
		states = append(states, world.Block(row).State())
	}
	for code := range 300 * 16 { // What an import of numeric ids prints.
		states = append(states, minecraft.NumericState(code/16, code%16))
	}
	states = append(states, "create:shaft[axis=x]", "minecolonies:blockhutbuilder", "tconstruct:ore[data=1]")
	for _, state := range states {
		if got, err := Parse(" Minecraft:" + strings.ToUpper(state)); got != state || err != nil {
			t.Errorf("%s gives %q, %v", state, got, err)
		}
	}
}

func TestTurn(t *testing.T) {
	quarter, mirrorX, mirrorZ := Transform{Quarters: 1}, Transform{MirrorX: true}, Transform{MirrorZ: true}
	for _, c := range []struct {
		state string
		by    Transform
		want  string
	}{
		{"stone", quarter, "stone"},
		{"oak_stairs", quarter, "oak_stairs[facing=east]"},
		{"oak_stairs[facing=east,shape=inner_left]", mirrorX, "oak_stairs[facing=west,shape=inner_right]"},
		{"oak_stairs[facing=east,shape=outer_left]", mirrorZ, "oak_stairs[facing=east,shape=outer_right]"},
		{"oak_stairs[facing=east]", Transform{MirrorX: true, Quarters: 1}, "oak_stairs[facing=north]"},
		{"oak_door[facing=south]", mirrorX, "oak_door[facing=south,hinge=right]"},
		{"oak_log[axis=x]", Transform{Quarters: -1}, "oak_log[axis=z]"},
		{"oak_log", quarter, "oak_log"},
		{"nether_portal", quarter, "nether_portal[axis=z]"},
		{"oak_sign[rotation=1]", quarter, "oak_sign[rotation=5]"},
		{"oak_sign[rotation=1]", mirrorX, "oak_sign[rotation=15]"},
		{"oak_sign[rotation=1]", mirrorZ, "oak_sign[rotation=7]"},
		{"oak_fence[east=true,north=false,south=false,west=false]", quarter, "oak_fence[east=false,north=false,south=true,west=false]"},
		{"rail[shape=north_east]", quarter, "rail[shape=south_east]"},
		{"rail", Transform{Quarters: 3}, "rail[shape=east_west]"},
		{"rail[shape=ascending_north]", mirrorZ, "rail[shape=ascending_south]"},
		{"chest[facing=north,type=left]", mirrorX, "chest[facing=north,type=right]"},
		{"crafter[orientation=up_west]", quarter, "crafter[orientation=up_north]"},
		{"mod:pipe[facing=west]", quarter, "mod:pipe[facing=north]"},
	} {
		if got := Turn(c.state, c.by); got != c.want {
			t.Errorf("%s by %+v is %s; want %s", c.state, c.by, got, c.want)
		}
	}
}

func TestFourTurnsOrTwoMirrorsGiveTheOriginalThroughValidStates(t *testing.T) {
	for _, name := range []string{"rail", "oak_stairs", "iron_door", "cobblestone_wall", "redstone_wire", "jigsaw", "red_banner", "bell", "vine", "oak_shelf", "iron_chain"} {
		whole, _ := minecraft.ForWorld(name)
		for _, rule := range minecraft.Rules(name) {
			for _, value := range rule.Values {
				original := whole.With(rule.Key, value).String()
				for _, steps := range [][]Transform{
					slices.Repeat([]Transform{{Quarters: 1}}, 4), slices.Repeat([]Transform{{MirrorX: true, Quarters: 1}}, 2),
					{{MirrorX: true}, {MirrorZ: true}, {Quarters: 2}},
				} {
					state := original
					for _, step := range steps {
						state = Turn(state, step)
						if _, err := Parse(state); err != nil {
							t.Fatal(err)
						}
					}
					if state != original {
						t.Errorf("%s after %+v is %s", original, steps, state)
					}
				}
			}
		}
	}
}

// A stair's high back must be where the moved blocks of the build would put it.
func TestStatesTurnTheWayThatPlacesMove(t *testing.T) {
	size, middle := world.Pos{X: 3, Y: 1, Z: 5}, world.Pos{X: 1, Z: 2}
	sides := map[string]world.Face{"north": world.North, "east": world.East, "south": world.South, "west": world.West}
	for i := range 16 {
		by := Transform{MirrorX: i&4 != 0, MirrorZ: i&8 != 0, Quarters: i & 3}
		for facing, side := range sides {
			turned := sides[minecraft.Split(Turn("oak_stairs[facing="+facing+"]", by)).Get("facing")]
			if by.Move(middle.Add(side.Normal()), size) != by.Move(middle, size).Add(turned.Normal()) {
				t.Errorf("%s by %+v faces %v", facing, by, turned)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Minecraft:oak_stairs[ facing=east, half=top ]")
	f.Fuzz(func(t *testing.T, typed string) {
		if state, err := Parse(typed); err == nil {
			Turn(state, Transform{MirrorX: true, Quarters: 1})
		}
	})
}
