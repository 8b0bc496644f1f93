package pass

// Switches is a set of effects: the twin of the constants in frame.glsl.
type Switches uint32

// The first switches are the user's; the rest follow from the state of a frame.
const (
	Textures Switches = 1 << iota
	Occlusion
	Haze
	FlatClouds
	VolumeClouds
	LightVolume
	Waves
	Shadows
	FarShadows
	Clustered
	Refraction
	Reflections
	Probe
	Bloom
	AutoExposure
	MotionBlur
	HandLamp
	Outline
	Underwater
	NightSky
	TAA
	Skylight
	LightShafts
	HDR
	Models
	FarLamps
	Glass
	ModelFaces
	// These three are never off, but a pipeline for what is far can leave them out.
	MovingTextures
	Sway
	Texels
)

// Sunless is set in a dimension that has no sun.
const Sunless Switches = 1 << 31

// Has reports whether all the wanted switches are on.
func (s Switches) Has(want Switches) bool { return s&want == want }

// When returns s if on is true, and else the empty set.
func (s Switches) When(on bool) Switches {
	if on {
		return s
	}
	return 0
}

// Quality runs from 0, which is off, to 3.
type Quality uint8

// QualityCount is the number of qualities.
const QualityCount = 4
