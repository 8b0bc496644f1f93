package link

import (
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Pose is where a player is, and what they are doing.
type Pose struct {
	Feet world.Point
	// Yaw and Pitch are as in render.View.
	Yaw, Pitch       float64
	Flying, Sneaking bool
	// Swings counts the uses of the hand, and may wrap.
	Swings uint8
	Held   world.Block
}

const (
	stepsPerBlock, stepsPerTurn = 256, 4096
	mostHeldBytes               = 64
	hotbarSlots                 = 16
)

// Wire returns the form of a pose, at a time of the sender's clock.
func (p Pose) Wire(at time.Duration) *wire.Pose {
	feet := p.Feet.Vec().Mul(stepsPerBlock)
	angle := func(radians float64) int32 {
		return int32(math.Round(math.Remainder(radians, 2*math.Pi) * stepsPerTurn / (2 * math.Pi)))
	}
	w := &wire.Pose{
		Millis: uint32(at.Milliseconds()), X: int64(math.Round(feet[0])), Y: int64(math.Round(feet[1])), Z: int64(math.Round(feet[2])),
		Yaw: angle(p.Yaw), Pitch: angle(p.Pitch), Flying: p.Flying, Sneaking: p.Sneaking, Swings: uint32(p.Swings),
	}
	if p.Held != world.Air {
		w.Held = p.Held.Name()
	}
	return w
}

// ValidPose reports whether a peer's pose lies in or near the world, and is small.
func ValidPose(w *wire.Pose) bool {
	const reach = (world.MaxXZ + 1<<20) * stepsPerBlock
	return w != nil && min(w.X, w.Y, w.Z) >= -reach && max(w.X, w.Y, w.Z) <= reach &&
		w.Pitch >= -stepsPerTurn/4 && w.Pitch <= stepsPerTurn/4 && w.Yaw >= -stepsPerTurn && w.Yaw <= stepsPerTurn && len(w.Held) <= mostHeldBytes
}

// PoseOf reads a valid pose. A block that this build lacks is not held.
func PoseOf(w *wire.Pose) Pose {
	held, _ := world.BlockByName(w.Held)
	return Pose{
		Feet: world.PointAt(mgl64.Vec3{float64(w.X), float64(w.Y), float64(w.Z)}.Mul(1.0 / stepsPerBlock)),
		Yaw:  float64(w.Yaw) * 2 * math.Pi / stepsPerTurn, Pitch: float64(w.Pitch) * 2 * math.Pi / stepsPerTurn,
		Flying: w.Flying, Sneaking: w.Sneaking, Swings: uint8(w.Swings), Held: held,
	}
}

// PlaceOf returns the form of what a player resumes from.
func PlaceOf(p *save.Player) *wire.Place {
	pose := Pose{Feet: p.Feet, Yaw: p.Yaw, Pitch: p.Pitch, Flying: p.Flying}
	return &wire.Place{Pose: pose.Wire(0), Hotbar: p.Hotbar, Slot: uint32(p.Slot)}
}

// PlayerOf reads a peer's place, or returns nil if it is not valid.
func PlayerOf(w *wire.Place) *save.Player {
	if !ValidPose(w.GetPose()) || len(w.Hotbar) > hotbarSlots || slices.ContainsFunc(w.Hotbar, func(name string) bool { return len(name) > mostHeldBytes }) {
		return nil
	}
	pose := PoseOf(w.Pose)
	return &save.Player{Feet: pose.Feet, Yaw: pose.Yaw, Pitch: pose.Pitch, Flying: pose.Flying, Hotbar: w.Hotbar, Slot: int(w.Slot % hotbarSlots)}
}

// Clock is a world's time of day.
type Clock struct {
	// DayFraction runs from 0 at midnight to 1.
	DayFraction float64 `json:"day_fraction"`
	// DayMinutes is the length of a day. Zero stops the clock.
	DayMinutes int `json:"day_minutes"`
}

// After returns the clock some time later.
func (c Clock) After(elapsed time.Duration) Clock {
	if c.DayMinutes > 0 {
		_, c.DayFraction = math.Modf(c.DayFraction + elapsed.Minutes()/float64(c.DayMinutes))
	}
	return c
}

// Wire returns the clock's form.
func (c Clock) Wire() *wire.Clock {
	return &wire.Clock{DayFraction: c.DayFraction, DayMinutes: uint32(c.DayMinutes)}
}

// ClockOf reads a peer's clock, and reports whether it is one.
func ClockOf(w *wire.Clock) (Clock, bool) {
	const mostDayMinutes = 1 << 20
	return Clock{w.GetDayFraction(), int(w.GetDayMinutes())}, w != nil && w.DayFraction >= 0 && w.DayFraction <= 1 && w.DayMinutes <= mostDayMinutes
}
