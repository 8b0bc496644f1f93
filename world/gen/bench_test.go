package gen_test

import (
	"fmt"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/mesh"
)

// BenchmarkSurface generates the surface chunks of 1,024 columns round the spawn, as streaming does.
func BenchmarkSurface(b *testing.B) {
	const side = 32
	g := generator(b, gen.Options{Seed: usualSeed})
	for level := range 10 {
		b.Run(fmt.Sprint("level", level), func(b *testing.B) {
			w, centre := g.NewWorker(), g.Spawn().Feet.Chunk(level)
			sweep := func(visit func(world.ChunkKey, *world.Chunk)) {
				for i := range int32(side * side) {
					for _, key := range surfaceKeys(w, level, centre.X+i%side-side/2, centre.Z+i/side-side/2) {
						visit(key, w.Generate(key))
					}
				}
			}
			for b.Loop() {
				sweep(func(world.ChunkKey, *world.Chunk) {})
			}
			mesher, chunks, quads := mesh.New(mesh.Options{}), 0, 0
			sweep(func(key world.ChunkKey, chunk *world.Chunk) {
				chunks++
				quads += int(mesher.Mesh(key, chunk).Ends[world.CapGroup(0)-1])
			})
			b.ReportMetric(float64(chunks)/(side*side), "chunks/column")
			b.ReportMetric(float64(quads)/(side*side), "quads/column")
		})
	}
}
