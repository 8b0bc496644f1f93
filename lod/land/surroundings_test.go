package land

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
	"github.com/yonder/yonder/world/terrain"
)

// ragged is hills and sea with no trees. It has a hole, a bitten corner and a chunk on its own.
var ragged = sync.OnceValue(func() mc.World {
	treeless := func(x, y, z int) string {
		if state := mc.Hills(x, y, z); state[:3] != "oak" {
			return state
		}
		return "air"
	}
	return mc.Square(-5, 6, treeless).Part(func(x, z int) bool {
		return (x != 1 || z != 1) && x+z < 7 && z < 5 || x == -3 && z == 6
	})
})

// scene is a world as it is drawn: land, and its surroundings.
type scene struct {
	imported
	*Ground
	around *surround.Terrain
	chunks map[world.ChunkKey]*world.Chunk
}

func (w imported) within(kind surround.Kind) *scene {
	must(w.t, surround.Choose(w.Save, kind))
	g, err := ReadGround(w.Save, false)
	must(w.t, err)
	return &scene{w, g, g.Surroundings, map[world.ChunkKey]*world.Chunk{}}
}

func surrounded(t *testing.T, chunks mc.World, kind surround.Kind) *scene {
	w := newWorld(t)
	w.bringIn(chunks, false)
	return w.within(kind)
}

func (s *scene) make(key world.ChunkKey) (*world.Chunk, lod.Survey) {
	var grids patch.Neighbourhood
	for slot := range grids {
		if near := patch.NeighbourAt(key, slot); s.Holds(near) {
			grids[slot] = s.grid(near, save.Land)
		}
	}
	b := new(world.Builder)
	s.Assemble(b, key, &grids)
	return b.Build(), s.Survey(key)
}

func (s *scene) at(pos world.Pos, level int) world.Cell {
	key := pos.Chunk(level)
	if s.chunks[key] == nil {
		s.chunks[key], _ = s.make(key)
	}
	return s.chunks[key].At(pos.Cell(level))
}

// ground returns the height of the ground or the sea bed, and whether water lies on it.
func (s *scene) ground(x, z int32, level int) (y int32, wet bool) {
	for y = 255 >> level << level; y > -256; y -= 1 << level {
		cell := s.at(world.Pos{X: x, Y: y, Z: z}, level)
		if wet = wet || cell.Block() == water || cell.Flooded(); cell.Block().Info().Occludes && cell.Block().Info().Tinted <= world.TintGrass && !strings.HasSuffix(cell.Block().Name(), "_log") {
			return y + int32(cell.Fill().HeightBlocks(level, y)), wet
		}
	}
	s.t.Fatalf("there is a hole at %d,%d at level %d", x, z, level)
	return 0, false
}

func TestNoCliffShowsAtTheEdgeAtAnyLevel(t *testing.T) {
	for _, kind := range []surround.Kind{surround.Natural, surround.Ocean} {
		s := surrounded(t, ragged(), kind)
		for level := range 8 {
			width, pairs := int32(1)<<level, 0
			for x := int32(-256); x < 256; x += width {
				for z := int32(-256); z < 256; z += width {
					for _, next := range [...][2]int32{{x + width, z}, {x, z + width}} {
						if s.around.Covers(x, z, level) == s.around.Covers(next[0], next[1], level) {
							continue
						}
						here, _ := s.ground(x, z, level)
						there, _ := s.ground(next[0], next[1], level)
						if pairs++; max(here-there, there-here) > width {
							t.Fatalf("%s, level %d: the ground goes from %d to %d at %d,%d", kind, level, here, there, x, z)
						}
					}
				}
			}
			if pairs == 0 && level < 7 {
				t.Errorf("level %d has no edge", level)
			}
		}
		for x, last := int32(-81), int32(0); x > -300; x-- {
			y, _ := s.ground(x, 8, 0)
			if last != 0 && max(y-last, last-y) > 4 { // A boulder is that high.
				t.Fatalf("%s: the margin goes from %d to %d at x = %d", kind, last, y, x)
			}
			last = y
		}
	}
}

