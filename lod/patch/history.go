package patch

// maxUndoSteps is how far back a History goes.
const maxUndoSteps = 1 << 14

// History makes single changes that can be undone and redone. It remembers the
// edit that a block had, not the block, so undoing a first edit uncovers the
// generated or imported block exactly as it was. The zero value is ready.
// A running world keeps a history of its own, by author and in its save.
type History struct{ undo, redo []Change }

// Do makes a change, and forgets what could be redone.
func (h *History) Do(e *Editor, c Change) (Delta, error) {
	delta, back, err := swap(e, c)
	if len(delta.Changed) > 0 {
		h.undo, h.redo = append(h.undo[max(0, len(h.undo)+1-maxUndoSteps):], back), nil
	}
	return delta, err
}

// Undo takes back the last change, if there is one.
func (h *History) Undo(e *Editor) (Delta, error) { return step(e, &h.undo, &h.redo) }

// Redo makes the last undone change again, if there is one.
func (h *History) Redo(e *Editor) (Delta, error) { return step(e, &h.redo, &h.undo) }

func step(e *Editor, from, to *[]Change) (Delta, error) {
	last := len(*from) - 1
	if last < 0 {
		return Delta{}, nil
	}
	delta, back, err := swap(e, (*from)[last])
	if err == nil {
		*from, *to = (*from)[:last], append(*to, back)
	}
	return delta, err
}

// swap makes a change and returns its inverse.
func swap(e *Editor, c Change) (delta Delta, back Change, err error) {
	if back, err = e.At(c.Pos); err == nil {
		delta, err = e.Set(c)
	}
	return delta, back, err
}
