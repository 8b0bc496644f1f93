package gen_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yonder/yonder/world"
)

func TestTheGroundHoldsCavesOresAndLight(t *testing.T) {
	w, random := usualWorker(t), rand.New(rand.NewPCG(7, 7))
	var counts [world.MaxBlocks]int
	const chunks = 300
	for range chunks {
		key := world.ChunkKey{X: random.Int32N(9999), Y: -random.Int32N(6), Z: random.Int32N(9999)}
		chunk := w.Generate(key)
		eachCell(0, world.ChunkSize-1, func(x, y, z int) { counts[chunk.At(x, y, z).Block()]++ })
	}
	if share := float64(counts[world.Air]) / chunks / (1 << 15); share < 0.02 || share > 0.1 {
		t.Errorf("caves are %.3f of the ground", share)
	}
	for name := range strings.FieldsSeq("coal_ore iron_ore deepslate_gold_ore deepslate_diamond_ore water lava glowstone cave_vines amethyst_cluster") {
		if counts[world.MustBlock(name)] == 0 {
			t.Errorf("there is no %s", name)
		}
	}
}

func TestCavesHaveMouthsAtBothFineLevels(t *testing.T) {
	w, random := usualWorker(t), rand.New(rand.NewPCG(9, 9))
	for level := range 2 {
		open := 0
		for range 300 {
			key := world.ChunkKey{X: random.Int32N(9999), Z: random.Int32N(9999), Level: int32(level)}
			_, bottoms := seenFromAbove(w, level, key.X, key.Z)
			for i := range int32(world.ChunkSize * world.ChunkSize) {
				x, z := i%world.ChunkSize, i/world.ChunkSize
				if groundY, _ := w.Ground(key.Origin().X+x<<level, key.Origin().Z+z<<level, level); bottoms[z][x] < groundY-4 {
					open++
				}
			}
		}
		if open < 50 || open > 5000 {
			t.Errorf("at level %d, %d places of 307,200 lie open", level, open)
		}
	}
}

func TestCavesNeverTouchWater(t *testing.T) {
	w := usualWorker(t)
	for key, shores := (world.ChunkKey{Y: 1}), 0; shores < 200; key.X++ {
		// A cell of level 5 is as wide as a chunk, which makes it a quick way to find shores.
		if groundY, _ := w.Ground(key.Origin().X, 0, world.ChunkShift); groundY < world.SeaLevel-6 || groundY > world.SeaLevel+6 {
			continue
		}
		shores++
		chunk := w.Generate(key)
		eachCell(0, world.ChunkSize-1, func(x, y, z int) {
			if cell := chunk.At(x, y, z); cell != 0 || world.ChunkSize+y >= world.SeaLevel {
				return
			}
			for side := range world.Face(world.SideCount) {
				n := side.Normal()
				if next := chunk.At(x+int(n.X), y+int(n.Y), z+int(n.Z)); next.Flooded() || next.Block().Name() == "water" {
					t.Fatalf("%v has air beside water at %d,%d,%d", key, x, y, z)
				}
			}
		})
	}
}

func TestTheWorldHasAFloor(t *testing.T) {
	chunk := usualWorker(t).Generate(world.Pos{Y: world.MinY}.Chunk(0))
	eachCell(0, world.ChunkSize-1, func(x, y, z int) {
		if name := chunk.At(x, y, z).Block().Name(); (y == 0) != (name == "bedrock") {
			t.Fatalf("there is %s %d blocks above the bottom", name, y)
		}
	})
}
