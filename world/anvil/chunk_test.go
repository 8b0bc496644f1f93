package anvil

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/yonder/yonder/world"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/internal/minecraft"
)

func mustDecode(t *testing.T, chunk mc.Compound) *Chunk {
	t.Helper()
	decoded, err := new(decoder).decode(chunk.Encode())
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func textAt(c *Chunk, x, y, z int) string {
	if state := c.at(world.Pos{X: int32(x), Y: int32(y), Z: int32(z)}); state != nil {
		return state.Text
	}
	return "air"
}

func flat(sections ...any) mc.Compound {
	return mc.Compound{"DataVersion": int32(mc.Flat), "Status": "full", "sections": mc.List(sections)}
}

func paletted(y int8, palette mc.List, data []uint64) mc.Compound {
	return mc.Compound{"Y": y, "block_states": mc.Compound{"palette": palette, "data": data}}
}

func TestEveryLayoutAtEveryIndexWidth(t *testing.T) {
	for _, layout := range []mc.Layout{mc.Straddling, mc.Padded, mc.Flat, mc.Terse} {
		for _, kinds := range []int{1, 2, 16, 17, 33, 65, 129, 257, 513, 1025, 4096} {
			terrain := func(x, y, z int) string {
				if n := (y&15*256 + z*16 + x) * 7 % kinds; n > 0 {
					return fmt.Sprintf("mod:block[a=%d,b=x]", n)
				}
				return "stone"
			}
			chunk := mustDecode(t, layout.Chunk(0, 0, -128, -128, terrain))
			for i := range sectionCells {
				x, y, z := i%16, i/256-2048, i/16%16
				if got, want := textAt(chunk, x, y, z), terrain(x, y, z); got != want {
					t.Fatalf("layout %d with %d kinds has %s at %d,%d,%d; want %s", layout, kinds, got, x, y, z, want)
				}
			}
		}
	}
}

func TestPaletteEntries(t *testing.T) {
	for want, entry := range map[string]any{
		"stone":            "minecraft:stone",
		"mod:stone":        mc.Compound{"Name": "mod:stone"},
		"grass":            mc.Compound{"": "minecraft:grass"},
		"air":              mc.Compound{"Name": "minecraft:cave_air"},
		"oak_log[axis=z]":  mc.Compound{"id": "oak_log", "properties": mc.Compound{"axis": "z"}},
		"lever[a=1,bb=2]":  mc.Compound{"Name": "minecraft:lever", "Properties": mc.Compound{"bb": "2", "a": "1"}},
		"sand":             mc.Compound{"Name": "minecraft:sand", "Properties": mc.Compound{}},
		"create:cog[x=-1]": mc.Compound{"Name": "create:cog", "Properties": mc.Compound{"x": "-1"}, "extra": int8(1)},
	} {
		lightOnly := mc.Compound{"Y": int8(-1), "SkyLight": make([]byte, 2048)}
		chunk := mustDecode(t, flat(lightOnly, paletted(3, mc.List{entry}, make([]uint64, 256))))
		if got := textAt(chunk, 15, 63, 15); got != want || textAt(chunk, 0, -1, 0) != "air" || textAt(chunk, 0, 0, 0) != "air" {
			t.Errorf("%v gives %s; want %s, in its own section only", entry, got, want)
		}
	}
}

func TestStatus(t *testing.T) {
	for _, c := range []struct {
		status, retrogen string
		finished         bool
	}{
		{"full", "", true}, {"minecraft:full", "", true}, {"fullchunk", "", true}, {"postprocessed", "", true}, {"", "", true},
		{"minecraft:spawn", "", true}, {"heightmaps", "", true}, {"mobs_spawned", "", true}, {"finalized", "", true}, //nolint:misspell // The game's spelling.
		{"empty", "heightmaps", true}, {"minecraft:biomes", "minecraft:spawn", true},
		{"features", "", false}, {"light", "", false}, {"lighted", "", false}, {"empty", "features", false},
	} {
		chunk := mc.Flat.Chunk(0, 0, 0, 0, mc.Hills)
		if chunk["Status"] = c.status; c.status == "" {
			delete(chunk, "Status")
		}
		if c.retrogen != "" {
			chunk["below_zero_retrogen"] = mc.Compound{"target_status": c.retrogen}
		}
		if got := mustDecode(t, chunk); got.Finished != c.finished || (len(got.Sections) > 0) != c.finished {
			t.Errorf("%+v: finished is %v, with %d sections", c, got.Finished, len(got.Sections))
		}
	}
}

// numeric returns a chunk of the oldest layout, with id<<4|data at some cells of section 2.
func numeric(codes map[int]int) mc.Compound {
	ids, data, add := make([]byte, 4096), make([]byte, 2048), make([]byte, 2048)
	for cell, code := range codes {
		ids[cell] = byte(code >> 4)
		data[cell/2] |= byte(code&15) << (cell % 2 * 4)
		add[cell/2] |= byte(code>>12) << (cell % 2 * 4)
	}
	section := mc.Compound{"Y": int8(2), "Blocks": ids, "Data": data, "Add": add}
	return mc.Compound{"Level": mc.Compound{"TerrainPopulated": int8(0), "Sections": mc.List{section}}}
}

func TestNumericBlocks(t *testing.T) {
	cases := map[int]struct {
		id, data int
		want     string
	}{
		0: {1, 3, "diorite"}, 1: {17, 1, "spruce_log[axis=y]"}, 2: {17, 6, "birch_log[axis=x]"}, 3: {9, 0, "water[level=0]"},
		4: {35, 14, "red_wool"}, 5: {53, 6, "oak_stairs[facing=south,half=top]"}, 6: {44, 12, "brick_slab[type=top]"},
		7: {300, 2, "legacy:300[data=2]"}, 8: {162, 13, "dark_oak_wood[axis=y]"}, 9: {50, 5, "torch"},
		10: {175, 4, "rose_bush[half=lower]"}, 266: {175, 10, "rose_bush[half=upper]"},
		64: {85, 0, "oak_fence[east=true,west=true]"}, 65: {85, 0, "oak_fence[east=true,west=true]"}, 66: {4, 0, "cobblestone"},
	}
	codes := map[int]int{}
	for cell, c := range cases {
		codes[cell] = c.id<<4 | c.data
	}
	chunk := mustDecode(t, numeric(codes))
	for cell, c := range cases {
		if got := textAt(chunk, cell%16, 32+cell/256, cell/16%16); got != c.want {
			t.Errorf("%d:%d is %s; want %s", c.id, c.data, got, c.want)
		}
	}
}

func TestEveryVanillaIDHasALook(t *testing.T) {
	for id := range 256 {
		for data := 0; data < dataValues && id != 253 && id != 254; data++ {
			if _, known := world.CellForState(minecraft.NumericState(id, data)); !known {
				t.Errorf("%d:%d is %s, which is unknown", id, data, minecraft.NumericState(id, data))
			}
		}
	}
}

func TestBiomes(t *testing.T) {
	const desertID = 2
	bytes2D, ints2D, ints3D, indices := make([]byte, 256), make([]int32, 256), make([]int32, 1024), make([]int, 64)
	bytes2D[9*16+5], ints2D[9*16+5], ints3D[10*16+2*4+1], indices[2*16+2*4+1] = desertID, desertID, desertID, 2
	section := mc.Compound{"Y": int8(2), "biomes": mc.Compound{
		"palette": mc.List{"minecraft:ocean", "minecraft:taiga", "minecraft:desert"}, "data": mc.Pack(indices, 2, false),
	}}
	chunks := []mc.Compound{flat(section)}
	for _, biomes := range []any{bytes2D, ints2D, ints3D} {
		chunks = append(chunks, mc.Compound{"Level": mc.Compound{"Sections": mc.List{}, "Biomes": biomes}})
	}
	for i, source := range chunks {
		chunk := mustDecode(t, source)
		if chunk.Tint(5, 41, 9) != world.TintForBiome("desert") || chunk.Tint(9, 41, 5) != world.TintForBiome("ocean") {
			t.Errorf("form %d has the tints %#x and %#x", i, chunk.Tint(5, 41, 9), chunk.Tint(9, 41, 5))
		}
	}
}

func damagedChunks() map[string][]byte {
	two, pastTheEnd := mc.List{"air", "stone"}, make([]uint64, 256)
	pastTheEnd[200] = 2
	shortIDs := numeric(nil)
	shortIDs["Level"].(mc.Compound)["Sections"].(mc.List)[0].(mc.Compound)["Blocks"] = make([]byte, 100)
	sound := flat(paletted(0, two, make([]uint64, 256))).Encode()
	return map[string][]byte{
		"255 longs":            flat(paletted(0, two, make([]uint64, 255))).Encode(),
		"0 longs":              flat(paletted(0, two, nil)).Encode(),
		"index past":           flat(paletted(0, two, pastTheEnd)).Encode(),
		"palette of 0":         flat(paletted(0, mc.List{}, nil)).Encode(),
		"names no block":       flat(paletted(0, mc.List{mc.Compound{"block": "stone"}}, nil)).Encode(),
		"where a compound":     flat(paletted(0, mc.List{int32(1)}, nil)).Encode(),
		"is not a name":        flat(paletted(0, mc.List{"stone\n\x1b[2J"}, nil)).Encode(),
		"longer than 1024":     flat(paletted(0, mc.List{strings.Repeat("a", 2000)}, nil)).Encode(),
		"has no Y":             flat(mc.Compound{"block_states": mc.Compound{"palette": mc.List{"stone"}}}).Encode(),
		"world's height":       flat(mc.Compound{"Y": int32(1 << 20), "block_states": mc.Compound{"palette": mc.List{"stone"}}}).Encode(),
		"wrong length":         shortIDs.Encode(),
		"neither sections":     mc.Compound{"Entities": mc.List{}}.Encode(),
		"are cut short":        sound[:len(sound)-40],
		"tags are cut":         {10, 0, 0, 12, 0, 0, 0x7f, 0xff, 0xff, 0xff},
		"its tags are cut":     {10, 0, 0, 11, 0, 0, 0xff, 0xff, 0xff, 0xff},
		"nested more than 512": bytes.Repeat([]byte{10, 0, 0}, 1_000_000),
		"does not start":       {8, 0, 0, 0, 0},
	}
}

func TestDamageIsExplained(t *testing.T) {
	for want, plain := range damagedChunks() {
		if _, err := new(decoder).decode(plain); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want an error with %q", err, want)
		}
	}
}

func FuzzChunk(f *testing.F) {
	for _, layout := range []mc.Layout{mc.Straddling, mc.Flat, mc.Terse} {
		f.Add(layout.Chunk(0, 0, 3, 3, mc.Hills).Encode())
	}
	f.Add(numeric(map[int]int{0: 85 << 4, 256: 175<<4 | 8}).Encode())
	for _, plain := range damagedChunks() {
		f.Add(plain[:min(len(plain), 4096)])
	}
	d := new(decoder)
	f.Fuzz(func(t *testing.T, plain []byte) {
		chunk, err := d.decode(plain)
		if err != nil {
			return
		}
		for _, section := range chunk.Sections {
			chunk.Tint(15, int(section.Y)*chunkBlocks+15, 15)
			for _, index := range section.Cells {
				if int(index) >= len(section.Palette) {
					t.Fatalf("index %d is past a palette of %d", index, len(section.Palette))
				}
			}
		}
	})
}
