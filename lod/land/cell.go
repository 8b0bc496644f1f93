// Package land turns Minecraft's chunks into the stored land of every level,
// and stored land into chunks to draw. Land stands in for generated terrain:
// edits are laid over it in the same way.
package land

import (
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/lamps"
	"github.com/yonder/yonder/world/save"
)

// The Shape of a coarse entry holds a world.Fill and, above it, this flag.
const floodedShape = 1 << 4

// cellOf returns how an entry is drawn, without its tint.
func cellOf(e save.Entry, level int32) world.Cell {
	if e.State == nil {
		return 0
	}
	if level == 0 {
		return e.State.Cell
	}
	cell := world.CellOf(e.State.Cell.Exact()).WithFill(world.Fill(e.Shape))
	if e.Shape&floodedShape != 0 {
		return cell.WithFlood()
	}
	return cell
}

// Assemble fills b with a chunk and its apron, cut from the land round it.
func Assemble(b *world.Builder, level int32, grids *patch.Neighbourhood) {
	b.Reset()
	b.Lamps = lamps.Fit(grids.Lamps(level), world.MaxLamps)
	grids.EachSpan(func(s patch.Span, e save.Entry, g *save.Grid) {
		b.Run(s.X, s.Z, s.Y0, s.Y1, tintedCell(e, level, s, g))
	})
}

func tintedCell(e save.Entry, level int32, s patch.Span, g *save.Grid) world.Cell {
	const mask = world.ChunkSize - 1
	cell := cellOf(e, level)
	if g.Tints != nil && (cell.Flooded() || cell.Block().Info().Tinted != world.TintNone) {
		cell = cell.WithTint(g.Tints[s.Z&mask*world.ChunkSize+s.X&mask])
	}
	return cell
}
