package blocks

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
)

const (
	memoryBytes = 64 << 20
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

// World is a world that is open to a script.
type World struct {
	loader  cache.Loader
	edits   *patch.Editor
	terrain *gen.Worker // Nil for an imported world.
}

// Open prepares a save, which may be nil for a throwaway world, and its
// generator, which is nil for an imported one.
func Open(s *save.Save, generator *gen.Generator) (w *World, err error) {
	w = &World{loader: cache.Loader{Save: s}}
	var edited []world.ChunkKey
	if s != nil {
		if edited, err = s.EditedChunks(); err != nil {
			return nil, err
		}
	}
	if generator != nil {
		w.terrain = generator.NewWorker()
	}
	w.edits = patch.NewEditor(edited, &w.loader)
	w.loader.Memory, err = cache.NewMemory(memoryBytes)
	return w, err
}

// Close frees the world's memory. The save stays open.
func (w *World) Close() { w.loader.Memory.Close() }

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
		found := make([]Block, 0, len(lines))
		for _, l := range lines {
			if l.text == "" {
				continue
			}
			pos, fault := parsePos(l.text)
			if fault != nil {
				err = l.blame(fault)
				break
			}
			var state *save.State
			if state, err = w.stateAt(pos); err != nil {
				break
			}
			found = append(found, Block{pos.X, pos.Y, pos.Z, state.Name(), state.Text})
		}
		return cmp.Or(answer(found), err)
	})
}

func (w *World) stateAt(pos world.Pos) (*save.State, error) {
	if edit, err := w.edits.At(pos); edit.State != nil || err != nil {
		return edit.State, err
	}
	key := pos.Chunk(0)
	if w.terrain == nil {
		grid, err := w.loader.LandGrid(key)
		if err != nil {
			return nil, err
		}
		return cmp.Or(grid.At(pos.Cell(0)).State, save.StateOf("air")), nil
	}
	chunk := w.loader.Memory.Chunk(key, 0).Chunk
	if chunk == nil {
		chunk = w.terrain.Generate(key)
		w.loader.Memory.PutChunk(key, 0, cache.Surveyed{Chunk: chunk})
	}
	return save.StateOf(chunk.At(pos.Cell(0)).Block().State()), nil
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
			if _, err := w.edits.Set(changes...); err != nil {
				return err
			}
			if err := w.commit(); err != nil {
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
func (p *changeParser) parse(lines []line) (changes []patch.Change, taken int, err error) {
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
		changes = append(changes, patch.Change{Pos: pos, State: state})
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
	var pieces []patch.Box
	var chunks int64
	flush := func() error {
		if _, err := w.edits.Fill(state, pieces...); err != nil {
			return err
		}
		pieces, chunks = pieces[:0], 0
		return w.commit()
	}
	for _, piece := range box.Pieces(fillPieceLevel) {
		if chunks >= fillBatchChunks {
			if err := cmp.Or(flush(), ctx.Err()); err != nil {
				return err
			}
		}
		pieces, chunks = append(pieces, piece), chunks+piece.Chunks()
	}
	return flush()
}

func (w *World) commit() error {
	if _, err := w.edits.Coarsen(); err != nil {
		return err
	}
	dirty := w.edits.Unsaved()
	if err := w.loader.Save.Commit(&save.Batch{Records: patch.Records(dirty)}); err != nil {
		return err
	}
	w.loader.Memory.PutEdits(dirty)
	w.edits.Saved(dirty)
	return nil
}
