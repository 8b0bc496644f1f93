package worker

import (
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/actors/internal/work"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh"
	"github.com/yonder/yonder/world/terrain"
)

// keptTerrains is how many worlds a thread serves in turn without setting any up again.
const keptTerrains = 4

// doJob is one credit's work for a thread.
type doJob struct {
	thread int
	job    *wire.Job
	at     time.Duration
}

// Keys yields the chunks to make, or the one that stands for the tile.
func (m *doJob) Keys(yield func(world.ChunkKey) bool) {
	if tile := m.job.GetTile(); tile != nil {
		yield(land.TileKey(tile.X, tile.Z))
	}
	jobs, _ := m.job.GetChunks().Jobs() // The thread refuses them.
	for _, job := range jobs {
		if !yield(job.Key) {
			return
		}
	}
}

// jobDone answers a doJob, and returns its credit.
type jobDone struct {
	thread int
	result *wire.Result
}

// Keys yields nothing.
func (*jobDone) Keys(func(world.ChunkKey) bool) {}

// thread keeps only scratch memory, which a restart replaces.
type thread struct {
	config   *Config
	mesher   *mesh.Mesher
	tiles    *land.DetachedBuilder
	terrains []knownTerrain
}

type knownTerrain struct {
	id        world.TerrainID
	generator *work.Generator
}

func (w *Worker) newThread(self *system.Address) system.Receiver {
	t := &thread{config: &w.config, mesher: mesh.New(mesh.Options{NoSIMD: w.config.NoSIMD}), tiles: new(land.DetachedBuilder)}
	return func(message messages.Message) {
		m := message.(*doJob)
		result := t.do(m.job)
		if size := proto.Size(result); size > wire.MaxJobBytes {
			result = failed(wire.JobFailure_JOB, fmt.Sprintf("its result has %d bytes, and the limit is %d", size, wire.MaxJobBytes))
		}
		result.BegunAt, result.FinishedAt = int64(m.at), int64(w.node.Now())
		self.Send(self.Sender(), &jobDone{m.thread, result})
	}
}

func failed(kind wire.JobFailure_Kind, cause string) *wire.Result {
	return &wire.Result{Outcome: &wire.Result_Failure{Failure: &wire.JobFailure{Kind: kind, Cause: []byte(cause)}}}
}

func (t *thread) do(job *wire.Job) *wire.Result {
	if own := world.TableID(); job.GetBlocks() != own {
		return failed(wire.JobFailure_BLOCKS, own)
	}
	if chunks := job.GetChunks(); chunks != nil {
		return t.makeChunks(chunks)
	}
	tile, err := job.GetTile().Detached()
	if err != nil {
		return failed(wire.JobFailure_JOB, err.Error())
	}
	return &wire.Result{Outcome: &wire.Result_Tile{Tile: wire.BuiltTileOf(t.tiles.Build(tile, string(job.GetTile().GetDimension())))}}
}

func (t *thread) makeChunks(chunks *wire.ChunkJobs) *wire.Result {
	generator := t.generatorOf(chunks.Terrain())
	if generator == nil {
		return failed(wire.JobFailure_TERRAIN, "")
	}
	jobs, err := chunks.Jobs()
	if err != nil {
		return failed(wire.JobFailure_JOB, err.Error())
	}
	made := &wire.MadeChunks{}
	for i := range jobs {
		if cells := generator.Generate(&jobs[i]); cells.Chunk == nil {
			made.Add(cells.Survey, nil)
		} else {
			made.Add(cells.Survey, t.mesher.Mesh(cells.Key, cells.Chunk))
		}
	}
	return made.Result(chunks.GetCompress())
}

// generatorOf returns nil for a terrain that this program lacks.
func (t *thread) generatorOf(id world.TerrainID) *work.Generator {
	if i := slices.IndexFunc(t.terrains, func(known knownTerrain) bool { return known.id == id }); i >= 0 {
		return t.terrains[i].generator
	}
	var found world.Terrain
	if t.config.Terrain != nil {
		found = t.config.Terrain(id)
	}
	if found == nil || found.ID() != id {
		found, _ = terrain.Builtin(id, t.config.NoSIMD) // Its error says only what the client knows.
	}
	if found == nil || found.ID() != id {
		return nil
	}
	generator := work.NewGenerator(terrain.WithAllLevels(found))
	t.terrains = slices.Insert(t.terrains[:min(len(t.terrains), keptTerrains-1)], 0, knownTerrain{id, generator})
	return generator
}
