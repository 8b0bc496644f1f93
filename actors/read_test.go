package actors

import (
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

func TestReadBlocksNamesEveryCellOfTheTerrain(t *testing.T) {
	natural, err := terrain.Builtin(world.TerrainID{Name: world.NaturalTerrain, Seed: 1}, false)
	if err != nil {
		t.Fatal(err)
	}
	w := openTestWorld(t, WorldConfig{Terrain: natural})
	// From the air at the spawn down into the rock.
	key, worker := terrain.Spawn(natural).Eye.Chunk(0), natural.NewWorker()
	for key.Y += 2; key.Y >= -1; key.Y-- {
		grid, err := w.ReadBlocks(t.Context(), key)
		if err != nil {
			t.Fatal(err)
		}
		chunk := worker.Generate(key)
		for i := range save.GridCells {
			x, y, z := i>>10, i>>5&31, i&31
			if got, want := grid.At(x, y, z).State.Cell.Exact(), chunk.At(x, y, z).Exact(); got != want {
				t.Fatalf("cell %d,%d,%d of %v is %v, want %v", x, y, z, key, got, want)
			}
		}
	}
}
