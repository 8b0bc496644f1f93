package shade

import (
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi"
)

// A shared resource has the same binding number in every shader.
const (
	slotFrame = iota
	slotEnvironment
	slotAdapted
	slotVisibility
	slotSkyTable
	slotWeather
	slotMaterials
	slotTints
	slotColourLayers
	slotSurfaceLayers
	slotLightVolume
	slotCookie
	slotWaves
	slotCascades
	slotRelief
	slotVoxels
	slotLamps
	slotClusters
	slotProbe
	slotHistory
	slotOwn  = 22 // The first of a single pass's own.
	maxOwned = 4
)

// groupSide is the width and height of every shader's workgroup.
const groupSide = 8

const drawnAndSampled = rhi.UsageSampled | rhi.UsageStorage

// kit is what every effect records its work with.
type kit struct {
	scope *gpu.Scope
	slots [slotOwn + maxOwned]gpu.Binding

	smooth, tiled, exact, blocky rhi.Sampler
	// Blanks fill the slots of effects that are off.
	blank2D, blankArray, blank3D, blankBuffer gpu.Binding
}

func newKit(scope *gpu.Scope) *kit {
	k := &kit{
		scope:  scope,
		smooth: scope.Sampler(rhi.SamplerDesc{Label: "smooth", Mag: rhi.Linear, Min: rhi.Linear}),
		tiled:  scope.Sampler(rhi.SamplerDesc{Label: "tiled", Mag: rhi.Linear, Min: rhi.Linear, Mip: rhi.Linear, Wrap: rhi.Repeat}),
		exact:  scope.Sampler(rhi.SamplerDesc{Label: "exact"}),
		blocky: scope.Sampler(rhi.SamplerDesc{Label: "blocky", Mip: rhi.Linear, Wrap: rhi.Repeat}),
	}
	blank := func(kind rhi.TextureKind) gpu.Binding {
		t := scope.Texture(rhi.TextureDesc{Label: "blank", Kind: kind, Format: rhi.RGBA8, Width: 1, Height: 1})
		scope.Frame().Clear(t, [4]float32{})
		return t.Sampled(k.exact)
	}
	k.blank2D, k.blankArray, k.blank3D = blank(rhi.Texture2D), blank(rhi.Texture2DArray), blank(rhi.Texture3D)
	k.blankBuffer = scope.BufferOf("blank", make([]byte, rhi.BindingAlignBytes)).Whole()
	return k
}

func (k *kit) frame() *gpu.Frame { return k.scope.Frame() }

// run dispatches a shader with the shared resources and its own.
func (k *kit) run(p *gpu.Pipeline, grid gpu.Grid, push []byte, own ...gpu.Binding) {
	clear(k.slots[slotOwn:])
	copy(k.slots[slotOwn:], own)
	k.frame().Dispatch(p.Holds(slotMaterials, textures.MaterialSizeBytes), grid, push, k.slots[:]...)
}

// over returns the grid with one invocation for each texel of a box.
func over(width, height, depth int) gpu.Grid {
	grid := gpu.Cover(width, height, groupSide, groupSide)
	grid[2] = depth
	return grid
}

// overTexture covers one layer of a mip level.
func overTexture(t *gpu.Texture, mip int) gpu.Grid {
	width, height, _ := t.Desc().MipSize(mip)
	return over(width, height, 1)
}

func hdrTarget(label string, width, height int) rhi.TextureDesc {
	return rhi.TextureDesc{Label: label, Format: rhi.RGBA16F, Width: width, Height: height, Usage: drawnAndSampled}
}

func squareLayers(label string, format rhi.Format, side, layers int) rhi.TextureDesc {
	return rhi.TextureDesc{
		Label: label, Kind: rhi.Texture2DArray, Format: format, Width: side, Height: side, Depth: layers, Usage: drawnAndSampled,
	}
}

func retire(textures ...**gpu.Texture) {
	for _, t := range textures {
		(*t).Retire()
		*t = nil
	}
}
