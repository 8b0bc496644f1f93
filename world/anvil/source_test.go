package anvil

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pierrec/lz4/v4"

	"github.com/yonder/yonder/world"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
)

func chunkOf(name string, x, z int) mc.Compound {
	return mc.Flat.Chunk(x, z, 0, 0, func(int, int, int) string { return name })
}

func worldOf(name string) mc.World {
	w := mc.World{}
	w.Put(-1, 33, chunkOf(name, -1, 33))
	return w
}

// contents returns each chunk's first block, or why it is damaged.
func contents(s *Source) map[[2]int]string {
	found, r := map[[2]int]string{}, s.NewReader()
	for _, tile := range s.Tiles {
		r.Load(tile)
		for slot := range TileSlots {
			x, z := r.position(slot)
			if chunk, err := r.Decode(slot); err != nil {
				found[[2]int{int(x), int(z)}] = r.Damage(slot, err).String()
			} else if chunk != nil {
				found[[2]int{int(x), int(z)}] = textAt(chunk, 0, 0, 0)
			}
		}
	}
	return found
}

func mustOpen(t *testing.T, name, dimension string) *Source {
	t.Helper()
	s, err := Open(name, dimension)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func zipped(t *testing.T, dir string) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	if err := errors.Join(w.AddFS(os.DirFS(dir)), w.Close()); err != nil {
		t.Fatal(err)
	}
	return mc.WriteFile(t, data.Bytes(), t.TempDir(), "world.zip")
}

