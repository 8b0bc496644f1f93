package session

import (
	"github.com/yonder/yonder/cmd/yonder/internal/chart"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/surround"
	"github.com/yonder/yonder/world/terrain"
)

var water = world.MustBlock("water")

// Surface sees a world from above, with what has been built in it. It may wait
// for the disk, and belongs to one goroutine.
type Surface struct {
	world   *World
	terrain *terrain.Surface               // Nil if the world has none.
	saved   map[world.ChunkKey]*cache.Tops // By the column's chunk at y = 0.
}

// NewSurface returns a view from above that is good until the world closes.
func (w *World) NewSurface() *Surface {
	s := &Surface{world: w, saved: map[world.ChunkKey]*cache.Tops{}}
	if t := w.Terrain(); t != nil {
		s.terrain = terrain.NewSurface(t)
	} else if t := w.Surroundings(); t != nil {
		s.terrain = terrain.NewSurface(t)
	}
	return s
}

// Spot returns what lies at x and z, at a level.
func (s *Surface) Spot(x, z int32, level int) (spot chart.Spot) {
	if s.terrain != nil {
		spot = chart.Spot(s.terrain.At(x, z, level))
	}
	if top := s.savedTop(world.Pos{X: x, Z: z}, level); top.Cell != 0 && (spot.Cell == 0 || top.Y >= spot.Y) {
		spot = chart.Spot{Y: top.Y, Cell: top.Cell}
		if s.terrain != nil && top.Cell.Block() == water { // It is drawn in the sea's colour, and most of it is shallow.
			spot.Cell, spot.WaterDepth = top.Cell.WithTint(surround.SeaTint), 4
		}
	}
	return spot
}

func (s *Surface) savedTop(place world.Pos, level int) (top cache.Top) {
	const mostColumns = 256
	key := place.Chunk(level)
	tops, known := s.saved[key]
	if !known {
		if len(s.saved) >= mostColumns {
			clear(s.saved)
		}
		// The engine reports damage when it streams the same chunks. Here it is only a gap.
		tops, _ = s.world.SavedTops(level, key.X, key.Z)
		s.saved[key] = tops
	}
	if x, _, z := place.Cell(level); tops != nil {
		top = tops[z*world.ChunkSize+x]
	}
	return top
}

// Height returns the y just above whatever lies at x and z, at a level.
func (s *Surface) Height(x, z int32, level int) int32 { return s.Spot(x, z, level).Y }
