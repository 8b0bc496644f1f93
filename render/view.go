package render

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/world"
)

const defaultFieldOfViewDegrees = 70

// View is all that changes from one frame to the next, apart from the chunks.
type View struct {
	Eye world.Point
	// Yaw is in radians clockwise from north (-Z), and Pitch in radians above the level.
	Yaw, Pitch float64
	// FieldOfViewDegrees is measured from top to bottom. Zero means 70.
	FieldOfViewDegrees float64
	// Magnification, if above 1, says that a spyglass has narrowed the field of view by so much.
	// What it shows is then refined to cells of 2 pixels, even if Settings.CellPixels is zero.
	Magnification float64
	// HorizonBlocks is how far the world reaches. It has faded into haze by there.
	HorizonBlocks float64
	Sky           Sky
	// TimeOfDay counts from midnight.
	TimeOfDay time.Duration
	// Clock drives waves and clouds, and paces what adapts over time.
	Clock time.Duration
	// Nearby holds the blocks round the eye, for light. It may be nil.
	Nearby *world.Nearby
	// Outline, if Outlined, is the block that the player aims at.
	Outline  world.Pos
	Outlined bool
	// HandLamp lights the lamp in the player's hand.
	HandLamp bool
	// Models are drawn among the terrain. It may be nil.
	Models  *ModelList
	Lens    Lens
	Weather Weather
	// Overlay is the interface to draw over the picture. It may be nil.
	Overlay *Overlay
	// SkipDraw makes the frame carry its uploads to the device and draw nothing.
	SkipDraw bool
}

// Forward returns the unit vector that the eye looks along.
func (v *View) Forward() mgl64.Vec3 {
	_, _, forward := terrain.Basis(v.Yaw, v.Pitch)
	return forward
}

// LookAlong turns the eye to a direction, which may be straight up or down.
func (v *View) LookAlong(direction mgl64.Vec3) {
	level := math.Hypot(direction[0], direction[2])
	v.Yaw, v.Pitch = 0, math.Atan2(direction[1], level)
	if level > 0 {
		v.Yaw = math.Atan2(direction[0], -direction[2])
	}
}

func (v *View) camera(width, height int) terrain.Camera {
	degrees := v.FieldOfViewDegrees
	if degrees == 0 {
		degrees = defaultFieldOfViewDegrees
	}
	c := terrain.Camera{Eye: v.Eye, HalfHeight: math.Tan(mgl64.DegToRad(degrees) / 2), Width: width, Height: height}
	c.Right, c.Up, c.Forward = terrain.Basis(v.Yaw, v.Pitch)
	c.Shift = v.Lens.Shift.Mul(float64(height))
	return c
}
