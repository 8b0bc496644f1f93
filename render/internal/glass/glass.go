// Package glass blends the translucent layers that the rasteriser has sorted: glass, ice, slime, honey and portals.
// It owns nothing on the device.
package glass

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/light"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// Side picks the layers on one side of a pixel's water.
type Side uint32

// The sides. Where there is no water, all layers are before it.
const (
	BeforeWater Side = iota
	BehindWater
)

// Blend lays one side's layers over a floating-point picture, if the view has glass.
func Blend(ctx *pass.Context, d *pass.FrameData, picture *gpu.Texture, side Side) {
	if d.Switches.Has(pass.Glass) {
		ctx.Frame().Pass("glass")
		ctx.Run(ctx.Scope.Compute("glass/blend.comp", ^uint32(0), uint32(side)), pass.Over(picture.Desc().Width, picture.Desc().Height, 1), nil, picture.Storage(0))
	}
}

// Stain colours the key light where it has come through stained glass, all of which lies within the bounds.
func Stain(ctx *pass.Context, d *pass.FrameData, lit *gpu.Texture, stained light.Bounds) {
	if stained.Empty() || !d.Switches.Has(pass.LightVolume) {
		return
	}
	fromEye := func(p world.Pos) mgl32.Vec4 {
		return pass.FromEye(p, world.Point{Block: d.View.EyeBlock}).Sub(d.View.EyeFrac).Vec4(0)
	}
	box := [2]mgl32.Vec4{fromEye(stained.Low), fromEye(stained.End)}
	ctx.Frame().Pass("glass")
	ctx.Run(ctx.Scope.Compute("glass/stain.comp"), pass.Over(lit.Desc().Width, lit.Desc().Height, 1), rhi.Bytes(&box), lit.Storage(0))
}
