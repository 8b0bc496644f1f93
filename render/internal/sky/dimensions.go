package sky

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/pass"
)

// Dimension is whose sky it is.
type Dimension uint8

// The dimensions. Only the overworld has a sun, a moon, clouds and hours.
const (
	Overworld Dimension = iota
	Nether
	End
)

// sunless describes the air and the light of a dimension that has no sun.
type sunless struct {
	// The air's colour.
	below, horizon, zenith mgl32.Vec3
	// The light on a level face, and on upright ones that look two opposite ways, which tells them apart.
	above, bright, dim mgl32.Vec3
	// leastSky is the share of that light which gets in under a roof.
	leastSky, fogPerBlock float32
	stars                 bool
}

var sunlessSkies = [...]sunless{
	Nether: {
		below: mgl32.Vec3{0.2, 0.04, 0.012}, horizon: mgl32.Vec3{0.125, 0.022, 0.011}, zenith: mgl32.Vec3{0.04, 0.007, 0.007},
		above: mgl32.Vec3{0.31, 0.23, 0.21}, bright: mgl32.Vec3{0.24, 0.16, 0.135}, dim: mgl32.Vec3{0.16, 0.09, 0.07},
		leastSky: 1, fogPerBlock: 1.0 / 420,
	},
	End: {
		below: mgl32.Vec3{0.002, 0.001, 0.004}, horizon: mgl32.Vec3{0.022, 0.011, 0.036}, zenith: mgl32.Vec3{0.004, 0.002, 0.009},
		above: mgl32.Vec3{0.23, 0.21, 0.27}, bright: mgl32.Vec3{0.16, 0.135, 0.21}, dim: mgl32.Vec3{0.085, 0.07, 0.13},
		leastSky: 0.3, fogPerBlock: 1.0 / 2500, stars: true,
	},
}

// sunSwitches have no meaning without a sun.
const sunSwitches = pass.FlatClouds | pass.VolumeClouds | pass.Shadows | pass.FarShadows | pass.LightShafts

// UseSunless binds the sky of a dimension other than the overworld, and describes it to the shaders.
func (s *Sky) UseSunless(d *pass.FrameData, dimension Dimension) {
	air := &sunlessSkies[dimension]
	d.Switches = d.Switches&^sunSwitches | pass.Sunless | pass.NightSky.When(air.stars)
	d.LeastSky, d.FogPerBlock, d.SunBearing = air.leastSky, air.fogPerBlock, mgl32.Vec2{0.95, 0.31}
	if signature := (plainSignature{painted: true, dimension: dimension}); s.plainFor != signature {
		light := environmentData{above: air.above.Vec4(0), sunward: air.bright.Vec4(0), leeward: air.dim.Vec4(0)}
		s.writePlain(signature, light, func(row float64) mgl32.Vec3 {
			return blend(blend(air.horizon, air.below, pass.Ramp(row, horizonRow-1, 1)), air.zenith, pass.Ramp(row, horizonRow, plainRows*0.9))
		})
	}
	s.bind(s.plain)
}
