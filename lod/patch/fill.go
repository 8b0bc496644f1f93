package patch

import (
	"iter"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Box is the blocks from Min to Max, both included.
type Box struct{ Min, Max world.Pos }

// BoxBetween returns the box with two opposite corners.
func BoxBetween(a, b world.Pos) Box {
	return Box{
		world.Pos{X: min(a.X, b.X), Y: min(a.Y, b.Y), Z: min(a.Z, b.Z)},
		world.Pos{X: max(a.X, b.X), Y: max(a.Y, b.Y), Z: max(a.Z, b.Z)},
	}
}

// Chunks returns the number of level-0 chunks that the box reaches into.
func (b Box) Chunks() int64 {
	low, high := b.Min.Chunk(0), b.Max.Chunk(0)
	return int64(high.X-low.X+1) * int64(high.Y-low.Y+1) * int64(high.Z-low.Z+1)
}

// Pieces cuts the box along the borders of the chunks of one level.
func (b Box) Pieces(level int) iter.Seq2[world.ChunkKey, Box] {
	return func(yield func(world.ChunkKey, Box) bool) {
		low, high := b.Min.Chunk(level), b.Max.Chunk(level)
		for key := low; key.X <= high.X; key.X++ {
			for key.Z = low.Z; key.Z <= high.Z; key.Z++ {
				for key.Y = low.Y; key.Y <= high.Y; key.Y++ {
					o, last := key.Origin(), key.SpanBlocks()-1
					piece := Box{
						world.Pos{X: max(b.Min.X, o.X), Y: max(b.Min.Y, o.Y), Z: max(b.Min.Z, o.Z)},
						world.Pos{X: min(b.Max.X, o.X+last), Y: min(b.Max.Y, o.Y+last), Z: min(b.Max.Z, o.Z+last)},
					}
					if !yield(key, piece) {
						return
					}
				}
			}
		}
	}
}

// Fill sets every block of some boxes that share no chunk, or takes away their
// edits if state is nil. Its cost follows the number of chunks, not of blocks.
func (e *Editor) Fill(state *save.State, boxes ...Box) (Delta, error) {
	entry := save.Entry{State: state}
	if state == nil {
		entry = erased
	}
	layers, shapes := map[world.ChunkKey]*save.Grid{}, map[[6]int]*save.Grid{}
	for _, box := range boxes {
		for key, piece := range box.Pieces(0) {
			x0, y0, z0 := piece.Min.Cell(0)
			x1, y1, z1 := piece.Max.Cell(0)
			shape := [6]int{x0, y0, z0, x1, y1, z1}
			if shapes[shape] == nil {
				for z := z0; z <= z1; z++ {
					for x := x0; x <= x1; x++ {
						e.writer.SkipTo(save.CellIndex(x, y0, z))
						e.writer.Append(entry, y1-y0+1)
					}
				}
				shapes[shape] = e.writer.Finish()
			}
			layers[key] = shapes[shape]
		}
	}
	return e.layOver(layers)
}
