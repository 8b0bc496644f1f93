package patch

import (
	"math"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Patch is the edits that reach into one chunk and its apron. It is immutable once sent.
type Patch struct {
	Key   world.ChunkKey
	Grids Neighbourhood
}

func (p *Patch) applyCells(b *world.Builder) {
	bottom, width := p.Key.Origin().Y, p.Key.CellBlocks()
	p.Grids.EachSpan(func(s Span, e save.Entry, _ *save.Grid) {
		if p.Key.Level == 0 && e.State != nil {
			b.Run(s.X, s.Z, s.Y0, s.Y1, tinted(e.State.Cell, b, s))
			return
		}
		m := markOf(e, p.Key.Level)
		for y := s.Y0; y < s.Y1; y++ {
			before := b.At(s.X, y, s.Z)
			if after := m.over(before, p.Key.Level, bottom+int32(y)*width); after != before {
				b.Set(s.X, y, s.Z, tinted(after, b, s))
			}
		}
	})
}

// tinted gives a placed block the climate of the terrain in its column.
func tinted(c world.Cell, terrain *world.Builder, s Span) world.Cell {
	if c.Tint() != 0 || !c.Flooded() && c.Info().Tinted == world.TintNone {
		return c
	}
	for y := world.ChunkSize; y >= -1; y-- {
		if tint := terrain.At(s.X, y, s.Z).Tint(); tint != 0 {
			return c.WithTint(tint)
		}
	}
	return c.WithTint(world.MildTint)
}

var (
	bareRock = world.MustBlock("stone")
	water    = world.MustBlock("water")
)

// heights returns how far the ground and the water of a coarse cell reach above its bottom.
func heights(c world.Cell, level, bottomY int32) (ground, flood float64) {
	height := c.Fill().HeightBlocks(int(level), bottomY)
	switch width, sea := int32(1)<<level, world.SeaLevel-bottomY; {
	case c.Block() == world.Air:
		return 0, 0
	case c.Block() == water:
		return 0, height
	case !c.Flooded():
		return height, 0
	case sea > 0 && sea <= width:
		return height, float64(sea)
	default:
		return height, float64(width)
	}
}

// over returns a coarse cell of terrain as the edits within it leave it.
func (m mark) over(c world.Cell, level, bottomY int32) world.Cell {
	slice := float64(int32(1)<<level) / slicesPerCell
	c = m.dig(c, level, bottomY)
	if !m.shows(level) {
		return c
	}
	ground, flood := heights(c, level, bottomY)
	top := float64(m.top)
	if top <= ground-slice { // Buried. The slack allows for the terrain's own rounding.
		return c
	}
	slices := math.Ceil(top / slice)
	built := world.CellOf(m.block.Cell.Info().Far).WithFill(world.Fill(slices) % slicesPerCell)
	if built.Block() == world.Air { // A later block table may think less of the block.
		return c
	}
	if top <= ground {
		built = built.WithFill(c.Fill())
	}
	if built.Block() != water && max(slices*slice, ground) < flood {
		return built.WithFlood()
	}
	return built
}

// dig lowers the cell's surface through every eighth that is mostly cleared.
func (m mark) dig(c world.Cell, level, bottomY int32) world.Cell {
	const soilBlocks = 3
	slice := float64(int32(1)<<level) / slicesPerCell
	ground, flood := heights(c, level, bottomY)
	before := min(int(math.Ceil(max(ground, flood)/slice)), slicesPerCell)
	left := before
	for left > 0 && m.clearedSlice(left-1) > allCleared/2 {
		left--
	}
	switch height := float64(left) * slice; {
	case left == before:
		return c
	case left == 0:
		return 0
	case height > ground:
		return world.CellOf(water).WithFill(world.Fill(left))
	case ground-height > soilBlocks:
		return world.CellOf(bareRock).WithFill(world.Fill(left))
	default:
		return world.CellOf(c.Exact()).WithTint(c.Tint()).WithFill(world.Fill(left))
	}
}
