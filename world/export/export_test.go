package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/testdata/prismarine"
)

// formula is a world whose blocks a function gives. It is a jungle to the west of x = 0.
type formula func(world.Pos) string

var errUnreadable = errors.New("this chunk cannot be read")

func (f formula) ReadBlocks(_ context.Context, key world.ChunkKey) (*save.Grid, error) {
	var w save.GridWriter
	for i := range int32(save.GridCells) {
		text := f(key.Origin().Add(world.Pos{X: i / side % side, Y: i % side, Z: i / side / side}))
		if text == "" {
			return nil, errUnreadable
		}
		w.Append(save.Entry{State: save.StateOf(text)}, 1)
	}
	return w.Finish(), nil
}

func (formula) ReadChunk(_ context.Context, key world.ChunkKey) (*world.Chunk, error) {
	tint := world.TintForBiome(map[bool]string{true: "jungle", false: "taiga"}[key.X < 0])
	return world.UniformChunk(world.MustBlock("grass_block").Cell().WithTint(tint)), nil
}

// slab has stone between two heights.
func slab(low, high int32) formula {
	return func(p world.Pos) string {
		return map[bool]string{true: "stone", false: "air"}[p.Y >= low && p.Y <= high]
	}
}

func TestAnIndependentReaderFindsEveryBlockAndBiome(t *testing.T) {
	states := map[string]string{
		"oak_stairs[half=top,facing=east]": "oak_stairs[facing=east,half=top,shape=straight,waterlogged=false]", "red_lamp": "shroomlight",
		"oak_leaves": "oak_leaves[distance=7,persistent=true,waterlogged=false]", "mod:pipe": "magenta_concrete", "air": "air",
		"chest[facing=west]": "chest[facing=west,type=single,waterlogged=false]", "grass_block": "grass_block[snowy=false]",
	}
	mixed := []string{"oak_stairs[half=top,facing=east]", "red_lamp", "oak_leaves", "mod:pipe", "air", "chest[facing=west]"}
	for i := range 31 { // Over 32 states take six bits, which do not fill a long.
		state := fmt.Sprintf("water[level=%d]", i)
		if i > 15 {
			state = fmt.Sprintf("cactus[age=%d]", i-16)
		}
		mixed, states[state] = append(mixed, state), state
	}
	source := formula(func(p world.Pos) string {
		switch {
		case p.Y > 1040:
			return "air"
		case p.Y == 1040:
			return "grass_block"
		}
		return mixed[uint32(p.X*7+p.Y*11+p.Z*p.Z)%uint32(len(mixed))]
	})
	dir, from, to := filepath.Join(t.TempDir(), "été 🏰"), world.Pos{X: 12, Y: 1500, Z: 505}, world.Pos{X: -19, Y: 1003, Z: 514}
	report, err := World(t.Context(), dir, source, Options{From: from, To: to, ShiftY: -1067, Threads: 3})
	if err != nil || report.Chunks != 6 || report.Regions != 4 || !maps.Equal(report.Substitutes, map[string]string{"red_lamp": "shroomlight", "mod:pipe": "magenta_concrete"}) {
		t.Fatalf("got %+v, %v", report, err)
	}

	var places [][3]int32
	for i := range int32(34 * 40 * 12) {
		places = append(places, [3]int32{i%34 - 20, i/34%40 - 64, i/34/40 + 504})
	}
	list, _ := json.Marshal(places)
	listPath := filepath.Join(t.TempDir(), "places.json")
	if err := os.WriteFile(listPath, list, 0o644); err != nil {
		t.Fatal(err)
	}
	found := prismarine.Run[[]struct{ State, Biome string }](t, "world", minecraft.Release, filepath.Join(dir, "region"), listPath)
	for i, place := range places {
		p, want, biome := world.Pos{X: place[0], Y: place[1] + 1067, Z: place[2]}, "air", found[i].Biome
		if p.X >= to.X && p.X <= from.X && p.Z >= from.Z && p.Z <= to.Z {
			if want = states[source(p)]; p.Z < 512 && p.Z > 507 && p.X > -16 && p.X < 12 {
				biome = map[bool]string{true: "jungle", false: "taiga"}[p.X < 0]
			}
		}
		if found[i].State != want || found[i].Biome != biome {
			t.Fatalf("%v has %+v; want %s in %s", place, found[i], want, biome)
		}
	}

	level := prismarine.Run[struct {
		Data struct {
			DataVersion int
			LevelName   string
			Spawn       struct{ Pos [3]int }
		}
	}](t, "tags", filepath.Join(dir, "level.dat")).Data
	if level.DataVersion != minecraft.DataVersion || level.LevelName != "été \uFFFD" || level.Spawn.Pos != [3]int{-4, -26, 509} {
		t.Errorf("level.dat has %+v", level)
	}
}

func TestLandBeyondTheGamesHeightIsRefusedWithARemedyThatWorks(t *testing.T) {
	for _, c := range []struct {
		land      formula
		shift     int32
		remedy    string
		low, high int32
		fitting   int32
	}{
		{slab(300, 400), 0, "use --shift-y -81", -100, 700, -81},
		{slab(-70, 10), 0, "use --shift-y 6", -100, 700, 6},
		{slab(0, 10), 500, "use --shift-y 0", -100, 700, 0},
		{slab(-100, 300), 0, "start the box at y = -64", -64, 700, 0},
		{slab(-100, 600), 0, "y from 217 to 600 and use --shift-y -281", 217, 600, -281},
	} {
		dir := filepath.Join(t.TempDir(), "w")
		_, err := World(t.Context(), dir, c.land, Options{From: world.Pos{Y: -100}, To: world.Pos{Y: 700}, ShiftY: c.shift})
		refusal, refused := errors.AsType[*Error](err)
		if _, missing := os.Stat(dir); !refused || !strings.Contains(refusal.Hint, c.remedy) || missing == nil {
			t.Fatalf("got %#v; want %q and no folder", err, c.remedy)
		}
		if _, err := World(t.Context(), dir, c.land, Options{From: world.Pos{Y: c.low}, To: world.Pos{Y: c.high}, ShiftY: c.fitting}); err != nil {
			t.Errorf("%q does not work: %v", c.remedy, err)
		}
	}
}

func TestAnExportWritesOverNothingAndLeavesNothingAfterAFault(t *testing.T) {
	dir := t.TempDir()
	failing := formula(func(p world.Pos) string { return map[bool]string{true: "stone"}[p.X < 512] })
	if _, err := World(t.Context(), dir, failing, Options{From: world.Pos{X: 511}, To: world.Pos{X: 512}}); !errors.Is(err, errUnreadable) {
		t.Fatalf("got %v", err)
	}
	if _, err := World(t.Context(), dir, slab(0, 0), Options{}); err != nil {
		t.Fatal(err)
	}
	for code, cases := range map[string]map[string]world.Pos{
		"already-exists":   {dir: {}, filepath.Join(dir, "DIM1", "new"): {}, filepath.Join(dir, "level.dat"): {}},
		"out-of-range":     {t.TempDir(): {X: 30_000_000}},
		"export-too-large": {t.TempDir(): {X: 40_000, Z: 40_000}},
	} {
		for dir, to := range cases {
			_, err := World(t.Context(), dir, slab(0, 0), Options{To: to})
			if refusal, refused := errors.AsType[*Error](err); !refused || refusal.Code != code {
				t.Errorf("%s to %v gives %v; want %s", dir, to, err, code)
			}
		}
	}
}
