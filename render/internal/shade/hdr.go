package shade

import (
	"math/bits"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

const (
	cloudShapesSide = 64
	mostBloomLevels = 6
)

// cloudPlan is how many steps a ray takes through the clouds, and how many pixels across share one ray.
type cloudPlan struct{ steps, pixels int }

var cloudPlans = [qualityCount]cloudPlan{2: {28, 2}, 3: {64, 1}}

// hdrPath is the passes from the visibility buffer to the picture, through floating-point targets.
type hdrPath struct {
	*kit
	lighting, marchClouds, compose, taa, blur, finish *gpu.Pipeline

	cloudShapes            *gpu.Texture
	lit, clouds, scene     *gpu.Texture
	history, resolved      *gpu.Texture
	bloomDown, bloomRising *gpu.Texture
}

// configure declares the pipelines of the effects that are on, and frees the targets of the rest.
func (h *hdrPath) configure(k *kit, on Switches) {
	h.kit = k
	declare := func(effect Switches, shader string, targets ...**gpu.Texture) *gpu.Pipeline {
		if on.has(effect) {
			return k.scope.Compute(shader)
		}
		retire(targets...)
		return nil
	}
	h.lighting, h.compose = declare(HDR, "shade/lighting.comp", &h.lit), declare(HDR, "shade/compose.comp", &h.scene)
	h.finish = declare(HDR, "post/finish.comp")
	declare(volumeClouds, "sky/cloud_shapes.comp", &h.cloudShapes)
	h.marchClouds = declare(volumeClouds, "sky/clouds.comp", &h.clouds)
	h.taa = declare(TAA, "post/taa.comp", &h.history, &h.resolved)
	h.blur = declare(Bloom, "post/bloom.comp", &h.bloomDown, &h.bloomRising)
}

// light draws the scene's light, anti-aliased if that is on.
func (h *hdrPath) light(width, height int, plan cloudPlan) *gpu.Texture {
	f, grid := h.frame(), over(width, height, 1)
	h.scope.FitTexture(&h.lit, hdrTarget("lit surfaces", width, height))
	h.scope.FitTexture(&h.scene, hdrTarget("scene", width, height))
	h.slots[slotHistory] = h.blank2D
	if h.taa != nil {
		h.history, h.resolved = h.resolved, h.history
		h.scope.FitTexture(&h.history, hdrTarget("history", width, height))
		h.scope.FitTexture(&h.resolved, hdrTarget("history", width, height))
		h.slots[slotHistory] = h.history.Sampled(h.smooth)
	}

	f.Pass("lighting")
	h.run(h.lighting, grid, nil, h.lit.Storage(0))
	clouds := h.drawClouds(width, height, plan.pixels)
	f.Pass("water-and-haze")
	h.run(h.compose, grid, nil, h.lit.Sampled(h.exact), clouds, h.scene.Storage(0))
	if h.taa == nil {
		return h.scene
	}
	f.Pass("taa")
	h.run(h.taa, grid, nil, h.scene.Sampled(h.exact), h.resolved.Storage(0))
	return h.resolved
}

func (h *hdrPath) drawClouds(width, height, pixels int) gpu.Binding {
	if h.marchClouds == nil {
		return h.blank2D
	}
	h.frame().Pass("clouds")
	const side = cloudShapesSide
	if h.scope.FitTexture(&h.cloudShapes, rhi.TextureDesc{
		Label: "cloud shapes", Kind: rhi.Texture3D, Format: rhi.RGBA8, Width: side, Height: side, Depth: side, Usage: drawnAndSampled,
	}) {
		h.run(h.scope.Compute("sky/cloud_shapes.comp"), over(side, side, side), nil, h.cloudShapes.Storage(0))
	}
	width, height = (width+pixels-1)/pixels, (height+pixels-1)/pixels
	h.scope.FitTexture(&h.clouds, hdrTarget("clouds", width, height))
	h.run(h.marchClouds, over(width, height, 1), nil, h.cloudShapes.Sampled(h.tiled), h.clouds.Storage(0))
	return h.clouds.Sampled(h.smooth)
}

// drawBloom blurs the scene down a pyramid and back up it.
func (h *hdrPath) drawBloom(scene *gpu.Texture) gpu.Binding {
	if h.blur == nil {
		return h.blank2D
	}
	h.frame().Pass("bloom")
	desc := hdrTarget("bloom", (scene.Desc().Width+1)/2, (scene.Desc().Height+1)/2)
	desc.Mips = min(bits.Len(uint(min(desc.Width, desc.Height))), mostBloomLevels)
	h.scope.FitTexture(&h.bloomDown, desc)
	h.scope.FitTexture(&h.bloomRising, desc)
	source := scene.Sampled(h.smooth)
	step := func(into *gpu.Texture, mip int, beside gpu.Binding, besideShare float32) {
		h.run(h.blur, overTexture(into, mip), rhi.Bytes(&besideShare), source, beside, into.Storage(mip))
		source = into.SampledMip(h.smooth, mip)
	}
	for mip := range desc.Mips {
		step(h.bloomDown, mip, h.blank2D, 0)
	}
	for mip := desc.Mips - 2; mip >= 0; mip-- {
		step(h.bloomRising, mip, h.bloomDown.SampledMip(h.smooth, mip), 0.25)
	}
	return source
}

func (h *hdrPath) display(scene, picture *gpu.Texture) {
	bloom := h.drawBloom(scene)
	h.frame().Pass("tone-map")
	h.run(h.finish, overTexture(picture, 0), nil, scene.Sampled(h.smooth), bloom, picture.Storage(0))
}
