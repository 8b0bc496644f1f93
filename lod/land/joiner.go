package land

import (
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
	"github.com/yonder/yonder/world/save"
)

// Joiner commits tiles together with the coarser levels that they share, so
// that the save is whole at every level wherever an import stops. It belongs to
// one goroutine.
type Joiner struct {
	pyramid
	// edits and editedByTile are set only if the player's edits are to be dropped.
	edits        *patch.Editor
	editedByTile map[save.ColumnKey][]world.ChunkKey
}

// NewJoiner returns a joiner. With dropEdits set it takes away the player's
// edits wherever the source has a finished chunk.
func NewJoiner(into *save.Save, dropEdits bool) (*Joiner, error) {
	j := &Joiner{}
	j.save, j.leafLevel = into, tileLevel
	if !dropEdits {
		return j, nil
	}
	edited, err := into.EditedChunks()
	j.edits, j.editedByTile = patch.NewEditor(edited, savedEdits{into}), map[save.ColumnKey][]world.ChunkKey{}
	for _, key := range edited {
		if tile := (save.ColumnKey{X: key.X >> tileLevel, Z: key.Z >> tileLevel, Level: tileLevel}); key.Level == 0 {
			j.editedByTile[tile] = append(j.editedByTile[tile], key)
		}
	}
	return j, err
}

type savedEdits struct{ *save.Save }

func (s savedEdits) Edits(ref patch.Ref) (*save.Grid, error) {
	return s.Read(save.Key{ChunkKey: ref.Key, Layer: save.Edits})
}

// Commit stores tiles in one transaction.
func (j *Joiner) Commit(tiles []*Built) error {
	j.batch, j.err = &save.Batch{}, nil
	for _, tile := range tiles {
		j.batch.Records = append(j.batch.Records, tile.Batch.Records...)
		j.batch.Columns = append(j.batch.Columns, tile.Batch.Columns...)
		j.batch.Tiles = append(j.batch.Tiles, tile.Batch.Tiles...)
	}
	j.growAbove(tiles)
	dropped := j.dropEdits(tiles)
	batch := j.batch
	j.batch, j.leaf = nil, nil
	if j.err != nil || len(batch.Records)+len(batch.Columns)+len(batch.Tiles) == 0 {
		return j.err
	}
	err := j.save.Commit(batch)
	if err == nil && j.edits != nil {
		j.edits.Saved(dropped)
	}
	return err
}

func (j *Joiner) growAbove(tiles []*Built) {
	changed, roots := map[save.ColumnKey]*Built{}, map[save.ColumnKey]bool{}
	for _, tile := range tiles {
		for up := int32(0); up <= world.MaxLevel-tileLevel && len(tile.Batch.Columns) > 0; up++ {
			key := save.ColumnKey{X: tile.X >> up, Z: tile.Z >> up, Level: tileLevel + up}
			if changed[key] = tile; key.Level == world.MaxLevel {
				roots[key] = true
			}
		}
	}
	j.mayChange = func(key save.ColumnKey) bool { return changed[key] != nil }
	j.leaf = func(old save.Column) (save.Column, bool) { return j.unpackTile(changed[old.ColumnKey]), true }
	for root := range roots {
		j.table.resetIfLarge()
		j.grow(j.savedColumn(root))
	}
}

// unpackTile fills the stack of the tile's own level, which was the last that it stored.
func (j *Joiner) unpackTile(tile *Built) save.Column {
	s := &j.stacks[tileLevel]
	s.reset()
	for _, record := range tile.Batch.Records {
		if record.Key.Level != tileLevel || record.Data == nil {
			continue
		}
		grid, err := save.DecodeGrid(record.Data)
		if j.fail(err); err == nil {
			s.unpack(record.Key.Y, record.Key.Level, grid, &j.table, [4]bool{true, true, true, true})
		}
	}
	return tile.Batch.Columns[len(tile.Batch.Columns)-1]
}

// dropEdits adds to the batch the chunks of edits that it changes, and returns them.
func (j *Joiner) dropEdits(tiles []*Built) []patch.Ref {
	if j.edits == nil {
		return nil
	}
	const tileMask = anvil.TileChunks - 1
	for _, tile := range tiles {
		for _, key := range j.editedByTile[save.ColumnKey{X: tile.X, Z: tile.Z, Level: tileLevel}] {
			for quarter := range 4 {
				x, z := quarterOrigin(quarter)
				from := key.Origin().Add(world.Pos{X: int32(x), Z: int32(z)})
				if tile.Finished[from.Z>>4&tileMask*anvil.TileChunks+from.X>>4&tileMask] {
					_, err := j.edits.Fill(nil, patch.Box{Min: from, Max: from.Add(world.Pos{X: half - 1, Y: size - 1, Z: half - 1})})
					j.fail(err)
				}
			}
		}
	}
	_, err := j.edits.Coarsen()
	j.fail(err)
	dropped := j.edits.Unsaved()
	j.batch.Records = append(j.batch.Records, patch.Records(dropped)...)
	return dropped
}
