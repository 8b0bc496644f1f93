package shade

import (
	"time"

	"github.com/yonder/yonder/render/internal/light"
	"github.com/yonder/yonder/render/internal/models"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/sky"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/world"
)

// hdrSwitches are the user's switches that need floating-point targets.
const hdrSwitches = pass.HDR | pass.Refraction | pass.Reflections | pass.Probe | pass.Bloom | pass.AutoExposure | pass.MotionBlur | pass.TAA | pass.LightShafts

// Options says what to draw with.
type Options struct {
	Switches                                 pass.Switches
	Clouds, LightVolume, Shadows, FarShadows pass.Quality
	Lamps                                    light.Lane
	CookiePath                               string
	BrightnessStops                          float64
	Textures                                 *textures.Set
}

// withoutHDR returns the options that a single pass can honour.
func (o Options) withoutHDR() Options {
	o.Switches &^= hdrSwitches
	o.Clouds, o.Shadows, o.Lamps = min(o.Clouds, 1), 0, light.NoLamps
	return o
}

func (o *Options) allSwitches() pass.Switches {
	return o.Switches | pass.FlatClouds.When(o.Clouds == 1) | pass.VolumeClouds.When(o.Clouds > 1) |
		pass.LightVolume.When(o.LightVolume > 0) | pass.Shadows.When(o.Shadows > 0) | pass.FarShadows.When(o.FarShadows > 0)
}

// Scene is what a frame shows, besides the terrain.
type Scene struct {
	// These are render.Lens's and render.Weather's.
	ExposureStops, Blur, FocusBlocks, Cloud, Haze float64
	HoldExposure, Overview, Tile                  bool

	HorizonBlocks    float64
	TimeOfDay, Clock time.Duration
	Nearby           *world.Nearby // May be nil.
	Outline          world.Pos
	Outlined         bool
	Dimension        sky.Dimension
	HandLamp         bool
	Models           *models.List // May be nil.
}
