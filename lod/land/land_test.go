package land

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/save"
)

// hills lies round the origin, in four regions, and has half-filled columns at its edge.
var hills = sync.OnceValue(func() mc.World { return mc.Square(-3, 4, mc.Hills) })

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type imported struct {
	*save.Save
	t testing.TB
}

func newWorld(t *testing.T) imported {
	s, err := save.Open(t.TempDir(), save.Options{Create: true, Dimension: anvil.Overworld})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return imported{s, t}
}

// bringIn imports chunks a tile at a time, and adds up the reports.
func (w imported) bringIn(chunks mc.World, dropEdits bool) (total Report) {
	source, err := anvil.Open(chunks.Write(w.t, w.t.TempDir()), "")
	must(w.t, err)
	joiner, err := NewJoiner(w.Save, dropEdits)
	must(w.t, err)
	builder := NewTileBuilder(source, w.Save, false)
	for _, tile := range source.Tiles {
		built, err := builder.Build(tile)
		must(w.t, err)
		must(w.t, joiner.Commit([]*Built{built}))
		total.Chunks, total.Unchanged = total.Chunks+built.Report.Chunks, total.Unchanged+built.Report.Unchanged
		total.Damaged, total.Unknown = total.Damaged+built.Report.Damaged, append(total.Unknown, built.Report.Unknown...)
	}
	return total
}

func (w imported) columns() Columns {
	columns, err := ReadColumns(w.Save)
	must(w.t, err)
	return columns
}

func (w imported) grid(key world.ChunkKey, layer save.Layer) *save.Grid {
	grid, err := w.Read(save.Key{ChunkKey: key, Layer: layer})
	must(w.t, err)
	return grid
}

func (w imported) chunk(key world.ChunkKey) *world.Chunk {
	var grids patch.Neighbourhood
	for slot := range grids {
		grids[slot] = w.grid(patch.NeighbourAt(key, slot), save.Land)
	}
	b := new(world.Builder)
	Assemble(b, key.Level, &grids)
	return b.Build()
}

func (w imported) wantSameAs(other imported) {
	w.t.Helper()
	columns := w.columns()
	if !maps.Equal(columns, other.columns()) {
		w.t.Fatal("the heights differ")
	}
	for c := range columns {
		for y := int32(-2); y < 8; y++ {
			if key := landKey(c, y).ChunkKey; !reflect.DeepEqual(w.grid(key, save.Land), other.grid(key, save.Land)) {
				w.t.Fatalf("chunk %v differs", key)
			}
		}
	}
}

func TestBlocksKeepTheirPlacesAndStates(t *testing.T) {
	w := newWorld(t)
	if got := w.bringIn(hills(), false); got.Chunks != len(hills()) || len(got.Unknown) != 0 {
		t.Fatalf("got %+v", got)
	}
	key := world.ChunkKey{X: -1, Y: 1, Z: 0}
	chunk, grid := w.chunk(key), w.grid(key, save.Land)
	for i := range 34 * 34 * 34 {
		x, y, z := i%34-1, i/34%34-1, i/34/34-1
		want := save.StateOf(mc.Hills(x-32, y+32, z))
		if got := chunk.At(x, y, z); got.Block() != want.Cell.Block() || (got.Tint() != 0) != (got.Block().Info().Tinted != world.TintNone) {
			t.Fatalf("cell %d,%d,%d is %v with tint %#x; want %s", x, y, z, got.Block(), got.Tint(), want.Text)
		}
		if uint(x|y|z) < size && cmp.Or(grid.At(x, y, z).State, save.StateOf("air")) != want {
			t.Fatalf("cell %d,%d,%d lost its state %s", x, y, z, want.Text)
		}
	}
}

