package terrain

import (
	"github.com/yonder/yonder/render/internal/gpumesh"
	"github.com/yonder/yonder/world"
)

// uploadSource hands part of a mesh's source to the compute mesher, which writes a counted mesh at its place.
func (t *Terrain) uploadSource(mesh *world.Mesh, firstWord, wordCount int, at place) error {
	t.mesher.Upload(t.scope.Frame(), mesh, firstWord, wordCount, gpumesh.Place{Page: t.pool.pages[at.page].buffer, FirstQuad: at.first})
	return t.scope.Err()
}

// Counted returns what the compute mesher has counted since the last call.
func (t *Terrain) Counted() []gpumesh.Count { return t.mesher.Counts(t.scope.Frame()) }
