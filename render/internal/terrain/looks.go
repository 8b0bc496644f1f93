package terrain

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// The twins of the constants in terrain/rect.glsl.
const (
	maskSize               = 32
	maskIsDense            = 1 << 31
	maskIsGlass            = 1 << 30
	motionShift, axisShift = 27, 11
	lookWords, faceWords   = 8, 12
)

// SetCutouts takes the blocks' shapes, and the holes in cut-out ones, from a set of
// textures. The rasteriser tests one bit for each hole, and never samples a texture.
func (t *Terrain) SetCutouts(set *textures.Set) {
	if r := &t.raster; r.cutouts != set {
		r.looks.Retire()
		r.masks.Retire()
		table := newLookTable(set)
		r.looks, r.masks = t.scope.BufferOf("block shapes", rhi.SliceBytes(table.words)), t.scope.BufferOf("cut-out masks", rhi.SliceBytes(table.masks))
		r.cutouts = set
		t.revision++
	}
}

// Masks describes the cut-outs, for their receipt.
func (t *Terrain) Masks() receipt.Masks {
	return receipt.Masks{Generation: t.scope.Generation(), Set: t.raster.cutouts}
}

// lookTable is what the rasteriser knows of the looks. In words, an address has a count in its low byte:
//
//	boxes  one for each world.BoxID, five bits a bound
//	rows   the address of each row's own look, which its variants follow
//	looks  the mask of each side and of the diagonals, and the address of the model's faces
//	faces  the bottom left corner, the axes across and up, the size along those, and the mask
type lookTable struct {
	set          *textures.Set
	words, masks []uint32
	maskAt       map[maskedArea]uint32
	// modelAt holds the address of each model's first copy, by its first face. Many looks share one.
	modelAt map[*world.ModelFace]int
}

// maskedArea is the part of a layer that a face shows.
type maskedArea struct {
	layer uint16
	uv    [3]mgl32.Vec2
}

func newLookTable(set *textures.Set) *lookTable {
	const fixedWords = world.MaxBoxes + world.MaxBlocks
	t := &lookTable{
		set: set, words: make([]uint32, fixedWords, fixedWords+lookWords*(world.MaxBlocks+len(set.Materials))+faceWords*set.FaceCount()),
		masks: []uint32{0}, maskAt: map[maskedArea]uint32{}, modelAt: map[*world.ModelFace]int{},
	}
	for i, b := range world.Boxes() {
		for axis := range b.Min {
			t.words[i] |= uint32(b.Min[axis])<<(5*axis) | uint32(b.Max[axis])<<(15+5*axis)
		}
	}
	for row := range world.Block(world.MaxBlocks) {
		first, variants := len(t.words), set.Variants(row)
		t.words[world.MaxBoxes+int(row)] = uint32(first<<8 | len(variants))
		t.words = append(t.words, make([]uint32, lookWords*(1+len(variants)))...)
		if int(row) < world.BlockCount() {
			t.describe(first, row)
		}
		for i, variant := range variants {
			t.describe(first+lookWords*(1+i), variant)
		}
	}
	return t
}

func (t *lookTable) describe(at int, b world.Block) {
	info, m := b.Info(), &t.set.Materials[b]
	if info.Layer == world.Cutout && m.Model == nil {
		for side, layer := range m.Layers {
			t.words[at+side] = t.cover(b, textures.Face{ModelFace: wholeFace, Layer: layer}, world.Face(side))
		}
		// A plant keeps its outline, however thick.
		t.words[at+int(world.Diagonal)] = t.cover(b, textures.Face{ModelFace: wholeFace, Layer: m.Layers[world.East]}, world.Diagonal) &^ maskIsDense
	}
	if m.Model == nil {
		return
	}
	first := len(t.words)
	t.words[at+lookWords-1] = uint32(first<<8 | len(m.Model))
	t.addModel(m.Model)
	for i := range m.Model {
		var mask uint32
		if f := (textures.Face{ModelFace: m.Model[i], Layer: m.Pictures[m.Model[i].Picture]}); info.Layer == world.Cutout && t.set.Layers[f.Layer].Holed {
			side, square := f.Side()
			if !square {
				side = world.Diagonal
			}
			mask = t.cover(b, f, side)
		}
		t.words[first+(i+1)*faceWords-1] = mask
	}
}

