package models

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/terrain"
)

// sphere bounds some points. Its radius is negative if there are none.
type sphere struct {
	centre mgl32.Vec3
	radius float32
}

func sphereRound(points []mgl32.Vec3) sphere {
	if len(points) == 0 {
		return sphere{radius: -1}
	}
	b := emptyBox
	for _, p := range points {
		b.add(sphere{centre: p})
	}
	return b.sphere()
}

// box bounds some spheres.
type box struct{ low, high mgl32.Vec3 }

var emptyBox = box{mgl32.Vec3{mgl32.InfPos, mgl32.InfPos, mgl32.InfPos}, mgl32.Vec3{mgl32.InfNeg, mgl32.InfNeg, mgl32.InfNeg}}

func (b *box) add(s sphere) {
	for axis, at := range s.centre {
		b.low[axis], b.high[axis] = min(b.low[axis], at-s.radius), max(b.high[axis], at+s.radius)
	}
}

func (b *box) sphere() sphere { return sphere{b.low.Add(b.high).Mul(0.5), b.high.Sub(b.low).Len() / 2} }

// along returns the sphere in the axes of a camera.
func (s sphere) along(c *terrain.Camera) sphere {
	return sphere{mgl32.Vec3{s.centre.Dot(pass.Single(c.Right)), s.centre.Dot(pass.Single(c.Up)), s.centre.Dot(pass.Single(c.Forward))}, s.radius}
}

// pixels returns the part of a perspective picture that the box may cover. The box is in the camera's axes.
func (b *box) pixels(c *terrain.Camera) image.Rectangle {
	const leastPixels = 0.25
	near, far := max(float64(b.low[2]), terrain.NearBlocks), float64(b.high[2])
	scale := float64(c.Height) / 2 / c.HalfHeight
	if !(far > terrain.NearBlocks && float64(b.high.Sub(b.low).Len())/near*scale > leastPixels) {
		return image.Rectangle{}
	}
	// The margin of a pixel allows for the jitter.
	span := func(low, high float32, size int) (from, to int) {
		l, h, side := float64(low)*scale, float64(high)*scale, float64(size)
		return int(mgl64.Clamp(side/2+min(l/near, l/far)-1, 0, side)), int(mgl64.Clamp(side/2+max(h/near, h/far)+2, 0, side))
	}
	left, right := span(b.low[0], b.high[0], c.Width)
	top, bottom := span(-b.high[1], -b.low[1], c.Height)
	return image.Rect(left, top, right, bottom)
}