func TestImportedBlocksNeverChange(t *testing.T) {
	s := surrounded(t, hills(), surround.Natural)
	for _, key := range []world.ChunkKey{{X: -2, Y: 1, Z: -2}, {X: -2, Y: 2}, {X: 2, Y: 2, Z: 1}, {X: 2}, {Y: 3, Z: 2}, {X: -1, Y: 1, Level: 1}} {
		alone, origin := s.chunk(key), key.Origin()
		with, _ := s.make(key)
		for i := range size * size * size {
			x, y, z := i%size, i/size%size, i/size/size
			_, there := hills()[[2]int{(int(origin.X) + x<<key.Level) >> 4, (int(origin.Z) + z<<key.Level) >> 4}]
			if there && with.At(x, y, z).WithTint(0) != alone.At(x, y, z).WithTint(0) {
				t.Fatalf("%v: %d,%d,%d was %s and is %s", key, x, y, z, alone.At(x, y, z).Block().Name(), with.At(x, y, z).Block().Name())
			}
		}
	}
}

func TestApronsAndSurveysAgreeWithTheCells(t *testing.T) {
	s := surrounded(t, ragged(), surround.Natural)
	for level := range 7 {
		for _, pos := range []world.Pos{{X: -81, Y: 60}, {X: 20, Y: 64, Z: 20}, {X: 60, Y: 40, Z: 60}, {X: -80, Y: -1}, {X: -110, Y: 64}, {Y: 100}} {
			key := pos.Chunk(level)
			chunk, survey := s.make(key)
			for i := range 34 * 34 * 34 {
				x, y, z := i%34-1, i/34%34-1, i/34/34-1
				if uint(x|y|z) < size {
					if cell := chunk.At(x, y, z); survey.Kind == lod.Air && cell != 0 {
						t.Fatalf("%v is called air, and holds %s", key, cell.Block().Name())
					}
				} else if got, want := chunk.At(x, y, z), s.at(key.Origin().Add(world.Pos{X: int32(x) << level, Y: int32(y) << level, Z: int32(z) << level}), level); got != want {
					t.Fatalf("%v has %s at %d,%d,%d, where its neighbour has %s", key, got.Block().Name(), x, y, z, want.Block().Name())
				}
			}
		}
	}
	for x := int32(-160); x < 160; x += 5 {
		y, _ := s.ground(x, 24, 0)
		if _, survey := s.make(world.Pos{X: x, Y: y - 1, Z: 24}.Chunk(0)); survey.Kind != lod.Surface {
			t.Fatalf("the ground at x = %d is called %v", x, survey.Kind)
		}
	}
}

func TestOceanMakesAnIsland(t *testing.T) {
	s := surrounded(t, ragged(), surround.Ocean)
	for _, x := range []int32{-1200, 5000, 90_000, -world.MaxXZ} {
		if y, wet := s.ground(x, x/3, 0); !wet || y > world.SeaLevel-30 {
			t.Errorf("at x = %d the ground is at %d, wet: %v", x, y, wet)
		}
	}
}

func TestTheSeaStaysOutOfASuperflatWorld(t *testing.T) {
	flat := mc.World{}
	for i := range 16 {
		flat.Put(i%4, i/4, mc.Flat.Chunk(i%4, i/4, -4, -4, func(_, y, _ int) string {
			return map[bool]string{true: "grass_block", false: "air"}[y < -60]
		}))
	}
	s := surrounded(t, flat, surround.Ocean)
	for _, level := range []int{0, 3} {
		lastY, overRim := int32(-60), false
		for x := int32(-1); x > -2600; x -= 1 << level {
			y, wet := s.ground(x, 30, level)
			if overRim = overRim || y >= world.SeaLevel; wet && !overRim || max(y-lastY, lastY-y) > 4<<level {
				t.Fatalf("level %d: at x = %d the ground goes from %d to %d, wet: %v", level, x, lastY, y, wet)
			}
			lastY = y
		}
		if !overRim || lastY >= world.SeaLevel {
			t.Errorf("level %d never comes to the sea", level)
		}
	}
}

