package save

import (
	"cmp"
	"slices"

	"github.com/yonder/yonder/world"
)

// RegionShift is the base-2 logarithm of a region's width in chunks.
const RegionShift = 3

// RegionKey names 8 by 8 columns of chunks of one level. Edits are listed a
// region at a time, so that opening a world does not read them all.
type RegionKey struct{ X, Z, Level int32 }

// RegionOf returns the region that holds a chunk.
func RegionOf(key world.ChunkKey) RegionKey {
	return RegionKey{key.X >> RegionShift, key.Z >> RegionShift, key.Level}
}

// EditedIn lists the chunks of a region that hold an edit. It lists one that
// is damaged too, for Read to name.
func (s *Save) EditedIn(region RegionKey) ([]world.ChunkKey, error) {
	return s.chunksWhere(`layer=?1 AND level=?2 AND x IN (?3, ?3+1, ?3+2, ?3+3, ?3+4, ?3+5, ?3+6, ?3+7) AND z BETWEEN ?4 AND ?4+7`,
		[]any{Edits, region.Level, region.X << RegionShift, region.Z << RegionShift},
		func(k Key) bool { return k.Layer == Edits && RegionOf(k.ChunkKey) == region })
}

// EditedChunks lists the chunks, at every level, that hold an edit.
func (s *Save) EditedChunks() ([]world.ChunkKey, error) {
	return s.chunksWhere(`layer=?1`, []any{Edits}, func(k Key) bool { return k.Layer == Edits })
}

// HasEdits reports whether any chunk holds an edit.
func (s *Save) HasEdits() (has bool, err error) {
	err = s.eachOfBoth("chunks", `SELECT 1 WHERE EXISTS (SELECT 1 FROM %s WHERE layer=?1)`, []any{Edits}, func(row) { has = true })
	return has, err
}

// Heights lists the Y of each chunk that either layer has in a column, highest first.
func (s *Save) Heights(c ColumnKey) (heights []int32, err error) {
	keys, err := s.chunksWhere(`layer IN (?1, ?2) AND level=?3 AND x=?4 AND z=?5`, []any{Land, Edits, c.Level, c.X, c.Z},
		func(k Key) bool { return ColumnKey{k.X, k.Z, k.Level} == c })
	for _, key := range slices.Backward(keys) {
		heights = append(heights, key.Y)
	}
	return heights, err
}

// chunksWhere lists chunks in order. A damaged index can give rows that the condition rules out, which wanted must too.
func (s *Save) chunksWhere(condition string, args []any, wanted func(Key) bool) (keys []world.ChunkKey, err error) {
	err = s.eachOfBoth("chunks", `SELECT layer, level, x, z, y FROM %s WHERE `+condition, args, func(r row) {
		if key, possible := r.key(); possible && wanted(key) {
			keys = append(keys, key.ChunkKey)
		}
	})
	slices.SortFunc(keys, compareKeys)
	return slices.Compact(keys), err
}

// compareKeys gives the order of the table of chunks, within a layer.
func compareKeys(a, b world.ChunkKey) int {
	return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.X, b.X), cmp.Compare(a.Z, b.Z), cmp.Compare(a.Y, b.Y))
}
