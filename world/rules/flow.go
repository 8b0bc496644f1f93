package rules

import (
	"maps"
	"slices"
	"time"

	"github.com/yonder/yonder/world"
)

// FlowTick is the time from one tick of a Flow to the next.
const FlowTick = 250 * time.Millisecond

const (
	// maxTickBlocks is how many blocks one tick looks at. The rest wait their turn.
	maxTickBlocks = 2048
	// A flood spreads at most maxFloodSteps from its edit, and into maxFloodBlocks in all. Draining has no such limit, since it must end.
	maxFloodSteps  = 128
	maxFloodBlocks = 16_384
)

// Flow moves the water and lava near a player's edits. Liquid that no edit has
// disturbed stays as it is. The zero value is at rest, and belongs to one goroutine.
type Flow struct {
	queue  []world.Pos
	steps  map[world.Pos]int // For each place in the queue, how much farther liquid may spread from there.
	budget int
	ticks  int
}

// Disturb makes the coming ticks look at what lies within two blocks of some changes.
func (f *Flow) Disturb(changes []Change) {
	f.budget = maxFloodBlocks
	for _, c := range changes {
		for _, side := range allSides {
			f.wakeAround(beside(c.Pos, side), maxFloodSteps)
		}
	}
}

// Moving reports whether a tick may change anything.
func (f *Flow) Moving() bool { return len(f.queue) > 0 }

// Clone returns a flow that will go on from where this one is now.
func (f *Flow) Clone() Flow {
	return Flow{slices.Clone(f.queue), maps.Clone(f.steps), f.budget, f.ticks}
}

func (f *Flow) wakeAround(pos world.Pos, steps int) {
	f.wake(pos, steps)
	for _, side := range allSides {
		f.wake(beside(pos, side), steps)
	}
}

func (f *Flow) wake(pos world.Pos, steps int) {
	if f.steps == nil {
		f.steps = map[world.Pos]int{}
	}
	before, queued := f.steps[pos]
	if f.steps[pos] = max(before, steps); !queued {
		f.queue = append(f.queue, pos)
	}
}

// Tick returns the changes of one step. The caller makes them before the next.
func (f *Flow) Tick(blocks Blocks) []Change {
	type move struct {
		pos   world.Pos
		to    *block
		steps int
	}
	e, due := newEdit(blocks), f.queue[:min(len(f.queue), maxTickBlocks)]
	f.queue, f.ticks = slices.Clone(f.queue[len(due):]), f.ticks+1
	// Every block answers to the world as it was, so that the order does not matter.
	var moves []move
	for _, pos := range due {
		from, to, steps := e.at(pos), e.flowed(pos), f.steps[pos]
		delete(f.steps, pos)
		switch pace := max(from.pace, to.pace, 1); {
		case to.equals(from):
		case f.ticks%pace != 0 && (to.Liquid || !to.Solid):
			f.wake(pos, steps)
		case to.volume() <= from.volume():
			moves = append(moves, move{pos, to, steps})
		case steps > 0 && f.budget > 0:
			moves, f.budget = append(moves, move{pos, to, steps - 1}), f.budget-1
		}
	}
	for _, m := range moves {
		e.set(m.pos, m.to)
		f.wakeAround(m.pos, m.steps)
	}
	return e.finish()
}

// volume orders blocks by how much liquid they hold.
func (b *block) volume() int {
	switch kind, depth := b.liquid(); {
	case kind == nil:
		return 0
	case depth == source:
		return falling + 1
	default:
		return falling - depth%falling
	}
}
