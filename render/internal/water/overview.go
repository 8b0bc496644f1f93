package water

import (
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/terrain"
)

// Overview is a small picture of a whole view, which water mirrors while that view is drawn in tiles.
type Overview struct {
	picture *gpu.Texture
	view    terrain.ViewData
}

// Describe tells a frame which view its reflections are traced through. Any frame but a tile frees the overview.
func (o *Overview) Describe(d *pass.FrameData, tile bool) {
	if !tile {
		pass.Retire(&o.picture)
	}
	if d.Mirrored = d.View; o.picture != nil {
		d.Mirrored, d.MirrorsOverview = o.view, 1
	}
}

// Bind puts the overview, if there is one, in the history's place. It returns the history.
func (o *Overview) Bind(ctx *pass.Context) (history gpu.Binding) {
	if history = ctx.Slots[pass.SlotHistory]; o.picture != nil {
		ctx.Slots[pass.SlotHistory] = o.picture.Sampled(ctx.Smooth)
	}
	return history
}

// Keep makes this frame the overview.
func (o *Overview) Keep(ctx *pass.Context, light *gpu.Texture, view terrain.ViewData) {
	o.view = view
	ctx.Frame().Pass("overview")
	ctx.Scope.FitTexture(&o.picture, pass.HDRTarget("overview", int(view.Width), int(view.Height)))
	ctx.Run(ctx.Scope.Compute("water/overview.comp"), pass.OverTexture(o.picture, 0), nil, light.Sampled(ctx.Smooth), o.picture.Storage(0))
}
