package post

import (
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
)

// adaptedBytes is the size of Adapted in frame.glsl, which only shaders fill.
const adaptedBytes = 32

// Exposure adapts the eye to its surroundings.
type Exposure struct {
	*pass.Context
	estimate, meter *gpu.Pipeline
	adapted         *gpu.Buffer
}

// Configure declares the pipelines. Only the HDR path has a scene to meter.
func (e *Exposure) Configure(ctx *pass.Context, hdr bool) {
	e.Context, e.estimate, e.meter = ctx, ctx.Scope.Compute("post/adapt.comp", uint32(pass.LightVolume)), ctx.ComputeIf(hdr, "post/adapt.comp")
	ctx.Scope.FitBuffer(&e.adapted, "adaptation", adaptedBytes)
	ctx.Slots[pass.SlotAdapted] = e.adapted.Whole()
}

// Estimate adapts to the hour and to the light volume, with no picture to go by.
func (e *Exposure) Estimate() { e.adapt(e.estimate, e.Blank2D) }

// Meter adapts to the scene's light as well.
func (e *Exposure) Meter(scene *gpu.Texture) { e.adapt(e.meter, scene.Sampled(e.Smooth)) }

func (e *Exposure) adapt(p *gpu.Pipeline, scene gpu.Binding) {
	e.Frame().Pass("exposure")
	e.Run(p, gpu.Grid{1, 1, 1}, nil, scene, e.adapted.Whole())
}
