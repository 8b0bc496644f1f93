package player

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/physics"
)

const (
	reachBlocks = 8
	repeatDelay = 300 * time.Millisecond
	repeatPace  = 180 * time.Millisecond
)

// repeat makes a held key act again and again.
type repeat struct {
	action input.Action
	armed  bool
	next   time.Duration // Zero until the frame of the press is over, however long that frame was.
}

func (r *repeat) due(held bool, now time.Duration) bool {
	r.armed = r.armed && held
	switch {
	case r.next == 0:
		r.next = now + repeatDelay
	case r.armed && now >= r.next:
		r.next = now + repeatPace
		return true
	}
	return false
}

func (p *Player) aim() (physics.Hit, bool) {
	view := render.View{Yaw: p.Yaw, Pitch: p.Pitch}
	return physics.Pick(p.world.Nearby(), p.body.Eye(), view.Forward(), reachBlocks)
}

func (p *Player) edit(action input.Action) {
	hit, aimed := p.aim()
	switch {
	case action == input.Undo:
		p.world.Undo()
	case action == input.Redo:
		p.world.Redo()
	case !aimed:
	case action == input.Place:
		p.place(hit)
	case hit.Cell.Flooded():
		p.set(hit.Pos, world.MustBlock("water"))
	default:
		p.set(hit.Pos, world.Air)
	}
}

func (p *Player) set(pos world.Pos, block world.Block) { p.world.Edit(pos, block.State()) }

func (p *Player) place(hit physics.Hit) {
	pos, cell := hit.Place(), oriented(p.Held(), hit, p.Yaw)
	there, loaded := p.world.Nearby().Cell(pos)
	free := there.Block() == world.Air || there.Block().Info().Replaceable
	if loaded && free && pos.Valid() && !p.body.InTheWayOf(pos, cell) {
		p.set(pos, cell.Block())
	}
}

// oriented turns a block to suit where it is put: a log lies along the side's
// normal, stairs climb away from the player, and anything else faces them.
func oriented(block world.Block, hit physics.Hit, yaw float64) world.Cell {
	quarters := int(math.Round(yaw / (math.Pi / 2)))
	if !strings.HasSuffix(block.Name(), "_stairs") {
		quarters += 2
	}
	half := "bottom"
	if hit.Face == world.Down || hit.Face != world.Up && hit.Within[1] > 0.5 {
		half = "top"
	}
	cell, _ := world.CellForState(fmt.Sprintf("%s[axis=%c,facing=%s,half=%s,type=%[4]s]",
		block.Name(), "xyz"[hit.Face/2], [4]string{"north", "east", "south", "west"}[quarters&3], half))
	return cell
}

// pick takes the block aimed at in hand, from the slot that has it already if one does.
func (p *Player) pick() {
	hit, aimed := p.aim()
	if !aimed {
		return
	}
	block, _ := world.BlockByName(hit.Cell.Block().Name())
	if slot := slices.Index(p.Hotbar[:], block); slot >= 0 {
		p.Slot = slot
	}
	p.Hotbar[p.Slot] = block
}
