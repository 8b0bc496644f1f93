package save

import "github.com/yonder/yonder/world"

// RegionShift is the base-2 logarithm of a region's width in chunks.
const RegionShift = 3

// RegionKey names 8 by 8 columns of chunks of one level. Edits are listed a
// region at a time, so that opening a world does not read them all.
type RegionKey struct{ X, Z, Level int32 }

// RegionOf returns the region that holds a chunk.
func RegionOf(key world.ChunkKey) RegionKey {
	return RegionKey{key.X >> RegionShift, key.Z >> RegionShift, key.Level}
}

// EditedIn lists the chunks of a region that hold an edit.
func (s *Save) EditedIn(region RegionKey) (keys []world.ChunkKey, err error) {
	k := world.ChunkKey{Level: region.Level}
	err = s.each(`SELECT x, z, y FROM chunks WHERE layer=?1 AND level=?2
		AND x IN (?3, ?3+1, ?3+2, ?3+3, ?3+4, ?3+5, ?3+6, ?3+7) AND z BETWEEN ?4 AND ?4+7`,
		[]any{Edits, region.Level, region.X << RegionShift, region.Z << RegionShift}, []any{&k.X, &k.Z, &k.Y},
		func() { keys = append(keys, k) })
	return keys, err
}

// HasEdits reports whether any chunk holds an edit.
func (s *Save) HasEdits() (has bool, err error) {
	err = s.readers.QueryRow(`SELECT EXISTS (SELECT 1 FROM chunks WHERE layer=?)`, Edits).Scan(&has)
	return has, diskError(s.info.Dir, err)
}
