package flood

import (
	"slices"

	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

const (
	// A tile is a square of chunks. One column of a level this much coarser has a cell for each
	// of its columns, so finding the surface costs next to nothing beside the chunks themselves.
	tileLevels = world.ChunkShift
	tileChunks = world.ChunkSize * world.ChunkSize
	// Tiles lie far apart on a grid, so that even a short flood meets sea, plain and mountain.
	tileStride, tilesInARow = 37, 1024
)

// land is where a world has chunks worth asking for.
type land struct {
	terrain world.Terrain
	// imported holds the columns of imported land, by level. A flood goes round and round them.
	imported [world.MaxLevel + 1][]save.Column
}

func landOf(w *session.World) (*land, error) {
	l := &land{terrain: w.Terrain()}
	if l.terrain == nil {
		l.terrain = terrain.Void()
	}
	for level := 0; w.Imported() && level <= world.MaxLevel; level++ {
		columns, err := w.Save.Columns(level)
		if err != nil {
			return nil, err
		}
		l.imported[level] = slices.DeleteFunc(columns, func(c save.Column) bool { return c.Top < c.Bottom })
	}
	return l, nil
}

// finder finds the chunks that hold a land's surface. It belongs to one goroutine.
type finder struct {
	*land
	surface *terrain.Surface
}

func (l *land) newFinder() finder { return finder{l, terrain.NewSurface(l.terrain)} }

// chunk returns the one at a place in a tile.
func (f finder) chunk(level, tile, place int) world.ChunkKey {
	shift := world.ChunkShift + level
	if columns := f.imported[level]; len(columns) > 0 {
		c := columns[(tile*chunksFromATile+place)%len(columns)]
		return world.ChunkKey{X: c.X, Y: min(c.Ground, c.Top) >> shift, Z: c.Z, Level: c.Level}
	}
	tile %= tilesInARow * 16 * tilesInARow
	across := max(world.MaxXZ>>shift, 1) // The tiles of a coarse level would reach past the world's edge.
	x := int32((tile%tilesInARow*tileStride*world.ChunkSize + place%world.ChunkSize) % across)
	z := int32((tile/tilesInARow*tileStride*world.ChunkSize + place/world.ChunkSize) % across)
	top := f.surface.At(x<<shift, z<<shift, min(level+tileLevels, world.MaxLevel)).Y
	return world.ChunkKey{X: x, Y: min(max(top-1, world.MinY), world.MaxY) >> shift, Z: z, Level: int32(level)}
}
