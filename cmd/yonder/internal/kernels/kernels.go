// Package kernels holds the fixed pieces of work that `yonder bench` times the
// mesher, the generator and its noise on.
package kernels

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/mesh"
)

const cubeCells = world.ChunkSize * world.ChunkSize * world.ChunkSize

// Work does one round, and returns the number of voxels or points that it made.
type Work func() int

// MillionPerSecond repeats the work for about as long as given, and returns its median rate.
func (work Work) MillionPerSecond(duration time.Duration) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // The garbage collector shares the thread.
	var rates []float64
	for begun := time.Now(); len(rates) == 0 || time.Since(begun) < duration; {
		start := time.Now()
		count := work()
		rates = append(rates, float64(count)/1e6/time.Since(start).Seconds())
	}
	slices.Sort(rates)
	return rates[len(rates)/2]
}

// Noise returns the work of sampling the generator's 3D noise.
func Noise(g *gen.Generator) Work { return g.NoiseWork() }

// Generate returns the work of generating level 0 in a box of 480 by 256 by 480
// blocks, centred on the ground at the spawn. Every round starts with a new worker.
func Generate(g *gen.Generator) Work {
	const widthChunks, heightChunks = 15, 8
	corner := g.Spawn().Feet.Add(world.Pos{Y: world.ChunkSize / 2}).Chunk(0)
	corner.X, corner.Y, corner.Z = corner.X-widthChunks/2, corner.Y-heightChunks/2, corner.Z-widthChunks/2
	return func() (voxels int) {
		w := g.NewWorker()
		for column := range int32(widthChunks * widthChunks) {
			for y := range int32(heightChunks) {
				w.Generate(world.ChunkKey{X: corner.X + column%widthChunks, Y: corner.Y + y, Z: corner.Z + column/widthChunks})
				voxels += cubeCells
			}
		}
		return voxels
	}
}

// Mesh returns the work of meshing a field of hills and caves.
func Mesh(m *mesh.Mesher) Work {
	chunks := hills()
	return func() int {
		for _, chunk := range chunks {
			m.Mesh(world.ChunkKey{}, chunk)
		}
		return len(chunks) * cubeCells
	}
}

// CountQuads returns the quads that a round of Mesh makes, caps and plugs aside, and their area in faces.
func CountQuads(m *mesh.Mesher) (quads, faces int) {
	for _, chunk := range hills() {
		made := m.Mesh(world.ChunkKey{}, chunk)
		for _, quad := range made.Quads[:made.Ends[world.CapGroup(0)-1]] {
			width, height := quad.Size()
			quads, faces = quads+1, faces+width*height
		}
	}
	return quads, faces
}

var hills = sync.OnceValue(makeHills)

// makeHills returns the level-0 chunks of a 256 by 64 by 256 box of hills and caves,
// made by a formula so that other meshers can be timed on the same voxels.
func makeHills() (chunks []*world.Chunk) {
	layers := [3]world.Cell{world.MustBlock("grass_block").Cell(), world.MustBlock("dirt").Cell(), world.MustBlock("stone").Cell()}
	b := new(world.Builder)
	for i := range int32(8 * 2 * 8) {
		origin := world.ChunkKey{X: i >> 1 & 7, Y: i & 1, Z: i >> 4}.Origin()
		b.Reset()
		eachColumn(func(x, z int) {
			fx, fz := float64(int(origin.X)+x), float64(int(origin.Z)+z)
			top := int(math.Floor(32+12*math.Sin(0.11*fx)*math.Cos(0.07*fz)+5*math.Sin(0.31*fx+0.23*fz))) - int(origin.Y)
			b.Run(x, z, -1, top-4, layers[2])
			b.Run(x, z, top-4, top-1, layers[1])
			b.Run(x, z, top-1, top, layers[0])
			sinX, sinZ := math.Sin(0.2*fx), math.Sin(0.2*fz)
			for y := -1; y < min(top, world.ChunkSize+1); y++ {
				if sinX*math.Sin(0.25*float64(int(origin.Y)+y))*sinZ > 0.55 {
					b.Set(x, y, z, 0)
				}
			}
		})
		chunks = append(chunks, b.Build())
	}
	return chunks
}

func eachColumn(visit func(x, z int)) {
	for z := -1; z <= world.ChunkSize; z++ {
		for x := -1; x <= world.ChunkSize; x++ {
			visit(x, z)
		}
	}
}
