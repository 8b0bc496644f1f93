package actors

import (
	"time"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/mesh"
)

// generateActor makes the cells of chunks. It keeps only scratch memory.
type generateActor struct {
	self, coordinator *station
	terrain           *gen.Worker // Nil in an imported world.
	builder           *world.Builder
}

func (e *Engine) newGenerateActor(self *station) receiver {
	a := &generateActor{self: self, coordinator: e.coordinator, builder: new(world.Builder)}
	if e.config.Generator != nil {
		a.terrain = e.config.Generator.NewWorker()
	}
	return a
}

func (a *generateActor) receive(message messages.Message) {
	m := message.(*messages.Generate)
	done := &messages.GenerateDone{Worker: m.Worker, Results: make([]messages.GenerateResult, len(m.Jobs))}
	for i := range m.Jobs {
		done.Results[i] = a.generate(&m.Jobs[i])
	}
	a.self.send(a.coordinator, done)
}

func (a *generateActor) generate(job *messages.GenerateJob) messages.GenerateResult {
	start, key := time.Now(), job.Key
	result := messages.GenerateResult{Job: job.Job, Survey: lod.Survey{Kind: lod.Air}}
	if a.terrain != nil {
		lowY, highY := a.terrain.Bounds(int(key.Level), key.X, key.Z)
		result.Survey = lod.SurveyColumn(key, lowY, highY)
	}
	patched := job.Patches != nil
	if patched {
		result.Survey.Kind, result.Survey.Finer = lod.Surface, true
	}
	switch kind := result.Survey.Kind; {
	case kind == lod.Air || kind == lod.Buried && !job.Dig:
		return result
	case a.terrain == nil:
		result.Chunk = world.UniformChunk(0)
	default:
		result.Chunk = a.terrain.Generate(key)
	}
	if patched {
		a.builder.Load(result.Chunk)
		job.Patches.Apply(a.builder)
		result.Chunk = a.builder.Build()
	}
	result.Cost = time.Since(start)
	return result
}

// meshActor turns cells into quads. It keeps only scratch memory.
type meshActor struct {
	self, coordinator *station
	mesher            *mesh.Mesher
}

func (e *Engine) newMeshActor(self *station) receiver {
	return &meshActor{self, e.coordinator, mesh.New(mesh.Options{NoSIMD: e.config.NoSIMD})}
}

func (a *meshActor) receive(message messages.Message) {
	m := message.(*messages.Mesh)
	done := &messages.MeshDone{Worker: m.Worker, Results: make([]messages.MeshResult, len(m.Jobs))}
	for i, job := range m.Jobs {
		work := a.mesher.Mesh
		if job.Pack {
			work = a.mesher.Pack
		}
		done.Results[i] = messages.MeshResult{Job: job.Job, Mesh: work(job.Key, job.Chunk)}
	}
	a.self.send(a.coordinator, done)
}
