package models

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
)

// idleFrames is how long a model or a texture stays on the device after its last use.
const idleFrames = 240

type residentModel struct {
	vertices, uvs, indices *gpu.Buffer
	lastUse                rhi.Serial
}

type residentTexture struct {
	*gpu.Texture
	lastUse rhi.Serial
}

// resident uploads models and textures when they are first drawn, so a new device needs nothing but the next frame's list.
type resident struct {
	scope    *gpu.Scope
	models   map[*Model]*residentModel
	textures map[*image.NRGBA]*residentTexture
}

func (r *resident) model(m *Model) *residentModel {
	held := r.models[m]
	if held == nil {
		uvs := m.uvs
		if len(uvs) == 0 {
			uvs = make([]mgl32.Vec2, len(m.vertices))
		}
		held = &residentModel{
			vertices: r.scope.BufferOf("model vertices", rhi.SliceBytes(m.vertices)), uvs: r.scope.BufferOf("model UVs", rhi.SliceBytes(uvs)),
			indices: r.scope.BufferOf("model indices", rhi.SliceBytes(m.indices)),
		}
		r.models[m] = held
	}
	held.lastUse = r.scope.Frame().Serial()
	return held
}

func (r *resident) texture(picture *image.NRGBA) *gpu.Texture {
	held := r.textures[picture]
	if held == nil {
		held = &residentTexture{Texture: pass.UploadImage(r.scope, "model texture", picture)}
		r.textures[picture] = held
	}
	held.lastUse = r.scope.Frame().Serial()
	return held.Texture
}

func (r *resident) retireIdle() {
	now := r.scope.Frame().Serial()
	for m, held := range r.models {
		if now > held.lastUse+idleFrames {
			held.vertices.Retire()
			held.uvs.Retire()
			held.indices.Retire()
			delete(r.models, m)
		}
	}
	for picture, held := range r.textures {
		if now > held.lastUse+idleFrames {
			held.Retire()
			delete(r.textures, picture)
		}
	}
}
