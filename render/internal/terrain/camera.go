package terrain

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// NearBlocks is the distance to a perspective view's near plane.
const NearBlocks = 0.1

// motionPeriod is the twin of MOTION_PERIOD in terrain/motion.glsl.
const motionPeriod = 20 * time.Minute

// Camera is a place to look from, and the picture seen from there.
type Camera struct {
	Eye world.Point
	// Right, Up and Forward are of unit length and at right angles.
	Right, Up, Forward mgl64.Vec3
	// HalfHeight is half the picture's height: the tangent of that angle, or
	// blocks in an orthographic view. Pixels are square.
	HalfHeight float64
	// DepthBlocks, if not zero, makes the view orthographic, reaching this far
	// from the eye. What lies behind the eye is drawn too, at the nearest depth.
	DepthBlocks   float64
	Width, Height int
	// Jitter is added to every pixel's position before its ray is found.
	Jitter mgl64.Vec2
	// Shift is added too, and stays from one frame to the next.
	Shift mgl64.Vec2
	// Glass draws translucent blocks into planes of their own. Without it, only cloudy ones are drawn, as solids.
	Glass bool
	// Clock moves plants, flames and animated textures.
	Clock time.Duration
}

// Basis returns the axes of an eye that is turned by yaw radians clockwise from
// north (-Z), and then raised by pitch. It holds straight up and down too.
func Basis(yaw, pitch float64) (right, up, forward mgl64.Vec3) {
	sinYaw, cosYaw := math.Sincos(yaw)
	sinPitch, cosPitch := math.Sincos(pitch)
	right = mgl64.Vec3{cosYaw, 0, sinYaw}
	forward = mgl64.Vec3{sinYaw * cosPitch, sinPitch, -cosYaw * cosPitch}
	return right, right.Cross(forward), forward
}

// ViewData is a Camera as shaders read it: the twin of View in terrain/view.glsl.
type ViewData struct {
	Corner             mgl32.Vec3
	DepthScale         float32
	StepX              mgl32.Vec3
	PixelSize          float32
	StepY              mgl32.Vec3
	Width              uint32
	Forward            mgl32.Vec3
	Height             uint32
	ToPixelX, ToPixelY mgl32.Vec4
	EyeBlock           world.Pos
	HasGlass           uint32
	EyeFrac            mgl32.Vec3
	Seconds            float32
}

// Data returns the camera for shaders. Positions there are relative to the eye.
func (c *Camera) Data() ViewData {
	pixelSize := 2 * c.HalfHeight / float64(c.Height)
	centre := mgl64.Vec2{float64(c.Width) / 2, float64(c.Height) / 2}.Sub(c.Jitter).Sub(c.Shift)
	stepX, stepY := c.Right.Mul(pixelSize), c.Up.Mul(-pixelSize)
	corner := stepX.Mul(-centre[0]).Add(stepY.Mul(-centre[1]))
	toPixelX, toPixelY := c.Right.Mul(1/pixelSize), c.Up.Mul(-1/pixelSize)
	d := ViewData{
		StepX: single(stepX), StepY: single(stepY), PixelSize: float32(pixelSize), Forward: single(c.Forward),
		Width: uint32(c.Width), Height: uint32(c.Height), EyeBlock: c.Eye.Block, EyeFrac: single(c.Eye.Frac),
	}
	if d.Seconds = float32((c.Clock % motionPeriod).Seconds()); c.Glass {
		d.HasGlass = 1
	}
	if c.DepthBlocks != 0 {
		d.Corner, d.DepthScale = single(corner), float32(1/c.DepthBlocks)
		d.ToPixelX, d.ToPixelY = single(toPixelX).Vec4(float32(centre[0])), single(toPixelY).Vec4(float32(centre[1]))
		return d
	}
	d.Corner = single(corner.Add(c.Forward))
	d.ToPixelX = single(toPixelX.Add(c.Forward.Mul(centre[0]))).Vec4(0)
	d.ToPixelY = single(toPixelY.Add(c.Forward.Mul(centre[1]))).Vec4(0)
	return d
}

func single(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
