package land

import (
	"sync"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
)

// Surroundings makes the chunks in which imported land and the terrain round it meet. Any goroutine may use it.
type Surroundings struct {
	*surround.Terrain
	workers sync.Pool
}

// NewSurroundings returns nil for a nil terrain.
func NewSurroundings(terrain *surround.Terrain) *Surroundings {
	if terrain == nil {
		return nil
	}
	return &Surroundings{Terrain: terrain, workers: sync.Pool{New: func() any { return terrain.NewWorker() }}}
}

// Touches reports whether a chunk or its apron may hold land. Any other is the terrain's alone.
func (c Columns) Touches(key world.ChunkKey) bool {
	for slot := range len(patch.Neighbourhood{}) {
		if c.Holds(patch.NeighbourAt(key, slot)) {
			return true
		}
	}
	return false
}

// Assemble fills b with a chunk of the terrain and the land laid into it, and places it against the ground of both.
func (s *Surroundings) Assemble(b *world.Builder, key world.ChunkKey, columns Columns, grids *patch.Neighbourhood) lod.Survey {
	worker := s.workers.Get().(world.TerrainWorker)
	defer s.workers.Put(worker)
	b.Load(worker.Generate(key))
	// Below this level a cell lies within one Minecraft chunk. A wider one is the land's or the terrain's, whole.
	const finestShared = 5
	origin := key.Origin()
	grids.EachSpan(func(span patch.Span, e save.Entry, g *save.Grid) {
		if key.Level >= finestShared && !s.Covers(origin.X+int32(span.X)<<key.Level, origin.Z+int32(span.Z)<<key.Level, int(key.Level)) {
			return
		}
		cell := tintedCell(e, key.Level, span, g)
		if cell.Flooded() || cell.Block() == water {
			cell = cell.WithTint(surround.SeaTint)
		}
		b.Run(span.X, span.Z, span.Y0, span.Y1, cell)
	})
	lowY, highY := worker.Bounds(int(key.Level), key.X, key.Z)
	if own, known := columns[columnOf(key)]; known && highY < own.Bottom { // The terrain is all beneath the land.
		lowY, highY = own.Ground, own.Top
	} else if known {
		lowY, highY = min(lowY, own.Ground), max(highY, own.Top)
	}
	for _, side := range sides {
		if beside, known := columns[columnOf(key.Neighbour(side))]; known {
			lowY = min(lowY, beside.Ground)
		}
	}
	return lod.SurveyColumn(key, lowY, highY)
}
