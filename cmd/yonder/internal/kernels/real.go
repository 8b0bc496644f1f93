package kernels

import (
	"cmp"
	"slices"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/mesh"
)

// realKeys returns the surface chunks, of every level, that play makes at the spawn at the low preset, column by column.
func realKeys(g *gen.Generator) (keys []world.ChunkKey) {
	planner, _ := lod.NewPlanner(lod.Distances{DetailBlocks: 128, HorizonBlocks: 16_384}, 0) // These are valid.
	planner.Move(lod.Camera{Eye: world.Point{Block: g.Spawn().Eye}})
	w := g.NewWorker()
	for plan := planner.Plan(); len(plan.Wants) > 0; plan = planner.Plan() {
		for _, want := range plan.Wants {
			key := want.Key
			lowY, highY := w.Bounds(int(key.Level), key.X, key.Z)
			survey := lod.SurveyColumn(key, lowY, highY)
			if planner.Meshed(lod.Outcome{Claim: want.Claim, Survey: survey}); survey.Kind == lod.Surface {
				keys = append(keys, key)
			}
		}
	}
	slices.SortFunc(keys, func(a, b world.ChunkKey) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y))
	})
	return slices.Compact(keys)
}

// GenerateReal returns the work of generating the surface chunks that play makes. Every round starts with a new worker.
func GenerateReal(g *gen.Generator) Work {
	keys := realKeys(g)
	return func() int {
		w := g.NewWorker()
		for _, key := range keys {
			w.Generate(key)
		}
		return len(keys) * cubeCells
	}
}

// MeshReal returns the work of meshing those chunks.
func MeshReal(g *gen.Generator, m *mesh.Mesher) Work {
	keys, w := realKeys(g), g.NewWorker()
	chunks := make([]*world.Chunk, len(keys))
	for i, key := range keys {
		chunks[i] = w.Generate(key)
	}
	return func() int {
		for i, chunk := range chunks {
			m.Mesh(keys[i], chunk)
		}
		return len(keys) * cubeCells
	}
}
