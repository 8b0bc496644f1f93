// Package pass is what the shading passes share: the frame's uniforms, the switches
// for effects, and one table of bindings that every shader reads from.
package pass

import (
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi"
)

// A shared resource has the same binding number in every shader.
const (
	SlotFrame = iota
	SlotEnvironment
	SlotAdapted
	SlotVisibility
	SlotSkyTable
	SlotWeather
	SlotMaterials
	SlotTints
	SlotColourLayers
	SlotSurfaceLayers
	SlotLightVolume
	SlotCookie
	SlotWaves
	SlotCascades
	SlotHeightmap
	SlotVoxels
	SlotLamps
	SlotClusters
	SlotProbe
	SlotHistory
	SlotModels
	SlotModelShadows
	SlotOwn // The first of a single pass's own.
	_
	_
	_
	SlotLampPages
	SlotLampDirectory
	SlotHeights
	slotCount
	maxOwned = SlotLampPages - SlotOwn
)

// groupSide is the width and height of every shader's workgroup.
const groupSide = 8

// DrawnAndSampled is the usage of a texture that one pass writes and another samples.
const DrawnAndSampled = rhi.UsageSampled | rhi.UsageStorage

// Context is what every effect records its work with.
type Context struct {
	Scope *gpu.Scope
	Slots [slotCount]gpu.Binding

	Smooth, Tiled, Exact, Blocky rhi.Sampler
	// Blanks fill the slots of effects that are off.
	Blank2D, BlankArray, Blank3D, BlankBuffer gpu.Binding
}

// NewContext makes the samplers and the blanks.
func NewContext(scope *gpu.Scope) *Context {
	c := &Context{
		Scope:  scope,
		Smooth: scope.Sampler(rhi.SamplerDesc{Label: "smooth", Mag: rhi.Linear, Min: rhi.Linear}),
		Tiled:  scope.Sampler(rhi.SamplerDesc{Label: "tiled", Mag: rhi.Linear, Min: rhi.Linear, Mip: rhi.Linear, Wrap: rhi.Repeat}),
		Exact:  scope.Sampler(rhi.SamplerDesc{Label: "exact"}),
		Blocky: scope.Sampler(rhi.SamplerDesc{Label: "blocky", Mip: rhi.Linear, Wrap: rhi.Repeat}),
	}
	blank := func(kind rhi.TextureKind) gpu.Binding {
		t := scope.Texture(rhi.TextureDesc{Label: "blank", Kind: kind, Format: rhi.RGBA8, Width: 1, Height: 1})
		scope.Frame().Clear(t, [4]float32{})
		return t.Sampled(c.Exact)
	}
	c.Blank2D, c.BlankArray, c.Blank3D = blank(rhi.Texture2D), blank(rhi.Texture2DArray), blank(rhi.Texture3D)
	c.BlankBuffer = scope.BufferOf("blank", make([]byte, rhi.BindingAlignBytes)).Whole()
	return c
}

// Frame returns the frame being recorded.
func (c *Context) Frame() *gpu.Frame { return c.Scope.Frame() }

// Run dispatches a shader with the shared resources and its own.
func (c *Context) Run(p *gpu.Pipeline, grid gpu.Grid, push []byte, own ...gpu.Binding) {
	clear(c.Slots[SlotOwn:][:maxOwned])
	copy(c.Slots[SlotOwn:][:maxOwned], own)
	c.Frame().Dispatch(p.Holds(SlotMaterials, textures.MaterialSizeBytes), grid, push, c.Slots[:]...)
}

// ComputeIf declares an effect's pipeline if it is on, and else frees its targets and returns nil.
func (c *Context) ComputeIf(on bool, shader string, targets ...**gpu.Texture) *gpu.Pipeline {
	if on {
		return c.Scope.Compute(shader)
	}
	Retire(targets...)
	return nil
}

// Over returns the grid with one invocation for each texel of a box.
func Over(width, height, depth int) gpu.Grid {
	grid := gpu.Cover(width, height, groupSide, groupSide)
	grid[2] = depth
	return grid
}

// OverTexture covers one layer of a mip level.
func OverTexture(t *gpu.Texture, mip int) gpu.Grid {
	width, height, _ := t.Desc().MipSize(mip)
	return Over(width, height, 1)
}

// HDRTarget describes a target of half floats.
func HDRTarget(label string, width, height int) rhi.TextureDesc {
	return rhi.TextureDesc{Label: label, Format: rhi.RGBA16F, Width: width, Height: height, Usage: DrawnAndSampled}
}

// SquareLayers describes an array of square targets.
func SquareLayers(label string, format rhi.Format, side, layers int) rhi.TextureDesc {
	return rhi.TextureDesc{
		Label: label, Kind: rhi.Texture2DArray, Format: format, Width: side, Height: side, Depth: layers, Usage: DrawnAndSampled,
	}
}

// Retire frees textures, and sets their variables to nil.
func Retire(textures ...**gpu.Texture) {
	for _, t := range textures {
		(*t).Retire()
		*t = nil
	}
}
