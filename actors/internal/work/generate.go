// Package work does the jobs of the generate and mesh workers, as plain types
// that keep only scratch memory. Each belongs to one goroutine at a time.
package work

import (
	"time"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh"
)

// Generator makes the cells of chunks.
type Generator struct {
	terrain world.TerrainWorker
	builder world.Builder
}

// NewGenerator returns a generator of a terrain that has all levels.
func NewGenerator(t world.Terrain) *Generator { return &Generator{terrain: t.NewWorker()} }

// Generate does one job.
func (g *Generator) Generate(job *messages.GenerateJob) messages.GenerateResult {
	start, key := time.Now(), job.Key
	lowY, highY := g.terrain.Bounds(int(key.Level), key.X, key.Z)
	result := messages.GenerateResult{Job: job.Job, Survey: lod.SurveyColumn(key, lowY, highY)}
	patched := job.Patches != nil
	if patched {
		result.Survey.Kind, result.Survey.Finer = lod.Surface, true
	}
	if Rejects(result.Survey, job.Dig) {
		return result
	}
	if result.Chunk = g.terrain.Generate(key); result.Chunk == nil {
		panic("the terrain's Generate returned nil for " + key.String())
	}
	if patched {
		g.builder.Load(result.Chunk)
		job.Patches.Apply(&g.builder)
		result.Chunk = g.builder.Build()
	}
	result.Cost = time.Since(start)
	return result
}

// Ground returns a chunk with no edit. With whole it has its cells even if it is air, as its apron may not be.
func (g *Generator) Ground(key world.ChunkKey, whole bool) cache.Surveyed {
	result := g.Generate(&messages.GenerateJob{Job: messages.Job{Key: key}, Dig: whole})
	if result.Chunk == nil && whole {
		result.Chunk = g.terrain.Generate(key)
	}
	return cache.Surveyed{Chunk: result.Chunk, Survey: result.Survey}
}

// Rejects reports whether a survey spares a chunk its cells.
func Rejects(survey lod.Survey, dig bool) bool {
	return survey.Kind == lod.Air || survey.Kind == lod.Buried && !dig
}

// Mesh does one job.
func Mesh(mesher *mesh.Mesher, job messages.MeshJob) messages.MeshResult {
	if job.Pack {
		return messages.MeshResult{Job: job.Job, Mesh: mesher.Pack(job.Key, job.Chunk)}
	}
	return messages.MeshResult{Job: job.Job, Mesh: mesher.Mesh(job.Key, job.Chunk)}
}
