package gpumesh

import (
	"cmp"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/mesh"
	"github.com/yonder/yonder/world/mesh/testdata/meshtest"
)

type sample struct {
	key          world.ChunkKey
	packed, want *world.Mesh
}

func samplesOf(mesher *mesh.Mesher, key world.ChunkKey, chunk *world.Chunk) []sample {
	if packed := mesher.Pack(key, chunk); packed.Uncounted() {
		return []sample{{key, packed, mesher.Mesh(key, chunk)}}
	}
	return nil
}

// terrainSamples returns the generated surface at the spawn, at every level.
func terrainSamples(tb testing.TB) (samples []sample) {
	terrain, err := gen.New(gen.Options{Seed: 12345})
	gputest.Must(tb, err)
	mesher, worker := mesh.New(mesh.Options{}), terrain.NewWorker()
	for level := range world.MaxLevel + 1 {
		key := terrain.Spawn().Feet.Chunk(level)
		samples = append(samples, samplesOf(mesher, key, worker.Generate(key))...)
	}
	return samples
}

// upload sends a source in parts of a given size.
func (m *Mesher) upload(f *gpu.Frame, packed *world.Mesh, partWords int, to Place) {
	for first := 0; first < len(packed.Source); first += partWords {
		m.Upload(f, packed, first, min(partWords, len(packed.Source)-first), to)
	}
}

func (m *Mesher) count(tb testing.TB, f *gpu.Frame, samples []sample) map[*world.Mesh]*world.Mesh {
	for i, s := range samples {
		m.upload(f, s.packed, 700+min(i%20, 1)*mesh.MaxSourceWords, Place{})
	}
	m.Flush(f)
	gputest.Must(tb, f.Submit())
	gputest.Must(tb, f.Finish())
	sized := map[*world.Mesh]*world.Mesh{}
	for _, count := range m.Counts(f) {
		sized[count.Packed] = count.Sized
	}
	if len(sized) != len(samples) {
		tb.Fatalf("%d of %d sources were answered", len(sized), len(samples))
	}
	return sized
}

func TestQuadsEqualTheCPUMeshersSoak(t *testing.T) {
	seeds := uint64(60)
	if os.Getenv("YONDER_SOAK") == "1" {
		seeds = 1500
	}
	scope, mesher, m := gputest.Vulkan(t), mesh.New(mesh.Options{}), new(Mesher)
	samples := terrainSamples(t)
	for seed := range seeds {
		key, chunk := meshtest.RandomChunk(rand.New(rand.NewPCG(seed, 2)))
		samples = append(samples, samplesOf(mesher, key, chunk)...)
	}
	compared := 0
	for some := range slices.Chunk(samples, 300) {
		compared += m.compare(t, scope, some)
	}
	if compared < len(samples)/2 || compared == len(samples) {
		t.Errorf("compared %d of %d chunks; want most of them, and some to overflow", compared, len(samples))
	}
}

// compare meshes samples into two pages, with a guard word between meshes, and returns how many did not overflow.
func (m *Mesher) compare(t *testing.T, scope *gpu.Scope, samples []sample) (compared int) {
	const guard = 0xdeadbeef
	f := scope.Frame()
	sized := m.count(t, f, samples)
	var pages [2]*gpu.Buffer
	var contents [2][]world.Quad
	for i := range pages {
		contents[i] = make([]world.Quad, (len(samples)/2+1)*(MaxQuads+1))
		pages[i] = scope.Buffer("page", int64(len(contents[i]))*wordBytes)
		defer pages[i].Retire()
		f.Fill(pages[i], 0, 0, guard)
	}
	for i, s := range samples {
		if (sized[s.packed] == nil) != (len(s.want.Quads) > MaxQuads) {
			t.Fatalf("sample %d, %v, has %d quads, and was sized as %v", i, s.key, len(s.want.Quads), sized[s.packed])
		}
		if sized[s.packed] != nil {
			m.upload(f, sized[s.packed], 1000, Place{pages[i%2], i / 2 * (MaxQuads + 1)})
		}
	}
	m.Flush(f)
	for i, page := range pages {
		data, err := f.ReadBuffer(page)
		gputest.Must(t, err)
		copy(rhi.SliceBytes(contents[i]), data)
	}
	for i, s := range samples {
		if got := sized[s.packed]; got != nil {
			compared++
			got.Quads = contents[i%2][i/2*(MaxQuads+1):]
			checkMesh(t, i, s, got)
			if got.Quads[len(s.want.Quads)] != guard<<32|guard {
				t.Fatalf("sample %d was written past its end", i)
			}
		}
	}
	return compared
}

