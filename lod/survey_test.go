package lod

import (
	"math/rand/v2"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
)

// A chunk that is wrongly taken for air is never split, and a treetop or a peak goes missing.
func TestSoakFinerLevelsStayWithinTheMargins(t *testing.T) {
	terrain, err := gen.New(gen.Options{Seed: 12345})
	if err != nil {
		t.Fatal(err)
	}
	places := 250
	if soaking {
		places = 50_000
	}
	ground, random := terrain.NewWorker(), rand.New(rand.NewPCG(1, 1))
	// In this column the foot of a sheer cliff falls between level 2's samples.
	cliff := world.ChunkKey{X: 18645, Z: 7496, Level: 2}.Origin()
	for i := range int32(places) {
		place := world.Pos{X: random.Int32N(4_000_000), Z: random.Int32N(4_000_000)}
		if i < 16 {
			place = cliff.Add(world.Pos{X: i % 4 * world.ChunkSize, Z: i / 4 * world.ChunkSize})
		}
		lowest, highest := int32(world.MaxY), int32(world.MinY)
		for level := range 7 {
			key := place.Chunk(level)
			lowY, highY := ground.Bounds(level, key.X, key.Z)
			lowest, highest = min(lowest, lowY), max(highest, highY)
			if below, above := finerMargins(key.Level); lowest < lowY-below || highest > highY+above {
				t.Fatalf("%v has ground from %d to %d, but finer levels from %d to %d", key, lowY, highY, lowest, highest)
			}
		}
	}
}
