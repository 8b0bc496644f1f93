// Package gentest holds the fixed pieces of work that the generator and its noise are timed on.
package gentest

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/internal/noise"
)

// Work does one round, and returns the number of voxels or points that it made.
type Work func() int

const cubeCells = world.ChunkSize * world.ChunkSize * world.ChunkSize

// Box returns the work of generating level 0 in a box of 480 by 256 by 480
// blocks, centred on the ground at the spawn. Every round starts with a new worker.
func Box(g *gen.Generator) Work {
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

// Noise returns the work of sampling one octave of the 3D noise that caves are
// cut with, on grids of 32 points a side at frequency 0.02, each at a new place.
func Noise(g *gen.Generator) Work {
	const gridsPerRound, side, wavelengthBlocks = 200, world.ChunkSize, 50
	simd := g.SIMD() != "off"
	volume := noise.Volume{Seed: noise.Seed(g.Seed()), WavelengthBlocks: [3]int32{wavelengthBlocks, wavelengthBlocks, wavelengthBlocks}, Amplitude: 1}
	box := noise.Box{Count: [3]int{side, side, side}, StepBlocks: [3]int32{1, 1, 1}}
	out := make([]float32, cubeCells)
	var grid noise.Grid
	return func() int {
		for range gridsPerRound {
			box.Origin = [3]int32{box.Origin[0] + side, box.Origin[1] + side/4, box.Origin[2] + side/2}
			grid.Start(simd, volume, box)
			for y := range side {
				grid.Plane(y, out[y*side*side:])
			}
		}
		return gridsPerRound * cubeCells
	}
}
