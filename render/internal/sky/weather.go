package sky

import (
	"math/rand/v2"
	"sync"

	"github.com/yonder/yonder/render/internal/pass"
)

// WeatherPattern is described in weather.glsl.
var WeatherPattern = sync.OnceValue(func() *pass.Pattern {
	const side = 1024
	var cover, mottle []float32
	var group sync.WaitGroup
	group.Go(func() { cover = fractal(5, 0, 0, 0, 0.05, 0.16, 0.3, 0.22, 0.1, 0.05, 0.028, 0.012) })
	group.Go(func() { mottle = fractal(2, 0, 0, 0.08, 0.14, 0.17, 0.19, 0.2, 0.2, 0.17, 0.11, 0.04) })
	group.Wait()
	at := func(x, y int) float64 { return float64(cover[y&(side-1)*side+x&(side-1)]) }
	return pass.NewPattern(side, func(x, y int) [4]uint8 {
		const reach, gain = 3, 3.5
		return [4]uint8{
			pass.Unorm(0.5 + at(x, y)),
			pass.Unorm(0.5 + (at(x+reach, y)-at(x-reach, y))*gain), pass.Unorm(0.5 + (at(x, y+reach)-at(x, y-reach))*gain),
			pass.Unorm(0.5 + float64(mottle[y*side+x])),
		}
	})
})

// fractal returns repeating noise of side 2^(len(amplitudes)-1). It doubles a grid
// again and again, adding finer randomness each time, so all octaves cost little more than one.
func fractal(seed uint64, amplitudes ...float32) []float32 {
	random, grid := rand.New(rand.NewPCG(seed, 0)), []float32{0}
	for octave, amplitude := range amplitudes[1:] {
		grid = doubled(grid, 1<<octave)
		for i := 0; amplitude != 0 && i < len(grid); i++ {
			grid[i] += (random.Float32()*2 - 1) * amplitude
		}
	}
	return grid
}

// doubled stretches a square grid to twice its side along a cubic B-spline.
func doubled(grid []float32, side int) []float32 {
	wide, out := make([]float32, 2*len(grid)), make([]float32, 4*len(grid))
	for y := range side {
		row, to := grid[y*side:][:side], wide[2*y*side:][:2*side]
		for x, v := range row {
			to[2*x], to[2*x+1] = splineHalves(row[(x-1)&(side-1)], v, row[(x+1)&(side-1)])
		}
	}
	wideRow := func(y int) []float32 { return wide[y&(side-1)*2*side:][:2*side] }
	for y := range side {
		before, after, to := wideRow(y-1), wideRow(y+1), out[4*y*side:][:4*side]
		for x, v := range wideRow(y) {
			to[x], to[2*side+x] = splineHalves(before[x], v, after[x])
		}
	}
	return out
}

// splineHalves returns the curve at v, and half-way to the value after it.
func splineHalves(before, v, after float32) (at, between float32) {
	return (before + 6*v + after) / 8, (v + after) / 2
}
