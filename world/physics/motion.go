package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/rules"
)

// Speeds are in blocks a second. A grip is the share of the gap to the wanted
// velocity that would close in a second.
const (
	walkSpeed    = 4.4
	sprintSpeed  = 6.6
	sneakSpeed   = 1.4
	swimSpeed    = 3.0
	climbSpeed   = 2.4
	slideSpeed   = 3.0
	sinkSpeed    = 0.6
	flySpeed     = 12.0
	jumpSpeed    = 9.1 // Clears a block and a quarter.
	fastestFall  = 78.0
	gravity      = 32.0
	crouchSpeed  = 4.0
	sprintFactor = sprintSpeed / walkSpeed

	groundGrip = 16.0
	airGrip    = 3.5
	waterGrip  = 5.0
	flightGrip = 8.0
	dipGrip    = 14.0

	stepHeight = 0.6
	swimDepth  = 0.7 // Water above this height on the body is swum in, which keeps the eye clear of it.

	stepSeconds = float64(step) / 1e9
)

func (p *Player) step(nearby *world.Nearby, in Input) {
	if s := p.space(nearby); s.inside(p.body()) == solid {
		p.shift(s.escape(p.body()))
		p.velocity[1], p.dip = 0, 0
	}
	p.lastEye = p.eye()
	s := p.space(nearby)
	if p.waiting = s.inside(p.body()) == unloaded; p.waiting {
		return
	}
	p.swimming = !p.flying && wet(nearby, p.feet.Add(along(1, swimDepth)))
	sneaking := in.Sneak && !p.flying && !p.swimming
	p.crouch(s, sneaking)
	switch {
	case p.flying:
		p.fly(in)
	case p.swimming:
		p.swim(s, in)
	default:
		p.walk(in)
		p.climb(nearby, in)
	}
	p.move(s, sneaking)
}

func (p *Player) space(nearby *world.Nearby) space { return space{nearby, p.feet.Block, p.flying} }

// crouch lowers the eye, or raises it as far as the ceiling allows.
func (p *Player) crouch(s space, sneaking bool) {
	p.dip -= p.dip * dipGrip * stepSeconds
	if sneaking {
		p.eyeLevel = max(p.eyeLevel-crouchSpeed*stepSeconds, sneakEyeLevel)
		return
	}
	rise, _ := s.sweep(p.body(), 1, min(crouchSpeed*stepSeconds, EyeHeight-p.eyeLevel))
	p.eyeLevel += rise
}

func (p *Player) steer(wanted mgl64.Vec3, grip float64) {
	p.velocity = p.velocity.Add(wanted.Sub(p.velocity).Mul(grip * stepSeconds))
	if p.velocity.Len() < 1e-3 && wanted.Len() == 0 {
		p.velocity = mgl64.Vec3{} // So that a resting camera is exactly still.
	}
}

// freeDirection returns the way to go where up and down are free.
func freeDirection(in Input) mgl64.Vec3 {
	direction := limit(in.Move, 1)
	if in.Jump {
		direction[1]++
	}
	if in.Sneak {
		direction[1]--
	}
	return limit(direction, 1)
}

func (p *Player) fly(in Input) {
	speed := flySpeed
	if in.FlySpeed > 0 {
		speed = in.FlySpeed
	}
	if in.Sprint {
		speed *= 3
	}
	p.steer(freeDirection(in).Mul(min(speed, MaxFlySpeed)), flightGrip)
	if p.feet.Block.Y >= highestFeet {
		p.velocity[1] = min(p.velocity[1], 0)
	}
}

func (p *Player) swim(s space, in Input) {
	wanted := freeDirection(in).Mul(swimSpeed)
	if in.Sprint {
		wanted = wanted.Mul(sprintFactor)
	}
	wanted[1] -= sinkSpeed
	p.steer(wanted, waterGrip)
	if !in.Jump || !p.againstWall || wet(s.nearby, p.feet.Add(along(1, swimDepth+0.1))) {
		return
	}
	// At the surface, leap on to a bank that is level with it or one block higher.
	ahead := p.body().moved(mgl64.Vec3{wanted[0], 0, wanted[2]}.Mul(stepSeconds))
	for rise := swimDepth + 0.2; rise < 2; rise++ {
		if s.inside(ahead.moved(along(1, rise))) == nothing {
			p.velocity[1] = math.Sqrt(2 * gravity * (rise + 0.2))
			return
		}
	}
}

