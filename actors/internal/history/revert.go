package history

import (
	"cmp"
	"fmt"

	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

// ErrTooLarge refuses to take back more chunks than one step can hold.
var ErrTooLarge = fmt.Errorf("it would change more than %d chunks at once", wire.MostChunks)

// layersOf returns what an Apply lays, and for an undo or a redo the step that it takes off a stack.
func (h *History) layersOf(m *messages.Apply, s stacks, edits *patch.Editor) (layers patch.Layers, undone *wire.Step, err error) {
	var steps []save.Step
	switch m.Action {
	case messages.ActionUndo:
		steps, undone, err = h.withParts(m, s.undo)
	case messages.ActionRedo:
		steps, undone, err = h.withParts(m, s.redo)
	case messages.ActionRollback:
		steps, err = h.find(save.StepQuery{Author: &m.Target, Since: m.Since})
	default:
		return m.Layers, nil, nil
	}
	if err == nil {
		layers, err = revert(steps, edits)
	}
	return layers, undone, err
}

// withParts returns a step and its later parts, newest first, or none if it is too old.
func (h *History) withParts(m *messages.Apply, number uint64) (steps []save.Step, first *wire.Step, err error) {
	if number == 0 {
		return nil, nil, nil
	}
	found, err := h.find(save.StepQuery{From: number, To: number, Since: m.Since})
	if len(found) == 0 || err != nil {
		return nil, nil, err
	}
	if first, err = decode(&found[0]); err != nil {
		return nil, nil, err
	}
	steps, err = h.find(save.StepQuery{Author: &m.Author, From: number, PartOf: number})
	return append(steps, found[0]), first, err
}

// revert returns the layers that take back some steps, which are newest first.
func revert(steps []save.Step, edits *patch.Editor) (patch.Layers, error) {
	now, grids := patch.Layers{}, patch.Layers{}
	reverted := map[[3]*save.Grid]*save.Grid{} // A fill repeats the same few.
	for i := range steps {
		before, after, err := layersIn(&steps[i])
		if err != nil {
			return nil, err
		}
		for key := range after {
			if now[key] == nil {
				if now[key], err = edits.Grid(key); err != nil {
					return nil, err
				}
			}
			three := [3]*save.Grid{cmp.Or(grids[key], now[key]), cmp.Or(before[key], save.EmptyGrid()), after[key]}
			if reverted[three] == nil {
				reverted[three] = patch.Revert(three[0], three[1], three[2])
			}
			grids[key] = reverted[three]
		}
		if len(grids) > wire.MostChunks {
			return nil, ErrTooLarge
		}
	}
	diffs := map[[2]*save.Grid]*save.Grid{}
	for key, grid := range grids {
		pair := [2]*save.Grid{now[key], grid}
		if diffs[pair] == nil {
			diffs[pair] = patch.Diff(now[key], grid)
		}
		grids[key] = diffs[pair]
	}
	return grids, nil
}

func layersIn(step *save.Step) (before, after patch.Layers, err error) {
	record, err := decode(step)
	if err == nil {
		before, err = record.Before.Layers(nil)
	}
	if err == nil {
		after, err = record.After.Layers(nil)
	}
	return before, after, err
}
