// Package shadow keeps the shadows of the sun and the moon: cascaded maps near the eye,
// and beyond them shadows that are traced through a heightmap of the land.
package shadow

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/offscreen"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

const (
	// casterBlocks is how far towards the light, past its radius, a cascade tells depths apart.
	casterBlocks = 256
	// storedDepths is the distance that a map's 1 stands for, in depths of its view. Both have twins in shadows.glsl.
	storedDepths = 1.25
)

type cascadePlan struct {
	side        int
	radiiBlocks [pass.CascadeCount]float64
}

var (
	cascadePlans = [pass.QualityCount]cascadePlan{
		{}, {512, [...]float64{16, 52, 160}}, {1024, [...]float64{20, 76, 290}}, {2048, [...]float64{28, 120, 520}},
	}
	cascadeWaitFrames = [pass.CascadeCount]int{2, 5, 12}
)

type cascade struct {
	offscreen.Cache
	centre world.Point
	camera terrain.Camera
}

// Cascades are shadow maps centred on the eye, so that turning round redraws none.
type Cascades struct {
	*offscreen.Rasteriser
	plan   cascadePlan
	maps   *gpu.Texture
	layers [pass.CascadeCount]cascade
}

// Configure sets the quality. What it does not change is kept.
func (c *Cascades) Configure(s *offscreen.Rasteriser, q pass.Quality) {
	if c.Rasteriser != nil && c.plan == cascadePlans[q] {
		return
	}
	pass.Retire(&c.maps)
	*c = Cascades{Rasteriser: s, plan: cascadePlans[q]}
	s.Slots[pass.SlotCascades] = s.BlankArray
	if q > 0 {
		c.maps = s.Scope.Texture(pass.SquareLayers("shadow cascades", rhi.R16, c.plan.side, pass.CascadeCount))
		s.Slots[pass.SlotCascades] = c.maps.Sampled(s.Exact)
	}
}

// Count implements offscreen.Group.
func (c *Cascades) Count() int {
	if c.maps == nil {
		return 0
	}
	return pass.CascadeCount
}

// Urgency implements offscreen.Group.
func (c *Cascades) Urgency(i int, now offscreen.Inputs) float64 {
	return c.layers[i].Urgency(now, c.plan.radiiBlocks[i]/12, cascadeWaitFrames[i])
}

// Draw implements offscreen.Group.
func (c *Cascades) Draw(i int, now offscreen.Inputs) {
	layer, radius := &c.layers[i], c.plan.radiiBlocks[i]
	forward := now.Key.Mul(-1)
	right := forward.Cross(mgl64.Vec3{0, 1, 0}).Normalize()
	up := right.Cross(forward)
	if !layer.Drawn {
		layer.centre = now.Eye
	}
	layer.centre = followByTexels(layer.centre, now.Eye, [...]mgl64.Vec3{right, up, forward}, 2*radius/float64(c.plan.side))
	layer.Cache = offscreen.Cache{Inputs: now, Drawn: true}
	layer.camera = terrain.Camera{
		Eye: layer.centre.Add(now.Key.Mul(radius + casterBlocks)), Right: right, Up: up, Forward: forward,
		HalfHeight: radius, DepthBlocks: 2*radius + casterBlocks, Width: c.plan.side, Height: c.plan.side,
	}
	c.Frame().Pass("shadow-cascades")
	c.DrawDepths(&layer.camera, c.maps, offscreen.DepthData{Layer: int32(i), AtZero: 1 / storedDepths, Missed: 1})
}

// followByTexels moves a centre to the eye in whole steps along a map's axes, so that shadows' edges do not crawl.
func followByTexels(centre, eye world.Point, axes [3]mgl64.Vec3, texelBlocks float64) world.Point {
	off := eye.Sub(centre)
	for _, axis := range axes {
		centre = centre.Add(axis.Mul(math.Round(off.Dot(axis)/texelBlocks) * texelBlocks))
	}
	return centre
}

// Describe tells the shaders where the maps lie.
func (c *Cascades) Describe(d *pass.FrameData, eye world.Point) {
	for i := range c.layers {
		if layer := &c.layers[i]; layer.Drawn {
			off, width := eye.Sub(layer.camera.Eye), 2*layer.camera.HalfHeight
			row := func(axis mgl64.Vec3, middle float64) mgl32.Vec4 {
				return pass.Single(axis).Vec4(float32(middle + axis.Dot(off)))
			}
			d.Cascades[i] = pass.CascadeData{
				ToU: row(layer.camera.Right.Mul(1/width), 0.5), ToV: row(layer.camera.Up.Mul(-1/width), 0.5),
				ToDepth: row(layer.camera.Forward, 0), TexelBlocks: float32(width) / float32(c.plan.side),
			}
		}
	}
}

// Side returns the width of a map in texels, or 0 while they are off.
func (c *Cascades) Side() int { return c.plan.side }

// RadiusBlocks returns how far the widest map reaches.
func (c *Cascades) RadiusBlocks() float64 { return c.plan.radiiBlocks[pass.CascadeCount-1] }

// Forget drops the maps, when the player is somewhere else altogether.
func (c *Cascades) Forget() { clear(c.layers[:]) }
