package sky

import (
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
)

const cloudShapesSide = 64

// cloudPlan is how many steps a ray takes through the clouds, and how many pixels across share one ray.
type cloudPlan struct{ steps, pixels int }

var cloudPlans = [pass.QualityCount]cloudPlan{2: {28, 2}, 3: {64, 1}}

// Clouds marches rays through the volumetric clouds.
type Clouds struct {
	*pass.Context
	plan           cloudPlan
	march          *gpu.Pipeline // Nil while clouds are flat or off.
	shapes, target *gpu.Texture
}

// Configure sets the quality, and frees what that does not need.
func (c *Clouds) Configure(ctx *pass.Context, q pass.Quality) {
	c.Context, c.plan, c.march = ctx, cloudPlans[q], nil
	if c.plan.steps == 0 {
		pass.Retire(&c.shapes, &c.target)
		return
	}
	ctx.Scope.Compute("sky/cloud_shapes.comp")
	c.march = ctx.Scope.Compute("sky/clouds.comp")
}

// Steps returns how many steps a ray takes.
func (c *Clouds) Steps() uint32 { return uint32(c.plan.steps) }

// Draw returns the clouds over a scene that is yet to be drawn. If each pixel has a ray they are left in the scene, and inScene is 1.
func (c *Clouds) Draw(on pass.Switches, scene *gpu.Texture) (clouds gpu.Binding, inScene uint32) {
	if !on.Has(pass.VolumeClouds) {
		return c.Blank2D, 0
	}
	c.Frame().Pass("clouds")
	const side = cloudShapesSide
	if c.Scope.FitTexture(&c.shapes, rhi.TextureDesc{
		Label: "cloud shapes", Kind: rhi.Texture3D, Format: rhi.RGBA8, Width: side, Height: side, Depth: side, Usage: pass.DrawnAndSampled,
	}) {
		c.Run(c.Scope.Compute("sky/cloud_shapes.comp"), pass.Over(side, side, side), nil, c.shapes.Storage(0))
	}
	if c.plan.pixels == 1 {
		pass.Retire(&c.target)
		c.Run(c.march, pass.OverTexture(scene, 0), nil, c.shapes.Sampled(c.Tiled), scene.Storage(0))
		return c.Blank2D, 1
	}
	width, height := (scene.Desc().Width+c.plan.pixels-1)/c.plan.pixels, (scene.Desc().Height+c.plan.pixels-1)/c.plan.pixels
	c.Scope.FitTexture(&c.target, pass.HDRTarget("clouds", width, height))
	c.Run(c.march, pass.Over(width, height, 1), nil, c.shapes.Sampled(c.Tiled), c.target.Storage(0))
	return c.target.Sampled(c.Smooth), 0
}
