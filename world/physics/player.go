// Package physics moves the player among the blocks of a world.Nearby, and finds
// the block that a ray hits. It reads no clock, so the
// same inputs give the same path at any frame rate and any place in the world.
package physics

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

const (
	// EyeHeight is how far a standing player's eye is above their feet, in blocks.
	EyeHeight = 1.625
	// MaxFlySpeed is the fastest flight, in blocks a second.
	MaxFlySpeed = 100_000

	// The body reaches this far round the eye, above it too, so that the near
	// plane never cuts a wall.
	clearance     = 0.3125
	sneakEyeLevel = 1.1875

	step = time.Second / 120
	// Time beyond this is dropped, so that a long pause is not made up in one frame.
	longestFrame = time.Second / 2
	highestFeet  = 1 << 24
)

// Input is what the player asks for during a frame.
type Input struct {
	// Move is the direction wanted, in the world's axes. A length above one
	// counts as one. Its y matters only in flight and in water.
	Move mgl64.Vec3
	// Jump and Sneak also rise and sink, in flight and in water.
	Jump, Sneak, Sprint bool
	// FlySpeed is in blocks a second. Zero means a gentle pace.
	FlySpeed float64
}

// Player is a body that walks, climbs, swims and flies. It belongs to one goroutine.
type Player struct {
	feet     world.Point
	velocity mgl64.Vec3 // Blocks a second.
	eyeLevel float64    // Above the feet; sneaking lowers it, and the body with it.
	dip      float64    // How far the eye lags below that after a step up.

	flying, onGround, swimming, waiting bool
	againstWall, jumpPending            bool

	owed              time.Duration // Time not yet simulated, less than a step.
	lastEye, shownEye world.Point
}

// NewPlayer returns a player on foot whose eye is at the given place.
func NewPlayer(eye world.Point) *Player {
	p := new(Player)
	p.Teleport(eye)
	return p
}

// Teleport puts the eye at a place, or at the nearest within the world, and stops
// the player. They wait there for the ground to load, and step out if they are in it.
func (p *Player) Teleport(eye world.Point) {
	feet := eye.Add(along(1, -EyeHeight))
	keepWithin := func(block *int32, frac *float64, low, high int32, margin float64) {
		if *block < low || *block == low && *frac < margin {
			*block, *frac = low, margin
		} else if *block > high || *block == high && *frac > 1-margin {
			*block, *frac = high, 0.5
		}
	}
	keepWithin(&feet.Block.X, &feet.Frac[0], -world.MaxXZ, world.MaxXZ, clearance)
	keepWithin(&feet.Block.Y, &feet.Frac[1], world.MinY, highestFeet, 0)
	keepWithin(&feet.Block.Z, &feet.Frac[2], -world.MaxXZ, world.MaxXZ, clearance)
	*p = Player{feet: feet, eyeLevel: EyeHeight, flying: p.flying}
	p.lastEye, p.shownEye = p.eye(), p.eye()
}

// Advance simulates the time that a frame took, in fixed steps.
func (p *Player) Advance(nearby *world.Nearby, in Input, elapsed time.Duration) {
	// A press in a frame that is shorter than a step must not be lost.
	p.jumpPending = p.jumpPending || in.Jump
	in.Jump = p.jumpPending
	for p.owed += min(max(elapsed, 0), longestFrame); p.owed >= step; p.owed -= step {
		p.step(nearby, in)
		p.jumpPending = false
	}
	// A straight line between two steps could cut a corner, so the eye slides instead.
	head := box{mgl64.Vec3{-1, -1, -1}.Mul(clearance), mgl64.Vec3{1, 1, 1}.Mul(clearance)}.moved(p.lastEye.Frac)
	share := float64(p.owed) / float64(step)
	moved, _ := space{nearby, p.lastEye.Block, true}.slide(head, p.eye().Sub(p.lastEye).Mul(share))
	p.shownEye = p.lastEye.Add(moved)
}

// EyeLevel returns how far Eye is above the feet. It is below EyeHeight while the player crouches.
func (p *Player) EyeLevel() float64 { return p.eyeLevel }

// Eye returns where to draw from, between the last two steps.
func (p *Player) Eye() world.Point { return p.shownEye }

// Feet returns the middle of the body's underside, as of the last step.
func (p *Player) Feet() world.Point { return p.feet }

// SetFlying starts or ends flight.
func (p *Player) SetFlying(flying bool) {
	if p.flying && !flying {
		p.velocity = limit(p.velocity, sprintSpeed)
	}
	p.flying = flying
}

// Flying reports whether the player is in flight.
func (p *Player) Flying() bool { return p.flying }

// OnGround reports whether the player stands on something.
func (p *Player) OnGround() bool { return p.onGround }

// Swimming reports whether the player is in a liquid.
func (p *Player) Swimming() bool { return p.swimming }

// Waiting reports whether a chunk that has not loaded is holding the player back.
func (p *Player) Waiting() bool { return p.waiting }

// InTheWayOf reports whether a cell placed at pos would be inside the player.
func (p *Player) InTheWayOf(pos world.Pos, cell world.Cell) bool {
	if !cell.Info().Solid {
		return false
	}
	corner := world.Point{Block: pos}.Sub(world.Point{Block: p.feet.Block})
	for part := range shapeOf(cell) {
		if p.body().overlaps(boxOf(part).moved(corner)) {
			return true
		}
	}
	return false
}

func (p *Player) eye() world.Point { return p.feet.Add(along(1, p.eyeLevel-p.dip)) }

// body returns the player's box, measured from the block that holds their feet.
func (p *Player) body() box {
	return box{mgl64.Vec3{-clearance, 0, -clearance}, mgl64.Vec3{clearance, p.eyeLevel + clearance, clearance}}.moved(p.feet.Frac)
}

// limit shortens v to a length, if it is longer. What is not finite becomes zero.
func limit(v mgl64.Vec3, length float64) mgl64.Vec3 {
	switch actual := v.Len(); {
	case actual <= length:
		return v
	case actual < mgl64.InfPos:
		return v.Mul(length / actual)
	default:
		return mgl64.Vec3{}
	}
}
