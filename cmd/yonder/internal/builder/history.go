package builder

import (
	"slices"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/world/rules"
)

// maxMoments is how many undos can put a flood back in motion. Older ones leave it standing as it was.
const maxMoments = 256

// moment is a player's newest step, and the liquids that are still moving.
//
// Whatever flows is part of the newest step, whichever set it going. So an undo puts
// back exactly the world that the player saw before that step, water and all.
type moment struct {
	step uint64
	flow rules.Flow
}

// history shadows the world's own, which knows nothing of what was moving.
type history struct {
	moment
	past, undone []moment
}

// commit makes a batch one step, and reports whether it changed anything.
func (w *worker) commit(batch actors.Batch) (changed bool, err error) {
	step, err := w.apply(batch)
	if step != 0 {
		w.past = append(slices.Delete(w.past, 0, max(len(w.past)+1-maxMoments, 0)), moment{w.step, w.flow.Clone()})
		w.step, w.undone, w.aimedAt = step, nil, time.Time{}
		w.aim.Forget()
	}
	return step != 0, err
}

// retrace undoes or redoes a step, and reports whether there was one.
func (w *worker) retrace(redo bool) (done bool, err error) {
	step, err := w.undo(redo)
	if step == 0 {
		return false, err
	}
	from, to := &w.past, &w.undone
	if redo {
		from, to = to, from
	}
	*to, w.moment, w.aimedAt = append(*to, w.moment), moment{}, time.Time{}
	if last := len(*from) - 1; last >= 0 {
		w.moment, *from = (*from)[last], (*from)[:last]
	}
	if w.aim.Forget(); redo {
		w.step = step
	}
	return true, nil
}

// tickFlow stops the liquids if the world cannot be read or refuses them. The player's next click will say why.
func (w *worker) tickFlow() {
	blocks := w.blocks()
	changes := w.flow.Tick(blocks.at)
	err := blocks.err
	if len(changes) > 0 && err == nil {
		batch := batchOf(changes)
		batch.PartOf = w.step
		_, err = w.apply(batch)
	}
	if err != nil {
		w.flow = rules.Flow{}
	}
}
