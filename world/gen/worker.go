package gen

import (
	"github.com/yonder/yonder/world"
)

// cachedColumns is the number of columns that a worker keeps, at about 45 KB each.
const cachedColumns = 96

// Worker generates chunks, and belongs to one goroutine at a time. It keeps the
// columns of chunks that it last saw, so calls for one column are cheapest together.
type Worker struct {
	generator *Generator
	builder   world.Builder
	caves     *caveCutter
	strata    [mostStrata]world.Stratum

	places *places
	// canopy holds, for a coarse column, the crown over each stack.
	canopy [stackCount]crown

	columns map[columnKey]*column
	// ring holds the cached columns, and oldest is the next to be used again.
	ring   [cachedColumns]*column
	oldest int
}

// NewWorker returns a worker for the generator.
func (g *Generator) NewWorker() *Worker {
	return &Worker{generator: g, places: g.newPlaces(), caves: new(caveCutter), columns: make(map[columnKey]*column, cachedColumns)}
}

// Generate returns a chunk with its apron, which equals its neighbours' cells.
func (w *Worker) Generate(key world.ChunkKey) *world.Chunk {
	c := w.column(columnKey{key.X, key.Z, key.Level})
	bottom := key.Y * world.ChunkSize
	if (bottom-1)<<key.Level > c.highY {
		return world.UniformChunk(world.CellOf(world.Air))
	}
	if key.Level > 0 && bottom+world.ChunkSize < c.plainBelow {
		return world.UniformChunk(stone)
	}
	w.layGround(c, bottom)
	if key.Level <= caveLevels {
		w.caves.cut(w, c, key)
	}
	if key.Level == 0 {
		w.layOres(c, key)
	}
	w.plantTrees(c, bottom)
	return w.builder.Build()
}

// Bounds returns the lowest and the highest block of the surface in a column of
// chunks and its apron. Below lowY there is only rock and its caves. Above highY,
// which counts trees and the sea, there is only air.
func (w *Worker) Bounds(level int, chunkX, chunkZ int32) (lowY, highY int32) {
	c := w.column(columnKey{chunkX, chunkZ, int32(level)})
	return c.lowY, c.highY
}

// Surface returns what is seen from above at x and z, at a level: the y just
// above the ground, sea or tree, and its cell. It overlooks small plants and cave mouths.
func (w *Worker) Surface(x, z int32, level int) (topY int32, top world.Cell) {
	c, s := w.stackAt(x, z, level)
	topY, top = int32(s.topY), s.top
	if s.wet && s.icy {
		topY, top = world.SeaLevel, ice
	} else if s.wet {
		topY, top = world.SeaLevel, water
	}
	for i := range c.trees {
		if y, cell := c.trees[i].topAt(c.key.blockWithin(x, z)); cell != 0 && y > topY {
			topY, top = y, cell
		}
	}
	return topY, top
}

// Ground returns the y just above the ground or the sea bed at x and z, at a level, and the cell below that.
// From level 2 a forest's canopy is the ground.
func (w *Worker) Ground(x, z int32, level int) (topY int32, top world.Cell) {
	_, s := w.stackAt(x, z, level)
	return int32(s.topY), s.top
}

func (w *Worker) stackAt(x, z int32, level int) (*column, *stack) {
	place := world.Pos{X: x, Z: z}
	key := place.Chunk(level)
	cellX, _, cellZ := place.Cell(level)
	c := w.column(columnKey{key.X, key.Z, key.Level})
	return c, &c.stacks[stackIndex(cellX, cellZ)]
}

func (w *Worker) column(key columnKey) *column {
	if c := w.columns[key]; c != nil {
		return c
	}
	c := w.ring[w.oldest]
	if c == nil {
		c = &column{trees: make([]tree, 0, maxDrawnTrees)}
	} else {
		delete(w.columns, c.key)
	}
	w.ring[w.oldest], w.oldest = c, (w.oldest+1)%cachedColumns
	w.fillColumn(c, key)
	w.columns[key] = c
	return c
}
