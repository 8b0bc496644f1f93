package terrain

import (
	"math"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
)

// Spot is what is seen from above at one place.
type Spot struct {
	// Y is just above Cell, which is air where there is no ground.
	Y    int32
	Cell world.Cell
	// WaterDepth is how far the ground lies below, if Cell is a liquid.
	WaterDepth int32
}

// Surface sees a terrain from above. It belongs to one goroutine.
type Surface struct {
	worker  world.TerrainWorker
	columns map[world.ChunkKey]*[world.ChunkSize * world.ChunkSize]top
}

// top is the highest cell of a column, and the ground beneath it if that is a liquid.
type top struct {
	Spot
	bed world.Cell
}

// NewSurface returns a view from above of a terrain, at every level.
func NewSurface(t world.Terrain) *Surface { return newSurface(WithAllLevels(t).NewWorker()) }

func newSurface(worker world.TerrainWorker) *Surface {
	return &Surface{worker, map[world.ChunkKey]*[world.ChunkSize * world.ChunkSize]top{}}
}

// At returns what lies at x and z, at a level.
func (s *Surface) At(x, z int32, level int) (spot Spot) {
	w, isNatural := s.worker.(*gen.Worker)
	if !isNatural {
		return s.top(x, z, level).Spot
	}
	if spot.Y, spot.Cell = w.Surface(x, z, level); spot.Cell.Info().Liquid { // It knows without making a chunk.
		bed, _ := w.Ground(x, z, level)
		spot.WaterDepth = spot.Y - bed
	}
	return spot
}

func (s *Surface) top(x, z int32, level int) top {
	const mostColumns = 256
	place := world.Pos{X: x, Z: z}
	key := place.Chunk(level)
	tops := s.columns[key]
	if tops == nil {
		if len(s.columns) >= mostColumns {
			clear(s.columns)
		}
		tops = new([world.ChunkSize * world.ChunkSize]top)
		scan(s.worker, key, 0, 0, world.ChunkSize, tops[:])
		s.columns[key] = tops
	}
	cellX, _, cellZ := place.Cell(level)
	return tops[cellZ*world.ChunkSize+cellX]
}

// scan finds the tops of a square of columns in a column of chunks, making as few chunks as it can.
func scan(w world.TerrainWorker, key world.ChunkKey, x0, z0, width int, tops []top) {
	lowY, highY := w.Bounds(int(key.Level), key.X, key.Z)
	if highY < world.MinY {
		return
	}
	shift, left := world.ChunkShift+key.Level, len(tops)
	for key.Y = min(highY, world.MaxY) >> shift; left > 0 && key.Y >= max(lowY, world.MinY)>>shift; key.Y-- {
		chunk := w.Generate(key)
		if cell, uniform := chunk.Uniform(); uniform && cell == 0 {
			continue
		}
		for i := range tops {
			if tops[i].bed == 0 && tops[i].descend(chunk, key, x0+i%width, z0+i/width) {
				left--
			}
		}
	}
}

// descend follows a column down through one chunk, and reports whether it met the ground.
func (t *top) descend(chunk *world.Chunk, key world.ChunkKey, x, z int) bool {
	for y := world.ChunkSize - 1; y >= 0; y-- {
		cell := chunk.At(x, y, z)
		info := cell.Info()
		if info.Far == world.Air { // Air, or a plant too small to be seen from afar.
			continue
		}
		bottom := key.Origin().Y + int32(y)<<key.Level
		height := bottom + int32(math.Ceil(cell.Fill().HeightBlocks(int(key.Level), bottom)))
		switch {
		case t.Cell != 0:
		case cell.Flooded() && height < world.SeaLevel && key.Level > 0:
			t.Y, t.Cell = world.SeaLevel, water
		default:
			t.Y, t.Cell = height, cell
		}
		if !info.Liquid {
			t.WaterDepth, t.bed = t.Y-height, cell
			return true
		}
	}
	return false
}

// Spawn returns where a new player starts. That is the terrain's own choice if it
// has a method Spawn() gen.Spawn, and else the ground at the origin.
func Spawn(t world.Terrain) gen.Spawn {
	if own, chooses := t.(interface{ Spawn() gen.Spawn }); chooses {
		return own.Spawn()
	}
	const eyeBlocks, lookBlocks = 12, 256
	feet := world.Pos{Y: world.SeaLevel + 1}
	if spot := NewSurface(t).At(0, 0, 0); spot.Cell != 0 {
		feet.Y = spot.Y
	}
	return gen.Spawn{Feet: feet, Eye: feet.Add(world.Pos{Y: eyeBlocks}), Look: feet.Add(world.Pos{Z: -lookBlocks})}
}
