package schematic

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yonder/yonder/world"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/save"
)

const sharedDir = "../../../shared/schematics"

var sharedFiles = []struct {
	name    string
	size    world.Pos
	solid   int64
	leftOut string
}{
	{"cottage-v2.schem", world.Pos{X: 17, Y: 12, Z: 12}, 627, "1 block's contents"},
	{"cottage-v3.schem", world.Pos{X: 17, Y: 12, Z: 12}, 627, "1 entity"},
	{"mansion-v5.litematic", world.Pos{X: 39, Y: 41, Z: 40}, 7815, "13 entities"},
	{"demo-v6.litematic", world.Pos{X: 4, Y: 3, Z: 4}, 8, "1 entity"},
	{"numeric.schematic", world.Pos{X: 14, Y: 17, Z: 21}, 1284, "18 blocks' contents"},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sharedBytes(name string) []byte { return must(os.ReadFile(filepath.Join(sharedDir, name))) }

func read(data []byte) *Schematic { return must(Read(bytes.NewReader(data))) }

func written(s *Schematic, format Format) []byte {
	var file bytes.Buffer
	must(Write(&file, s, format))
	return file.Bytes()
}

// texts lists the blocks in the order of the files, with "" for nil.
func texts(s *Schematic) []string {
	all := make([]string, len(s.blocks))
	for i, p := range places(s.size) {
		if state := s.At(p); state != nil {
			all[i] = state.Text
		}
	}
	return all
}

func wantSame(t *testing.T, what string, got, want []string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d blocks; want %d", what, len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("%s has %q for block %d; want %q", what, got[i], i, want[i])
		}
	}
}

func TestRealFilesAreReadRightly(t *testing.T) {
	for _, file := range sharedFiles {
		s := read(sharedBytes(file.name))
		solid := -s.Counts()[save.StateOf("air")]
		for state, count := range s.Counts() {
			if _, err := blockstate.Parse(state.Text); err != nil {
				t.Errorf("%s: %v", file.name, err)
			}
			solid += count
		}
		if s.Size() != file.size || solid != file.solid || !strings.HasPrefix(s.LeftOut[0], file.leftOut) {
			t.Errorf("%s is %v, with %d blocks, and leaves out %q", file.name, s.Size(), solid, s.LeftOut)
		}
		if filepath.Ext(file.name) == ".schematic" {
			continue
		}
		for line := range strings.Lines(string(sharedBytes(strings.TrimSuffix(file.name, filepath.Ext(file.name)) + ".tsv"))) {
			var p world.Pos
			var name string
			if must(fmt.Sscan(line, &p.X, &p.Y, &p.Z, &name)); s.At(p).Name() != name {
				t.Errorf("%s has %s at %v; want %s", file.name, s.At(p).Text, p, name)
			}
		}
	}
}

func TestRealFilesSurviveEveryFormatAndFourTurns(t *testing.T) {
	for _, file := range sharedFiles {
		s := read(sharedBytes(file.name))
		for _, format := range []Format{Sponge, Litematic, Structure} {
			wantSame(t, file.name+" as "+string(format), texts(read(written(s, format))), texts(s))
		}
		turned := s
		for range 4 {
			turned = turned.Transformed(blockstate.Transform{Quarters: 1})
		}
		wantSame(t, file.name+" after four turns", texts(turned), texts(s))

		at, copied := world.Pos{X: -37, Y: 20, Z: 31}, must(New(s.Size()))
		for key, grid := range s.Grids(at) {
			must(0, copied.CopyFrom(at, key, grid))
		}
		wantSame(t, file.name+" through chunks", texts(copied), texts(s))
	}
}

func TestNumericBlocksGetWhatTheirNeighboursDecide(t *testing.T) {
	s := read(mc.Compound{"Width": int32(3), "Height": int32(2), "Length": int32(2), "Materials": "Alpha",
		"Blocks":    []byte{64, 53, 53, 85, 1, 53, 64, 0, 0, 0, 0, 1},
		"Data":      []byte{1, 3, 0, 0, 0, 0, 9, 0, 0, 0, 0, 2},
		"AddBlocks": []byte{0, 0, 0, 0, 0, 0x10},
	}.Encode())
	wantSame(t, "it", texts(s), []string{
		"oak_door[facing=south,half=lower,hinge=right,open=false]", "oak_stairs[facing=north,half=bottom]", "oak_stairs[facing=east,half=bottom,shape=inner_left]",
		"oak_fence[east=true]", "stone", "oak_stairs[facing=east,half=bottom]",
		"oak_door[facing=south,half=upper,hinge=right,open=false]", "air", "air", "air", "air", "legacy:257[data=2]",
	})
	corner := read(mc.Compound{"Width": int32(1), "Height": int32(1), "Length": int32(2), "Blocks": []byte{53, 53}, "Data": []byte{0, 3}}.Encode())
	wantSame(t, "a corner", texts(corner), []string{"oak_stairs[facing=east,half=bottom]", "oak_stairs[facing=north,half=bottom,shape=outer_right]"})
}

