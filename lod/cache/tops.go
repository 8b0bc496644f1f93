package cache

import (
	"math"

	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Top is the highest cell that the save has in one column.
type Top struct {
	// Y is the block just above it.
	Y int32
	// Cell is zero if the save has none.
	Cell world.Cell
}

// Tops is one column of chunks seen from above, at z*ChunkSize+x.
type Tops [save.GridColumns]Top

// SavedTops returns the imported and placed blocks of one column of chunks, as
// the disk has them, or nil if it has none. It leaves out damaged chunks.
func SavedTops(s *save.Save, column save.ColumnKey) (*Tops, error) {
	heights, err := s.Heights(column)
	if len(heights) == 0 {
		return nil, err
	}
	tops, b := new(Tops), new(world.Builder)
	for _, y := range heights {
		key := world.ChunkKey{X: column.X, Y: y, Z: column.Z, Level: column.Level}
		var layers [2]patch.Neighbourhood
		for layer := range layers {
			grid, err := s.Read(save.Key{ChunkKey: key, Layer: save.Layer(layer)})
			if err != nil && !save.HasCode(err, save.CodeDamagedChunk) {
				return nil, err
			}
			layers[layer].Put(key, key, grid)
		}
		land.Assemble(b, key.Level, &layers[save.Land])
		(&patch.Patch{Key: key, Grids: layers[save.Edits]}).Apply(b)
		if tops.takeFrom(b, key) {
			break
		}
	}
	return tops, nil
}

// takeFrom fills the columns that have no top yet, and reports whether all now have one.
func (t *Tops) takeFrom(b *world.Builder, key world.ChunkKey) (complete bool) {
	complete = true
	for i := range t {
		for y := world.ChunkSize - 1; y >= 0 && t[i].Cell == 0; y-- {
			if cell := b.At(i%world.ChunkSize, y, i/world.ChunkSize); cell.Block() != world.Air {
				bottom := key.Origin().Y + int32(y)*key.CellBlocks()
				t[i] = Top{bottom + int32(math.Ceil(cell.Fill().HeightBlocks(int(key.Level), bottom))), cell}
			}
		}
		complete = complete && t[i].Cell != 0
	}
	return complete
}
