package builder

import (
	"context"
	"slices"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/player"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/rules"
)

// predictionTime outlasts an edit's way back into the nearby chunks, and ends a prediction that turned out wrong.
const predictionTime = 2 * time.Second

// click breaks, uses or places a block. The rules run twice: here on the cells that are drawn, so that the
// next click and the next step meet the result at once, and then on the worker with the exact states.
func (b *Builder) click(p *player.Player, action input.Action, repeat bool) {
	hit, aimed := p.Aim()
	if action == input.Place {
		hit, aimed = p.AimPastLiquid()
	}
	if !aimed {
		return
	}
	nearby, held := b.Nearby(), p.Held()
	click := rules.Click{Pos: hit.Pos, Face: hit.Face, Within: hit.Within, Yaw: p.Yaw, Pitch: p.Pitch}
	drawn := func(pos world.Pos) string { return stateDrawn(nearby.Cell(pos)) }
	rule, placing := func(blocks rules.Blocks) []rules.Change { return rules.Break(blocks, click.Pos) }, false
	switch {
	case action == input.Break:
	case p.Sneaking() || rules.Use(drawn, click) == nil:
		rule, placing = func(blocks rules.Blocks) []rules.Change { return rules.Place(blocks, click, held) }, true
	case repeat: // A door would swing to and fro.
		return
	default:
		rule = func(blocks rules.Blocks) []rules.Change { return rules.Use(blocks, click) }
	}
	changes := rule(drawn)
	if len(changes) == 0 || placing && slices.ContainsFunc(changes, func(c rules.Change) bool { return traps(p, nearby, c) }) {
		return
	}
	made := new(outcome)
	if b.ask(b.worker.context, "", func(_ context.Context, w *worker) error {
		err := w.applyRule(rule)
		w.then(func() { made.answered, made.refused = true, err != nil })
		return err
	}) {
		b.predicted.add(changes, made)
	}
}

func stateDrawn(cell world.Cell, loaded bool) string {
	switch state := cell.Exact().State(); {
	case !loaded:
		return ""
	case !cell.Flooded() || cell.Info().Flooded:
		return state
	case state == cell.Exact().Name():
		return state + "[waterlogged=true]"
	default:
		return state[:len(state)-1] + ",waterlogged=true]"
	}
}

func traps(p *player.Player, nearby *world.Nearby, c rules.Change) bool {
	before, _ := nearby.Cell(c.Pos)
	after, _ := world.CellForState(c.State)
	return p.InTheWayOf(c.Pos, after) && !p.InTheWayOf(c.Pos, before)
}

func (w *worker) applyRule(rule func(rules.Blocks) []rules.Change) error {
	blocks := w.blocks()
	changes := rule(blocks.at)
	if len(changes) == 0 || blocks.err != nil {
		return blocks.err
	}
	changed, err := w.commit(batchOf(changes))
	if changed {
		w.flow.Disturb(changes)
	}
	return err
}

type outcome struct{ answered, refused bool }

type prediction struct {
	*outcome
	cell world.Cell
	age  time.Duration // Since the answer.
}

// predictions holds the cells that clicks have changed and the nearby chunks do not yet show.
type predictions struct{ cells map[world.Pos]*prediction }

func (p *predictions) add(changes []rules.Change, made *outcome) {
	if p.cells == nil {
		p.cells = map[world.Pos]*prediction{}
	}
	for _, c := range changes {
		cell, _ := world.CellForState(c.State)
		p.cells[c.Pos] = &prediction{outcome: made, cell: cell}
	}
}

func (p *predictions) show(nearby *world.Nearby) {
	for pos, predicted := range p.cells {
		nearby.Foresee(pos, predicted.cell)
	}
}

func (p *predictions) expire(nearby *world.Nearby, elapsed time.Duration) {
	if len(p.cells) == 0 {
		return
	}
	nearby.ForgetForeseen()
	for pos, predicted := range p.cells {
		if !predicted.answered {
			continue
		}
		actual, _ := nearby.Cell(pos)
		if predicted.refused || actual.WithTint(0) == predicted.cell.WithTint(0) || predicted.age > predictionTime {
			delete(p.cells, pos)
		}
		predicted.age += elapsed
	}
	p.show(nearby)
}

func (p *predictions) forget(nearby *world.Nearby) {
	clear(p.cells)
	nearby.ForgetForeseen()
}
