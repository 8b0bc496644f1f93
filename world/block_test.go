package world

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryLookComesBackFromItsState(t *testing.T) {
	t.Logf("%d rows, %d looks, %d names, %d boxes", BlockCount(), LookCount(), len(blockTable.names), len(Boxes()))
	for b := range Block(LookCount()) {
		if cell, known := CellForState(b.State()); !known || cell != b.Cell() {
			t.Errorf("%s gives %s, known %t", b, cell.Exact(), known)
		}
	}
}

func TestEveryLookIsConsistent(t *testing.T) {
	for b := range Block(LookCount()) {
		info := b.Info()
		if (info.Shape == ShapeBoxes) != (len(info.Boxes) > 0) {
			t.Errorf("%s has shape %d and %d boxes", b, info.Shape, len(info.Boxes))
		}
		if far := info.Far.Info(); info.Far != Air && (far.Shape != ShapeCube || far.Fill != Full || far.Far != info.Far) {
			t.Errorf("%s is %s from far away, which is not a full cube", b, info.Far)
		}
		if row := b.Cell().Block(); int(row) >= BlockCount() || b.Cell().Exact() != b || b < blockTable.firstRegistered && row.Name() != b.Name() {
			t.Errorf("%s has the row %s, and comes back as %s", b, row, b.Cell().Exact())
		}
		if i := slices.IndexFunc(info.Model, func(f ModelFace) bool { return !f.valid() }); i >= 0 || len(info.Model) > MaxModelFaces {
			t.Errorf("%s has %d faces, and face %d is not valid", b, len(info.Model), i)
		}
		if info.Shape != ShapeNone && slices.Contains(info.Textures[:], "") {
			t.Errorf("%s lacks a texture", b)
		}
	}
	for _, box := range Boxes() {
		for axis := range 3 {
			if box.Min[axis] > box.Max[axis] || box.Max[axis] > 16 {
				t.Errorf("%v is not within a block", box)
			}
		}
	}
}

func TestSlightThingsAreNotCubes(t *testing.T) {
	for _, name := range blockTable.names {
		last := name[strings.LastIndex(name, "_")+1:]
		slight := slices.Contains(strings.Fields("torch slab stairs fence gate wall pane door trapdoor rail carpet sapling tulip sign button"), last)
		if info := MustBlock(name).Info(); slight && info.Shape == ShapeCube && info.Fill == Full {
			t.Errorf("%s is a full cube", name)
		}
	}
}

// The counts are those of Minecraft Java Edition 26.3.
func TestFamiliesAreComplete(t *testing.T) {
	const vanilla, lamps, standIn = 1286, 16, 1
	if got := len(blockTable.names); got != vanilla+lamps+standIn {
		t.Errorf("there are %d names", got)
	}
	for suffix, want := range map[string]int{
		"_stairs": 97, "_slab": 101, "_wall": 32, "_door": 22, "_trapdoor": 22, "_fence": 14, "_fence_gate": 13, "_button": 15,
		"_pressure_plate": 17, "_sign": 52, "_leaves": 14, "_chain": 9, "_bars": 9, "_pane": 17, "_carpet": 18, "_ore": 18, "_bed": 17,
	} {
		family := slices.DeleteFunc(slices.Clone(blockTable.names), func(name string) bool { return !strings.HasSuffix(name, suffix) })
		if len(family) != want {
			t.Errorf("%d names end in %s, want %d", len(family), suffix, want)
		}
	}
}

func TestStatesPlaceTheirBoxes(t *testing.T) {
	for state, want := range map[string]Box{
		"oak_stairs[facing=east]":                               box(8, 8, 0, 16, 16, 16),
		"oak_stairs[facing=south,half=top]":                     box(0, 0, 8, 16, 8, 16),
		"oak_stairs[facing=north,shape=outer_right]":            box(8, 8, 0, 16, 16, 8),
		"oak_door[facing=east]":                                 box(0, 0, 0, 3, 16, 16),
		"oak_door[facing=east,open=true,hinge=left]":            box(0, 0, 0, 16, 16, 3),
		"oak_door[facing=east,open=true,hinge=right]":           box(0, 0, 13, 16, 16, 16),
		"oak_fence[west=true]":                                  box(0, 6, 7, 6, 9, 9),
		"cobblestone_wall[east=low,west=tall,north=none]":       box(12, 0, 5, 16, 14, 11),
		"granite_wall[east=true,west=true]":                     box(0, 0, 5, 16, 16, 11),
		"granite_wall[east=low,west=low,up=true]":               box(4, 0, 4, 12, 16, 12),
		"granite_stairs[facing=south,shape=inner_left]":         box(8, 8, 0, 16, 16, 8),
		"oak_fence_gate[facing=south,open=true,in_wall=true]":   box(0, 3, 13, 2, 12, 15),
		"red_stained_glass_pane[north=true]":                    box(7, 0, 0, 9, 16, 7),
		"ladder[facing=west]":                                   box(15, 0, 0, 15, 16, 16),
		"stone_button[face=wall,facing=north]":                  box(5, 6, 14, 11, 10, 16),
		"vine[south=true]":                                      box(0, 0, 15, 16, 16, 15),
		"minecraft:Stone_Slab[ type = top , waterlogged=false]": box(0, 8, 0, 16, 16, 16),
	} {
		if cell, _ := CellForState(state); !slices.ContainsFunc(cell.Info().Boxes, func(id BoxID) bool { return Boxes()[id] == want }) {
			t.Errorf("%s lacks the box %v", state, want)
		}
	}
}

