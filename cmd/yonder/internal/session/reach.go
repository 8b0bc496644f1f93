package session

import (
	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
)

// PlayerAuthor is the author of the edits that are made in the window.
const PlayerAuthor = "player"

// Reach is the part of a world that the player can touch: the cells round them.
// It needs no device, and belongs to the main thread.
type Reach struct {
	*actors.Area
	World *actors.World
}

func boxAround(eye world.Pos) patch.Box {
	const marginBlocks = world.ChunkSize // Nearly half a second of the fastest fall.
	margin := world.Pos{X: marginBlocks, Y: marginBlocks, Z: marginBlocks}
	return patch.Box{Min: eye.Add(world.Pos{X: -margin.X, Y: -margin.Y, Z: -margin.Z}), Max: eye.Add(margin)}
}

// NewReach starts to load the cells round an eye.
func (w *World) NewReach(eye world.Pos) (*Reach, error) {
	area, err := w.Keep(boxAround(eye))
	return &Reach{area, w.World}, err
}

// Follow keeps the cells round an eye loaded.
func (r *Reach) Follow(eye world.Pos) { _ = r.Move(boxAround(eye)) } // The box is never too large.
