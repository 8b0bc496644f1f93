// Package history records who changed what in a world, and works out undo, redo
// and rollback from that. It starts no goroutines, and belongs to the editor.
//
// Each author has a stack of steps to undo and one to redo. They are linked lists
// within the steps themselves, so the author's last step is all that must be found.
package history

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

const (
	// A world with no save to write to keeps this much in memory.
	mostUnstoredBytes = 32 << 20
	// The authors' stacks are a cache, which is emptied at this size.
	mostRemembered = 1 << 16
	// A batch that is sent again is looked for among this many of its author's steps, and this far before it was first sent.
	resentSearchSteps, clockSlack = 4096, time.Minute
)

// ErrOvertaken answers a batch that is sent again, and was not applied although a later one was.
var ErrOvertaken = errors.New("the link dropped, and later edits have been applied without this one")

// History is the steps of one world.
type History struct {
	save    *save.Save // Nil if steps stay in memory.
	next    uint64
	unsaved []save.Step // Oldest first.
	stacks  map[string]stacks
}

// stacks holds the numbers of the steps that an author's undo and redo would take back.
type stacks struct{ undo, redo uint64 }

// Open returns the history that a writable save holds, or with nil an empty one.
func Open(s *save.Save) (h *History, err error) {
	h = &History{save: s, next: 1, stacks: map[string]stacks{}}
	if s != nil {
		h.next, err = s.NextStep()
	}
	return h, err
}

// Planned is a step that has been worked out, and is not yet made.
type Planned struct {
	// Edit is nil for a batch that has been applied before.
	Edit *patch.Prepared
	// Number is zero if it changes nothing, and so is no step.
	Number uint64

	step   save.Step
	stacks stacks
}

// Plan works out what an Apply does. It changes nothing, so it may be run again.
func (h *History) Plan(m *messages.Apply, edits *patch.Editor, now time.Time) (*Planned, error) {
	if !m.FirstSent.IsZero() {
		if number, err := h.findResent(m); number != 0 || err != nil {
			return &Planned{Number: number}, err
		}
	}
	p := &Planned{stacks: h.stacksOf(m.Author)}
	record := &wire.Step{Action: uint32(m.Action), Session: m.Session, Serial: m.Serial}
	layers, undone, err := h.layersOf(m, p.stacks, edits)
	if err == nil {
		p.Edit, err = edits.Prepare(layers)
	}
	// An undo that others' work has left nothing of is still a step, or the next would be stuck on it.
	if err != nil || len(p.Edit.After) == 0 && undone == nil {
		return p, err
	}
	p.Number = h.next
	switch s := &p.stacks; {
	case m.Action == messages.ActionUndo:
		record.Below, *s = s.redo, stacks{undo: undone.Below, redo: p.Number}
	case m.Action == messages.ActionRedo:
		record.Below, *s = s.undo, stacks{undo: p.Number, redo: undone.Below}
	case m.PartOf == 0:
		record.Below, *s = s.undo, stacks{undo: p.Number}
	}
	record.Undo, record.Redo = p.stacks.undo, p.stacks.redo
	record.Before, record.After = wire.GridsOf(p.Edit.Before), wire.GridsOf(p.Edit.After)
	p.step = save.Step{Number: p.Number, Author: m.Author, Time: now, PartOf: m.PartOf, Data: wire.Encode(record)}
	return p, nil
}

// Record takes in the step that was last planned, once its edit is made.
func (h *History) Record(p *Planned) {
	if len(h.stacks) > mostRemembered {
		clear(h.stacks)
	}
	if p.Number == 0 {
		return
	}
	h.stacks[p.step.Author], h.unsaved, h.next = p.stacks, append(h.unsaved, p.step), p.step.Next()
	for h.save == nil && len(h.unsaved) > 1 && h.UnsavedBytes() > mostUnstoredBytes {
		h.Saved(1)
	}
}

// Unsaved returns the steps that the disk does not have, oldest first.
func (h *History) Unsaved() []save.Step { return slices.Clone(h.unsaved) }

// UnsavedBytes returns their size.
func (h *History) UnsavedBytes() int64 {
	if len(h.unsaved) == 0 {
		return 0
	}
	return int64(h.next - h.unsaved[0].Number)
}

// Saved lets go of the oldest unsaved steps.
func (h *History) Saved(count int) {
	clear(h.unsaved[:count])
	h.unsaved = h.unsaved[count:]
}

// find returns steps from memory and then from the disk, newest first.
func (h *History) find(q save.StepQuery) (steps []save.Step, err error) {
	limit := cmp.Or(q.Limit, math.MaxInt32)
	for i := len(h.unsaved) - 1; i >= 0 && len(steps) < limit; i-- {
		if q.Picks(&h.unsaved[i]) {
			steps = append(steps, h.unsaved[i])
		}
	}
	if h.save == nil || len(steps) == limit {
		return steps, nil
	}
	if q.Limit = limit - len(steps); len(h.unsaved) > 0 { // The disk may have some of them by now.
		q.To = min(cmp.Or(q.To, math.MaxInt64), h.unsaved[0].Number-1)
	}
	saved, err := h.save.Steps(q)
	return append(steps, saved...), err
}

// stacksOf starts afresh for an author whose last step is damaged, so that they can go on building.
func (h *History) stacksOf(author string) stacks {
	if s, known := h.stacks[author]; known {
		return s
	}
	steps, _ := h.find(save.StepQuery{Author: &author, Limit: 1})
	for _, step := range steps {
		if record, err := decode(&step); err == nil {
			return stacks{record.Undo, record.Redo}
		}
	}
	return stacks{}
}

// findResent returns the step of a batch that has been applied before, or zero.
func (h *History) findResent(m *messages.Apply) (number uint64, err error) {
	steps, err := h.find(save.StepQuery{Author: &m.Author, Since: m.FirstSent.Add(-clockSlack), Limit: resentSearchSteps})
	for _, step := range steps {
		switch record, damage := decode(&step); {
		case damage != nil || record.Session != m.Session:
		case record.Serial == m.Serial:
			return step.Number, nil
		case record.Serial > m.Serial:
			err = ErrOvertaken
		default:
			return 0, err
		}
	}
	return 0, err
}

func decode(step *save.Step) (*wire.Step, error) {
	record := new(wire.Step)
	return record, wire.Decode(step.Data, record, math.MaxInt32)
}
