package terrain

import (
	"slices"

	"github.com/yonder/yonder/render/internal/gpumesh"
	"github.com/yonder/yonder/world"
)

// glassLayers is the twin of GLASS_LAYERS in terrain/visibility.glsl.
const glassLayers = 4

// GlassBytes returns what the camera's glass adds to a visibility buffer that has a plane for water.
func (c *Camera) GlassBytes() int64 {
	if !c.Glass {
		return 0
	}
	return int64(c.Width) * int64(c.Height) * 4 * glassLayers
}

// HoldsGlass reports whether any resident mesh has a translucent block. A world with none pays nothing for them.
func (t *Terrain) HoldsGlass() bool { return t.glassChunks > 0 }

func holdsGlass(m *world.Mesh) bool {
	if m.Source != nil {
		return gpumesh.HoldsGlass(m.Source)
	}
	cutouts := m.Quads[m.Ends[world.FaceGroup(world.Cutout, 0)-1]:m.Ends[world.FaceGroup(world.Cutout, world.Diagonal)]]
	return slices.ContainsFunc(cutouts, func(q world.Quad) bool { return q.Exact().Info().Translucent })
}

// HoldsModelFaces reports whether any resident mesh may have a face of a block's model. Generated land has none.
func (t *Terrain) HoldsModelFaces() bool { return t.modelledChunks > 0 }

func holdsModelFaces(m *world.Mesh) bool {
	return m.Source != nil || slices.ContainsFunc(m.Quads, func(q world.Quad) bool {
		_, is := q.ModelFace()
		return is
	})
}
