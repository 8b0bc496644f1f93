package shade

import (
	"bytes"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi"
)

// layers keeps a texture set on the device. A new set is staged, and flush uploads it.
type layers struct {
	*kit
	set             *textures.Set
	colour, surface *gpu.Texture
	materials       *gpu.Buffer
	staged          []int // In rising order.
}

// Layers describes the block textures, for their receipt.
func (s *Shader) Layers() receipt.Layers {
	l := &s.layers
	if l.set == nil {
		return receipt.Layers{}
	}
	return receipt.Layers{Generation: l.scope.Generation(), Set: l.set, Array: l.colour.Desc(), Waiting: len(l.staged)}
}

// stage queues the layers that the device does not already hold.
func (l *layers) stage(set *textures.Set) {
	if set == l.set {
		return
	}
	desc := rhi.TextureDesc{
		Label: "block colours", Kind: rhi.Texture2DArray, Format: rhi.RGBA8SRGB,
		Width: set.Size, Height: set.Size, Depth: len(set.Layers), Mips: set.MipCount,
	}
	all := l.scope.FitTexture(&l.colour, desc) || len(l.staged) > 0
	desc.Label, desc.Format = "block surfaces", rhi.RGBA8
	l.scope.FitTexture(&l.surface, desc)
	l.staged = l.staged[:0]
	for i, layer := range set.Layers {
		if all || !bytes.Equal(layer.Colour, l.set.Layers[i].Colour) || !bytes.Equal(layer.Surface, l.set.Layers[i].Surface) {
			l.staged = append(l.staged, i)
		}
	}
	l.set = set
	l.materials.Retire()
	l.materials = l.scope.BufferOf("materials", set.MaterialBytes())
	l.slots[slotMaterials] = l.materials.Whole()
	l.slots[slotColourLayers], l.slots[slotSurfaceLayers] = l.colour.Sampled(l.blocky), l.surface.Sampled(l.blocky)
}

// flush uploads every staged layer, a run of neighbours at a time.
func (l *layers) flush() {
	for len(l.staged) > 0 {
		first, count := l.staged[0], 1
		for count < len(l.staged) && l.staged[count] == first+count {
			count++
		}
		l.upload(first, count)
		l.staged = l.staged[count:]
	}
}

func (l *layers) upload(first, count int) {
	var colour, surface []byte
	for mip := range l.set.MipCount {
		start, end, _ := l.set.MipRange(mip)
		colour, surface = colour[:0], surface[:0]
		for _, layer := range l.set.Layers[first : first+count] {
			colour, surface = append(colour, layer.Colour[start:end]...), append(surface, layer.Surface[start:end]...)
		}
		region := rhi.Region{Mip: mip, Z: first, Depth: count}
		l.frame().WriteTexture(l.colour, region, colour)
		l.frame().WriteTexture(l.surface, region, surface)
	}
}
