package surround

import (
	"fmt"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/internal/outline"
	"github.com/yonder/yonder/world/save"
)

// SeaTint is the climate to draw imported water in, as any other would show the land's outline on the sea.
const SeaTint = outline.SeaTint

// Terrain is a world.Terrain with a gap the shape of the imported land, which is laid into it. It is immutable.
type Terrain struct {
	choice         choice
	id             world.TerrainID
	plain, blended *gen.Generator
	land           *land
	coverage       *outline.Coverage
	reachBlocks    int32
}

func newTerrain(c choice, plain *gen.Generator, land *land) *Terrain {
	o := land.outline()
	t := &Terrain{choice: c, id: c.id(), plain: plain, blended: plain, land: land, coverage: o.Coverage}
	if t.id.Params = fmt.Sprintf("%016x", land.hash()); len(o.Edges) > 0 {
		t.blended, t.reachBlocks = plain.Around(o, c.Kind == Ocean)
	}
	return t
}

// Update returns the surroundings after some tiles have been imported again,
// which is t itself if that left the edge as it was. A tile is a column of level 3.
func (t *Terrain) Update(s *save.Save, tiles []save.ColumnKey) (*Terrain, error) {
	land, err := t.land.remeasure(s, tiles)
	if err != nil || land.hash() == t.land.hash() {
		return t, err
	}
	return newTerrain(t.choice, t.plain, land), nil
}

// ReachBlocks returns how far from a change to the land's edge the surroundings change enough to see.
func (t *Terrain) ReachBlocks() int32 { return t.reachBlocks }

// ID implements world.Terrain. Its Params stand for the edge of the land.
func (t *Terrain) ID() world.TerrainID { return t.id }

// AllLevels implements world.Terrain.
func (t *Terrain) AllLevels() bool { return true }

// NewWorker implements world.Terrain.
func (t *Terrain) NewWorker() world.TerrainWorker {
	return &worker{terrain: t, Worker: t.blended.NewWorker(), gapOf: save.ColumnKey{Level: -1}}
}

// Covers reports whether the cell of a level that holds x and z is left to imported land.
func (t *Terrain) Covers(x, z int32, level int) bool { return t.coverage.Covers(x, z, level) }

const side = world.ChunkSize + 2

type worker struct {
	*gen.Worker
	terrain *Terrain
	builder world.Builder
	// gap has a bit for each stack of one column and its apron that is imported: bit x+1 of row z+1.
	gap       [side]uint64
	gapOf     save.ColumnKey
	some, all bool
}

func (w *worker) findGap(column save.ColumnKey) {
	if column == w.gapOf {
		return
	}
	w.gapOf, w.some, w.all = column, false, true
	origin := world.ChunkKey{X: column.X, Z: column.Z, Level: column.Level}.Origin()
	for z := range int32(side) {
		w.gap[z] = 0
		for x := range int32(side) {
			if w.terrain.Covers(origin.X+(x-1)<<column.Level, origin.Z+(z-1)<<column.Level, int(column.Level)) {
				w.gap[z] |= 1 << x
			}
		}
		w.some, w.all = w.some || w.gap[z] != 0, w.all && w.gap[z] == 1<<side-1
	}
}

// Bounds leaves out the walls of the gap, which the land hides.
func (w *worker) Bounds(level int, chunkX, chunkZ int32) (lowY, highY int32) {
	if w.findGap(save.ColumnKey{X: chunkX, Z: chunkZ, Level: int32(level)}); w.all {
		return w.terrain.land.floorY, w.terrain.land.floorY - 1
	}
	return w.Worker.Bounds(level, chunkX, chunkZ)
}

// Generate leaves the gap empty from the land's lowest block up. The terrain's own rock runs on beneath.
func (w *worker) Generate(key world.ChunkKey) *world.Chunk {
	w.findGap(save.ColumnKey{X: key.X, Z: key.Z, Level: key.Level})
	floor := int(w.terrain.land.floorY>>key.Level - key.Y*world.ChunkSize)
	switch {
	case !w.some || floor > world.ChunkSize:
		return w.Worker.Generate(key)
	case w.all && floor < 0:
		return world.UniformChunk(0)
	}
	w.builder.Load(w.Worker.Generate(key))
	for z, row := range w.gap {
		for x := range side {
			if row>>x&1 != 0 {
				w.builder.Run(x-1, z-1, floor, world.ChunkSize+1, 0)
			}
		}
	}
	return w.builder.Build()
}
