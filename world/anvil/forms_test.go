package anvil

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	at "github.com/yonder/yonder/world/archive/testdata/archivetest"
)

// regionOf returns a region file with one chunk of a block.
func regionOf(t *testing.T, name, block string) at.File {
	data, err := os.ReadFile(filepath.Join(worldOf(block).Write(t, t.TempDir()), "r.-1.1.mca"))
	if err != nil {
		t.Fatal(err)
	}
	return at.File{Name: name, Data: data}
}

func tagsFile(name string, root mc.Compound) at.File {
	return at.File{Name: name, Data: mc.Store(mc.Gzip, root.Encode()).Data}
}

// everyForm returns files as a folder, a zip and a tarball.
func everyForm(t *testing.T, files ...at.File) []string {
	return []string{at.Folder(t, files...), at.Write(t, "a.zip", at.Zip(t, files...)), at.Write(t, "a.tar.gz", at.TarGz(t, files...))}
}

func TestEveryFormGivesTheCleanResult(t *testing.T) {
	stone := func(name string) at.File { return regionOf(t, name, "stone") }
	other := func(name string) at.File { return regionOf(t, name, "tnt") }
	server := func(right string) (files []at.File) {
		for _, dir := range []string{"world", "world/DIM-1", "world_nether/DIM-1", "world_the_end/DIM1", "plugins/maps/old"} {
			files = append(files, regionOf(t, "srv/"+dir+"/region/r.-1.1.mca", map[bool]string{true: "stone", false: "tnt"}[dir == right]))
		}
		return files
	}
	for _, c := range []struct {
		within, flag, dimension string
		files                   []at.File
	}{
		{"", "", Overworld, []at.File{stone("\x9aberleben/region/r.-1.1.mca"), {Name: "L\x81esmich.txt"}}},
		{"", "", Overworld, []at.File{other("W/region/r.-1.1.mca"), stone("W/region/r.-1.1.mca")}},
		{"", "", Overworld, []at.File{stone("W/REGION/R.-1.1.MCA"), other("W/Entities/r.-1.1.mca")}},
		{"", "nether", "the_nether", []at.File{other("W/region/r.-1.1.mca"), stone("W/dim-1/Region/r.-1.1.mca")}},
		{"", "", Overworld, []at.File{other("W/region/r.-1.1.mca"), stone("W/Dimensions/Minecraft/Overworld/Region/r.-1.1.mca")}},
		{"", "", Overworld, []at.File{stone(".minecraft/saves/W/region/r.-1.1.mca"), {Name: ".minecraft/config/dimensions/a"}, {Name: ".minecraft/db/a"}}},
		{"saves/B", "", Overworld, []at.File{other("saves/A/region/r.-1.1.mca"), stone("saves/B/region/r.-1.1.mca")}},
		{"", "", Overworld, server("world")},
		{"", "nether", "the_nether", server("world_nether/DIM-1")},
		{"srv/world", "end", "the_end", server("world_the_end/DIM1")},
		{"srv/world_nether", "", "the_nether", server("world_nether/DIM-1")},
	} {
		backslashed := slices.Clone(c.files)
		for i := range backslashed {
			backslashed[i].Name = strings.ReplaceAll(backslashed[i].Name, "/", `\`)
		}
		for _, source := range append(everyForm(t, c.files...), at.Write(t, "windows.zip", at.Zip(t, backslashed...))) {
			s := mustOpen(t, filepath.Join(source, c.within), c.flag)
			if got := contents(s); s.Dimension != c.dimension || len(s.Skipped) > 0 || !maps.Equal(got, map[[2]int]string{{-1, 33}: "stone"}) {
				t.Errorf("%q as %s gives %s, holding %v and skipping %v", c.files[0].Name, filepath.Base(source), s.Dimension, got, s.Skipped)
			}
		}
	}
}

func TestRefusedArchivesGetTheirTrueCause(t *testing.T) {
	region := regionOf(t, "W/region/r.-1.1.mca", "stone")
	locked := region
	locked.Flags = 1
	for want, data := range map[string][]byte{
		"password":        at.Zip(t, locked),
		"another archive": at.Zip(t, at.File{Name: "W.zip", Data: at.Zip(t, region)}),
		"cut short":       at.Zip(t, region)[:100],
		"a.zip/A":         at.Zip(t, at.File{Name: "A/level.dat"}, at.File{Name: "B/level.dat"}),
	} {
		_, err := Open(at.Write(t, "a.zip", data), "")
		if got, _ := errors.AsType[*Error](err); got == nil || !strings.Contains(got.Cause+got.Hint, want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestARegionThatCannotBeReadIsNamedOnce(t *testing.T) {
	sound, other := regionOf(t, "region/r.-1.1.mca", "stone"), regionOf(t, "region/r.-3.0.mca", "tnt")
	linked := at.Folder(t, sound)
	if err := os.Symlink(filepath.Join(linked, "unmounted"), filepath.Join(linked, other.Name)); err != nil {
		t.Fatal(err)
	}
	zipWith := func(method, flags uint16) []byte {
		return at.Zip(t, sound, at.File{Name: other.Name, Data: other.Data, Method: method, Flags: flags})
	}
	emptied := zipWith(0, 0)
	clear(emptied[bytes.Index(emptied, other.Data):][:sectorBytes])
	for want, source := range map[string]string{
		"no such file": linked,
		"not a file":   at.Folder(t, sound, at.File{Name: other.Name + "/x"}),
		"Deflate64":    at.Write(t, "a.zip", zipWith(9, 0)),
		"unsupported":  at.Write(t, "a.zip", zipWith(77, 0)),
		"password":     at.Write(t, "a.zip", zipWith(0, 1)),
		"checksum":     at.Write(t, "a.zip", emptied),
	} {
		got := contents(mustOpen(t, source, ""))
		if named := got[[2]int{-96, 0}]; len(got) != 2 || !strings.HasPrefix(named, "r.-3.0.mca: ") || !strings.Contains(named, want) {
			t.Errorf("got %v; want %q", got, want)
		}
	}
}

func TestFilesThatAreNotUsedAreNamed(t *testing.T) {
	files := []at.File{regionOf(t, "region/r.-1.1.mca", "stone"), {Name: "region/r.0.0.mcr"}, {Name: "region/.DS_Store"}, {Name: "level.dat", Data: []byte("x")}}
	want := []string{"level.dat", "r.-1.1 (1).mca", "r.-1.01.mca", "r.2.2.linear"}
	for _, name := range want[1:] {
		files = append(files, regionOf(t, "region/"+name, "tnt"))
	}
	s := mustOpen(t, at.Folder(t, files...), "")
	var named []string
	for _, skipped := range s.Skipped {
		named = append(named, skipped.File)
	}
	slices.Sort(named)
	if slices.Sort(want); !slices.Equal(named, want) || !maps.Equal(contents(s), map[[2]int]string{{-1, 33}: "stone"}) {
		t.Errorf("it skips %v and holds %v", s.Skipped, contents(s))
	}
}

func TestTheSeedIsFoundWhereverItIsKept(t *testing.T) {
	settings, bare := mc.Compound{"data": mc.Compound{"seed": int32(7)}}, tagsFile("level.dat", mc.Compound{"Data": mc.Compound{}})
	for _, files := range [][]at.File{
		{tagsFile("Level.DAT", mc.Compound{"Data": mc.Compound{"RandomSeed": int32(7)}})},
		{{Name: "level.dat"}, tagsFile("level.dat_old", mc.Compound{"Data": mc.Compound{"WorldGenSettings": mc.Compound{"seed": int32(7)}}})},
		{bare, tagsFile(settingsName, settings)},
		{bare, tagsFile("dimensions/minecraft/overworld/"+settingsName, settings)},
	} {
		for _, source := range everyForm(t, append(files, regionOf(t, "dimensions/minecraft/overworld/region/r.-1.1.mca", "stone"))...) {
			if got := mustOpen(t, source, "").Seed; got == nil || *got != 7 {
				t.Errorf("with %s in %s the seed is %v", files[len(files)-1].Name, filepath.Base(source), got)
			}
		}
	}
}

func TestForgeIDsGetTheirNames(t *testing.T) {
	entry := func(name string, id int32) mc.Compound { return mc.Compound{"K": name, "V": id} }
	chunks := mc.World{}
	chunks.Put(0, 0, numeric(map[int]int{0: 256<<4 | 3, 1: 1 << 4, 2: 257 << 4}))
	fingerprints := map[uint64]bool{}
	for want, forge := range map[string]mc.Compound{
		"legacy:256[data=3]": {},
		"forest:twilight_leaves[data=3]": {"Registries": mc.Compound{
			"minecraft:blocks": mc.Compound{"ids": mc.List{entry("minecraft:stone", 1), entry("forest:twilight_leaves", 256)}},
			"minecraft:items":  mc.Compound{"ids": mc.List{entry("forest:sword", 257)}},
		}},
		"old_mod:tile.log[data=3]": {"ItemData": mc.List{entry("\x01Old Mod:tile.Log", 256), entry("\x02Old Mod:sword", 257)}},
	} {
		dir := at.Folder(t, tagsFile("level.dat", mc.Compound{"FML": forge}))
		s := mustOpen(t, chunks.Write(t, dir, "region"), "")
		r := s.NewReader()
		r.Load(s.Tiles[0])
		chunk, err := r.Decode(0)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintln(textAt(chunk, 0, 32, 0), textAt(chunk, 1, 32, 0), textAt(chunk, 2, 32, 0)); got != want+" stone legacy:257[data=0]\n" {
			t.Errorf("got %s; want %s", got, want)
		}
		fingerprint, _ := r.Fingerprint(0)
		fingerprints[fingerprint] = true
	}
	if len(fingerprints) != 3 {
		t.Error("importing again would not bring in the names")
	}
}

func TestNoWorldIsMadeInsideASave(t *testing.T) {
	region := func(dir string) at.File { return regionOf(t, dir+"/r.-1.1.mca", "stone") }
	home := at.Folder(t, region("saves/bare/region"), region("W/region"), at.File{Name: "W/level.dat"}, at.File{Name: "W/data/a"},
		region("loose"), at.File{Name: "a.zip", Data: at.Zip(t, region("region"))})
	for link, target := range map[string]string{"link": "W", "deep": "W/data", "bare": "saves/bare"} {
		if err := os.Symlink(target, filepath.Join(home, link)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		source, world string
		refused       bool
	}{
		{"saves/bare", "saves/bare/w", true}, {"saves", "saves/bare/w", true}, {"saves/bare/region", "saves/bare/region/w", true},
		{"bare", "saves/bare/w", true}, {"saves/bare", "bare/a/b", true}, {"saves/bare/region/r.-1.1.mca", "bare/region/w", true},
		{"W", "W", true}, {"W", "link/w", true}, {"W", "deep/w", true}, {"W/region", "W/w", true}, {"W/level.dat", "W/region/w", true},
		{"a.zip", "W/w", true}, {"loose", "loose/w", true},
		{"saves/bare", "saves/bare 2", false}, {"saves", "saves/w", false}, {"saves/bare/region", "saves/bare/w", false},
		{"loose/r.-1.1.mca", "loose/w", false}, {"a.zip", "w", false},
	} {
		if err := mustOpen(t, filepath.Join(home, c.source), "").RefuseInside(filepath.Join(home, c.world)); (err != nil) != c.refused {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}
