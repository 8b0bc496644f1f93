package kernels

import (
	"testing"

	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/mesh"
)

func TestTheHillsHaveTheirKnownFaces(t *testing.T) {
	if quads, faces := CountQuads(mesh.New(mesh.Options{NoOcclusion: true})); faces != 306_279 || quads > 200_000 {
		t.Errorf("got %d faces in %d quads, want 306,279 in at most 200,000", faces, quads)
	}
}

func TestTheRealChunksAreSurfaceAtEveryLevel(t *testing.T) {
	g, err := gen.New(gen.Options{Seed: 12345})
	if err != nil {
		t.Fatal(err)
	}
	keys, w, m := realKeys(g), g.NewWorker(), mesh.New(mesh.Options{})
	withQuads, levels := 0, map[int32]bool{}
	for _, key := range keys {
		levels[key.Level] = true
		withQuads += min(len(m.Mesh(key, w.Generate(key)).Quads), 1)
	}
	if len(levels) != 9 || withQuads < len(keys)*3/4 {
		t.Errorf("%d of %d chunks have quads, at %d levels", withQuads, len(keys), len(levels))
	}
}

// BenchmarkKernels does the work of `yonder bench`, where it can be profiled.
func BenchmarkKernels(b *testing.B) {
	g, err := gen.New(gen.Options{Seed: 12345})
	if err != nil {
		b.Fatal(err)
	}
	for name, work := range map[string]Work{
		"generate": Generate(g), "noise": Noise(g),
		"generate-real": GenerateReal(g), "mesh-real": MeshReal(g, mesh.New(mesh.Options{})),
		"mesh":          Mesh(mesh.New(mesh.Options{NoOcclusion: true})),
		"mesh-shaded":   Mesh(mesh.New(mesh.Options{})),
		"mesh-portable": Mesh(mesh.New(mesh.Options{NoOcclusion: true, NoSIMD: true})),
	} {
		b.Run(name, func(b *testing.B) {
			count := 0
			for b.Loop() {
				count += work()
			}
			b.ReportMetric(float64(count)/1e6/b.Elapsed().Seconds(), "million/s")
		})
	}
}
