// Package material keeps the blocks' textures on the device, and finds the surface that a pixel shows.
package material

import (
	"bytes"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi"
)

// Layers keeps a texture set on the device. A new set is staged, and Flush uploads it.
type Layers struct {
	*pass.Context
	set                *textures.Set
	colour, surface    *gpu.Texture
	materials, details *gpu.Buffer
	staged             []int // In rising order.
}

// NewLayers returns layers that hold no set yet.
func NewLayers(ctx *pass.Context) *Layers {
	return &Layers{Context: ctx}
}

// Pending counts the layers that are staged and not yet flushed.
func (l *Layers) Pending() int { return len(l.staged) }

// Receipt describes the textures, for their receipt.
func (l *Layers) Receipt() receipt.Layers {
	if l.set == nil {
		return receipt.Layers{}
	}
	return receipt.Layers{Generation: l.Scope.Generation(), Set: l.set, Array: l.colour.Desc(), Waiting: len(l.staged)}
}

// Stage queues the layers that the device does not already hold.
func (l *Layers) Stage(set *textures.Set) {
	if set == l.set {
		return
	}
	desc := rhi.TextureDesc{
		Label: "block colours", Kind: rhi.Texture2DArray, Format: rhi.RGBA8SRGB,
		Width: set.Size, Height: set.Size, Depth: len(set.Layers), Mips: set.MipCount,
	}
	all := l.Scope.FitTexture(&l.colour, desc) || len(l.staged) > 0
	desc.Label, desc.Format = "block surfaces", rhi.RGBA8
	l.Scope.FitTexture(&l.surface, desc)
	l.staged = l.staged[:0]
	for i, layer := range set.Layers {
		if all || !bytes.Equal(layer.Colour, l.set.Layers[i].Colour) || !bytes.Equal(layer.Surface, l.set.Layers[i].Surface) {
			l.staged = append(l.staged, i)
		}
	}
	l.set = set
	materials, details := set.Tables()
	l.Slots[pass.SlotMaterials], l.Slots[pass.SlotTints] = l.replace(&l.materials, "materials", materials), l.replace(&l.details, "material details", details)
	l.Slots[pass.SlotColourLayers], l.Slots[pass.SlotSurfaceLayers] = l.colour.Sampled(l.Blocky), l.surface.Sampled(l.Blocky)
}

func (l *Layers) replace(table **gpu.Buffer, label string, data []byte) gpu.Binding {
	(*table).Retire()
	*table = l.Scope.BufferOf(label, data)
	return (*table).Whole()
}

// Flush uploads every staged layer, a run of neighbours at a time.
func (l *Layers) Flush() {
	for len(l.staged) > 0 {
		first, count := l.staged[0], 1
		for count < len(l.staged) && l.staged[count] == first+count {
			count++
		}
		l.upload(first, count)
		l.staged = l.staged[count:]
	}
}

func (l *Layers) upload(first, count int) {
	var colour, surface []byte
	for mip := range l.set.MipCount {
		start, end, _ := l.set.MipRange(mip)
		colour, surface = colour[:0], surface[:0]
		for _, layer := range l.set.Layers[first : first+count] {
			colour, surface = append(colour, layer.Colour[start:end]...), append(surface, layer.Surface[start:end]...)
		}
		region := rhi.Region{Mip: mip, Z: first, Depth: count}
		l.Frame().WriteTexture(l.colour, region, colour)
		l.Frame().WriteTexture(l.surface, region, surface)
	}
}
