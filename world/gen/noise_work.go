package gen

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/noise"
)

// NoiseWork returns a fixed piece of work to time: one octave of the 3D noise
// that caves are cut with, on grids of 32 points a side at frequency 0.02, each
// at a new place. Every call does one round, and returns its number of points.
func (g *Generator) NoiseWork() func() (points int) {
	const gridsPerRound, side, wavelengthBlocks = 200, world.ChunkSize, 50
	volume := noise.Volume{Seed: noise.Seed(g.Seed()), WavelengthBlocks: [3]int32{wavelengthBlocks, wavelengthBlocks, wavelengthBlocks}, Amplitude: 1}
	box := noise.Box{Count: [3]int{side, side, side}, StepBlocks: [3]int32{1, 1, 1}}
	out := make([]float32, side*side*side)
	var grid noise.Grid
	return func() int {
		for range gridsPerRound {
			box.Origin = [3]int32{box.Origin[0] + side, box.Origin[1] + side/4, box.Origin[2] + side/2}
			grid.Start(g.simd, volume, box)
			for y := range side {
				grid.Plane(y, out[y*side*side:])
			}
		}
		return gridsPerRound * len(out)
	}
}
