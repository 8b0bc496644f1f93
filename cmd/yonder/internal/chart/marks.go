package chart

import (
	"slices"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Marks returns places in a tile where the player has built, once the tile is painted.
func (c *Chart) Marks(key Key) []world.Pos { return c.marks[key] }

// marker finds edits by walking down the levels, so that its cost does not grow with their number.
type marker struct {
	editedIn func(save.RegionKey) []world.ChunkKey
	regions  map[save.RegionKey][]world.ChunkKey
}

// findMarks gives a mark to each column of chunks of the tile's level that holds an
// edit. Closer than level 0 there are none, as the building itself shows.
func findMarks(source Source, key Key) (marks []world.Pos) {
	const shift = 2 // A tile is four chunks wide.
	if source.EditedIn == nil || key.Level < 0 {
		return nil
	}
	m := marker{source.EditedIn, map[save.RegionKey][]world.ChunkKey{}}
	for i := range int32(1 << (2 * shift)) {
		column := world.ChunkKey{X: key.X<<shift + i&3, Z: key.Z<<shift + i>>shift, Level: int32(key.Level)}
		if chunk, found := m.editWithin(column); found {
			marks = append(marks, world.Pos{X: chunk.X*world.ChunkSize + world.ChunkSize/2, Z: chunk.Z*world.ChunkSize + world.ChunkSize/2})
		}
	}
	return marks
}

// editWithin returns a column of level 0 with an edit, within a column of any level.
func (m marker) editWithin(column world.ChunkKey) (world.ChunkKey, bool) {
	region := save.RegionOf(column)
	if _, known := m.regions[region]; !known {
		m.regions[region] = m.editedIn(region)
	}
	found := slices.ContainsFunc(m.regions[region], func(k world.ChunkKey) bool { return k.X == column.X && k.Z == column.Z })
	if !found || column.Level == 0 {
		return column, found
	}
	for i := range int32(4) {
		if finest, found := m.editWithin(world.ChunkKey{X: 2*column.X + i&1, Z: 2*column.Z + i>>1, Level: column.Level - 1}); found {
			return finest, true
		}
	}
	return column, false
}
