package land

import (
	"maps"
	"slices"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Change is where the ground of a running world has changed.
type Change struct {
	// Chunks lists those, of every level, whose cells or apron hold changed land.
	Chunks []world.ChunkKey
	// Regions lists those whose surroundings have changed, at all heights.
	Regions []save.RegionKey
}

// GridRevision changes whenever a chunk's stored land does.
func (g *Ground) GridRevision(key world.ChunkKey) uint64 { return g.columnRevisions[columnOf(key)] }

// ChunkRevision changes whenever a chunk or its apron does.
func (g *Ground) ChunkRevision(key world.ChunkKey) uint64 {
	revision := g.surroundingsRevision
	for i := int32(0); i < 9 && g.revision > revision; i++ {
		revision = max(revision, g.columnRevisions[save.ColumnKey{X: key.X + i%3 - 1, Z: key.Z + i/3 - 1, Level: key.Level}])
	}
	return revision
}

// After returns the ground once some tiles have been committed to its save, and how that differs.
func (g *Ground) After(s *save.Save, tiles []*Built) (*Ground, Change, error) {
	columns, changedTiles, err := columnsOf(s, tiles)
	if len(columns) == 0 || err != nil {
		return g, Change{}, err
	}
	now := *g
	now.revision, now.Columns, now.columnRevisions = g.revision+1, maps.Clone(g.Columns), map[save.ColumnKey]uint64{}
	maps.Copy(now.columnRevisions, g.columnRevisions)
	stale := map[world.ChunkKey]bool{}
	for key, column := range columns {
		if old, known := g.Columns[key]; known {
			markColumn(stale, old)
		}
		markColumn(stale, column)
		if now.Columns[key], now.columnRevisions[key] = column, now.revision; !hasLand(column) {
			delete(now.Columns, key)
		}
	}
	change := Change{Chunks: slices.Collect(maps.Keys(stale))}
	if g.Surroundings == nil {
		return &now, change, nil
	}
	around, err := g.Surroundings.Update(s, changedTiles)
	if around != g.Surroundings {
		now.surroundWith(around)
		now.surroundingsRevision, change.Regions = now.revision, regionsRound(changedTiles, max(around.ReachBlocks(), g.Surroundings.ReachBlocks()))
	}
	return &now, change, err
}

// columnsOf returns the columns that committing some tiles has changed, and the tiles with any.
func columnsOf(s *save.Save, tiles []*Built) (columns Columns, changed []save.ColumnKey, err error) {
	columns = Columns{}
	for _, tile := range tiles {
		if len(tile.Batch.Columns) == 0 {
			continue
		}
		changed = append(changed, save.ColumnKey{X: tile.X, Z: tile.Z, Level: tileLevel})
		for _, column := range tile.Batch.Columns {
			columns[column.ColumnKey] = column
		}
		for up := int32(1); up <= world.MaxLevel-tileLevel; up++ {
			key := save.ColumnKey{X: tile.X >> up, Z: tile.Z >> up, Level: tileLevel + up}
			if columns[key], err = s.Column(key); err != nil {
				return nil, nil, err
			}
		}
	}
	return columns, changed, nil
}

func markColumn(stale map[world.ChunkKey]bool, column save.Column) {
	low, high := chunkSpan(column)
	for y := low; y <= high; y++ {
		for slot := range len(patch.Neighbourhood{}) {
			stale[patch.NeighbourAt(landKey(column.ColumnKey, y).ChunkKey, slot)] = true
		}
	}
}

func regionsRound(tiles []save.ColumnKey, reachBlocks int32) []save.RegionKey {
	const tileShift = world.ChunkShift + tileLevel
	regions := map[save.RegionKey]bool{}
	for _, tile := range tiles {
		for level := range int32(world.MaxLevel + 1) {
			shift := world.ChunkShift + save.RegionShift + level
			span := func(tile int32) (first, last int32) {
				return (tile<<tileShift - reachBlocks) >> shift, ((tile+1)<<tileShift + reachBlocks) >> shift
			}
			firstX, lastX := span(tile.X)
			firstZ, lastZ := span(tile.Z)
			for x := firstX; x <= lastX; x++ {
				for z := firstZ; z <= lastZ; z++ {
					regions[save.RegionKey{X: x, Z: z, Level: level}] = true
				}
			}
		}
	}
	return slices.Collect(maps.Keys(regions))
}
