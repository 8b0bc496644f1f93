package terrain

import (
	"cmp"

	"github.com/yonder/yonder/world"
)

// Column is the ground at one place. The zero value is no ground at all.
type Column struct {
	// Height is the y just above the ground.
	Height int32
	// Top is the highest block. Three of Soil lie below it, and then stone.
	Top world.Cell
	// Soil is dirt if it is zero.
	Soil world.Cell
	// Sea covers ground that is below world.SeaLevel with water.
	Sea bool
}

// FromHeights returns a terrain, at every level, of the ground that at gives for
// each x and z. Above level 0, at is asked once for each square of 2^level
// blocks, at its lowest corner. Several goroutines call it at once.
func FromHeights(id world.TerrainID, at func(x, z int32, level int) Column) world.Terrain {
	return &heights{id, at}
}

type heights struct {
	id world.TerrainID
	at func(x, z int32, level int) Column
}

func (h *heights) ID() world.TerrainID            { return h.id }
func (h *heights) AllLevels() bool                { return true }
func (h *heights) NewWorker() world.TerrainWorker { return &heightsWorker{at: h.at} }

const (
	side       = world.ChunkSize + 2
	soilBlocks = 3
)

var (
	stone = world.MustBlock("stone").Cell()
	dirt  = world.MustBlock("dirt").Cell()
	water = world.MustBlock("water").Cell().WithTint(world.MildTint)
)

// heightsWorker keeps the last column of chunks that it sampled, as its chunks are asked for in a row.
type heightsWorker struct {
	at          func(x, z int32, level int) Column
	builder     world.Builder
	sampled     *world.ChunkKey
	columns     [side * side]Column
	lowY, highY int32
}

func (w *heightsWorker) Bounds(level int, chunkX, chunkZ int32) (lowY, highY int32) {
	key := world.ChunkKey{X: chunkX, Z: chunkZ, Level: int32(level)}
	if w.sampled != nil && *w.sampled == key {
		return w.lowY, w.highY
	}
	w.sampled, w.lowY, w.highY = nil, world.MaxY, noGround
	origin := key.Origin()
	for i := range w.columns {
		c := w.at(origin.X+int32(i%side-1)<<level, origin.Z+int32(i/side-1)<<level, level)
		c.Height = min(max(c.Height, world.MinY+1), world.MaxY+1)
		if w.columns[i] = c; c.Top == 0 {
			w.lowY = noGround // The ground beside it is a cliff, down to the bottom.
			continue
		}
		w.lowY, w.highY = min(w.lowY, c.Height-1), max(w.highY, c.surfaceY()-1)
	}
	w.sampled = &key
	return w.lowY, w.highY
}

// noGround is below every chunk of every level, with room for the planner's margins.
const noGround = -4 * world.ChunkSize << world.MaxLevel

func (c Column) flooded() bool { return c.Sea && c.Height < world.SeaLevel }

func (c Column) surfaceY() int32 {
	if c.flooded() {
		return world.SeaLevel
	}
	return c.Height
}

func (w *heightsWorker) Generate(key world.ChunkKey) *world.Chunk {
	w.Bounds(int(key.Level), key.X, key.Z)
	w.builder.Reset()
	for i, c := range w.columns {
		if c.Top != 0 {
			c.lay(&w.builder, i%side-1, i/side-1, key)
		}
	}
	return w.builder.Build()
}

func (c Column) lay(b *world.Builder, x, z int, key world.ChunkKey) {
	cellAt := func(y int32) int { return int(y>>key.Level - key.Y*world.ChunkSize) }
	top, seaTop := cellAt(c.Height-1), cellAt(world.SeaLevel-1)
	soil := top - soilBlocks>>key.Level
	b.Run(x, z, cellAt(world.MinY), soil, stone)
	b.Run(x, z, max(soil, cellAt(world.MinY)), top, cmp.Or(c.Soil, dirt))
	cell, surface := c.Top, water
	if key.Level > 0 {
		cell, surface = cell.WithFill(fillFor(c.Height, key.Level)), water.WithFill(world.FillSea)
	}
	if c.flooded() {
		b.Run(x, z, top+1, seaTop, water)
		b.Run(x, z, max(seaTop, top+1), seaTop+1, surface)
		if cell.Fill() != world.Full && key.Level > 0 {
			cell = cell.WithFlood().WithTint(cmp.Or(cell.Tint(), world.MildTint))
		}
	}
	b.Run(x, z, top, top+1, cell)
}

// fillFor returns the fill that comes nearest to a height in the coarse cell that
// holds it, without taking the ground across the level of the sea.
func fillFor(height, level int32) world.Fill {
	bottom := (height - 1) >> level << level
	best, bestMiss := world.Full, float64(1<<31)
	for fill := range world.Fill(16) {
		reach := fill.HeightBlocks(int(level), bottom)
		if reach <= 0 || reach > float64(int32(1)<<level) {
			continue
		}
		y := float64(bottom) + reach
		miss := max(y-float64(height), float64(height)-y)
		if y < world.SeaLevel != (height < world.SeaLevel) {
			miss += 1 << 20
		}
		if miss < bestMiss {
			best, bestMiss = fill, miss
		}
	}
	return best
}
