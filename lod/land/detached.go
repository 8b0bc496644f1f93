package land

import (
	"fmt"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
	"github.com/yonder/yonder/world/save"
)

// TileKey returns a chunk that stands for a tile, in a trace.
func TileKey(x, z int32) world.ChunkKey { return world.ChunkKey{X: x, Z: z, Level: tileLevel} }

// IsNew reports whether a save has nothing of a tile, which can then be built without it.
func IsNew(s *save.Save, tile anvil.Tile) (bool, error) {
	record, err := s.Tile(tile.X, tile.Z)
	if err != nil || len(record.Fingerprints) > 0 {
		return false, err
	}
	column, err := s.Column(save.ColumnKey{X: tile.X, Z: tile.Z, Level: tileLevel})
	return err == nil && !hasLand(column), err
}

// DetachedBuilder builds tiles that are new to their save, with neither that nor their source at hand.
// The zero value is ready, and belongs to one goroutine.
type DetachedBuilder struct{ builder TileBuilder }

// Build gives what a TileBuilder would for a tile of the named dimension.
func (p *DetachedBuilder) Build(tile *anvil.Detached, dimension string) *Built {
	b := &p.builder
	b.start(tile.NewReader(), dimension)
	clear(b.fingerprints[:])
	built := b.build(noLand(save.ColumnKey{X: tile.X, Z: tile.Z, Level: tileLevel}))
	b.reader, b.built, b.batch = nil, nil, nil
	return built
}

// Check refuses what a DetachedBuilder cannot have made: above all, whatever would change the save outside the tile.
func (b *Built) Check() error {
	inTile := func(x, z, level int32) bool {
		return level >= 0 && level <= tileLevel && x>>(tileLevel-level) == b.X && z>>(tileLevel-level) == b.Z
	}
	columns := map[save.ColumnKey]save.Column{}
	for _, c := range b.Batch.Columns {
		_, twice := columns[c.ColumnKey]
		inWorld := c.Bottom >= world.MinY && c.Top <= world.MaxY && c.Ground >= c.Bottom && c.Ground <= world.MaxY
		if columns[c.ColumnKey] = c; twice || !inTile(c.X, c.Z, c.Level) || hasLand(c) && !inWorld {
			return fmt.Errorf("the column %+v cannot be one of the tile's", c)
		}
	}
	if n := len(b.Batch.Columns); n > 0 && b.Batch.Columns[n-1].Level != tileLevel {
		return fmt.Errorf("its columns end at level %d", b.Batch.Columns[n-1].Level)
	}
	seen := make(map[save.Key]bool, len(b.Batch.Records))
	for _, r := range b.Batch.Records {
		column, listed := columns[columnOf(r.Key.ChunkKey)]
		if low, high := chunkSpan(column); !listed || seen[r.Key] || r.Key.Layer != save.Land || r.Key.Y < low || r.Key.Y > high || len(r.Data) == 0 {
			return fmt.Errorf("the chunk %v cannot be one of the tile's", r.Key.ChunkKey)
		}
		err := save.CheckEncoding(r.Data)
		if err == nil && r.Key.Level == tileLevel {
			_, err = save.DecodeGrid(r.Data) // A Joiner reads these. Reading them all would take a third as long as building them.
		}
		if err != nil {
			return fmt.Errorf("the chunk %v cannot be read: %w", r.Key.ChunkKey, err)
		}
		seen[r.Key] = true
	}
	for _, t := range b.Batch.Tiles {
		if t.X != b.X || t.Z != b.Z || len(t.Fingerprints) != 8*anvil.TileSlots {
			return fmt.Errorf("it has %d bytes of fingerprints for the tile %d,%d", len(t.Fingerprints), t.X, t.Z)
		}
	}
	r := &b.Report
	if min(r.Chunks, r.Unfinished) < 0 || r.Unchanged != 0 || r.Damaged != len(r.Damage) || r.Chunks+r.Unfinished+r.Damaged > anvil.TileSlots || len(r.Unknown) > mostStates {
		return fmt.Errorf("it counts %+v, and %d unknown blocks", r.Counts, len(r.Unknown))
	}
	return nil
}
