package receipt

import (
	"fmt"

	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// Layers describes the texture array that blocks are shaded from.
type Layers struct {
	Generation uint64
	Set        *textures.Set
	Array      rhi.TextureDesc
	Waiting    int // Layers that are staged but not uploaded.
}

// Masks describes the holes that the rasteriser cuts, a bit a texel.
type Masks struct {
	Generation uint64
	Set        *textures.Set
}

// Material is the receipt for the blocks' material. The zero value is none.
type Material struct {
	layers Layers
	masks  Masks
}

const blocks = "block material"

// Renew checks the material for a device generation, unless it is unchanged
// since it last passed. A refusal leaves no receipt.
func (m *Material) Renew(generation uint64, layers Layers, masks Masks) error {
	next := Material{layers, masks}
	if *m == next && layers.Generation == generation {
		return nil
	}
	if *m = (Material{}); layers.Set == nil || masks.Set == nil {
		return Refuse(MissingMaterial, blocks, NoBinding, "textures and cut-out masks", "a draw before both were prepared")
	}
	if err := next.check(generation); err != nil {
		return err
	}
	*m = next
	return nil
}

func (m *Material) check(generation uint64) *Error {
	set, array := m.layers.Set, m.layers.Array
	switch {
	case m.layers.Generation != generation:
		return Stale(blocks, NoBinding, generation, m.layers.Generation)
	case m.masks.Generation != generation:
		return Stale(blocks, NoBinding, generation, m.masks.Generation)
	case m.layers.Waiting > 0 || array.Depth != len(set.Layers) || array.Width != set.Size || array.Mips != set.MipCount:
		return Refuse(ResourceNotReady, blocks, NoBinding,
			fmt.Sprintf("%d layers of %d texels with %d mip levels", len(set.Layers), set.Size, set.MipCount),
			fmt.Sprintf("%d of %d with %d, and %d still staged", array.Depth, array.Width, array.Mips, m.layers.Waiting))
	case m.masks.Set != set:
		return Refuse(AlphaMaskMismatch, blocks, NoBinding, "masks cut from the textures that are shaded", "masks from another set")
	}
	return checkCutOff(set)
}

// checkCutOff refuses alpha between hole and solid in a cut-out block, which a mask of bits cannot follow.
func checkCutOff(set *textures.Set) *Error {
	checked := make([]bool, len(set.Layers))
	for block, material := range set.Materials {
		if world.Block(block).Info().Layer != world.Cutout {
			continue
		}
		for _, number := range material.Layers {
			layer := &set.Layers[number]
			for i := 3; i < len(layer.Colour) && !checked[number] && !layer.Translucent; i += 4 {
				if alpha := layer.Colour[i]; alpha != 0 && alpha != 255 {
					return Refuse(AlphaMaskMismatch, layer.Name, NoBinding, "an alpha of 0 or 255", fmt.Sprint(alpha))
				}
			}
			checked[number] = true
		}
	}
	return nil
}
