package actors

import (
	"context"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/save"
)

// MaxBatchChunks is how many chunks one batch may reach into: a cube 1,024 blocks wide.
const MaxBatchChunks = host.MaxBatchChunks

const (
	maxAuthorBytes = 256
	// A batch's boxes may cover its chunks this many times over.
	mostBoxOverlap = 8
)

// Batch is a set of changes that are applied, saved and undone together. Its
// Boxes are laid first, then its Chunks and then its Blocks, each in order.
type Batch struct {
	// Author is whose undo it is a step of. In a joined world that is always the player's.
	Author string
	Boxes  []BoxEdit
	Chunks []ChunkEdit
	Blocks []BlockEdit
	// PartOf, if it is not zero, is an earlier step of the author's. The batch is
	// then undone with that one, as a flood is with the hole that caused it.
	PartOf uint64
}

// BlockEdit sets a block to a state such as "oak_log[axis=x]" or "air".
type BlockEdit struct {
	Pos   world.Pos
	State string
}

// BoxEdit sets every block of a box, whose corners may be in any order.
type BoxEdit struct {
	Box   patch.Box
	State string
}

// ChunkEdit lays a grid over a chunk of level 0, for shapes too large to list. An
// empty entry changes nothing. Its states may be of blocks that Yonder does not know.
type ChunkEdit struct {
	Key  world.ChunkKey
	Grid *save.Grid
}

// Pending is a batch that the world has accepted. Any goroutine may wait on it.
type Pending struct{ inner *host.Pending }

// Applied waits until every later read sees the batch. It returns the batch's
// step in the history, which is zero if it changed nothing. After an error that is
// not the context's, such as a *Refusal or a damaged chunk, none of it was applied.
func (p *Pending) Applied(ctx context.Context) (step uint64, err error) { return p.inner.Applied(ctx) }

// Answered is closed once Applied would not wait.
func (p *Pending) Answered() <-chan struct{} { return p.inner.Answered() }

// Durable waits until the batch would survive a power cut. If the disk fails it returns
// that error, while the world keeps the batch and tries again: call it again to wait for that.
func (p *Pending) Durable(ctx context.Context) error { return p.inner.Durable(ctx) }

// Apply is the one way to change blocks. It never waits. Batches take effect in the
// order of their calls. A *Refusal tells a batch that is wrong from a world that is busy.
func (w *World) Apply(batch Batch) (*Pending, error) {
	layers, err := batch.layers()
	if err != nil {
		return nil, err
	}
	return w.apply(&messages.Apply{Author: batch.Author, Layers: layers, PartOf: batch.PartOf})
}

// Undo takes back an author's last step, if there is one. It leaves alone the blocks that anyone has changed since.
func (w *World) Undo(author string) (*Pending, error) {
	return w.apply(&messages.Apply{Author: author, Action: messages.ActionUndo})
}

// Redo takes back an author's last undo, unless they have made an edit since.
func (w *World) Redo(author string) (*Pending, error) {
	return w.apply(&messages.Apply{Author: author, Action: messages.ActionRedo})
}

func (w *World) apply(m *messages.Apply) (*Pending, error) {
	if len(m.Author) > maxAuthorBytes {
		return nil, host.BadInput("the author's name has more than %d bytes", maxAuthorBytes)
	}
	pending := w.host.NewPending()
	if _, err := w.host.Apply(m, pending); err != nil {
		return nil, err
	}
	return &Pending{pending}, nil
}

func (b *Batch) layers() (patch.Layers, error) {
	layers, states := patch.Layers{}, stateTable{}
	tooLarge := host.BadInput("the batch reaches into more than %d chunks", MaxBatchChunks)
	var alike []patch.Box // Boxes of one state are filled together, so that they share grids.
	var chunks int64
	for i, edit := range b.Boxes {
		box := patch.BoxBetween(edit.Box.Min, edit.Box.Max)
		state, err := states.at(edit.State, box.Min, box.Max)
		if err != nil {
			return nil, err
		}
		if chunks += box.Chunks(); box.Chunks() > MaxBatchChunks || chunks > mostBoxOverlap*MaxBatchChunks {
			return nil, tooLarge
		}
		if alike = append(alike, box); i+1 == len(b.Boxes) || b.Boxes[i+1].State != edit.State {
			layers.Fill(state, alike...)
			alike = nil
		}
	}
	for _, edit := range b.Chunks {
		if err := host.CheckLayer(edit.Key, edit.Grid); err != nil {
			return nil, err
		}
		layers.Add(edit.Key, edit.Grid)
	}
	changes := make([]patch.Change, len(b.Blocks))
	for i, edit := range b.Blocks {
		state, err := states.at(edit.State, edit.Pos)
		if err != nil {
			return nil, err
		}
		changes[i] = patch.Change{Pos: edit.Pos, State: state}
	}
	if layers.Set(changes...); len(layers) > MaxBatchChunks {
		return nil, tooLarge
	}
	return layers, nil
}

// stateTable reads each of a batch's states once.
type stateTable map[string]*save.State

// at returns the state to put at some places, once it has checked both.
func (t stateTable) at(text string, places ...world.Pos) (*save.State, error) {
	for _, pos := range places {
		if !pos.Valid() {
			return nil, host.BadInput("no block can be at %v", pos)
		}
	}
	if t[text] == nil {
		_, known := world.CellForState(text)
		if !known { // A mod's block is unknown, and yet no mistake.
			parsed, err := blockstate.Parse(text)
			known = err == nil && parsed == text
		}
		if !known || len(text) > save.MaxStateBytes {
			return nil, host.BadInput("no block is called %.80q", text)
		}
		t[text] = save.StateOf(text)
	}
	return t[text], nil
}
