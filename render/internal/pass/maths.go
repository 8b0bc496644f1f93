package pass

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// Single returns a vector in single precision.
func Single(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

// FromEye returns where a block's lowest corner lies from the eye.
func FromEye(block world.Pos, eye world.Point) mgl32.Vec3 {
	return Single(world.Point{Block: block}.Sub(eye))
}

// Ramp rises smoothly from 0 where x is from to 1 where x is to.
func Ramp(x, from, to float64) float64 {
	t := mgl64.Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}

// Unorm returns a number from 0 to 1 as a byte.
func Unorm(v float64) uint8 { return uint8(min(max(v, 0), 1)*255 + 0.5) }
