// Package sky is the sun and the moon, the air's colours, the light that they give, and the clouds.
package sky

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/derived"
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
)

// environmentData is the twin of Environment in frame.glsl.
type environmentData struct{ direct, directHigh, above, sunward, leeward, sunDisc mgl32.Vec4 }

// environment is the sky's colours and the light that it gives, for one height of the sun.
type environment struct {
	table *gpu.Texture
	light *gpu.Buffer
}

func (e *environment) fit(scope *gpu.Scope, table rhi.TextureDesc) {
	scope.FitTexture(&e.table, table)
	scope.FitBuffer(&e.light, "sky light", int64(unsafe.Sizeof(environmentData{})))
}

// sunStep is the sun's height in steps too small to see: an environment's signature.
type sunStep int32

// stepOf takes finer steps near the horizon, where the sky changes fastest.
func stepOf(sunDegrees float64) sunStep { return sunStep(math.Round(math.Asinh(sunDegrees/8) * 150)) }

func (s sunStep) degrees() float64 { return math.Sinh(float64(s)/150) * 8 }

// Sky keeps the lighting environment up with the sun.
type Sky struct {
	*pass.Context
	physical    derived.State[sunStep, environment]
	candidateIn rhi.Serial // The frame that builds the candidate.

	// These stay nil on a device with no HDR formats.
	transmittance, scattering *gpu.Texture
	makeTable, sumLight       *gpu.Pipeline

	plain     environment
	plainStep sunStep
}

// Open declares the pipelines and uploads the weather.
func (s *Sky) Open(ctx *pass.Context, hdrFormats bool) {
	s.Context = ctx
	ctx.UploadPattern(pass.SlotWeather, "weather", WeatherPattern())
	if hdrFormats {
		s.makeTable, s.sumLight = ctx.Scope.Compute("sky/table.comp"), ctx.Scope.Compute("sky/environment.comp")
		ctx.Scope.Compute("sky/transmittance.comp")
		ctx.Scope.Compute("sky/scattering.comp")
	}
}

// Update binds the best environment that there is, and says which that is. Unless
// atOnce is set, a candidate is published only when the device has finished it.
func (s *Sky) Update(sunDegrees float64, atOnce bool) derived.Standing {
	f, step := s.Frame(), stepOf(sunDegrees)
	if atOnce {
		s.physical.Forget()
	}
	if s.candidateIn <= f.Completed() {
		s.physical.Publish()
	}
	if s.makeTable != nil && !s.physical.Current(step) {
		s.physical.Outdate()
		if s.physical.Candidate() == nil {
			s.build(&s.physical.Begin(step, f.Completed()).Value, step)
		}
	}
	if atOnce {
		s.physical.Publish()
	}
	leased, standing := s.physical.Lease(f.Serial())
	if leased == nil {
		s.paintPlain(step)
		s.bind(s.plain)
	} else {
		s.bind(leased.Value)
	}
	return standing
}

func (s *Sky) bind(e environment) {
	s.Slots[pass.SlotSkyTable], s.Slots[pass.SlotEnvironment] = e.table.Sampled(s.Smooth), e.light.Whole()
}

func (s *Sky) build(e *environment, step sunStep) {
	s.Frame().Pass("sky")
	if s.transmittance == nil {
		s.transmittance = s.Scope.Texture(pass.HDRTarget("transmittance", 128, 32))
		s.scattering = s.Scope.Texture(pass.HDRTarget("multiple scattering", 48, 16))
		s.Run(s.Scope.Compute("sky/transmittance.comp"), pass.OverTexture(s.transmittance, 0), nil, s.transmittance.Storage(0))
		s.Run(s.Scope.Compute("sky/scattering.comp"), pass.OverTexture(s.scattering, 0), nil,
			s.transmittance.Sampled(s.Smooth), s.scattering.Storage(0))
	}
	e.fit(s.Scope, pass.HDRTarget("sky table", 64, 64))
	description, transmittance := describeDaylight(step.degrees()), s.transmittance.Sampled(s.Smooth)
	s.Run(s.makeTable, pass.OverTexture(e.table, 0), rhi.Bytes(&description), transmittance, s.scattering.Sampled(s.Smooth), e.table.Storage(0))
	s.Run(s.sumLight, gpu.Grid{1, 1, 1}, rhi.Bytes(&description), transmittance, e.table.Sampled(s.Smooth), e.light.Whole())
	s.candidateIn = s.Frame().Serial()
}

// paintPlain makes plain skylight: a gradient from the horizon up, which needs no float format.
func (s *Sky) paintPlain(step sunStep) {
	const rows, horizonRow = 32, 8
	if s.plain.table != nil && s.plainStep == step {
		return
	}
	s.plainStep = step
	s.plain.fit(s.Scope, rhi.TextureDesc{Label: "plain sky", Format: rhi.RGBA8, Width: 1, Height: rows})
	colours := twilightAt(step.degrees())
	var texels [rows][4]uint8
	for row := range texels {
		glow := blend(colours.horizon, colours.zenith, pass.Ramp(float64(row), horizonRow, rows*0.8))
		// The shader thins the glow as the air overhead is thinned, and red the most.
		thinning := blend(mgl32.Vec3{1, 1, 1}, mgl32.Vec3{0.09, 0.17, 0.34}, pass.Ramp(float64(row), horizonRow, rows*0.8))
		for i := range glow {
			texels[row][i] = pass.Unorm(math.Sqrt(float64(glow[i] / thinning[i])))
		}
	}
	above := blend(colours.zenith, colours.horizon, 0.3).Mul(1.15).Add(describeDaylight(step.degrees()).moonlight.Mul(0.2))
	direct, side := colours.direct.Vec4(0), above.Mul(0.6).Add(colours.direct.Mul(0.03)).Vec4(0)
	light := environmentData{direct, direct, above.Vec4(0), side.Mul(1.1), side.Mul(0.9), direct.Mul(math.Pi)}
	s.Frame().WriteTexture(s.plain.table, rhi.Region{}, rhi.SliceBytes(texels[:]))
	s.Frame().Write(s.plain.light, 0, rhi.Bytes(&light))
}