func checkMesh(t *testing.T, i int, s sample, got *world.Mesh) {
	if got.Ends != s.want.Ends || got.Open != s.want.Open || got.Min != s.want.Min || got.Max != s.want.Max {
		t.Fatalf("sample %d, %v: got %v %v %v %v, want %v %v %v %v", i, s.key,
			got.Ends, got.Open, got.Min, got.Max, s.want.Ends, s.want.Open, s.want.Min, s.want.Max)
	}
	for group := range world.Group(world.GroupCount) {
		want := slices.Sorted(slices.Values(s.want.Group(group)))
		for j, quad := range slices.Sorted(slices.Values(got.Group(group))) {
			if quad != want[j] {
				t.Fatalf("sample %d, %v, group %d: got quad %016x, want %016x", i, s.key, group, quad, want[j])
			}
		}
	}
}

func TestEverySourceIsAnsweredBeyondAFramesLimit(t *testing.T) {
	scope, m := gputest.Null(t, 0), new(Mesher)
	packed := terrainSamples(t)[0].packed
	samples := make([]sample, MaxCounts+50)
	for i := range samples {
		samples[i].packed = &world.Mesh{Source: packed.Source}
	}
	for _, sized := range m.count(t, scope.Frame(), samples) {
		if sized != nil {
			t.Fatal("a device that runs no shader sized a mesh")
		}
	}
}

func TestARefusedPipelineSendsChunksToTheCPU(t *testing.T) {
	scope, m, samples := gputest.Vulkan(t), new(Mesher), terrainSamples(t)[:1]
	if m.count(t, scope.Frame(), samples)[samples[0].packed] == nil {
		t.Fatal("a sound pipeline overflowed")
	}
	m.pipeline.Holds(0, wordBytes+4)
	if m.count(t, scope.Frame(), samples)[samples[0].packed] != nil {
		t.Error("a refused pipeline sized a mesh")
	}
}

// BenchmarkMeshers times a chunk of generated terrain through each mesher. The GPU's
// figure is the device's own time for both passes and their uploads, without the packing.
func BenchmarkMeshers(b *testing.B) {
	terrain, err := gen.New(gen.Options{Seed: 12345})
	gputest.Must(b, err)
	mesher, worker := mesh.New(mesh.Options{}), terrain.NewWorker()
	var chunks []*world.Chunk
	var samples []sample
	for i := int32(0); len(samples) < 240; i++ {
		level := int(i % 10)
		at := terrain.Spawn().Feet.Add(world.Pos{X: i << level * 3})
		at.Y, _ = worker.Surface(at.X, at.Z, level)
		chunk := worker.Generate(at.Chunk(level))
		for _, s := range samplesOf(mesher, at.Chunk(level), chunk) {
			chunks, samples = append(chunks, chunk), append(samples, s)
		}
	}
	report := func(b *testing.B, total time.Duration) {
		b.ReportMetric(float64(total.Microseconds())/float64(b.N*len(samples)), "µs/chunk")
	}
	for name, mesh := range map[string]func(world.ChunkKey, *world.Chunk) *world.Mesh{"cpu": mesher.Mesh, "pack": mesher.Pack} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for i, s := range samples {
					mesh(s.key, chunks[i])
				}
			}
			report(b, b.Elapsed())
		})
	}
	b.Run("gpu", func(b *testing.B) {
		scope, m := gputest.Vulkan(b), new(Mesher)
		f, page := scope.Frame(), scope.Buffer("page", int64(len(samples))*MaxQuads*wordBytes)
		var device time.Duration
		addTimings := func() {
			for _, timing := range f.Timings() {
				device += timing.Total
			}
		}
		for b.Loop() {
			place, counts := Place{Page: page}, m.count(b, f, samples)
			addTimings()
			for _, sized := range counts {
				if sized != nil {
					m.upload(f, sized, len(sized.Source), place)
					place.FirstQuad += MaxQuads
				}
			}
			m.Flush(f)
			gputest.Must(b, cmp.Or(f.Submit(), f.Finish()))
			addTimings()
		}
		report(b, device)
	})
}
