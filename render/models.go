package render

import "github.com/yonder/yonder/render/internal/models"

type (
	// ModelMesh is triangles in blocks: Positions, Normals, sets of UVs and Indices, and for a
	// skinned mesh its JointCount, and each vertex's Joints and Weights. See docs/models.md.
	ModelMesh = models.Mesh
	// Model is a checked, immutable mesh. It holds no GPU object, so any goroutine may make
	// one, and it is as good after a device loss as before.
	Model = models.Model
	// ModelMaterial is a Texture, the UVSet that it is sampled by, and the surface's Gloss and Glow.
	ModelMaterial = models.Material
	// ModelInstance is a Model with a Material, At a place, under a Transform and in a Pose. An
	// ID that stays the same from frame to frame gives it motion vectors.
	ModelInstance = models.Instance
	// ModelList is the Instances of one frame, for View.Models.
	ModelList = models.List
)

// NewModel checks a mesh and copies it. A fault in its UVs or its skin gives a *ReceiptError.
func NewModel(mesh ModelMesh) (*Model, error) { return models.New(mesh) }
