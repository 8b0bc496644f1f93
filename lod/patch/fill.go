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

// Contains reports whether a block lies in the box.
func (b Box) Contains(p world.Pos) bool { return b.Meets(Box{p, p}) }

// Meets reports whether two boxes share a block.
func (b Box) Meets(o Box) bool {
	return b.Min.X <= o.Max.X && o.Min.X <= b.Max.X && b.Min.Y <= o.Max.Y && o.Min.Y <= b.Max.Y && b.Min.Z <= o.Max.Z && o.Min.Z <= b.Max.Z
}

// Fill sets every block of some boxes, or takes away their edits if state is
// nil. Its cost follows the number of chunks, not of blocks.
func (e *Editor) Fill(state *save.State, boxes ...Box) (Delta, error) {
	layers := Layers{}
	layers.Fill(state, boxes...)
	return e.lay(layers)
}
