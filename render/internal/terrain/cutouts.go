package terrain

import (
	"math/bits"

	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// The layout of Masks in terrain/rect.glsl.
const (
	maskSize      = 32
	maskIsDense   = 1 << 31
	facesPerBlock = 8
)

// SetCutouts takes the holes in cut-out blocks from a set of textures. The
// rasteriser tests one bit for each, and never samples a texture.
func (t *Terrain) SetCutouts(set *textures.Set) {
	if r := &t.raster; r.cutouts != set {
		r.masks.Retire()
		r.cutouts, r.masks = set, t.scope.BufferOf("cut-out masks", rhi.SliceBytes(packMasks(set)))
		t.revision++
	}
}

// Masks describes the cut-outs, for their receipt.
func (t *Terrain) Masks() receipt.Masks {
	return receipt.Masks{Generation: t.scope.Generation(), Set: t.raster.cutouts}
}

func packMasks(set *textures.Set) []uint32 {
	words, entries := make([]uint32, world.MaxBlocks*facesPerBlock), map[uint16]uint32{}
	for block, material := range set.Materials {
		if world.Block(block).Info().Layer != world.Cutout {
			continue
		}
		for face := range facesPerBlock {
			layer := material.Layers[world.East]
			if face < world.SideCount {
				layer = material.Layers[face]
			}
			if _, ok := entries[layer]; !ok {
				rows, dense := maskOf(set, layer)
				entries[layer] = uint32(len(words))
				if words = append(words, rows[:]...); dense {
					entries[layer] |= maskIsDense
				}
			}
			entry := entries[layer]
			if face >= world.SideCount {
				entry &^= maskIsDense // A plant keeps its outline, however thick.
			}
			words[block*facesPerBlock+face] = entry
		}
	}
	return words
}

// maskOf returns a bit for each texel that is no hole, and whether those are the most.
func maskOf(set *textures.Set, layer uint16) (rows [maskSize]uint32, dense bool) {
	mip := 0
	for set.Size>>mip > maskSize {
		mip++
	}
	start, _, edge := set.MipRange(mip)
	texels, solid := set.Layers[layer].Colour[start:], 0
	for y := range rows {
		for x := range maskSize {
			alpha := texels[4*(y*edge/maskSize*edge+x*edge/maskSize)+3]
			rows[y] |= uint32(alpha>>7) << x
		}
		solid += bits.OnesCount32(rows[y])
	}
	return rows, solid > maskSize*maskSize/2
}
