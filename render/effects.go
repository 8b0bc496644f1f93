package render

import (
	"fmt"
	"slices"
	"strings"
)

// Effects has a switch or a quality for everything that the renderer adds to
// bare geometry. The zero value turns them all off. Any of them may change
// between two frames, and none makes a chunk be meshed again.
type Effects struct {
	// Textures draws block textures; without them a face has its mean colour.
	Textures bool `toml:"textures" json:"textures"`
	// AmbientOcclusion darkens corners and, with FarShadows, valleys.
	AmbientOcclusion bool `toml:"ambient_occlusion" json:"ambient_occlusion"`
	// Haze is aerial perspective. The far edge of the world fades out either way.
	Haze bool `toml:"haze" json:"haze"`
	// Clouds are a flat layer at Low, and volumes above that, which need HDR.
	Clouds Quality `toml:"clouds" json:"clouds"`
	// LightVolume spreads sky light and lamp light round the player. A higher
	// quality reaches farther.
	LightVolume Quality `toml:"light_volume" json:"light_volume"`
	// FarShadows lets mountains shade valleys out to the horizon, and lights far slopes by their form.
	FarShadows Quality `toml:"far_shadows" json:"far_shadows"`
	// Waves ripples water.
	Waves bool `toml:"waves" json:"waves"`
	// LampCookie names a square PNG for the hand-held lamp to project. Empty
	// means the built-in one.
	LampCookie string `toml:"lamp_cookie" json:"lamp_cookie"`
	// Brightness is added to the exposure, in stops.
	Brightness float64 `toml:"brightness" json:"brightness"`

	// HDR lights the picture in floating point, in several passes. Without it one
	// pass makes the whole picture, and every effect below is off.
	HDR bool `toml:"hdr" json:"hdr"`
	// Shadows are the sun's and the moon's cascaded shadows, near by.
	Shadows Quality `toml:"shadows" json:"shadows"`
	// LightShafts shows the shadows of mountains and clouds in the haze.
	LightShafts bool `toml:"light_shafts" json:"light_shafts"`
	// PointLights gives lamps highlights and sharp shadows. It needs LightVolume.
	PointLights LightLane `toml:"point_lights" json:"point_lights"`
	// Refraction bends what is seen through water.
	Refraction bool `toml:"refraction" json:"refraction"`
	// Reflections are traced in screen space. They need TAA's history.
	Reflections bool `toml:"reflections" json:"reflections"`
	// Probe captures the player's surroundings, to reflect what is off the screen.
	Probe bool `toml:"probe" json:"probe"`
	// TAA is temporal anti-aliasing.
	TAA bool `toml:"taa" json:"taa"`
	// Bloom makes bright things glow.
	Bloom bool `toml:"bloom" json:"bloom"`
	// AutoExposure adapts to what is in view, as well as to the time of day.
	AutoExposure bool `toml:"auto_exposure" json:"auto_exposure"`
	// MotionBlur smears the picture along the camera's movement.
	MotionBlur bool `toml:"motion_blur" json:"motion_blur"`
}

// LowEffects returns the effects for software Vulkan.
func LowEffects() Effects {
	return Effects{Textures: true, AmbientOcclusion: true, Haze: true, Clouds: Low, LightVolume: Low, FarShadows: Low, Waves: true}
}

// MediumEffects returns the effects for integrated GPUs.
func MediumEffects() Effects {
	e := LowEffects()
	e.HDR, e.Refraction, e.Reflections, e.TAA, e.Bloom, e.AutoExposure = true, true, true, true, true, true
	e.Clouds, e.LightVolume, e.Shadows, e.FarShadows = Medium, Medium, Medium, Medium
	return e
}

// HighEffects returns the effects for discrete GPUs: all but motion blur.
func HighEffects() Effects {
	e := MediumEffects()
	e.Clouds, e.LightVolume, e.Shadows, e.FarShadows = High, High, High, High
	e.PointLights, e.Probe, e.LightShafts = LightsAuto, true, true
	return e
}

// Quality is how much an effect may cost. As text it is off, low, medium or high.
type Quality uint8

// The qualities.
const (
	Off Quality = iota
	Low
	Medium
	High
)

var qualityNames = []string{"off", "low", "medium", "high"}

func (q Quality) String() string { return nameOf(q, qualityNames) }

// MarshalText returns the quality's name.
func (q Quality) MarshalText() ([]byte, error) { return []byte(q.String()), nil }

// UnmarshalText reads a quality's name.
func (q *Quality) UnmarshalText(text []byte) error { return parseName(q, text, qualityNames) }

// LightLane is how a pixel finds its point lights. Both lanes give the same
// picture. As text it is off, auto, direct or clustered.
type LightLane uint8

// The lanes.
const (
	LightsOff       LightLane = iota
	LightsAuto                // Direct for few lights, clustered for many.
	LightsDirect              // Every pixel tries every light.
	LightsClustered           // A pixel tries the lights that reach its cluster.
)

var lightLaneNames = []string{"off", "auto", "direct", "clustered"}

func (l LightLane) String() string { return nameOf(l, lightLaneNames) }

// MarshalText returns the lane's name.
func (l LightLane) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a lane's name.
func (l *LightLane) UnmarshalText(text []byte) error { return parseName(l, text, lightLaneNames) }

func nameOf[T ~uint8](value T, names []string) string {
	if int(value) >= len(names) {
		return fmt.Sprint(uint8(value))
	}
	return names[value]
}

func parseName[T ~uint8](value *T, text []byte, names []string) error {
	i := slices.Index(names, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(names, ", "))
	}
	*value = T(i)
	return nil
}
