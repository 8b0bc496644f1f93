package shade

import (
	"github.com/yonder/yonder/render/internal/glass"
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/light"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/sky"
	"github.com/yonder/yonder/rhi"
)

// hdrPath lights the visibility buffer into floating-point targets.
type hdrPath struct {
	*pass.Context
	lighting, compose *gpu.Pipeline
	lit, scene        *gpu.Texture
}

func (h *hdrPath) configure(ctx *pass.Context, on bool) {
	h.Context = ctx
	h.lighting, h.compose = ctx.ComputeIf(on, "shade/lighting.comp", &h.lit), ctx.ComputeIf(on, "shade/compose.comp", &h.scene)
}

// draw returns the scene's light: surfaces, and over them water, haze and clouds. lit, if not nil, is a target to borrow.
func (h *hdrPath) draw(d *pass.FrameData, stained light.Bounds, width, height int, clouds *sky.Clouds, lit *gpu.Texture) *gpu.Texture {
	f, grid := h.Frame(), pass.Over(width, height, 1)
	if lit == nil {
		h.Scope.FitTexture(&h.lit, pass.HDRTarget("lit surfaces", width, height))
		lit = h.lit
	} else {
		pass.Retire(&h.lit)
	}
	h.Scope.FitTexture(&h.scene, pass.HDRTarget("scene", width, height))
	f.Pass("lighting")
	h.Run(h.lighting, grid, nil, lit.Storage(0))
	glass.Stain(h.Context, d, lit, stained)
	glass.Blend(h.Context, d, lit, glass.BehindWater)
	marched, inScene := clouds.Draw(d.Switches, h.scene)
	f.Pass("water-and-haze")
	h.Run(h.compose, grid, rhi.Bytes(&inScene), lit.Sampled(h.Exact), marched, h.scene.Storage(0))
	glass.Blend(h.Context, d, h.scene, glass.BeforeWater)
	return h.scene
}