func (p *Player) walk(in Input) {
	speed, grip := walkSpeed, airGrip
	switch {
	case in.Sneak || p.eyeLevel <= sneakEyeLevel+touching:
		speed = sneakSpeed
	case in.Sprint:
		speed = sprintSpeed
	}
	rise := p.velocity[1]
	if p.onGround {
		grip = groundGrip
		if in.Jump {
			rise = jumpSpeed
		}
	}
	p.velocity[1] = 0
	p.steer(limit(mgl64.Vec3{in.Move[0], 0, in.Move[2]}, 1).Mul(speed), grip)
	p.velocity[1] = max(rise-gravity*stepSeconds, -fastestFall)
}

// climb takes the player up a ladder or a vine while they jump or press against a wall. Sneaking holds them still.
func (p *Player) climb(nearby *world.Nearby, in Input) {
	cell, _ := nearby.Cell(p.feet.Block)
	below, _ := nearby.Cell(p.feet.Block.Add(world.Down.Normal()))
	switch {
	case cell == 0 || !rules.Climbable(cell, below):
	case p.onGround && cell.Info().Solid: // On a shut trapdoor.
	case in.Jump || p.againstWall:
		p.velocity[1] = max(p.velocity[1], climbSpeed)
	case in.Sneak && !p.onGround:
		p.velocity[1] = 0
	default:
		p.velocity[1] = max(p.velocity[1], -slideSpeed)
	}
}

// move carries the body along its velocity, and stops what runs into something.
func (p *Player) move(s space, sneaking bool) {
	body, wanted := p.body(), p.velocity.Mul(stepSeconds)
	if sneaking && p.onGround && wanted[1] <= 0 {
		wanted = keepOnLedge(s, body, wanted)
	}
	moved, stops := s.slide(body, wanted)
	p.onGround = stops[1] == solid && wanted[1] < 0
	if (p.onGround || p.swimming) && !p.flying && (stops[0] == solid || stops[2] == solid) {
		if over, overStops, ok := stepUp(s, body, wanted, moved); ok {
			p.dip = min(p.dip+over[1]-moved[1], stepHeight)
			moved, stops[0], stops[2] = over, overStops[0], overStops[2]
		}
	}
	p.againstWall = stops[0] == solid || stops[2] == solid
	for axis, stop := range stops {
		// Velocity is kept against a missing chunk, so that a fall goes on when it loads.
		if stop == solid || wanted[axis] == 0 {
			p.velocity[axis] = 0
		}
		p.waiting = p.waiting || stop == unloaded
	}
	p.shift(moved)
}

// shift moves the feet to a fine grid, so that rounding never leaves them a
// hair inside the block that they stand on.
func (p *Player) shift(by mgl64.Vec3) {
	const divisions = 1 << 32
	to := p.feet.Frac.Add(by)
	for axis := range to {
		to[axis] = math.Round(to[axis]*divisions) / divisions
	}
	p.feet = world.Point{Block: p.feet.Block}.Add(to)
}

// keepOnLedge drops each part of a move that would leave nothing to stand on.
func keepOnLedge(s space, body box, wanted mgl64.Vec3) mgl64.Vec3 {
	for _, axis := range axisOrder[1:] {
		distance, _ := s.sweep(body, axis, wanted[axis])
		next := body.moved(along(axis, distance))
		if _, below := s.sweep(next, 1, -stepHeight); below == solid {
			body = next
		} else {
			wanted[axis] = 0
		}
	}
	return wanted
}

// stepUp tries a move over a low obstacle, and reports whether that gets farther than blocked did.
func stepUp(s space, body box, wanted, blocked mgl64.Vec3) (moved mgl64.Vec3, stops [3]obstacle, ok bool) {
	headroom, _ := s.sweep(body.moved(mgl64.Vec3{wanted[0], 0, wanted[2]}), 1, stepHeight)
	moved, stops = s.slide(body, mgl64.Vec3{wanted[0], headroom, wanted[2]})
	drop, below := s.sweep(body.moved(moved), 1, -moved[1])
	moved[1] += drop
	farther := moved[0]*moved[0]+moved[2]*moved[2] > blocked[0]*blocked[0]+blocked[2]*blocked[2]
	return moved, stops, farther && below == solid
}