func xyz(x, y, z int32) mc.Compound { return mc.Compound{"x": x, "y": y, "z": z} }

func litematicOf(regions mc.Compound) []byte {
	return mc.Compound{"Version": int32(6), "MinecraftDataVersion": int32(3465), "Regions": regions}.Encode()
}

func regionOf(position, size mc.Compound, name string, packed uint64) mc.Compound {
	return mc.Compound{"Position": position, "Size": size, "BlockStates": []uint64{packed},
		"BlockStatePalette": mc.List{mc.Compound{"Name": "minecraft:air"}, mc.Compound{"Name": name}}}
}

func TestRegionsKeepTheirPlacesAndTheGapsBetweenThem(t *testing.T) {
	s := read(litematicOf(mc.Compound{
		"a": regionOf(xyz(-9, 5, 2), xyz(-2, -1, -1), "minecraft:stone", 0b01_00),
		"b": regionOf(xyz(-9, 5, 2), xyz(2, 1, 1), "minecraft:sand", 0b01_00),
		"c": regionOf(xyz(-6, 5, 2), xyz(1, 1, 1), "mod:pipe", 0b01),
	}))
	wantSame(t, "it", texts(s), []string{"air", "stone", "sand", "", "mod:pipe"})
}

func structureOf(version int32, state int32, entry mc.Compound) []byte {
	return mc.Compound{"DataVersion": version, "size": mc.List{int32(2), int32(1), int32(1)}, "palettes": mc.List{mc.List{entry}, mc.List{entry}},
		"blocks": mc.List{mc.Compound{"pos": mc.List{int32(1), int32(0), int32(0)}, "state": state}}}.Encode()
}

func spongeOf(width int32, state string, data ...byte) []byte {
	return mc.Compound{"Width": width, "Height": int32(1), "Length": int32(1), "Palette": mc.Compound{state: int32(200)}, "BlockData": data}.Encode()
}

func TestOlderFilesGetTodaysNames(t *testing.T) {
	grass := mc.Compound{"Name": "minecraft:grass"}
	wantSame(t, "a structure of 1.12", texts(read(structureOf(1343, 0, grass))), []string{"", "grass_block"})
	wantSame(t, "a structure of 1.16", texts(read(structureOf(2586, 0, grass))), []string{"", "short_grass"})
	wantSame(t, "Sponge's version 1", texts(read(spongeOf(1, "minecraft:sign[rotation=3]", 200, 1))), []string{"oak_sign[rotation=3]"})
}

func voxChunk(name string, parts ...any) []byte {
	var content []byte
	for _, part := range parts {
		switch part := part.(type) {
		case int:
			content = binary.LittleEndian.AppendUint32(content, uint32(part))
		case string:
			content = append(binary.LittleEndian.AppendUint32(content, uint32(len(part))), part...)
		case []byte:
			content = append(content, part...)
		}
	}
	return slices.Concat([]byte(name), binary.LittleEndian.AppendUint64(nil, uint64(len(content))), content)
}

func voxOf(chunks ...[]byte) []byte {
	body := slices.Concat(chunks...)
	return slices.Concat([]byte("VOX \x96\x00\x00\x00MAIN\x00\x00\x00\x00"), binary.LittleEndian.AppendUint32(nil, uint32(len(body))), body)
}

// voxBar is two voxels along x, red and then blue in the default palette.
var voxBar = slices.Concat(voxChunk("SIZE", 2, 1, 1), voxChunk("XYZI", 2, []byte{0, 0, 0, 218, 1, 0, 0, 238}))

var voxScene = voxOf(voxBar, voxChunk("MATL", 238, 1, "_type", "_glass"), voxChunk("LAYR", 1, 1, "_hidden", "1", -1),
	voxChunk("nTRN", 0, 0, 1, -1, -1, 1, 1, "_t", "100 0 0"), voxChunk("nGRP", 1, 0, 3, 2, 3, 4), voxChunk("nSHP", 5, 0, 1, 0, 0),
	voxChunk("nTRN", 2, 0, 5, -1, 0, 1, 0),
	voxChunk("nTRN", 3, 0, 5, -1, 0, 1, 2, "_r", "17", "_t", "0 0 1"), // A quarter turn that takes x to y.
	voxChunk("nTRN", 4, 0, 5, -1, 1, 1, 1, "_t", "50 0 0"))