func TestStatesSetFillAndFlood(t *testing.T) {
	for state, want := range map[string]struct {
		fill    Fill
		flooded bool
	}{
		"snow[layers=3]": {3, false}, "snow[layers=8]": {Full, false}, "oak_slab[waterlogged=true]": {4, true},
		"kelp[age=9]": {Full, true}, "water[level=2]": {6, false}, "water[level=8]": {Full, false},
	} {
		if cell, _ := CellForState(state); cell.Fill() != want.fill || cell.Flooded() != want.flooded {
			t.Errorf("%s has fill %d and flooding %t", state, cell.Fill(), cell.Flooded())
		}
	}
}

func TestFallingWaterRunsAndIsPlainWaterFromAfar(t *testing.T) {
	still, falling := MustBlock("water"), MustBlock("water[level=11]")
	if falling.State() != "water[level=8]" || falling.Info().Motion != Flow || still.Info().Motion != Still || falling.Info().Far != still {
		t.Errorf("%s is %+v", falling, falling.Info())
	}
}

func TestNames(t *testing.T) {
	for given, want := range map[string]string{"grass": "short_grass", " MINECRAFT:Gold_Block ": "gold_block", "mod:stone": "unknown", "": "unknown"} {
		if b, known := BlockByName(given); b.Name() != want || known != (want != "unknown") {
			t.Errorf("%q is %s, known %t; want %s", given, b, known, want)
		}
	}
	for given, want := range map[string]string{"stoen": "stone", "gold": "gold_block", "oak plank": "oak_planks", "grey_wool": "gray_wool", "qqqqqqqqq": ""} {
		if got := SuggestBlock(given); got != want {
			t.Errorf("%q suggests %q, want %q", given, got, want)
		}
	}
}

func TestPaletteOffersGlassAndLamps(t *testing.T) {
	if len(Palette()) < 60 || !slices.Contains(Palette(), MustBlock("glass")) || !slices.Contains(Palette(), MustBlock("blue_lamp")) {
		t.Errorf("the palette is %v", Palette())
	}
	if light := MustBlock("blue_lamp").Info().Emission; light[2] < 4*light[0] {
		t.Errorf("a blue lamp gives %v", light)
	}
}

func TestBiomesTintGrass(t *testing.T) {
	redness := func(biome string) float32 {
		c := TintGrass.Colour(TintForBiome(biome))
		return c[0] / c[1]
	}
	if savanna, plains, jungle := redness("minecraft:savanna_plateau"), redness("plains"), redness("mod:deep/bamboo_jungle"); savanna <= plains || plains <= jungle {
		t.Errorf("red over green is %.2f in savanna, %.2f on plains and %.2f in jungle", savanna, plains, jungle)
	}
}

func FuzzCellForState(f *testing.F) {
	f.Add("oak_stairs[facing=east,half=top]")
	f.Add("snow[layers=99,,=]]")
	f.Fuzz(func(t *testing.T, state string) {
		if cell, _ := CellForState(state); int(cell.Block()) >= BlockCount() {
			t.Fatalf("%q gives row %d", state, cell.Block())
		}
	})
}

func BenchmarkLoadBlocks(b *testing.B) {
	for b.Loop() {
		loadBlocks(shapeData + blockData)
	}
}

func TestModdedNamesAreGuessed(t *testing.T) {
	for given, want := range map[string]string{
		"mod:fir_leaves[distance=2]": "oak_leaves", "mod:slate_brick_stairs[facing=east]": "brick_stairs[facing=east]", "mod:fir_log[axis=x]": "oak_log[axis=x]",
		"mod:leaves_0[data=3]": "oak_leaves", "ic2:blockrubleaves": "oak_leaves", "mod:fir_fence_gate": "oak_fence_gate", "mod:fir_wall_sign": "oak_wall_sign",
		"mod:tin_ore": "iron_ore", "mod:framed_red_wool": "red_wool", "mod:fir_stairs@far": "stone_stairs", "mod:fir_pressure_plate": "stone_pressure_plate",
		"mod:floor_light": "unknown", "legacy:256": "unknown", "oak_leavess": "unknown", "mod:": "unknown",
	} {
		if cell, found := GuessCell(given); cell.Exact().State() != want || found != (want != "unknown") {
			t.Errorf("%s is taken for %s, want %s", given, cell.Exact(), want)
		}
	}
	for clue, name := range blockTable.clues {
		if _, known := BlockByName(name); !known {
			t.Errorf("%s suggests %s, which is no block", clue, name)
		}
	}
}
