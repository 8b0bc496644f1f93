package shade

import (
	"time"

	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/world"
)

// Switches is a set of effects: the twin of the constants in frame.glsl.
type Switches uint32

// The first switches are the user's; the rest follow from the state of a frame.
const (
	Textures Switches = 1 << iota
	Occlusion
	Haze
	flatClouds
	volumeClouds
	lightVolume
	Waves
	shadows
	farShadows
	clustered
	Refraction
	Reflections
	Probe
	Bloom
	AutoExposure
	MotionBlur
	handLamp
	outline
	underwater
	nightSky
	TAA
	skylight
	LightShafts
	HDR
)

// hdrSwitches are the user's switches that need floating-point targets.
const hdrSwitches = HDR | Refraction | Reflections | Probe | Bloom | AutoExposure | MotionBlur | TAA | LightShafts

func (s Switches) has(want Switches) bool { return s&want == want }

// When returns s if on is true, and else the empty set.
func (s Switches) When(on bool) Switches {
	if on {
		return s
	}
	return 0
}

// Quality runs from 0, which is off, to 3.
type Quality uint8

const qualityCount = 4

// Lane is how a pixel finds its point lights.
type Lane uint8

// The lanes.
const (
	NoLamps Lane = iota
	AutoLane
	DirectLane
	ClusteredLane
)

// Options says what to draw with.
type Options struct {
	Switches                                 Switches
	Clouds, LightVolume, Shadows, FarShadows Quality
	Lamps                                    Lane
	CookiePath                               string
	BrightnessStops                          float64
	Textures                                 *textures.Set
}

// withoutHDR returns the options that a single pass can honour.
func (o Options) withoutHDR() Options {
	o.Switches &^= hdrSwitches
	o.Clouds, o.Shadows, o.Lamps = min(o.Clouds, 1), 0, NoLamps
	return o
}

func (o *Options) allSwitches() Switches {
	return o.Switches | flatClouds.When(o.Clouds == 1) | volumeClouds.When(o.Clouds > 1) |
		lightVolume.When(o.LightVolume > 0) | shadows.When(o.Shadows > 0) | farShadows.When(o.FarShadows > 0)
}

// Scene is what a frame shows, besides the terrain.
type Scene struct {
	HorizonBlocks    float64
	TimeOfDay, Clock time.Duration
	Nearby           *world.Nearby // May be nil.
	Outline          world.Pos
	Outlined         bool
	HandLamp         bool
}
