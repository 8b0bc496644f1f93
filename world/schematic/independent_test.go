package schematic

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yonder/yonder/world/testdata/prismarine"
)

// These decoders follow the formats' own descriptions, over prismarine-nbt, and share nothing with Read.

type paletteEntry struct {
	Name       string
	Properties map[string]string
}

func (e paletteEntry) String() string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(e.Properties)) {
		pairs = append(pairs, key+"="+e.Properties[key])
	}
	return strings.TrimSuffix(e.Name+"["+strings.Join(pairs, ",")+"]", "[]")
}

type spongeFile struct {
	Version, DataVersion, Width, Height, Length int
	Blocks                                      struct {
		Palette map[string]uint64
		Data    []int8
	}
}

func (f spongeFile) decode() (size string, blocks []string) {
	names := map[uint64]string{}
	for name, id := range f.Blocks.Palette {
		names[id] = name
	}
	data := must(binary.Append(nil, binary.BigEndian, f.Blocks.Data))
	for len(data) > 0 {
		id, n := binary.Uvarint(data)
		blocks, data = append(blocks, names[id]), data[n:]
	}
	return fmt.Sprint(f.Width, f.Height, f.Length), blocks
}

type litematicFile struct {
	Metadata struct{ TotalBlocks int }
	Regions  map[string]struct {
		Size              struct{ X, Y, Z int }
		BlockStatePalette []paletteEntry
		BlockStates       [][2]int32
	}
}

func (f litematicFile) decode() (size string, blocks []string) {
	for _, r := range f.Regions {
		slices.Reverse(r.BlockStates)
		all, width := new(big.Int).SetBytes(must(binary.Append(nil, binary.BigEndian, r.BlockStates))), 2
		for 1<<width < len(r.BlockStatePalette) {
			width++
		}
		x, y, z := r.Size.X, r.Size.Y, max(r.Size.Z, -r.Size.Z)
		for i := range x * y * z {
			id := uint(0)
			for bit := range width {
				id |= all.Bit(i*width+bit) << bit
			}
			blocks = append(blocks, r.BlockStatePalette[id].String())
		}
		size = fmt.Sprint(x, y, z)
	}
	return size, blocks
}

type structureFile struct {
	Size    [3]int
	Palette []paletteEntry
	Blocks  []struct {
		Pos   [3]int
		State int
	}
}

func (f structureFile) decode() (size string, blocks []string) {
	blocks = make([]string, f.Size[0]*f.Size[1]*f.Size[2])
	for _, b := range f.Blocks {
		blocks[(b.Pos[1]*f.Size[2]+b.Pos[2])*f.Size[0]+b.Pos[0]] = f.Palette[b.State].String()
	}
	return fmt.Sprint(f.Size[0], f.Size[1], f.Size[2]), blocks
}

func TestAnIndependentReaderFindsTheSameInWhatWeWrite(t *testing.T) {
	const name = "mansion-v5.litematic"
	original := prismarine.Run[litematicFile](t, "tags", filepath.Join(sharedDir, name))
	wantSize, want := original.decode()
	renamed := map[string]string{"minecraft:grass": "minecraft:short_grass"}
	for i := range want {
		want[i] = cmp.Or(renamed[want[i]], want[i])
	}
	s := read(sharedBytes(name))
	path := func(format Format) string {
		path := filepath.Join(t.TempDir(), "copy"+string(format))
		return must(path, os.WriteFile(path, written(s, format), 0o644))
	}
	sponge := prismarine.Run[struct{ Schematic spongeFile }](t, "tags", path(Sponge)).Schematic
	litematic := prismarine.Run[litematicFile](t, "tags", path(Litematic))
	if sponge.Version != 3 || sponge.DataVersion == 0 || litematic.Metadata != original.Metadata {
		t.Errorf("got version %d of %d, and %+v", sponge.Version, sponge.DataVersion, litematic.Metadata)
	}
	for format, decode := range map[Format]func() (string, []string){
		Sponge: sponge.decode, Litematic: litematic.decode, Structure: prismarine.Run[structureFile](t, "tags", path(Structure)).decode,
	} {
		size, got := decode()
		if wantSame(t, string(format), got, want); size != wantSize {
			t.Errorf("%s is %s; want %s", format, size, wantSize)
		}
	}
}
