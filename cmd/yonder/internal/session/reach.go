package session

import (
	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
)

// PlayerAuthor is the author of the edits that are made in the window.
const PlayerAuthor = "player"

// Reach is the part of a world that the player can touch: the cells round them,
// and the way to change them. It needs no device, and belongs to the main thread.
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

// Nearby returns the cells, with the player's own edits in them from the moment that they are made.
func (r *Reach) Nearby() *world.Nearby { return r.Cells() }

// Edit sets one block. The world's SaveStatus tells the player of a refusal.
func (r *Reach) Edit(pos world.Pos, state string) bool {
	_, err := r.Apply(actors.Batch{Author: PlayerAuthor, Blocks: []actors.BlockEdit{{Pos: pos, State: state}}})
	return err == nil
}

// Undo takes back the player's last step.
func (r *Reach) Undo() bool {
	_, err := r.World.Undo(PlayerAuthor)
	return err == nil
}

// Redo takes back the player's last undo.
func (r *Reach) Redo() bool {
	_, err := r.World.Redo(PlayerAuthor)
	return err == nil
}
