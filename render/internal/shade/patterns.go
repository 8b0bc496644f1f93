package shade

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"sync"

	"github.com/yonder/yonder/rhi"
)

// pattern is a square, repeating RGBA8 picture and its mip levels.
type pattern struct {
	side int
	mips [][][4]uint8
}

func unorm(v float64) uint8 { return uint8(min(max(v, 0), 1)*255 + 0.5) }

// newPattern calls texel from several goroutines.
func newPattern(side int, texel func(x, y int) [4]uint8) *pattern {
	const bands = 8
	level := make([][4]uint8, side*side)
	var group sync.WaitGroup
	for band := range bands {
		group.Go(func() {
			for y := band * side / bands; y < (band+1)*side/bands; y++ {
				for x := range side {
					level[y*side+x] = texel(x, y)
				}
			}
		})
	}
	group.Wait()
	p := &pattern{side, [][][4]uint8{level}}
	for ; side > 1; side /= 2 {
		half := make([][4]uint8, side*side/4)
		for i := range half {
			at := i/(side/2)*2*side + i%(side/2)*2
			for c := range half[i] {
				// Rounding up and down in turn keeps the mean from drifting.
				half[i][c] = uint8((int(level[at][c]) + int(level[at+1][c]) + int(level[at+side][c]) + int(level[at+side+1][c]) + 1 + i&1) / 4)
			}
		}
		level, p.mips = half, append(p.mips, half)
	}
	return p
}

func (k *kit) uploadPattern(slot int, label string, p *pattern) {
	t := k.scope.Texture(rhi.TextureDesc{Label: label, Format: rhi.RGBA8, Width: p.side, Height: p.side, Mips: len(p.mips)})
	for mip, texels := range p.mips {
		k.frame().WriteTexture(t, rhi.Region{Mip: mip}, rhi.SliceBytes(texels))
	}
	k.slots[slot] = t.Sampled(k.tiled)
}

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

// PaintPatterns starts on the weather and the waves, which New would otherwise wait for.
func PaintPatterns() {
	go weatherPattern()
	go wavePattern()
}

// weatherPattern is described in weather.glsl.
var weatherPattern = sync.OnceValue(func() *pattern {
	const side = 1024
	var cover, mottle []float32
	var group sync.WaitGroup
	group.Go(func() { cover = fractal(5, 0, 0, 0, 0.05, 0.16, 0.3, 0.22, 0.1, 0.05, 0.028, 0.012) })
	group.Go(func() { mottle = fractal(2, 0, 0, 0.08, 0.14, 0.17, 0.19, 0.2, 0.2, 0.17, 0.11, 0.04) })
	group.Wait()
	at := func(x, y int) float64 { return float64(cover[y&(side-1)*side+x&(side-1)]) }
	return newPattern(side, func(x, y int) [4]uint8 {
		const reach, gain = 3, 3.5
		return [4]uint8{
			unorm(0.5 + at(x, y)),
			unorm(0.5 + (at(x+reach, y)-at(x-reach, y))*gain), unorm(0.5 + (at(x, y+reach)-at(x, y-reach))*gain),
			unorm(0.5 + float64(mottle[y*side+x])),
		}
	})
})

// wavePattern is described in water.glsl. It is a sum of wave trains that mostly run with the wind.
var wavePattern = sync.OnceValue(func() *pattern {
	const side, trains = 256, 40
	var cosines [side]float32
	for i := range cosines {
		cosines[i] = float32(math.Cos(2 * math.Pi * float64(i) / side))
	}
	random, sums := rand.New(rand.NewPCG(3, 0)), make([][3]float32, side*side)
	for train := range trains {
		cycles := 3 * math.Pow(12, float64(train)/trains)
		sin, cos := math.Sincos(0.35 + random.NormFloat64()*0.8)
		alongX, alongY, phase := int(math.Round(cycles*cos)), int(math.Round(cycles*sin)), random.IntN(side)
		slopeX, slopeY, focus := float32(cos)*0.04, float32(sin)*0.04, float32(ramp(cycles, 4, 9)*ramp(cycles, 24, 12))*0.3
		for i := range sums {
			at := alongX*(i&(side-1)) + alongY*(i>>bits.Len(side-1)) + phase
			wave := cosines[at&(side-1)]
			sums[i] = [3]float32{sums[i][0] + wave*slopeX, sums[i][1] + wave*slopeY, sums[i][2] + wave*focus}
		}
	}
	return newPattern(side, func(x, y int) [4]uint8 {
		sum := sums[y*side+x]
		line := math.Exp(-4 * math.Abs(float64(sum[2])))
		return [4]uint8{unorm(0.5 + float64(sum[0])), unorm(0.5 + float64(sum[1])), unorm(0.36 + 0.64*line)}
	})
})
