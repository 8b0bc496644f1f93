package land

import (
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Columns gives the heights of all the land, so that air and buried chunks are
// known without a read. It is immutable.
type Columns map[save.ColumnKey]save.Column

// ReadColumns returns the heights of an imported world, or nil for a generated one.
func ReadColumns(s *save.Save) (Columns, error) {
	if !s.Info().Imported {
		return nil, nil
	}
	all := Columns{}
	for level := range world.MaxLevel + 1 {
		columns, err := s.Columns(level)
		if err != nil {
			return nil, err
		}
		for _, column := range columns {
			all[column.ColumnKey] = column
		}
	}
	return all, nil
}

var sides = [...]world.Face{world.East, world.West, world.South, world.North}

func columnOf(key world.ChunkKey) save.ColumnKey {
	return save.ColumnKey{X: key.X, Z: key.Z, Level: key.Level}
}

// Holds reports whether a chunk may hold land, or have finer chunks that do.
func (c Columns) Holds(key world.ChunkKey) bool {
	column, known := c[columnOf(key)]
	shift := world.ChunkShift + key.Level
	return known && key.Y >= column.Bottom>>shift && key.Y <= column.Top>>shift
}

// Survey places a chunk against the land.
func (c Columns) Survey(key world.ChunkKey) lod.Survey {
	if !c.Holds(key) {
		return lod.Survey{Kind: lod.Air}
	}
	column := c[columnOf(key)]
	ground := column.Ground
	for _, side := range sides {
		beside, known := c[columnOf(key.Neighbour(side))]
		if !known { // The edge of the known land is a cliff, down to the bottom.
			beside.Ground = column.Bottom
		}
		ground = min(ground, beside.Ground)
	}
	return lod.SurveyColumn(key, ground, column.Top)
}