func (t *lookTable) addModel(model []world.ModelFace) {
	if at, known := t.modelAt[&model[0]]; known {
		t.words = append(t.words, t.words[at:][:faceWords*len(model)]...)
		return
	}
	t.modelAt[&model[0]] = len(t.words)
	for _, f := range model {
		size := sizeInTexture(&f)
		for _, v := range [...]mgl32.Vec3{
			f.Corner.Add(f.Down).Mul(1.0 / 16), f.Across.Mul(16 * size[0] / f.Across.LenSqr()), f.Down.Mul(-16 * size[1] / f.Down.LenSqr()), size.Vec3(0),
		} {
			t.words = append(t.words, math.Float32bits(v[0]), math.Float32bits(v[1]), math.Float32bits(v[2]))
		}
	}
}

// cover returns how a face covers what lies behind it: as glass, which cannot be slanted, or by a mask that may move.
func (t *lookTable) cover(b world.Block, f textures.Face, side world.Face) uint32 {
	if layer := &t.set.Layers[f.Layer]; layer.Translucent && b.Info().Translucent && side < world.Diagonal {
		glass := maskIsGlass | uint32(side>>1)<<axisShift | uint32(f.Layer)
		if layer.Cloudy {
			glass |= maskIsDense
		}
		return glass
	}
	mask := t.mask(f)
	if mask != 0 && b.Info().Model == nil {
		mask |= uint32(t.set.Materials[b].Motion) << motionShift
	}
	return mask
}

var wholeFace = world.BoxFace(mgl32.Vec3{}, mgl32.Vec3{16, 16, 16}, world.South)

// sizeInTexture returns the share of its layer that a face spans each way. Measured so, a bit of its mask is a whole texel.
func sizeInTexture(f *world.ModelFace) (size mgl32.Vec2) {
	for i := range size {
		size[i] = mgl32.Clamp(f.UV[1+i].Sub(f.UV[0]).Len(), 1, 16) / 16
	}
	return size
}

// mask returns the address of a face's mask, which has a bit for each texel that
// is no hole, and whether those are the most. It returns 0 if there are no holes.
func (t *lookTable) mask(f textures.Face) uint32 {
	if !t.set.Layers[f.Layer].Holed {
		return 0
	}
	area := maskedArea{f.Layer, f.UV}
	if address, known := t.maskAt[area]; known {
		return address
	}
	mip := 0
	for t.set.Size>>mip > maskSize {
		mip++
	}
	start, _, edge := t.set.MipRange(mip)
	texels, size := t.set.Layers[f.Layer].Colour[start:], sizeInTexture(&f.ModelFace).Mul(maskSize)
	// Places in the layer are counted in 65,536ths of a texel.
	fixed := func(uv mgl32.Vec2) [2]int {
		return [2]int{int(uv[0] * float32(edge<<16)), int(uv[1] * float32(edge<<16))}
	}
	step := fixed(f.UVAt(1/size[0], 0).Sub(f.UVAt(0, 0)))
	var rows [maskSize]uint32
	width, height, solid := int(math.Ceil(float64(size[0]))), int(math.Ceil(float64(size[1]))), 0
	for y := range height { // From the bottom, which is the mask's last row.
		row := &rows[maskSize-1-y]
		at := fixed(f.UVAt(0.5/size[0], max(1-(float32(y)+0.5)/size[1], 0.001)))
		for x := range width {
			*row |= uint32(texels[4*(at[1]>>16&(edge-1)*edge+at[0]>>16&(edge-1))+3]>>7) << x
			at[0], at[1] = at[0]+step[0], at[1]+step[1]
		}
		solid += bits.OnesCount32(*row)
	}
	var address uint32
	if solid < width*height {
		address, t.masks = uint32(len(t.masks)), append(t.masks, rows[:]...)
		if 2*solid > width*height {
			address |= maskIsDense
		}
	}
	t.maskAt[area] = address
	return address
}
