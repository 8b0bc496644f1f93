package shade

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

const (
	cascadeCount = 3
	// casterBlocks is how far towards the light, past its radius, a cascade tells depths apart.
	casterBlocks = 256
)

type cascadePlan struct {
	side        int
	radiiBlocks [cascadeCount]float64
}

var (
	cascadePlans = [qualityCount]cascadePlan{
		{}, {512, [...]float64{16, 52, 160}}, {1024, [...]float64{20, 76, 290}}, {2048, [...]float64{28, 120, 520}},
	}
	cascadePatience = [cascadeCount]int{2, 5, 12}
)

// cascadeData is the twin of Cascade in frame.glsl.
type cascadeData struct {
	toU, toV, toDepth mgl32.Vec4
	texelBlocks       float32
	_                 [3]uint32
}

type cascade struct {
	cached
	centre world.Point
	camera terrain.Camera
}

// cascades are shadow maps centred on the eye, so that turning round redraws none.
type cascades struct {
	*surveyor
	plan   cascadePlan
	maps   *gpu.Texture
	layers [cascadeCount]cascade
}

func (c *cascades) configure(s *surveyor, q Quality) {
	if c.surveyor != nil && c.plan == cascadePlans[q] {
		return
	}
	retire(&c.maps)
	*c = cascades{surveyor: s, plan: cascadePlans[q]}
	s.slots[slotCascades] = s.blankArray
	if q > 0 {
		c.maps = s.scope.Texture(squareLayers("shadow cascades", rhi.R32F, c.plan.side, cascadeCount))
		s.slots[slotCascades] = c.maps.Sampled(s.exact)
	}
}

func (c *cascades) count() int {
	if c.maps == nil {
		return 0
	}
	return cascadeCount
}

func (c *cascades) urgency(i int, now outlook) float64 {
	return c.layers[i].urgency(now, c.plan.radiiBlocks[i]/12, cascadePatience[i])
}

func (c *cascades) draw(i int, now outlook) {
	layer, radius := &c.layers[i], c.plan.radiiBlocks[i]
	forward := now.key.Mul(-1)
	right := forward.Cross(mgl64.Vec3{0, 1, 0}).Normalize()
	up := right.Cross(forward)
	if !layer.drawn {
		layer.centre = now.eye
	}
	layer.centre = followByTexels(layer.centre, now.eye, [...]mgl64.Vec3{right, up, forward}, 2*radius/float64(c.plan.side))
	layer.cached = cached{outlook: now, drawn: true}
	layer.camera = terrain.Camera{
		Eye: layer.centre.Add(now.key.Mul(radius + casterBlocks)), Right: right, Up: up, Forward: forward,
		HalfHeight: radius, DepthBlocks: 2*radius + casterBlocks, Width: c.plan.side, Height: c.plan.side,
	}
	c.frame().Pass("shadow-cascades")
	c.drawDepths(&layer.camera, c.maps, sideDepthData{layer: int32(i), atZero: float32(layer.camera.DepthBlocks), missed: 1e9})
}

// followByTexels moves a centre to the eye in whole steps along a map's axes, so that shadows' edges do not crawl.
func followByTexels(centre, eye world.Point, axes [3]mgl64.Vec3, texelBlocks float64) world.Point {
	off := eye.Sub(centre)
	for _, axis := range axes {
		centre = centre.Add(axis.Mul(math.Round(off.Dot(axis)/texelBlocks) * texelBlocks))
	}
	return centre
}

func (c *cascades) describe(d *frameData, eye world.Point) {
	for i := range c.layers {
		if layer := &c.layers[i]; layer.drawn {
			off, width := eye.Sub(layer.camera.Eye), 2*layer.camera.HalfHeight
			row := func(axis mgl64.Vec3, middle float64) mgl32.Vec4 {
				return single(axis).Vec4(float32(middle + axis.Dot(off)))
			}
			d.cascades[i] = cascadeData{
				toU: row(layer.camera.Right.Mul(1/width), 0.5), toV: row(layer.camera.Up.Mul(-1/width), 0.5),
				toDepth: row(layer.camera.Forward, 0), texelBlocks: float32(width) / float32(c.plan.side),
			}
		}
	}
}