func TestHalvesInEitherOrderEqualTheWhole(t *testing.T) {
	whole := newWorld(t)
	whole.bringIn(hills(), false)
	for _, inFirst := range []func(x, z int) bool{
		func(x, _ int) bool { return x < 0 },        // By region.
		func(x, _ int) bool { return x >= 1 },       // Through the middle of columns.
		func(x, z int) bool { return (x+z)&1 == 0 }, // Every other chunk.
	} {
		w := newWorld(t)
		w.bringIn(hills().Part(inFirst), false)
		w.bringIn(hills().Part(func(x, z int) bool { return !inFirst(x, z) }), false)
		w.wantSameAs(whole)
	}
}

func TestImportingAgainBringsOnlyWhatChanged(t *testing.T) {
	before := maps.Clone(hills())
	before.Put(1, 1, mc.Padded.Chunk(1, 1, -2, 14, func(int, int, int) string { return "mod:tower" }))
	after := maps.Clone(hills())
	after[[2]int{2, 2}] = mc.Stored{Compression: mc.Zlib, Data: []byte("damage")}

	w, fresh := newWorld(t), newWorld(t)
	if got := w.bringIn(before, false); !slices.Equal(got.Unknown, []string{"mod:tower"}) {
		t.Fatalf("got %+v", got)
	}
	if got := w.bringIn(after, false); got.Chunks != 1 || got.Damaged != 1 || got.Unchanged != len(after)-2 {
		t.Fatalf("got %+v", got)
	}
	fresh.bringIn(hills(), false)
	w.wantSameAs(fresh) // The tower is gone from every level, and the damaged chunk's land is kept.
}

func TestImportingAgainFillsWhatAnEarlierRuleSkipped(t *testing.T) {
	w, chunks, upgraded := newWorld(t), mc.World{}, mc.Padded.Chunk(0, 0, 0, 5, mc.Hills)
	upgraded["Level"].(mc.Compound)["Status"] = "spawn"
	chunks.Put(0, 0, upgraded)
	// The first release took this status for unfinished, and noted the chunk so.
	fingerprints := make([]byte, 8*anvil.TileSlots)
	binary.LittleEndian.PutUint64(fingerprints, (xxhash.Sum64(chunks[[2]int{}].Data)|1<<63)&^finishedBit)
	must(t, w.Commit(&save.Batch{Tiles: []save.Tile{{Fingerprints: fingerprints}}}))
	if got := w.bringIn(chunks, false); got.Chunks != 1 || w.grid(world.ChunkKey{}, save.Land).Empty() {
		t.Fatalf("got %+v", got)
	}
}

func TestEditsAreKeptUnlessAskedOtherwise(t *testing.T) {
	w := newWorld(t)
	within, beyond := world.Pos{X: -40, Y: 70}, world.Pos{X: -50, Y: 70} // One chunk, half of it imported.
	edits := patch.NewEditor(nil, nil)
	_, err := edits.Set(patch.Change{Pos: within, State: save.StateOf("glass")}, patch.Change{Pos: beyond, State: save.StateOf("glass")})
	must(t, err)
	must(t, w.Commit(&save.Batch{Records: patch.Records(edits.Unsaved())}))
	for _, drop := range []bool{false, true} {
		w.bringIn(hills(), drop)
		grid := w.grid(within.Chunk(0), save.Edits)
		if (grid.At(within.Cell(0)).State == nil) != drop || grid.At(beyond.Cell(0)).State == nil {
			t.Fatalf("with drop %v the edits are %v", drop, grid.Palette)
		}
	}
}

