// Package meshtest makes chunks for testing a mesher.
package meshtest

import (
	"image"
	"math/rand/v2"

	"github.com/yonder/yonder/world"
)

var states = []string{
	"air", "air", "air", "stone", "stone", "dirt", "water", "water", "oak_leaves", "glass", "ice",
	"short_grass", "lily_pad", "oak_stairs", "oak_fence", "torch",
	"granite_stairs[shape=outer_left]", "wall_torch", "red_stained_glass_pane[north=true]", "test:cube", "test:slab[type=top]",
}

// Two registered blocks take part, as their quads carry variants.
var _ = [...]world.Block{register("test:cube", "stone"), register("test:slab", "stone_slab")}

func register(name, like string) world.Block {
	b, err := world.RegisterBlock(world.BlockDef{Name: name, Like: like, Side: image.NewGray(image.Rect(0, 0, 16, 16))})
	if err != nil {
		panic(err)
	}
	return b
}

// RandomChunk returns a chunk of boxes and specks of every kind of cell, at a
// random level. It is usually the chunk that holds the sea's surface, and now
// and then has more than 256 kinds of cell.
func RandomChunk(rng *rand.Rand) (world.ChunkKey, *world.Chunk) {
	level := []int{0, 0, 0, 0, 1, 2, 5, 6, 7, world.MaxLevel}[rng.IntN(10)]
	key := world.Pos{Y: world.SeaLevel - 1}.Chunk(level)
	key.Y -= int32(rng.IntN(5) / 4)
	tints, partialShare := []int{1, 1, 3, 256}[rng.IntN(4)], rng.IntN(3)
	cells := make([]world.Cell, []int{2, 5, 40, 3000}[rng.IntN(4)])
	for i := range cells {
		cell, _ := world.CellForState(states[rng.IntN(len(states))])
		cells[i] = cell.WithTint(world.Tint(rng.IntN(tints)))
		if rng.IntN(3) < partialShare {
			cells[i] = cells[i].WithFill(world.Fill(rng.IntN(16)))
		}
		if rng.IntN(5) == 0 {
			cells[i] = cells[i].WithFlood()
		}
	}
	b := new(world.Builder)
	set := func(x, y, z int, cell world.Cell) {
		share := cell.Fill().HeightBlocks(level, key.Origin().Y+int32(y)<<level) / float64(key.CellBlocks())
		if share <= 0 || share > 1 { // A fixed height lies in another row.
			cell = cell.WithFill(world.Full)
		}
		b.Set(x, y, z, cell)
	}
	for _, longest := range []int{60, 12, 1} {
		for range rng.IntN(1 + 3000/(longest*longest)*rng.IntN(3) + 8) {
			paintBox(rng, longest, cells[rng.IntN(len(cells))], set)
		}
	}
	return key, b.Build()
}

func paintBox(rng *rand.Rand, longest int, cell world.Cell, set func(x, y, z int, cell world.Cell)) {
	var low, high [3]int
	for axis := range low {
		length := 1 + rng.IntN(longest)
		start := rng.IntN(world.ChunkSize+1+length) - length
		low[axis], high[axis] = max(start, -1), min(start+length, world.ChunkSize+1)
	}
	for z := low[2]; z < high[2]; z++ {
		for x := low[0]; x < high[0]; x++ {
			for y := low[1]; y < high[1]; y++ {
				set(x, y, z, cell)
			}
		}
	}
}
