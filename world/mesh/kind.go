package mesh

import (
	"sync"

	"github.com/yonder/yonder/world"
)

// class is a set of the things that a cell is to the mesher.
type class uint32

const (
	solid   class = 1 << iota // An opaque cube, up to its fill.
	full                      // A solid cell that is filled to its top.
	cutout                    // A cube that can be seen through.
	wet                       // Water, or a block that stands in it.
	shaped                    // A plant, or boxes.
	shading                   // It darkens the corners beside it.
	flowing                   // Water at level 0 that does not fill its cell.
	flooded                   // Wet, but only up to the sea in a coarse cell that holds sea level.
)

// form is what a cell is, apart from its colours.
type form struct {
	class  class
	height int32 // How far it is solid, in eighths of a block.
}

// kind is what the mesher needs to know of one palette entry at one level.
type kind struct {
	form
	block world.Block
	look  world.Cell // What its own quads carry.
	water world.Cell // What its water's quads carry.
}

// specialBlocks are the blocks that the mesher knows by name.
type specialBlocks struct {
	water, plug world.Block
}

var special = sync.OnceValue(func() *specialBlocks {
	return &specialBlocks{water: world.MustBlock("water"), plug: world.MustBlock("stone")}
})

func kindOf(cell world.Cell, level int) kind {
	block := cell.Exact()
	info := block.Info()
	if level > 0 && info.Shape != world.ShapeCube {
		block = info.Far
		info = block.Info()
	}
	k := kind{block: block, look: world.CellOf(block).WithTint(cell.Tint()).ForQuad()}
	staysClear := info.Translucent && !info.Cloudy
	switch {
	case info.Shape == world.ShapeNone:
	case info.Shape != world.ShapeCube:
		k.class = shaped
	case info.Layer == world.Water:
		k.class, k.water = wet, k.look.WithFill(cell.Fill())
		if level == 0 && fillHeight(cell.Fill(), level) < cellHeight(level) {
			k.class |= flowing
		}
		return k
	case info.Occludes || level > 0 && !staysClear:
		k.height = fillHeight(cell.Fill(), level)
		if k.height == cellHeight(level) {
			k.class = solid | full | shading
			return k
		}
		k.class, k.look = solid, k.look.WithFill(cell.Fill())
	case info.Motion == world.Rustle: // Leaves shade like solid blocks, and glass does not.
		k.class = cutout | shading
	default:
		if k.class = cutout; level > 0 {
			k.look = k.look.WithFill(cell.Fill())
		}
	}
	if cell.Flooded() {
		k.class |= wet | flooded
		k.water = world.CellOf(special().water).WithTint(cell.Tint())
	}
	return k
}

// cellHeight returns the height of a cell in eighths of a block.
func cellHeight(level int) int32 { return 8 << level }

// fillHeight returns the height of a fill in eighths of a block. A fixed height
// lies in just one cell of a level, so the cell's place is not needed.
func fillHeight(fill world.Fill, level int) int32 {
	var bottomY int32
	if fill >= world.FillSea {
		bottomY = (int32(fill.HeightBlocks(level, 0)) - 1) >> level << level
	}
	return int32(8 * fill.HeightBlocks(level, bottomY))
}

// seaRow returns the y of the chunk's cells that hold sea level below their
// top. It lies outside the chunk if there are none.
func seaRow(key world.ChunkKey) int {
	if key.Level == 0 {
		return -2
	}
	return (world.SeaLevel-1)>>key.Level - int(key.Y)*world.ChunkSize
}
