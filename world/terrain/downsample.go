package terrain

import (
	"cmp"

	"github.com/yonder/yonder/world"
)

// WithAllLevels returns t if it makes every level. Otherwise it gives t coarse
// levels, downsampled from the surface of its level 0.
func WithAllLevels(t world.Terrain) world.Terrain {
	if t.AllLevels() {
		return t
	}
	return downsampled{t}
}

type downsampled struct{ world.Terrain }

func (downsampled) AllLevels() bool { return true }

func (d downsampled) NewWorker() world.TerrainWorker {
	w := &downsampler{fine: d.Terrain.NewWorker(), lattice: map[[2]int32]Column{}}
	w.surface, w.coarse.at = newSurface(w.fine), w.column
	return w
}

const (
	// Up to this level each coarse cell is sampled. Beyond it that would cost a
	// thousand fine chunks for each coarse one, so the heights are interpolated
	// on a lattice with a point every 2^latticeShift cells.
	lastSampledLevel  = 3
	latticeShift      = 2
	mostLatticePoints = 1 << 16
)

type downsampler struct {
	fine    world.TerrainWorker
	surface *Surface
	coarse  heightsWorker
	lattice map[[2]int32]Column
}

func (w *downsampler) at(level int) world.TerrainWorker {
	if level == 0 {
		return w.fine
	}
	return &w.coarse
}

func (w *downsampler) Bounds(level int, chunkX, chunkZ int32) (lowY, highY int32) {
	return w.at(level).Bounds(level, chunkX, chunkZ)
}

func (w *downsampler) Generate(key world.ChunkKey) *world.Chunk {
	return w.at(int(key.Level)).Generate(key)
}

func (w *downsampler) column(x, z int32, level int) Column {
	if level <= lastSampledLevel {
		return columnOf(w.surface.top(x, z, 0))
	}
	shift := level + latticeShift
	step := int32(1) << shift
	x0, z0 := x>>shift<<shift, z>>shift<<shift
	var nearest Column
	var sum, weights, heaviest int64
	for corner := range int32(4) {
		cornerX, cornerZ := x0+corner&1*step, z0+corner>>1*step
		weight := int64(step-max(x-cornerX, cornerX-x)) * int64(step-max(z-cornerZ, cornerZ-z))
		if weight == 0 {
			continue
		}
		c := w.point(cornerX, cornerZ)
		if weight > heaviest {
			nearest, heaviest = c, weight
		}
		if c.Top != 0 {
			sum, weights = sum+weight*int64(c.Height), weights+weight
		}
	}
	if weights > 0 {
		nearest.Height = int32(sum / weights)
	}
	return nearest
}

func (w *downsampler) point(x, z int32) Column {
	c, known := w.lattice[[2]int32{x, z}]
	if !known {
		if len(w.lattice) >= mostLatticePoints {
			clear(w.lattice)
		}
		var found [1]top
		scan(w.fine, world.Pos{X: x, Z: z}.Chunk(0), 0, 0, 1, found[:]) // A lattice point is a corner of its chunk.
		c = columnOf(found[0])
		w.lattice[[2]int32{x, z}] = c
	}
	return c
}

func columnOf(t top) Column {
	c := Column{Height: t.Y, Top: t.Cell}
	if t.WaterDepth > 0 && t.Y == world.SeaLevel {
		c = Column{Height: t.Y - t.WaterDepth, Top: t.bed, Sea: true}
	}
	if c.Top != 0 {
		c.Top = world.CellOf(cmp.Or(c.Top.Info().Far, c.Top.Exact())).WithTint(c.Top.Tint())
	}
	return c
}
