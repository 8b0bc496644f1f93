package render

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/world"
)

// BlockModel returns a block as a rigid model, one block wide and centred on its origin.
// The model is nil for a block that shows nothing.
func (p *TexturePack) BlockModel(block world.Block) (*Model, ModelMaterial) {
	block = inTable(block)
	faces, sheet := p.set().Sheet(block)
	mesh := ModelMesh{UVs: make([][]mgl32.Vec2, 1)}
	for _, f := range faces {
		first, normal := uint16(len(mesh.Positions)), f.Normal()
		for corner := range 4 {
			across, down := float32(corner&1), float32(corner>>1)
			at := f.Corner.Add(f.Across.Mul(across)).Add(f.Down.Mul(down)).Mul(1.0 / 16)
			mesh.Positions, mesh.Normals = append(mesh.Positions, at.Sub(mgl32.Vec3{0.5, 0.5, 0.5})), append(mesh.Normals, normal)
			const inset = 0.001 // It keeps the next picture in the sheet out.
			uv := f.UVAt(mgl32.Clamp(across, inset, 1-inset), mgl32.Clamp(down, inset, 1-inset))
			mesh.UVs[0] = append(mesh.UVs[0], mgl32.Vec2{uv[0], (float32(f.Layer) + uv[1]) * float32(sheet.Rect.Dx()) / float32(sheet.Rect.Dy())})
		}
		mesh.Indices = append(mesh.Indices, first, first+1, first+2, first+2, first+1, first+3)
	}
	model, err := NewModel(mesh)
	if err != nil { // It has no faces.
		return nil, ModelMaterial{}
	}
	info := block.Info()
	return model, ModelMaterial{Texture: sheet, Gloss: 1 - info.Roughness, Glow: 0.6 * slices.Max(info.Emission[:])}
}