func TestWhatTheUserPointsAt(t *testing.T) {
	top := t.TempDir()
	old, modern := filepath.Join(top, "saves", "Mein Wörld #1?"), t.TempDir()
	for dir, name := range map[string]string{"region": "stone", "DIM-1/region": "netherrack", "DIM1/region": "end_stone", "entities": "tnt", "poi": "tnt"} {
		worldOf(name).Write(t, old, dir)
	}
	mc.WriteFile(t, []byte("old"), old, "region/r.0.0.mcr")
	mc.WriteFile(t, nil, old, "region/r.5.5.mca")
	mc.WriteFile(t, []byte("junk"), top, "__MACOSX/saves/x/region/r.0.0.mca")
	mc.WriteLevel(t, old, mc.Compound{})
	for dir, name := range map[string]string{
		"region": "tnt", "dimensions/minecraft/overworld/region": "stone", "dimensions/minecraft/overworld/entities": "tnt",
		"dimensions/minecraft/the_nether/region": "netherrack", "dimensions/pack/moons/io/region": "sand",
	} {
		worldOf(name).Write(t, modern, dir)
	}
	file, _ := os.ReadFile(filepath.Join(old, "region/r.-1.1.mca"))
	for _, c := range []struct{ source, flag, dimension, block string }{
		{old, "", Overworld, "stone"},
		{old + "/region/", "", Overworld, "stone"},
		{old + "/region/r.-1.1.mca", "", Overworld, "stone"},
		{old + "/level.dat", "", Overworld, "stone"},
		{mc.WriteFile(t, file, t.TempDir(), "copy (1).MCA"), "", Overworld, "stone"},
		{old, "Nether", "the_nether", "netherrack"},
		{old, "minecraft:the_end", "the_end", "end_stone"},
		{old + "/DIM1", "", "the_end", "end_stone"},
		{old + "/DIM-1/region", "DIM-1", "the_nether", "netherrack"},
		{old + "/DIM-1/region/r.-1.1.mca", "", "the_nether", "netherrack"},
		{zipped(t, old), "", Overworld, "stone"},
		{zipped(t, top), "end", "the_end", "end_stone"},
		{zipped(t, old+"/region"), "", Overworld, "stone"},
		{modern, "", Overworld, "stone"},
		{modern, "nether", "the_nether", "netherrack"},
		{modern, "moons/io", "pack:moons/io", "sand"},
		{modern + "/dimensions/pack/moons/io", "", "pack:moons/io", "sand"},
		{zipped(t, modern), "pack:moons/io", "pack:moons/io", "sand"},
	} {
		s := mustOpen(t, c.source, c.flag)
		if got := contents(s); s.Dimension != c.dimension || !maps.Equal(got, map[[2]int]string{{-1, 33}: c.block}) {
			t.Errorf("%+v gives %s, holding %v", c, s.Dimension, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	folderWith := func(names ...string) string {
		dir := t.TempDir()
		for _, name := range names {
			mc.WriteFile(t, []byte("x"), dir, name)
		}
		return dir
	}
	for _, c := range []struct {
		source, dimension string
		want              Code
	}{
		{folderWith("level.dat", "db/CURRENT"), "", CodeBedrock},
		{zipped(t, folderWith("w/level.dat", "w/db/CURRENT")), "", CodeBedrock},
		{folderWith("a.mcworld") + "/a.mcworld", "", CodeBedrock},
		{folderWith("level.dat", "region/r.0.0.mcr"), "", CodeMcRegion},
		{folderWith("r.0.0.mcr") + "/r.0.0.mcr", "", CodeMcRegion},
		{folderWith(), "", CodeNoRegions},
		{folderWith("level.dat", "entities/r.0.0.mca"), "", CodeNoRegions},
		{folderWith("poi/r.0.0.mca") + "/poi", "", CodeNoRegions},
		{folderWith("a/level.dat", "b/level.dat"), "", CodeSeveralWorlds},
		{folderWith("region/r.0.0.mca"), "nether", CodeNoDimension},
		{folderWith("level.dat", "DIM1/region/r.0.0.mca"), "", CodeNoDimension},
		{folderWith("DIM1/region/r.0.0.mca") + "/DIM1", "overworld", CodeNoDimension},
		{folderWith("a.zip") + "/a.zip", "", CodeUnreadable},
		{folderWith() + "/missing", "", CodeUnreadable},
	} {
		_, err := Open(c.source, c.dimension)
		if got, _ := errors.AsType[*Error](err); got == nil || got.Code != c.want {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

// lz4Stream writes one compressed block, one stored block and the end.
func lz4Stream(plain []byte) (stream []byte) {
	block := func(method byte, packed, plain []byte) {
		stream = append(append(stream, "LZ4Block"...), method<<4|6)
		stream, _ = binary.Append(stream, binary.LittleEndian, []uint32{uint32(len(packed)), uint32(len(plain)), lz4Checksum(plain)})
		stream = append(stream, packed...)
	}
	first, packed := plain[:len(plain)-9], make([]byte, lz4.CompressBlockBound(len(plain)))
	size, _ := lz4.CompressBlock(first, packed, nil)
	block(2, packed[:size], first)
	block(1, plain[len(first):], plain[len(first):])
	block(1, nil, nil)
	return stream
}

func TestCompressionsAndDamageInOneFile(t *testing.T) {
	plain := chunkOf("stone", 0, 0).Encode()
	packed := mc.Store(mc.Zlib, plain)
	flipped := lz4Stream(plain)
	flipped[len(flipped)-25] ^= 1
	lz4Bomb := lz4Stream(plain)
	binary.LittleEndian.PutUint32(lz4Bomb[13:], 1<<31)
	cases := []struct {
		stored mc.Stored
		entry  uint32 // Replaces its entry in the header.
		want   string
	}{
		{mc.Store(mc.Gzip, plain), 0, "stone"},
		{packed, 0, "stone"},
		{mc.Store(mc.None, plain), 0, "stone"},
		{mc.Stored{Compression: 4, Data: lz4Stream(plain)}, 0, "stone"},
		{mc.Stored{Compression: 128 + mc.Zlib}, 0, "stone"},
		{mc.Stored{Compression: 128 + mc.Zlib}, 0, "r.0.0.mca: chunk 5,0 is damaged and was skipped: its file c.5.0.mcc"},
		{mc.Stored{Compression: 127, Data: plain}, 0, "compression, 127,"},
		{mc.Stored{Compression: mc.Zlib, Data: packed.Data[:len(packed.Data)/2]}, 0, "does not decompress"},
		{mc.Stored{Compression: mc.Zlib}, 0, "does not decompress"},
		{mc.Stored{Compression: 4, Data: flipped}, 0, "checksum"},
		{mc.Stored{Compression: 4, Data: lz4Bomb}, 0, "larger than 32 MiB"},
		{mc.Store(mc.Zlib, make([]byte, maxChunkBytes+1)), 0, "larger than 32 MiB"},
		{packed, 1<<8 | 1, "into the file's header"},
		{packed, 9999<<8 | 1, "outside the file"},
	}
	w := mc.World{}
	for x, c := range cases {
		w[[2]int{x, 0}] = c.stored
	}
	dir := w.Write(t, t.TempDir())
	mc.WriteFile(t, packed.Data, dir, "c.4.0.mcc")
	file, _ := os.ReadFile(filepath.Join(dir, "r.0.0.mca"))
	for x, c := range cases {
		if c.entry != 0 {
			binary.BigEndian.PutUint32(file[4*x:], c.entry)
		}
	}
	mc.WriteFile(t, file, dir, "r.0.0.mca")
	mc.WriteFile(t, file[:100], dir, "r.1.0.mca")
	for _, source := range []string{dir, zipped(t, dir)} {
		got := contents(mustOpen(t, source, ""))
		for x, c := range cases {
			if !strings.Contains(got[[2]int{x, 0}], c.want) {
				t.Errorf("chunk %d gives %q; want %q", x, got[[2]int{x, 0}], c.want)
			}
		}
		if len(got) != len(cases)+1 || !strings.Contains(got[[2]int{32, 0}], "r.1.0.mca") {
			t.Errorf("a file cut off in its header should count once: %v", got)
		}
	}
}

func TestChunkCutShortByTheEndOfTheFile(t *testing.T) {
	dir := worldOf("stone").Write(t, t.TempDir())
	file, _ := os.ReadFile(filepath.Join(dir, "r.-1.1.mca"))
	mc.WriteFile(t, file[:len(file)-1], dir, "r.-1.1.mca")
	refused, _ := errors.AsType[*Error](mustOpen(t, dir, "").RefuseEmpty())
	if refused == nil || *refused.Counts != (Counts{Damaged: 1}) || !strings.Contains(refused.Cause, "cut short") {
		t.Fatalf("got %v", refused)
	}
}

func TestSpawn(t *testing.T) {
	for _, data := range []mc.Compound{
		{"SpawnX": int32(-5), "SpawnY": int32(70), "SpawnZ": int32(530), "Player": mc.Compound{"SpawnX": int32(9)}},
		{"spawn": mc.Compound{"pos": []int32{-5, 70, 530}, "dimension": "minecraft:overworld"}},
	} {
		dir := t.TempDir()
		mc.WriteLevel(t, dir, data)
		region, nether := worldOf("stone").Write(t, dir, "region"), worldOf("netherrack").Write(t, dir, "DIM-1/region")
		for _, source := range []string{dir, region, zipped(t, dir)} {
			if got := mustOpen(t, source, "").Spawn; got == nil || *got != (world.Pos{X: -5, Y: 70, Z: 530}) {
				t.Errorf("%v through %s gives %v", data, source, got)
			}
		}
		if got := mustOpen(t, nether, "").Spawn; got != nil {
			t.Errorf("the nether took the overworld's spawn, %v", got)
		}
	}
}

func FuzzRegion(f *testing.F) {
	plain := chunkOf("stone", 0, 0).Encode()
	for _, stored := range []mc.Stored{mc.Store(mc.Gzip, plain), mc.Store(mc.Zlib, plain), mc.Store(mc.None, plain), {Compression: 4, Data: lz4Stream(plain)}} {
		body := append(append(binary.BigEndian.AppendUint32(nil, uint32(len(stored.Data)+1)), stored.Compression), stored.Data...)
		f.Add([]byte{0, 0, 2, 1, 0, 0, 2, 9, 0, 0, 3, 0}, body)
	}
	f.Fuzz(func(t *testing.T, entries, body []byte) {
		file := make([]byte, headerBytes, headerBytes+len(body))
		copy(file[:64], entries)
		file = append(file, body...)
		s := &Source{files: fstest.MapFS{"r.0.0.mca": {Data: file}}}
		s.Tiles = regionFile{name: "r.0.0.mca", size: int64(len(file))}.tiles()[:1]
		if found := contents(s); len(found) > (len(entries)+3)/4 {
			t.Fatalf("%d bytes of header gave %d chunks", len(entries), len(found))
		}
	})
}
