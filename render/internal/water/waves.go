package water

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"sync"

	"github.com/yonder/yonder/render/internal/pass"
)

// WavePattern is described in water.glsl. It is a sum of wave trains that mostly run with the wind.
var WavePattern = sync.OnceValue(func() *pass.Pattern {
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
		slopeX, slopeY, focus := float32(cos)*0.04, float32(sin)*0.04, float32(pass.Ramp(cycles, 4, 9)*pass.Ramp(cycles, 24, 12))*0.3
		for i := range sums {
			at := alongX*(i&(side-1)) + alongY*(i>>bits.Len(side-1)) + phase
			wave := cosines[at&(side-1)]
			sums[i] = [3]float32{sums[i][0] + wave*slopeX, sums[i][1] + wave*slopeY, sums[i][2] + wave*focus}
		}
	}
	return pass.NewPattern(side, func(x, y int) [4]uint8 {
		sum := sums[y*side+x]
		line := math.Exp(-4 * math.Abs(float64(sum[2])))
		return [4]uint8{pass.Unorm(0.5 + float64(sum[0])), pass.Unorm(0.5 + float64(sum[1])), pass.Unorm(0.36 + 0.64*line)}
	})
})
