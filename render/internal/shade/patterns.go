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

func newPattern(side int, texel func(x, y int) [4]uint8) *pattern {
	level := make([][4]uint8, side*side)
	for i := range level {
		level[i] = texel(i%side, i/side)
	}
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
		side := 1 << octave
		grid = doubleAndTurn(doubleAndTurn(grid, side), side)
		for i := 0; amplitude != 0 && i < len(grid); i++ {
			grid[i] += (random.Float32()*2 - 1) * amplitude
		}
	}
	return grid
}

// doubleAndTurn stretches each row to twice its width along a cubic B-spline, and transposes the result.
func doubleAndTurn(grid []float32, width int) []float32 {
	height, out := len(grid)/width, make([]float32, 2*len(grid))
	for y := range height {
		row := grid[y*width:][:width]
		for x, v := range row {
			before, after := row[(x-1)&(width-1)], row[(x+1)&(width-1)]
			out[2*x*height+y], out[(2*x+1)*height+y] = (before+6*v+after)/8, (v+after)/2
		}
	}
	return out
}

// weatherPattern is described in weather.glsl.
var weatherPattern = sync.OnceValue(func() *pattern {
	const side = 1024
	cover := fractal(5, 0, 0, 0, 0.05, 0.16, 0.3, 0.22, 0.1, 0.05, 0.028, 0.012)
	mottle := fractal(2, 0, 0, 0.08, 0.14, 0.17, 0.19, 0.2, 0.2, 0.17, 0.11, 0.04)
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
