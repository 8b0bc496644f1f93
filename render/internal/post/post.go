// Package post turns the scene's light into the picture: temporal anti-aliasing, exposure, bloom and tone mapping.
package post

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
)

const mostBloomLevels = 6

// jitters is Halton's sequence in bases 2 and 3, moved so that its mean is the pixel's centre.
var jitters = [...]mgl64.Vec2{
	{0.055, -0.167}, {-0.195, 0.167}, {0.305, -0.389}, {-0.32, -0.056}, {0.18, 0.278}, {-0.07, -0.278}, {0.43, 0.056}, {-0.383, 0.389},
}

// TAAFrames is how many frames temporal anti-aliasing needs to cover a pixel evenly.
const TAAFrames = len(jitters)

// UpsamplingFrames is TAAFrames for a picture that is larger than what is drawn.
const UpsamplingFrames = 32

// Jitter returns the camera's offset for a frame that has age frames of history.
func Jitter(age uint32, upsampling bool) mgl64.Vec2 {
	if !upsampling {
		return jitters[age%uint32(len(jitters))]
	}
	n := age%UpsamplingFrames + 1
	return mgl64.Vec2{halton(n, 2) - 0.5, halton(n, 3) - 0.5}
}

func halton(n, base uint32) (x float64) {
	for digit := 1 / float64(base); n > 0; n, digit = n/base, digit/float64(base) {
		x += float64(n%base) * digit
	}
	return x
}

// Enlarge fills a picture from a smaller one, where no history can. Blocky keeps every colour as it is.
func Enlarge(scope *gpu.Scope, small, picture *gpu.Texture, blocky bool) {
	var push uint32
	if blocky {
		push = 1
	}
	f := scope.Frame()
	f.Pass("enlarge")
	f.Dispatch(scope.Compute("post/enlarge.comp"), pass.OverTexture(picture, 0), rhi.Bytes(&push), small.Storage(0), picture.Storage(0))
}

// Chain is the passes that follow the lighting, with their floating-point targets.
type Chain struct {
	*pass.Context
	taa, blur, finish *gpu.Pipeline

	defocused         *gpu.Texture
	history, resolved *gpu.Texture
	bloom             *gpu.Texture
}

// Configure declares the pipelines of the effects that are on, and frees the targets of the rest.
func (p *Chain) Configure(ctx *pass.Context, on pass.Switches) {
	p.Context = ctx
	p.finish = ctx.ComputeIf(on.Has(pass.HDR), "post/finish.comp", &p.defocused)
	p.taa = ctx.ComputeIf(on.Has(pass.TAA), "post/taa.comp", &p.history, &p.resolved)
	p.blur = ctx.ComputeIf(on.Has(pass.Bloom), "post/bloom.comp", &p.bloom)
}

// BindHistory starts a picture of the given size, and binds the previous one's light.
func (p *Chain) BindHistory(width, height int) {
	p.Slots[pass.SlotHistory] = p.Blank2D
	if p.taa != nil {
		p.history, p.resolved = p.resolved, p.history
		p.Scope.FitTexture(&p.history, pass.HDRTarget("history", width, height))
		p.Scope.FitTexture(&p.resolved, pass.HDRTarget("history", width, height))
		p.Slots[pass.SlotHistory] = p.history.Sampled(p.Smooth)
	}
}

// Defocus returns the scene with what is out of focus blurred, over a radius of up to a share of its height.
func (p *Chain) Defocus(scene *gpu.Texture, focusBlocks, share float64) *gpu.Texture {
	if share == 0 {
		pass.Retire(&p.defocused)
		return scene
	}
	p.Frame().Pass("depth-of-field")
	p.Scope.FitTexture(&p.defocused, pass.HDRTarget("defocused", scene.Desc().Width, scene.Desc().Height))
	lens := [2]float32{float32(focusBlocks), float32(share * float64(scene.Desc().Height))}
	p.Run(p.Scope.Compute("post/defocus.comp"), pass.OverTexture(scene, 0), rhi.Bytes(&lens), scene.Sampled(p.Exact), p.defocused.Storage(0))
	return p.defocused
}

// Spare returns a target of the given size that nothing needs until AntiAlias, or nil.
func (p *Chain) Spare(width, height int) *gpu.Texture {
	if p.taa == nil || p.resolved.Desc().Width != width || p.resolved.Desc().Height != height {
		return nil
	}
	return p.resolved
}

// AntiAlias returns the scene blended with its history, at the picture's size, or as it is if TAA is off.
func (p *Chain) AntiAlias(scene *gpu.Texture) *gpu.Texture {
	if p.taa == nil {
		return scene
	}
	p.Frame().Pass("taa")
	resolve := p.taa
	if from, to := scene.Desc(), p.resolved.Desc(); from.Width != to.Width || from.Height != to.Height {
		resolve = p.Scope.Compute("post/taa.comp", math.MaxUint32, 1)
	}
	p.Run(resolve, pass.OverTexture(p.resolved, 0), nil, scene.Sampled(p.Exact), p.resolved.Storage(0))
	return p.resolved
}

// drawBloom blurs the scene down a pyramid and back up it.
func (p *Chain) drawBloom(scene *gpu.Texture) gpu.Binding {
	if p.blur == nil {
		return p.Blank2D
	}
	p.Frame().Pass("bloom")
	desc := pass.HDRTarget("bloom", (scene.Desc().Width+1)/2, (scene.Desc().Height+1)/2)
	desc.Mips = min(bits.Len(uint(min(desc.Width, desc.Height))), mostBloomLevels)
	p.Scope.FitTexture(&p.bloom, desc)
	source := scene.Sampled(p.Smooth)
	step := func(mip int, keptShare float32) {
		p.Run(p.blur, pass.OverTexture(p.bloom, mip), rhi.Bytes(&keptShare), source, p.bloom.Storage(mip))
		source = p.bloom.SampledMip(p.Smooth, mip)
	}
	for mip := range desc.Mips {
		step(mip, 0)
	}
	for mip := desc.Mips - 2; mip >= 0; mip-- {
		step(mip, 0.25)
	}
	return source
}

// Display turns the scene's light into the RGBA8 picture.
func (p *Chain) Display(scene, picture *gpu.Texture) {
	bloom := p.drawBloom(scene)
	p.Frame().Pass("tone-map")
	p.Run(p.finish, pass.OverTexture(picture, 0), nil, scene.Sampled(p.Smooth), bloom, picture.Storage(0))
}
