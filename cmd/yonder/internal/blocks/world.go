package blocks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	// MaxFillChunks bounds a fill: 34 billion blocks as a cube, or a floor 32,768 wide.
	MaxFillChunks = 1 << 20
	// A fill goes a chunk of this level at a time, so that neighbours share their coarse levels.
	fillPieceLevel  = 4
	fillBatchChunks = 1 << 14
	// A commit's cost follows the chunks that its lines reach. It is sized to take about this long.
	commitTime         = 500 * time.Millisecond
	fewestCommitChunks = 128
	mostCommitChunks   = 4096
)

// Author is the author of a script's edits in a world of its own machine.
const Author = "script"

// World is a world that is open to a script.
type World struct{ *actors.World }

// Store applies a batch, and returns once it is durable. It is not given up half-way if the script is interrupted.
func (w *World) Store(batch actors.Batch) error {
	const overloadPause = 20 * time.Millisecond
	for batch.Author = Author; ; time.Sleep(overloadPause) {
		pending, err := w.Apply(batch)
		if err == nil {
			err = pending.Durable(context.Background())
		}
		if refusal, refused := errors.AsType[*actors.Refusal](err); !refused || refusal.Reason != actors.Overload {
			return err
		}
	}
}

// Block is one answer of Get.
type Block struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
	Z int32 `json:"z"`
	// Name has no properties, and State has them all.
	Name  string `json:"name"`
	State string `json:"state"`
}

// Get reads lines of X Y Z, and answers each batch of them as it arrives.
func (w *World) Get(ctx context.Context, in io.Reader, answer func([]Block) error) error {
	return eachBatch(ctx, in, func(lines []line) (err error) {
		positions := make([]world.Pos, 0, len(lines))
		for _, l := range lines {
			if l.text == "" {
				continue
			}
			pos, fault := parsePos(l.text)
			if fault != nil {
				err = l.blame(fault)
				break
			}
			positions = append(positions, pos)
		}
		states, failure := w.States(context.WithoutCancel(ctx), positions...)
		found := make([]Block, len(states))
		for i, state := range states {
			name, _, _ := strings.Cut(state, "[")
			found[i] = Block{positions[i].X, positions[i].Y, positions[i].Z, name, state}
		}
		return cmp.Or(answer(found), failure, err)
	})
}

// Set reads lines of X Y Z NAME, and calls saved each time that the first so
// many are durable. It stops at a bad line, having saved those before it.
func (w *World) Set(ctx context.Context, in io.Reader, saved func(lines int)) error {
	p := changeParser{states: map[string]*save.State{}, mostChunks: 2 * fewestCommitChunks}
	return eachBatch(ctx, in, func(lines []line) error {
		for len(lines) > 0 {
			start := time.Now()
			changes, taken, fault := p.parse(lines)
			if taken == 0 {
				return fault
			}
			if err := w.Store(actors.Batch{Blocks: changes}); err != nil {
				return err
			}
			if saved(lines[taken-1].number); fault != nil {
				return fault
			}
			if lines = lines[taken:]; len(lines) > 0 {
				fitting := int(commitTime * time.Duration(p.mostChunks) / max(time.Since(start), 1))
				p.mostChunks = min(max(fitting, fewestCommitChunks), 2*p.mostChunks, mostCommitChunks)
			}
		}
		return nil
	})
}

type changeParser struct {
	states     map[string]*save.State // By the text that named them.
	mostChunks int
}

// parse reads lines until one is bad, or would reach into a chunk too many.
func (p *changeParser) parse(lines []line) (changes []actors.BlockEdit, taken int, err error) {
	chunks := map[world.ChunkKey]bool{}
	for i, l := range lines {
		if l.text == "" {
			continue
		}
		pos, name, fault := cutPos(l.text)
		state := p.states[name]
		if fault == nil && state == nil {
			state, fault = parseState(name)
			p.states[name] = state
		}
		if fault != nil {
			return changes, i, l.blame(fault)
		}
		if chunks[pos.Chunk(0)] = true; len(chunks) > p.mostChunks {
			return changes, i, nil
		}
		changes = append(changes, actors.BlockEdit{Pos: pos, State: state.Text})
	}
	return changes, len(lines), nil
}

// CheckFill refuses a box that is too large.
func CheckFill(box patch.Box) error {
	if box.Chunks() <= MaxFillChunks {
		return nil
	}
	return badInput("fill-too-large", fmt.Sprintf("the box reaches into %d chunks", box.Chunks()), fmt.Sprintf("%v to %v", box.Min, box.Max),
		fmt.Sprintf("at most %d chunks of %d³ blocks", MaxFillChunks, world.ChunkSize), "fill it in smaller boxes")
}

// Fill sets every block of a box. A large one is saved in parts, each whole at
// every level, so a fill that was cut short is finished by repeating it.
func (w *World) Fill(ctx context.Context, box patch.Box, state *save.State) error {
	var part actors.Batch
	var chunks int64
	for _, piece := range box.Pieces(fillPieceLevel) {
		if chunks >= fillBatchChunks {
			if err := cmp.Or(w.Store(part), ctx.Err()); err != nil {
				return err
			}
			part, chunks = actors.Batch{}, 0
		}
		part.Boxes, chunks = append(part.Boxes, actors.BoxEdit{Box: piece, State: state.Text}), chunks+piece.Chunks()
	}
	return w.Store(part)
}