func TestVoxModelsStandUprightAndUnmirrored(t *testing.T) {
	s := read(voxOf(voxChunk("SIZE", 1, 2, 2), voxChunk("XYZI", 2, []byte{0, 0, 0, 1, 0, 1, 1, 2}), voxBar,
		voxChunk("RGBA", append([]byte{255, 200, 40, 255, 0, 0, 0, 255}, make([]byte, 254*4)...))))
	// Their y runs away from the viewer, which is to the north.
	wantSame(t, "a model", texts(s), []string{"", "yellow_wool", "black_concrete", ""})
	if s.LeftOut[0] != "1 later frame of an animation" {
		t.Errorf("it leaves out %q", s.LeftOut)
	}
	s = read(voxScene)
	wantSame(t, "a scene", texts(s), []string{"red_wool", "blue_stained_glass", "", "", "blue_stained_glass", "", "red_wool", ""})
	if s.LeftOut[0] != "1 hidden part" {
		t.Errorf("it leaves out %q", s.LeftOut)
	}
}

func TestABadFileGetsItsCause(t *testing.T) {
	cottage, flipped := sharedBytes("cottage-v3.schem"), sharedBytes("cottage-v3.schem")
	flipped[len(flipped)-6] ^= 1
	for want, files := range map[string][][]byte{
		"is empty":        {nil, litematicOf(mc.Compound{}), spongeOf(0, "stone")},
		"not a schematic": {[]byte("<!DOCTYPE html>")},
		"is a zip":        {[]byte("PK\x03\x04")},
		"Bedrock":         {[]byte("\x0a\x00\x00\x03\x0e\x00format_version\x01\x00\x00\x00")},
		"no schematic":    {mc.Compound{"Data": mc.Compound{}}.Encode()},
		"version 4":       {mc.Compound{"Version": int32(4), "Width": int32(1)}.Encode()},
		"the box is":      {spongeOf(1<<30, "stone"), litematicOf(mc.Compound{"a": regionOf(xyz(0, 0, 0), xyz(-1<<31, 1<<30, 1<<30), "stone", 0)})},
		"holds itself":    {voxOf(voxBar, voxChunk("nGRP", 0, 0, 2, 0, 0))},
		"damaged": {cottage[:len(cottage)/2], flipped, voxScene[:70], spongeOf(2, "stone", 200, 1), spongeOf(1, "stone", 5), spongeOf(1, "stone", 200, 1, 0),
			spongeOf(1, "sto\x1bne", 200, 1), structureOf(3000, 1, mc.Compound{"Name": "stone"}),
			litematicOf(mc.Compound{"a": regionOf(xyz(0, 0, 0), xyz(1, 1, 1), "stone", 3)}), litematicOf(mc.Compound{"a": regionOf(xyz(0, 0, 0), xyz(33, 1, 1), "stone", 0)}),
			voxOf(voxChunk("SIZE", 1, 1, 1), voxChunk("XYZI", 1, []byte{0, 1, 0, 1}))},
	} {
		for i, file := range files {
			_, err := Read(bytes.NewReader(file))
			if refusal, ok := errors.AsType[*Error](err); !ok || !strings.Contains(refusal.Cause, want) {
				t.Errorf("file %d gives %v; want %q", i, err, want)
			}
		}
	}
}

func TestOurOwnBlocksLeaveAsNamedSubstitutes(t *testing.T) {
	var file bytes.Buffer
	substitutes := must(Write(&file, read(spongeOf(1, "red_lamp", 200, 1)), Litematic))
	if !maps.Equal(substitutes, map[string]string{"red_lamp": "shroomlight"}) || texts(read(file.Bytes()))[0] != "shroomlight" {
		t.Errorf("got %v", substitutes)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"cottage-v3.schem", "demo-v6.litematic", "numeric.schematic"} {
		f.Add(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(sharedBytes(name)))))))
	}
	f.Add(voxScene)
	f.Add(spongeOf(1, "minecraft:stone", 200, 1))
	f.Add(structureOf(1343, 0, mc.Compound{"Name": "minecraft:log", "Properties": mc.Compound{"variant": "birch"}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Read(bytes.NewReader(data))
		if _, refused := errors.AsType[*Error](err); err != nil && !refused {
			t.Fatal(err)
		}
		if err == nil && len(s.blocks) < 1<<14 {
			if again, err := Read(bytes.NewReader(written(s.Transformed(blockstate.Transform{Quarters: 2}), Litematic))); err != nil || again.size != s.size {
				t.Fatalf("what was read cannot be written and read again: %v", err)
			}
		}
	})
}
