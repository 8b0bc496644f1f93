package player

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/physics"
	"github.com/yonder/yonder/world/rules"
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

// Eye returns where the player sees from.
func (p *Player) Eye() world.Point { return p.body.Eye() }

// Forward returns the unit vector that they look along.
func (p *Player) Forward() mgl64.Vec3 { return (&render.View{Yaw: p.Yaw, Pitch: p.Pitch}).Forward() }

// Sneaking reports whether the key to sneak is down.
func (p *Player) Sneaking() bool { return p.down(input.Sneak) }

// InTheWayOf reports whether a cell placed at pos would be inside the player.
func (p *Player) InTheWayOf(pos world.Pos, cell world.Cell) bool { return p.body.InTheWayOf(pos, cell) }

// Aim returns the block within reach that the player would break. With a liquid in hand, that may be a liquid.
func (p *Player) Aim() (physics.Hit, bool) {
	if p.Held().Info().Liquid {
		return physics.PickLiquid(p.world.Nearby(), p.Eye(), p.Forward(), reachBlocks)
	}
	return p.AimPastLiquid()
}

// AimPastLiquid returns the block within reach that the player would build on.
func (p *Player) AimPastLiquid() (physics.Hit, bool) {
	return physics.Pick(p.world.Nearby(), p.Eye(), p.Forward(), reachBlocks)
}

// Take puts a block's kind in hand, from the slot that has it already if one does.
func (p *Player) Take(block world.Block) {
	block = rules.Item(block)
	if slot := slices.Index(p.Hotbar[:], block); slot >= 0 {
		p.Slot = slot
	}
	p.Hotbar[p.Slot] = block
}