// hash goes by names, as blocks' numbers may change.
func (s *scene) hash() string {
	sum, names := sha256.New(), map[world.Cell][]byte{}
	worker := s.around.NewWorker()
	for _, level := range []int{0, 1, 2, 4, 7} {
		for _, x := range []int32{-700, -200, -90, 20} {
			chunk := worker.Generate(world.Pos{X: x, Y: 64, Z: 20}.Chunk(level))
			for i := range size * size * size {
				cell := chunk.At(i%size, i/size%size, i/size/size)
				if names[cell] == nil {
					names[cell] = fmt.Append(nil, cell.Block().Name(), uint8(cell.Fill()), uint8(cell.Tint()), cell.Flooded())
				}
				sum.Write(names[cell])
			}
		}
	}
	return fmt.Sprintf("seed %d, %x", s.around.ID().Seed, sum.Sum(nil)[:8])
}

// Edits are stored against the surroundings, so a released blend must never change. A better one is a new version.
func TestBlendVersionOneNeverChanges(t *testing.T) {
	for kind, want := range map[surround.Kind]string{surround.Natural: "seed 5191, 452546b247e0cabd", surround.Ocean: "seed 0, ee657753748781f3"} {
		if got := surrounded(t, hills(), kind).hash(); got != want {
			t.Errorf("%s gives %s; want %s", kind, got, want)
		}
	}
}

func TestALaterImportTakesThePlaceOfSurroundings(t *testing.T) {
	west := func(x, _ int) bool { return x < 0 }
	first := surrounded(t, ragged().Part(west), surround.Natural)
	if first.around.Covers(40, 8, 0) {
		t.Fatal("land is there before it is imported")
	}
	first.bringIn(ragged(), false)
	updated, err := first.around.Update(first.Save, []save.ColumnKey{{Level: tileLevel}, {Z: -1, Level: tileLevel}})
	must(t, err)
	first.within(surround.None)
	reopened := first.within(surround.Natural)
	if !updated.Covers(40, 8, 0) || updated.ID() != reopened.around.ID() || updated.ID() == first.around.ID() || updated.ID().Seed != first.around.ID().Seed {
		t.Errorf("it was %v, is updated to %v and reopens as %v", first.around.ID(), updated.ID(), reopened.around.ID())
	}
	if same, _ := updated.Update(first.Save, []save.ColumnKey{{Level: tileLevel}}); same != updated {
		t.Error("the surroundings change though the land has not")
	}
}

func TestANewerBlendIsRefusedByName(t *testing.T) {
	w := newWorld(t)
	must(t, w.Commit(&save.Batch{Notes: map[string]json.RawMessage{"surround": []byte(`{"kind": "natural", "version": 2}`)}}))
	_, err := surround.Open(w.Save, false)
	if unknown, _ := errors.AsType[*terrain.UnknownError](err); unknown == nil || unknown.Terrain.Version != 2 {
		t.Errorf("got %v", err)
	}
}

// BenchmarkSurroundings makes the surface chunks of a view from the land's edge, against the same terrain with no land in it.
func BenchmarkSurroundings(b *testing.B) {
	s, err := save.Open(b.TempDir(), save.Options{Create: true, Dimension: anvil.Overworld})
	must(b, err)
	defer s.Close()
	w := imported{s, b}
	w.bringIn(hills(), false)
	around := w.within(surround.Natural).around
	plain, err := terrain.Builtin(world.TerrainID{Name: world.NaturalTerrain, Seed: around.ID().Seed}, false)
	must(b, err)
	for _, t := range []world.Terrain{plain, around} {
		b.Run(t.ID().Name, func(b *testing.B) {
			for b.Loop() {
				worker := t.NewWorker()
				for i := range int32(10 * 12 * 12) {
					key := world.ChunkKey{X: i%12 - 6, Z: i/12%12 - 6, Level: i / 144}
					lowY, highY := worker.Bounds(int(key.Level), key.X, key.Z)
					for key.Y = lowY >> (world.ChunkShift + key.Level); key.Origin().Y <= highY; key.Y++ {
						worker.Generate(key)
					}
				}
			}
		})
	}
}