// view sums up one level of the square from 0 to 63, as seen from above.
func (w imported) view(level int) (meanHeight float64, shares map[string]float64) {
	cells, chunks := int32(64>>level), map[world.ChunkKey]*world.Chunk{}
	share := 1 / float64(cells*cells)
	shares = map[string]float64{}
	for i := range cells * cells {
		for y := int32(127 >> level); y >= 0; y-- {
			pos := world.Pos{X: i % cells << level, Y: y << level, Z: i / cells << level}
			if key := pos.Chunk(level); chunks[key] == nil {
				chunks[key] = w.chunk(key)
			}
			cell := chunks[pos.Chunk(level)].At(pos.Cell(level))
			if cell == 0 {
				continue
			}
			name, height := cell.Block().Name(), float64(pos.Y)+cell.Fill().HeightBlocks(level, pos.Y)
			if cell.Flooded() {
				name, height = "water", float64(pos.Y+floodHeight(int32(level), pos.Y)/eighths)
			}
			if name == "water" && height != world.SeaLevel {
				w.t.Fatalf("the sea is at %v at level %d", height, level)
			}
			meanHeight, shares[name] = meanHeight+height*share, shares[name]+share
			break
		}
	}
	return meanHeight, shares
}

func TestCoarseLevelsKeepHeightColourAndSea(t *testing.T) {
	w := newWorld(t)
	w.bringIn(hills(), false)
	wantHeight, wantShares := w.view(0)
	for level := 1; level <= 4; level++ {
		height, shares := w.view(level)
		if math.Abs(height-wantHeight) > max(1, float64(int(1)<<level)/4) {
			t.Errorf("level %d is %.1f high on average; want %.1f", level, height, wantHeight)
		}
		green := shares["grass_block"] + shares["oak_leaves"] - wantShares["grass_block"] - wantShares["oak_leaves"]
		if math.Abs(shares["water"]-wantShares["water"]) > 0.1 || math.Abs(green) > 0.1 || shares["dirt"]+shares["stone"] > 0.01 {
			t.Errorf("level %d shows %.2v; want about %.2v", level, shares, wantShares)
		}
	}
}

func TestShallowsAndShoresStayApartInWideCells(t *testing.T) {
	for ground, want := range map[int]world.Cell{
		57: world.MustBlock("sand").Cell().WithFill(world.FillSea + 5).WithFlood(),
		63: world.MustBlock("sand").Cell().WithFill(world.FillSea),
		64: world.MustBlock("sand").Cell(),
	} {
		w := newWorld(t)
		w.bringIn(mc.Square(0, 3, func(_, y, _ int) string {
			switch {
			case y < ground:
				return "sand"
			case y < world.SeaLevel:
				return "water"
			}
			return "air"
		}), false)
		if got := w.chunk(world.ChunkKey{Level: 6}).At(0, 0, 0).WithTint(0); got != want {
			t.Errorf("ground at %d gives %v, fill %d, flooded %v", ground, got.Block(), got.Fill(), got.Flooded())
		}
	}
}

func TestSurvey(t *testing.T) {
	w := newWorld(t)
	w.bringIn(hills(), false)
	columns := w.columns()
	for key, want := range map[world.ChunkKey]lod.Kind{
		{}: lod.Buried, {Y: 2}: lod.Surface, {Y: 3}: lod.Air, {Y: -1}: lod.Air, {X: 9, Y: 2}: lod.Air,
		{X: -2}: lod.Surface, {X: -1}: lod.Surface, // The cliff at the edge is drawn down to the bottom.
		{Level: world.MaxLevel}: lod.Surface,
	} {
		if got := columns.Survey(key); got.Kind != want || want == lod.Surface && !got.Finer {
			t.Errorf("%v is %+v; want %v", key, got, want)
		}
	}
}

func TestSpawn(t *testing.T) {
	w := newWorld(t)
	w.bringIn(hills(), false)
	for own, wantX := range map[*world.Pos]int32{nil: 8, {X: 60, Y: 5, Z: 4}: 60, {X: 9000}: 8} {
		spawn, err := ChooseSpawn(w.Save, own)
		must(t, err)
		x, y, z := int(spawn.Feet.X), int(spawn.Feet.Y), int(spawn.Feet.Z)
		if spawn.Feet.X != wantX || mc.Hills(x, y, z) != "air" || mc.Hills(x, y-1, z) == "air" {
			t.Errorf("with the spawn %v the player stands at %v", own, spawn.Feet)
		}
	}
}
