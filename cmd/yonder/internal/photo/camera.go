// Package photo describes a picture by its camera, and puts large and 360° ones
// together from several views. It draws nothing itself.
package photo

import (
	"cmp"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// MaxSide bounds a picture's width and height, in pixels.
const MaxSide = 16_384

// widestBlur is the radius of a blur of 1, as a share of the picture's height. At MaxSide it still fits a tile's margin.
const widestBlur = 0.0115

// Camera is all that decides a picture, apart from the world, the settings and the size.
type Camera struct {
	Pos mgl64.Vec3
	// YawDegrees is clockwise from north, and PitchDegrees above the level.
	YawDegrees, PitchDegrees float64
	TimeOfDay                time.Duration
	// Clock places the clouds and the waves.
	Clock time.Duration
	Lamp  bool

	// Controls gives the meaning and limits of these.
	FieldOfViewDegrees, ExposureStops, FocusBlocks, Blur, Cloud, Haze float64
}

// Control is one of a camera's numbers. It has the same name as a flag and in a camera path.
type Control struct {
	Name, Usage        string
	Least, Most, Usual float64
	Of                 func(*Camera) *float64
}

// The controls.
var (
	FieldOfView = Control{"fov", "the field of view from top to bottom, in `DEGREES`", 0.1, 150, 70, func(c *Camera) *float64 { return &c.FieldOfViewDegrees }}
	Exposure    = Control{"exposure", "brighten or darken by so many `STOPS`", -4, 4, 0, func(c *Camera) *float64 { return &c.ExposureStops }}
	Focus       = Control{"focus", "the distance that stays sharp with --blur, in `BLOCKS`", 0.2, 100_000, 16, func(c *Camera) *float64 { return &c.FocusBlocks }}
	Blur        = Control{"blur", "how much to blur what is out of focus, as a `SHARE` from 0 to 1", 0, 1, 0, func(c *Camera) *float64 { return &c.Blur }}
	Cloud       = Control{"cloud", "the `AMOUNT` of cloud, from -1 for none to 1 for overcast", -1, 1, 0, func(c *Camera) *float64 { return &c.Cloud }}
	Haze        = Control{"haze", "the `AMOUNT` of haze, from -1 for none to 1 for thick", -1, 1, 0, func(c *Camera) *float64 { return &c.Haze }}

	Controls = []Control{FieldOfView, Exposure, Focus, Blur, Cloud, Haze}
)

// Allows reports whether a value is within the control's limits. NaN is not.
func (c Control) Allows(value float64) bool { return value >= c.Least && value <= c.Most }

// CameraOf returns the camera that sees a view, with the usual lens and weather.
func CameraOf(view render.View) Camera {
	c := Camera{
		Pos: view.Eye.Vec(), YawDegrees: math.Remainder(degrees(view.Yaw), 360), PitchDegrees: degrees(view.Pitch),
		TimeOfDay: view.TimeOfDay, Clock: view.Clock, Lamp: view.HandLamp,
	}
	for _, control := range Controls {
		*control.Of(&c) = control.Usual
	}
	c.FieldOfViewDegrees = cmp.Or(view.FieldOfViewDegrees, FieldOfView.Usual)
	return c
}

// degrees gives back an angle as it was typed, which the trip through radians would leave with a tail of digits.
func degrees(radians float64) float64 {
	exact := mgl64.RadToDeg(radians)
	if mgl64.DegToRad(short(exact)) == radians {
		return short(exact)
	}
	return exact
}

func short(value float64) float64 { return math.Round(value*1e4)/1e4 + 0 } // The sum turns -0 into 0.

// Aim makes a view the camera's.
func (c Camera) Aim(view *render.View) {
	view.Eye, view.Yaw, view.Pitch = world.PointAt(c.Pos), mgl64.DegToRad(c.YawDegrees), mgl64.DegToRad(c.PitchDegrees)
	view.TimeOfDay, view.Clock, view.HandLamp, view.FieldOfViewDegrees = c.TimeOfDay, c.Clock, c.Lamp, c.FieldOfViewDegrees
	view.Lens = render.Lens{ExposureStops: c.ExposureStops, FocusBlocks: c.FocusBlocks, Blur: c.Blur * widestBlur}
	view.Weather = render.Weather{Cloud: c.Cloud, Haze: c.Haze}
}

// Rounded returns the camera with numbers that are short to write, and too near its own to tell apart.
func (c Camera) Rounded() Camera {
	round := func(value *float64) { *value = short(*value) }
	for _, value := range []*float64{&c.Pos[0], &c.Pos[1], &c.Pos[2], &c.YawDegrees, &c.PitchDegrees} {
		round(value)
	}
	for _, control := range Controls {
		round(control.Of(&c))
	}
	c.TimeOfDay, c.Clock = c.TimeOfDay.Truncate(time.Millisecond), c.Clock.Truncate(time.Microsecond)
	return c
}
