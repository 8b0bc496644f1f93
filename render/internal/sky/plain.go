package sky

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
)

// A plain environment's table is one column, from straight down to straight up. It needs no float format.
const plainRows, horizonRow = 32, 8

// plainSignature says what the plain environment holds. The zero value is nothing.
type plainSignature struct {
	painted   bool
	dimension Dimension
	step      sunStep
}

func (s *Sky) writePlain(signature plainSignature, light environmentData, glowAt func(row float64) mgl32.Vec3) {
	var texels [plainRows][4]uint8
	for row := range texels {
		for i, glow := range glowAt(float64(row)) {
			texels[row][i] = pass.Unorm(math.Sqrt(float64(glow)))
		}
	}
	s.plainFor = signature
	s.Frame().WriteTexture(s.plain.table, rhi.Region{}, rhi.SliceBytes(texels[:]))
	s.Frame().Write(s.plain.light, 0, rhi.Bytes(&light))
}

// paintPlain makes plain skylight: a gradient from the horizon up.
func (s *Sky) paintPlain(step sunStep) {
	signature := plainSignature{true, Overworld, step}
	if s.plainFor == signature {
		return
	}
	colours := twilightAt(step.degrees())
	above := blend(colours.zenith, colours.horizon, 0.3).Mul(1.15).Add(describeDaylight(step.degrees()).moonlight.Mul(0.2))
	direct, side := colours.direct.Vec4(0), above.Mul(0.6).Add(colours.direct.Mul(0.03)).Vec4(0)
	light := environmentData{direct, direct, above.Vec4(0), side.Mul(1.1), side.Mul(0.9), direct.Mul(math.Pi)}
	s.writePlain(signature, light, func(row float64) mgl32.Vec3 {
		height := pass.Ramp(row, horizonRow, plainRows*0.8)
		// The shader thins the glow as the air overhead is thinned, and red the most.
		glow, thinning := blend(colours.horizon, colours.zenith, height), blend(mgl32.Vec3{1, 1, 1}, mgl32.Vec3{0.09, 0.17, 0.34}, height)
		return mgl32.Vec3{glow[0] / thinning[0], glow[1] / thinning[1], glow[2] / thinning[2]}
	})
}
