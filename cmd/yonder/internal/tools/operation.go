// Package tools works out large edits: what is done to a selection, pastes and
// brushes. It goes by upright runs of equal blocks, so its cost follows an
// edit's area and not its volume. It reads blocks through a function, returns
// layers to lay over them, and starts no goroutines.
package tools

import (
	"context"
	"fmt"
	"iter"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// MaxChunks bounds an operation, to what a world saves in one piece: a cube 1,024 blocks wide.
const MaxChunks = 1 << 15

// Source returns the exact blocks of each chunk that a box reaches into.
type Source func(patch.Box) (map[world.ChunkKey]*save.Grid, error)

// Job is what an operation runs with.
type Job struct {
	Context context.Context
	Source  Source
	// Progress is told the share that is done, from 0 to 1.
	Progress func(share float64)
}

// Operation works out one edit. It gives up with the context's error, if that ends.
type Operation func(Job) (patch.Layers, error)

var air = save.StateOf("air")

// span is the blocks of a column from one height up to, but not including, another. A nil state is no change.
type span struct {
	from, to int32
	state    *save.State
}

// part returns a job whose progress is one stretch of this one's.
func (j Job) part(from, to float64) Job {
	whole := j.Progress
	j.Progress = func(share float64) { whole(from + share*(to-from)) }
	return j
}

// columnsOf cuts a box into its columns of chunks, and reports progress through them until the job ends.
func (j Job) columnsOf(box patch.Box) iter.Seq[patch.Box] {
	return func(yield func(patch.Box) bool) {
		floor := box
		floor.Max.Y = floor.Min.Y
		done := 0
		for _, piece := range floor.Pieces(0) {
			if piece.Max.Y = box.Max.Y; j.Context.Err() != nil || !yield(piece) {
				return
			}
			done++
			j.Progress(float64(done) / float64(floor.Chunks()))
		}
	}
}

// write makes the layers of a box from the spans that each column is given, which must rise. It stops at the reader's first error.
func (j Job) write(box patch.Box, r *reader, column func(x, z int32, into []span) []span) (patch.Layers, error) {
	if err := check(box); err != nil {
		return nil, err
	}
	layers, lowest := patch.Layers{}, box.Min.Chunk(0).Y
	writers := make([]save.GridWriter, box.Max.Chunk(0).Y-lowest+1)
	var spans []span
	for piece := range j.columnsOf(box) {
		for x, z := range eachColumn(piece) {
			spans = column(x, z, spans[:0])
			for _, s := range spans {
				for y, end := max(s.from, box.Min.Y), min(s.to, box.Max.Y+1); y < end && s.state != nil; {
					w, next := &writers[y>>world.ChunkShift-lowest], min(end, y|(world.ChunkSize-1)+1)
					w.SkipTo(save.CellIndex(world.Pos{X: x, Y: y, Z: z}.Cell(0)))
					w.Append(save.Entry{State: s.state}, int(next-y))
					y = next
				}
			}
		}
		if r != nil && r.err != nil {
			return nil, r.err
		}
		key := piece.Min.Chunk(0)
		for i := range writers {
			if grid := writers[i].Finish(); !grid.Empty() {
				layers[key] = grid
			}
			key.Y++
		}
	}
	return layers, j.Context.Err()
}

// eachColumn yields the x and z of a box in the order of a grid.
func eachColumn(box patch.Box) iter.Seq2[int32, int32] {
	return func(yield func(x, z int32) bool) {
		for z := box.Min.Z; z <= box.Max.Z; z++ {
			for x := box.Min.X; x <= box.Max.X; x++ {
				if !yield(x, z) {
					return
				}
			}
		}
	}
}

var wholeWorld = patch.Box{
	Min: world.Pos{X: -world.MaxXZ, Y: world.MinY, Z: -world.MaxXZ}, Max: world.Pos{X: world.MaxXZ, Y: world.MaxY, Z: world.MaxXZ},
}

// inWorld returns the part of a box that lies in the world, given that some does.
func inWorld(box patch.Box) patch.Box {
	low, high := wholeWorld.Min, wholeWorld.Max
	return patch.Box{
		Min: world.Pos{X: max(box.Min.X, low.X), Y: max(box.Min.Y, low.Y), Z: max(box.Min.Z, low.Z)},
		Max: world.Pos{X: min(box.Max.X, high.X), Y: min(box.Max.Y, high.Y), Z: min(box.Max.Z, high.Z)},
	}
}

// check refuses a box that is too large, or that would lose blocks over the edge of the world.
func check(box patch.Box) error {
	if box.Min.Valid() && box.Max.Valid() {
		return checkCount(box.Chunks())
	}
	return &problem.Error{
		Code: "out-of-world", Message: fmt.Sprintf("the blocks from %v to %v reach outside the world", box.Min, box.Max), BadInput: true,
		Expected: fmt.Sprintf("blocks from %v to %v", wholeWorld.Min, wholeWorld.Max), Hint: fmt.Sprintf("keep between heights %d and %d", world.MinY, world.MaxY),
	}
}

func checkCount(chunks int64) error {
	if chunks <= MaxChunks {
		return nil
	}
	return &problem.Error{
		Code: "edit-too-large", Message: fmt.Sprintf("that reaches into %d chunks, and one step may change %d", chunks, MaxChunks), BadInput: true,
		Expected: fmt.Sprintf("at most %d chunks of %d³ blocks", MaxChunks, world.ChunkSize), Hint: "do it in smaller parts",
	}
}

// Size returns the number of blocks along each edge of a box.
func Size(box patch.Box) world.Pos {
	return world.Pos{X: box.Max.X - box.Min.X + 1, Y: box.Max.Y - box.Min.Y + 1, Z: box.Max.Z - box.Min.Z + 1}
}

// BoxAt returns the box of a size whose lowest corner is given.
func BoxAt(corner, size world.Pos) patch.Box {
	return patch.Box{Min: corner, Max: corner.Add(size).Add(world.Pos{X: -1, Y: -1, Z: -1})}
}

func grown(box patch.Box, wide, high int32) patch.Box {
	return patch.Box{Min: box.Min.Add(world.Pos{X: -wide, Y: -high, Z: -wide}), Max: box.Max.Add(world.Pos{X: wide, Y: high, Z: wide})}
}
