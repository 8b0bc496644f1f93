package shade_test

import (
	"cmp"
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/save"
)

// taiga is rolling grass with a spruce in every square of seven blocks, and no snow yet.
func taiga(x, y, z int) string {
	ground := func(x, z int) int { return 66 + int(5*math.Sin(float64(x)/17)*math.Cos(float64(z)/13)) }
	luck := (x/7*73856093 ^ z/7*19349663) >> 4 & 255
	treeX, treeZ := x/7*7+2+luck%3, z/7*7+2+luck/3%3
	away, belowTip := max(x-treeX, treeX-x)+max(z-treeZ, treeZ-z), ground(treeX, treeZ)+7+luck/9%4-y
	switch {
	case y < 32:
		return ""
	case y <= ground(x, z):
		return "grass_block"
	case away == 0 && belowTip > 1:
		return "spruce_log"
	case belowTip >= 0 && belowTip < 6 && away <= [...]int{0, 1, 0, 2, 1, 3}[belowTip]:
		return "spruce_leaves"
	}
	return ""
}

// snowyTaiga has a layer of snow on the highest block of each column.
func snowyTaiga(x, y, z int) string {
	if name := taiga(x, y, z); name != "" || taiga(x, y-1, z) == "" {
		return cmp.Or(name, "air")
	}
	for above := range 12 {
		if taiga(x, y+above, z) != "" {
			return "air"
		}
	}
	return "snow[layers=1]"
}

// importedLand returns the chunks of a Minecraft world that reaches from 0 to at most 256 along x and z.
func importedLand(t *testing.T, terrain mc.Terrain, sideBlocks int) func(world.ChunkKey) *world.Chunk {
	source := must(anvil.Open(mc.Square(0, sideBlocks/16-1, terrain).Write(t, t.TempDir()), ""))
	saved := must(save.Open(t.TempDir(), save.Options{Create: true, Dimension: anvil.Overworld}))
	t.Cleanup(func() { _ = saved.Close() })
	tile := must(land.NewTileBuilder(source, saved, false).Build(source.Tiles[0]))
	if err := must(land.NewJoiner(saved, false)).Commit([]*land.Built{tile}); err != nil {
		t.Fatal(err)
	}
	return func(key world.ChunkKey) *world.Chunk {
		var grids patch.Neighbourhood
		for slot := range grids {
			grids[slot] = must(saved.Read(save.Key{ChunkKey: patch.NeighbourAt(key, slot), Layer: save.Land}))
		}
		var b world.Builder
		land.Assemble(&b, key.Level, &grids)
		return b.Build()
	}
}

// putLand shows the land from 0 to 128 along each axis, at one level.
func (s *stage) putLand(chunkAt func(world.ChunkKey) *world.Chunk, level int32) {
	s.putSquare(chunkAt, level, 128)
}

func (s *stage) putSquare(chunkAt func(world.ChunkKey) *world.Chunk, level, sideBlocks int32) {
	s.clear()
	across, high := max(sideBlocks/world.ChunkSize>>level, 1), max(int32(4)>>level, 1)
	for i := range across * across * high {
		key := world.ChunkKey{X: i % across, Y: i / across / across, Z: i / across % across, Level: level}
		s.put(key, chunkAt(key))
	}
}

// The forest is wide, as chance would move the colour of a few coarse cells more than any fault.
func TestAnImportedSnowyForestKeepsItsColourAtEveryLevel(t *testing.T) {
	const sideBlocks = 256
	s, chunkAt := drawingStage(t), importedLand(t, snowyTaiga, sideBlocks)
	middle, eyes := mgl64.Vec3{128, 70, 128}, []mgl64.Vec3{{-260, 240, -260}, {0, 420, 140}, {280, 340, -100}, {-200, 270, 260}}
	finest := map[string][]mgl64.Vec3{}
	for level := range int32(4) {
		s.putSquare(chunkAt, level, sideBlocks)
		for name, effects := range bothPaths {
			effects.Clouds, effects.AutoExposure = render.Off, false
			var sum, finestSum mgl64.Vec3
			for i, eye := range eyes {
				view := s.view(shot{middle.Add(eye), middle, 10})
				view.FieldOfViewDegrees, view.HorizonBlocks = 16, 8192
				mean := meanColour(s.still(effects, view), image.Rect(22, 16, 122, 68))
				if level == 0 {
					finest[name] = append(finest[name], mean)
				}
				// The aim is 3%, which cells that are wider than these trees miss from one side.
				if colourShift(mean, finest[name][i]) > [...]float64{0, 0.03, 0.03, 0.045}[level] {
					t.Errorf("%s from %v: it is %.0f at level 0 and %.0f at level %d", name, eye, finest[name][i], mean, level)
				}
				sum, finestSum = sum.Add(mean), finestSum.Add(finest[name][i])
			}
			if colourShift(sum, finestSum) > 0.02 {
				t.Errorf("%s: the views add up to %.0f at level 0 and %.0f at level %d", name, finestSum, sum, level)
			}
		}
	}
}

func TestSnowyTurfIsWhiteFromAfarAtEveryLevel(t *testing.T) {
	s := drawingStage(t)
	chunkAt := importedLand(t, func(_, y, z int) string {
		if above := y - 80 + z/2; above <= 1 && y > 0 {
			return [...]string{"dirt", "grass_block[snowy=true]", "snow[layers=1]"}[max(above, -1)+1]
		}
		return "air"
	}, 128)
	view := s.view(shot{mgl64.Vec3{64, 120, 400}, mgl64.Vec3{64, 48, 64}, 10})
	view.FieldOfViewDegrees, view.HorizonBlocks = 8, 8192
	var finest mgl64.Vec3
	for level := range int32(4) {
		s.putLand(chunkAt, level)
		mean := meanColour(s.still(render.LowEffects(), view), image.Rect(36, 22, 108, 62))
		if finest = cmp.Or(finest, mean); mean[0] < 0.95*mean[1] || colourShift(mean, finest) > 0.03 {
			t.Errorf("the slope is %.0f at level 0 and %.0f at level %d", finest, mean, level)
		}
	}
}
