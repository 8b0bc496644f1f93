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

var lightDesc = rhi.BufferDesc{Label: "sky light", SizeBytes: int64(unsafe.Sizeof(environmentData{}))}

// sunStep is the sun's height in steps too small to see: an environment's signature.
type sunStep int32

// stepOf takes finer steps near the horizon, where the sky changes fastest.
func stepOf(sunDegrees float64) sunStep { return sunStep(math.Round(math.Asinh(sunDegrees/8) * 150)) }

func (s sunStep) degrees() float64 { return math.Sinh(float64(s)/150) * 8 }

// Sky keeps the lighting environment up with the sun.
type Sky struct {
	*pass.Context
	// Memory says when an environment could not be allocated. The last known good, or else the plain one, then stands in.
	Memory pass.Optional

	physical    derived.State[sunStep, environment]
	candidateIn rhi.Serial // The frame that builds the candidate.

	// These stay nil on a device with no HDR formats.
	transmittance, scattering *gpu.Texture
	hasAir                    bool // Those two are filled.
	makeTable, sumLight       *gpu.Pipeline

	plain    environment
	plainFor plainSignature
}

// Open declares the pipelines and uploads the weather.
func (s *Sky) Open(ctx *pass.Context, hdrFormats bool) {
	s.Context = ctx
	ctx.UploadPattern(pass.SlotWeather, "weather", WeatherPattern())
	s.plain.table = ctx.Scope.Texture(rhi.TextureDesc{Label: "plain sky", Format: rhi.RGBA8, Width: 1, Height: plainRows})
	s.plain.light = ctx.Scope.Buffer(lightDesc.Label, lightDesc.SizeBytes)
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
		if s.physical.Candidate() == nil && (atOnce || !s.Memory.Waiting(f)) {
			if candidate := &s.physical.Begin(step, f.Completed()).Value; s.allocate(candidate) {
				s.build(candidate, step)
			} else {
				s.physical.Abandon()
			}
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

func (s *Sky) allocate(e *environment) bool {
	return s.Memory.Texture(s.Scope, &s.transmittance, pass.HDRTarget("transmittance", 128, 32)) &&
		s.Memory.Texture(s.Scope, &s.scattering, pass.HDRTarget("multiple scattering", 48, 16)) &&
		s.Memory.Texture(s.Scope, &e.table, pass.HDRTarget("sky table", 64, 64)) && s.Memory.Buffer(s.Scope, &e.light, lightDesc)
}

func (s *Sky) build(e *environment, step sunStep) {
	s.Frame().Pass("sky")
	if !s.hasAir {
		s.Run(s.Scope.Compute("sky/transmittance.comp"), pass.OverTexture(s.transmittance, 0), nil, s.transmittance.Storage(0))
		s.Run(s.Scope.Compute("sky/scattering.comp"), pass.OverTexture(s.scattering, 0), nil,
			s.transmittance.Sampled(s.Smooth), s.scattering.Storage(0))
		s.hasAir = true
	}
	description, transmittance := describeDaylight(step.degrees()), s.transmittance.Sampled(s.Smooth)
	s.Run(s.makeTable, pass.OverTexture(e.table, 0), rhi.Bytes(&description), transmittance, s.scattering.Sampled(s.Smooth), e.table.Storage(0))
	s.Run(s.sumLight, gpu.Grid{1, 1, 1}, rhi.Bytes(&description), transmittance, e.table.Sampled(s.Smooth), e.light.Whole())
	s.candidateIn = s.Frame().Serial()
}
