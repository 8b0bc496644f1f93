package builder

import (
	"context"
	"fmt"

	"github.com/yonder/yonder/cmd/yonder/internal/tools"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
	"github.com/yonder/yonder/world/save"
)

const errNoSelection = hint("Select two corners first.")

func (w *worker) setCorner(second bool, pos world.Pos) {
	w.publish(func(s *Status) {
		if second || !s.Selected {
			s.Corners[1] = pos
		}
		if !second || !s.Selected {
			s.Corners[0] = pos
		}
		s.Selected = true
	})
}

// SetCorner moves the first or the second corner of the selection to a valid place.
func (b *Builder) SetCorner(second bool, pos world.Pos) {
	b.ask(b.toolContext, "", func(_ context.Context, w *worker) error {
		w.setCorner(second, pos)
		return nil
	})
}

// withSelection queues a job for the selection as it will be once the jobs before it are done.
func (b *Builder) withSelection(title string, run func(context.Context, *worker, patch.Box) error) {
	b.ask(b.toolContext, title, func(ctx context.Context, w *worker) error {
		if !w.status.Selected {
			return errNoSelection
		}
		return run(ctx, w, w.status.Selection())
	})
}

func (b *Builder) operate(title string, op func(patch.Box) tools.Operation) {
	b.withSelection(title, func(ctx context.Context, w *worker, box patch.Box) error { return w.operate(ctx, op(box)) })
}

// Fill sets every block of the selection.
func (b *Builder) Fill(with world.Block) {
	b.operate("Fill", func(box patch.Box) tools.Operation { return tools.Fill(box, save.StateOf(with.Name())) })
}

// Walls sets the selection's four upright sides.
func (b *Builder) Walls(with world.Block) {
	b.operate("Walls", func(box patch.Box) tools.Operation { return tools.Walls(box, save.StateOf(with.Name())) })
}

// Hollow empties what is in the selection, and leaves its shell.
func (b *Builder) Hollow() { b.operate("Hollow", tools.Hollow) }

// Replace changes the selection's blocks of a typed name, or if that is empty all but air.
func (b *Builder) Replace(name string, with world.Block) error {
	if name != "" {
		state, err := blockstate.Parse(name)
		if err != nil {
			return err
		}
		name = save.StateOf(state).Cell.Exact().Name()
	}
	b.operate("Replace", func(box patch.Box) tools.Operation { return tools.Replace(box, name, save.StateOf(with.Name())) })
	return nil
}

// Stack repeats the selection beyond one of its sides.
func (b *Builder) Stack(side world.Face, copies int32) {
	b.operate("Stack", func(box patch.Box) tools.Operation { return tools.Stack(box, side, copies) })
}

// Move takes the selection, and its blocks, towards one side.
func (b *Builder) Move(side world.Face, blocks int32) {
	b.withSelection("Move", func(ctx context.Context, w *worker, box patch.Box) error {
		err := w.operate(ctx, tools.Move(box, side, blocks))
		if err == nil {
			moved := tools.Moved(patch.Box{Min: w.status.Corners[0], Max: w.status.Corners[1]}, side, blocks)
			w.publish(func(s *Status) { s.Corners = [2]world.Pos{moved.Min, moved.Max} })
		}
		return err
	})
}

// Grow moves one side of the selection outwards, or by a negative number inwards as far as the other.
func (b *Builder) Grow(side world.Face, blocks int32) {
	b.withSelection("", func(_ context.Context, w *worker, _ patch.Box) error {
		corners, n := w.status.Corners, side.Normal()
		outwards := func(p world.Pos) int32 { return p.X*n.X + p.Y*n.Y + p.Z*n.Z }
		outer, depth := 1, outwards(corners[1])-outwards(corners[0])
		if depth < 0 {
			outer, depth = 0, -depth
		}
		moved := tools.Moved(patch.Box{Min: corners[outer]}, side, max(blocks, -depth)).Min
		if !moved.Valid() {
			return hint(fmt.Sprintf("%v is outside the world.", moved))
		}
		w.setCorner(outer == 1, moved)
		return nil
	})
}
