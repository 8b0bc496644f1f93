package patch

import (
	"math"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// NoLow and NoHigh are the bounds of a column that holds nothing.
const (
	NoLow  int32 = math.MaxInt32
	NoHigh int32 = math.MinInt32
)

// Columns gives the heights of imported land. It is immutable once shared.
type Columns map[save.ColumnKey]save.Column

// Holds reports whether a chunk may hold land.
func (c Columns) Holds(key world.ChunkKey) bool {
	column, known := c[save.ColumnKey{X: key.X, Z: key.Z, Level: key.Level}]
	shift := world.ChunkShift + key.Level
	return known && key.Y >= column.Bottom>>shift && key.Y <= column.Top>>shift
}

// Extents says at what heights the save has something to draw, which the
// generator's bounds know nothing of. It belongs to one goroutine.
type Extents struct {
	land   Columns
	edited map[save.ColumnKey][2]int32
}

// NewExtents returns the extents of some land, which may be nil, and of saved edits.
func NewExtents(land Columns, edited []world.ChunkKey) *Extents {
	x := &Extents{land: land, edited: map[save.ColumnKey][2]int32{}}
	for _, key := range edited {
		// A hole at a chunk's border lays bare a face of its neighbour.
		x.include(key)
		for side := range world.Face(world.SideCount) {
			x.include(key.Neighbour(side))
		}
	}
	return x
}

// Add takes in chunks that an edit has made stale.
func (x *Extents) Add(keys []world.ChunkKey) {
	for _, key := range keys {
		x.include(key)
	}
}

func (x *Extents) include(key world.ChunkKey) {
	column, bottom := save.ColumnKey{X: key.X, Z: key.Z, Level: key.Level}, key.Origin().Y
	low, high := max(bottom, world.MinY), min(bottom+key.SpanBlocks()-1, world.MaxY)
	if low > high {
		return
	}
	if old, known := x.edited[column]; known {
		low, high = min(low, old[0]), max(high, old[1])
	}
	x.edited[column] = [2]int32{low, high}
}

// Widen returns a column's bounds, in blocks, with what the save holds there:
// all below low is buried, and all above high is air.
func (x *Extents) Widen(level int, chunkX, chunkZ, low, high int32) (int32, int32) {
	key := save.ColumnKey{X: chunkX, Z: chunkZ, Level: int32(level)}
	if edited, known := x.edited[key]; known {
		low, high = min(low, edited[0]), max(high, edited[1])
	}
	column, known := x.land[key]
	if !known {
		return low, high
	}
	ground := column.Ground
	for _, step := range [4][2]int32{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		beside, known := x.land[save.ColumnKey{X: chunkX + step[0], Z: chunkZ + step[1], Level: key.Level}]
		if !known { // The edge of the known land is a cliff, down to the bottom.
			beside.Ground = column.Bottom
		}
		ground = min(ground, beside.Ground)
	}
	return min(low, max(ground, column.Bottom)), max(high, column.Top)
}
