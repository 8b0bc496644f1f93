package wire

import (
	"slices"
	"unsafe"

	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// The limits on what goes to a worker and back.
const (
	// MaxJobBytes bounds a Job and a Result. A tile of ordinary land takes about 2 MiB each way.
	MaxJobBytes = 32 << 20
	// MaxJobChunks bounds the chunks of one Job.
	MaxJobChunks = 256
)

// A mesh and its form share the memory of their quads, which the GPU too takes with the lowest byte first.
const quadBytes = 8

func appendWholeKey(numbers []int32, key world.ChunkKey) []int32 {
	return append(numbers, key.Level, key.X, key.Y, key.Z)
}

func keyAt(numbers []int32, index int) world.ChunkKey {
	n := numbers[4*index:]
	return world.ChunkKey{Level: n[0], X: n[1], Y: n[2], Z: n[3]}
}

// ChunkJobsOf returns the form of some jobs, which have no patches.
func ChunkJobsOf(terrain world.TerrainID, jobs []messages.GenerateJob) *ChunkJobs {
	c := &ChunkJobs{TerrainName: []byte(terrain.Name), TerrainVersion: int64(terrain.Version), TerrainSeed: terrain.Seed, TerrainParams: []byte(terrain.Params)}
	for i := range jobs {
		c.Keys, c.Dig = appendWholeKey(c.Keys, jobs[i].Key), append(c.Dig, jobs[i].Dig)
	}
	return c
}

// Terrain returns the terrain that the jobs name.
func (c *ChunkJobs) Terrain() world.TerrainID {
	return world.TerrainID{Name: string(c.GetTerrainName()), Version: int(c.GetTerrainVersion()), Seed: c.GetTerrainSeed(), Params: string(c.GetTerrainParams())}
}

// Jobs reads what ChunkJobsOf returned, less the revisions.
func (c *ChunkJobs) Jobs() ([]messages.GenerateJob, error) {
	if len(c.GetDig()) > MaxJobChunks || len(c.GetKeys()) != 4*len(c.GetDig()) {
		return nil, malformed("there are %d numbers for %d chunks", len(c.GetKeys()), len(c.GetDig()))
	}
	jobs := make([]messages.GenerateJob, len(c.GetDig()))
	for i := range jobs {
		jobs[i].Key, jobs[i].Dig = keyAt(c.Keys, i), c.Dig[i]
		if level := jobs[i].Key.Level; level < 0 || level > world.MaxLevel {
			return nil, malformed("there is no level %d", level)
		}
	}
	return jobs, nil
}

// Add appends one chunk. Its mesh is nil if its survey rejected it.
func (m *MadeChunks) Add(survey lod.Survey, mesh *world.Mesh) {
	made := &MadeChunk{Kind: uint32(survey.Kind), Finer: survey.Finer, LowY: survey.LowY, HighY: survey.HighY}
	if m.Chunks = append(m.Chunks, made); mesh == nil {
		return
	}
	made.Mesh = &Mesh{
		Quads:      unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(mesh.Quads))), quadBytes*len(mesh.Quads)),
		GroupSizes: make([]uint32, world.GroupCount), Open: uint32(mesh.Open),
		Bounds: slices.Concat(mesh.Min[:], mesh.Max[:]), Lamps: world.AppendLamps(nil, mesh.Lamps),
	}
	for g := range world.Group(world.GroupCount) {
		made.Mesh.GroupSizes[g] = uint32(len(mesh.Group(g)))
	}
}

// Result returns the chunks as the outcome of a job.
func (m *MadeChunks) Result(compress bool) *Result {
	if compress && proto.Size(m) <= MaxJobBytes {
		return &Result{Outcome: &Result_CompressedChunks{Encode(m)}}
	}
	return &Result{Outcome: &Result_Chunks{m}}
}

// Made reads the answer to some jobs. Each mesh that it returns is safe to draw.
func (r *Result) Made(jobs []messages.GenerateJob) ([]messages.MakeResult, error) {
	m := r.GetChunks()
	if data := r.GetCompressedChunks(); data != nil {
		m = &MadeChunks{}
		if err := Decode(data, m, MaxJobBytes); err != nil {
			return nil, err
		}
	}
	return m.results(jobs)
}

func (m *MadeChunks) results(jobs []messages.GenerateJob) ([]messages.MakeResult, error) {
	if len(m.GetChunks()) != len(jobs) {
		return nil, malformed("there are %d results for %d chunks", len(m.GetChunks()), len(jobs))
	}
	results := make([]messages.MakeResult, len(jobs))
	for i, made := range m.GetChunks() {
		r := &results[i]
		r.Job, r.Survey = jobs[i].Job, lod.Survey{Kind: lod.Kind(made.GetKind()), Finer: made.GetFiner(), LowY: made.GetLowY(), HighY: made.GetHighY()}
		meshed := r.Survey.Kind == lod.Surface || r.Survey.Kind == lod.Buried && jobs[i].Dig
		if made.GetKind() > uint32(lod.Buried) || meshed != (made.GetMesh() != nil) {
			return nil, malformed("the survey of %v does not fit its mesh", r.Key)
		}
		if meshed {
			var err error
			if r.Mesh, err = made.Mesh.plain(); err != nil {
				return nil, err
			}
		}
	}
	return results, nil
}

// mostQuads is sixteen for each cell, which only a chunk full of detailed models could pass.
const mostQuads = 16 * world.ChunkSize * world.ChunkSize * world.ChunkSize

func (m *Mesh) plain() (*world.Mesh, error) {
	if len(m.GroupSizes) != world.GroupCount || len(m.Bounds) != 6 || slices.Max(m.Bounds) > world.ChunkSize || m.Open >= 1<<world.SideCount {
		return nil, malformed("a mesh has the wrong groups, bounds or sides")
	}
	mesh := &world.Mesh{Open: world.Sides(m.Open), Min: [3]uint8(m.Bounds), Max: [3]uint8(m.Bounds[3:])}
	var count uint64
	for g, size := range m.GroupSizes {
		count += uint64(size)
		mesh.Ends[g] = uint32(count)
	}
	if count > mostQuads || uint64(len(m.Quads)) != quadBytes*count {
		return nil, malformed("a mesh has %d bytes for %d quads", len(m.Quads), count)
	}
	var err error
	if mesh.Lamps, err = world.DecodeLamps(m.Lamps); err != nil {
		return nil, malformed("%v", err)
	}
	if count > 0 {
		mesh.Quads = unsafe.Slice((*world.Quad)(unsafe.Pointer(unsafe.SliceData(m.Quads))), count)
	}
	rows, boxes := world.Block(world.BlockCount()), world.BoxID(len(world.Boxes()))
	for _, q := range mesh.Quads {
		x, y, z := q.At()
		box, isPart := q.Part()
		if max(x, y, z) > world.ChunkSize || q.Cell().Block() >= rows || isPart && (box >= boxes || !hasItsFace(q)) {
			return nil, malformed("the quad %#x lies outside its chunk, or names what the block table lacks", uint64(q))
		}
	}
	return mesh, nil
}

// hasItsFace reports whether the face of a model that a part draws is there. Shaders index by it.
func hasItsFace(q world.Quad) bool {
	index, ofModel := q.ModelFace()
	return !ofModel || index < len(q.Exact().Info().Model)
}
