package land

import (
	"sync"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/lamps"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
)

// Ground is what lies beneath the edits of an imported world at one time: its
// land, and any surroundings. It is immutable, and any goroutine may use it.
type Ground struct {
	Columns
	// Surroundings is nil if there are none.
	Surroundings *surround.Terrain

	workers *sync.Pool
	// revision counts the changes since the world was opened. The others say at which of them a part last changed.
	revision, surroundingsRevision uint64
	columnRevisions                map[save.ColumnKey]uint64
}

// ReadGround returns nil for a generated world.
func ReadGround(s *save.Save, noSIMD bool) (*Ground, error) {
	columns, err := ReadColumns(s)
	if columns == nil {
		return nil, err
	}
	around, err := surround.Open(s, noSIMD)
	if err != nil {
		return nil, err
	}
	g := &Ground{Columns: columns}
	g.surroundWith(around)
	return g, nil
}

func (g *Ground) surroundWith(around *surround.Terrain) {
	g.Surroundings, g.workers = around, &sync.Pool{New: func() any { return around.NewWorker() }}
}

// Survey places a chunk against the land and its surroundings. With those it takes as long as a generator's.
func (g *Ground) Survey(key world.ChunkKey) lod.Survey {
	if g.Surroundings == nil {
		return g.Columns.Survey(key)
	}
	worker := g.workers.Get().(world.TerrainWorker)
	defer g.workers.Put(worker)
	lowY, highY := worker.Bounds(int(key.Level), key.X, key.Z)
	if own, known := g.Columns[columnOf(key)]; known && highY < own.Bottom { // The terrain is all beneath the land.
		lowY, highY = own.Ground, own.Top
	} else if known {
		lowY, highY = min(lowY, own.Ground), max(highY, own.Top)
	}
	for _, side := range sides {
		if beside, known := g.Columns[columnOf(key.Neighbour(side))]; known {
			lowY = min(lowY, beside.Ground)
		}
	}
	return lod.SurveyColumn(key, lowY, highY)
}

// Assemble fills b with a chunk and its apron: the surroundings, and the land of the grids laid into them.
func (g *Ground) Assemble(b *world.Builder, key world.ChunkKey, grids *patch.Neighbourhood) {
	if g.Surroundings == nil {
		Assemble(b, key.Level, grids)
		return
	}
	worker := g.workers.Get().(world.TerrainWorker)
	defer g.workers.Put(worker)
	b.Load(worker.Generate(key))
	b.Lamps = lamps.Fit(grids.Lamps(key.Level), world.MaxLamps)
	// Below this level a cell lies within one Minecraft chunk. A wider one is the land's or the terrain's, whole.
	const finestShared = 5
	origin := key.Origin()
	grids.EachSpan(func(span patch.Span, e save.Entry, grid *save.Grid) {
		if key.Level >= finestShared && !g.Surroundings.Covers(origin.X+int32(span.X)<<key.Level, origin.Z+int32(span.Z)<<key.Level, int(key.Level)) {
			return
		}
		cell := tintedCell(e, key.Level, span, grid)
		if cell.Flooded() || cell.Block() == water {
			cell = cell.WithTint(surround.SeaTint)
		}
		b.Run(span.X, span.Z, span.Y0, span.Y1, cell)
	})
}
