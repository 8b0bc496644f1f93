package sky

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/pass"
)

// It is early summer at 40 degrees north: the sun rises at 05:08 and sets at 18:52.
// The moon is always full, and opposite the sun.
const (
	latitude    = 40 * math.Pi / 180
	declination = 15 * math.Pi / 180

	// sunlightAboveAir makes a white face show as about 1.6 at noon.
	sunlightAboveAir = 5.7
	// handoverDegrees is the sun's height when the moon takes over the shadows.
	handoverDegrees = -1.5
	// lowestKeyDegrees keeps shadows finite.
	lowestKeyDegrees = 1.5
)

var moonlightAboveAir = mgl32.Vec3{0.36, 0.48, 0.7}

// Daylight is where the sun and the moon stand at a time of day.
type Daylight struct {
	// Key points to whichever of the sun and the moon casts shadows.
	Sun, Key              mgl64.Vec3
	SunDegrees, HourAngle float64
	Night                 float64
}

// DaylightAt takes a time that counts from midnight.
func DaylightAt(timeOfDay time.Duration) Daylight {
	hourAngle := (math.Mod(timeOfDay.Hours(), 24) - 12) * math.Pi / 12
	sinHour, cosHour := math.Sincos(hourAngle)
	sinLat, cosLat := math.Sincos(latitude)
	sinDec, cosDec := math.Sincos(declination)
	d := Daylight{
		Sun:       mgl64.Vec3{-cosDec * sinHour, sinLat*sinDec + cosLat*cosDec*cosHour, sinLat*cosDec*cosHour - cosLat*sinDec},
		HourAngle: hourAngle,
	}
	d.SunDegrees = mgl64.RadToDeg(math.Asin(d.Sun[1]))
	d.Night = pass.Ramp(d.SunDegrees, -2, -11)
	d.Key = d.Sun
	if d.SunDegrees < handoverDegrees {
		d.Key = d.Sun.Mul(-1)
	}
	d.Key[1] = max(d.Key[1], math.Sin(mgl64.DegToRad(lowestKeyDegrees)))
	d.Key = d.Key.Normalize()
	return d
}

// daylightData is the twin of Daylight in daylight.glsl: the whole description of a lighting environment.
type daylightData struct {
	moonlight mgl32.Vec3
	sunSine   float32
	keyLight  mgl32.Vec3
	keySine   float32
	sunlight  float32
}

// twilight says, for a height of the sun, how far the eye has opened, and what
// plain colours stand in for the sky when it cannot be computed.
type twilight struct {
	sunDegrees, stops       float64
	zenith, horizon, direct mgl32.Vec3
}

var twilights = [...]twilight{
	{-13, 7.5, mgl32.Vec3{0.003, 0.007, 0.022}, mgl32.Vec3{0.016, 0.026, 0.045}, mgl32.Vec3{0.1, 0.13, 0.18}},
	{-9, 7.4, mgl32.Vec3{0.004, 0.009, 0.03}, mgl32.Vec3{0.03, 0.03, 0.05}, mgl32.Vec3{0.04, 0.05, 0.06}},
	{-6, 5.7, mgl32.Vec3{0.008, 0.016, 0.055}, mgl32.Vec3{0.1, 0.06, 0.08}, mgl32.Vec3{0.02, 0.02, 0.02}},
	{handoverDegrees, 2.7, mgl32.Vec3{0.025, 0.045, 0.12}, mgl32.Vec3{0.42, 0.22, 0.16}, mgl32.Vec3{}},
	{2, 1.6, mgl32.Vec3{0.1, 0.14, 0.27}, mgl32.Vec3{0.98, 0.6, 0.36}, mgl32.Vec3{1.9, 0.75, 0.25}},
	{9, 0.6, mgl32.Vec3{0.09, 0.16, 0.34}, mgl32.Vec3{0.95, 0.8, 0.64}, mgl32.Vec3{2.1, 1.5, 0.9}},
	{30, 0, mgl32.Vec3{0.07, 0.17, 0.44}, mgl32.Vec3{0.56, 0.7, 0.86}, mgl32.Vec3{1.7, 1.55, 1.35}},
}

func twilightAt(sunDegrees float64) twilight {
	i := 1
	for i < len(twilights)-1 && twilights[i].sunDegrees < sunDegrees {
		i++
	}
	a, b := twilights[i-1], twilights[i]
	t := mgl64.Clamp((sunDegrees-a.sunDegrees)/(b.sunDegrees-a.sunDegrees), 0, 1)
	return twilight{
		sunDegrees, a.stops + (b.stops-a.stops)*t,
		blend(a.zenith, b.zenith, t), blend(a.horizon, b.horizon, t), blend(a.direct, b.direct, t),
	}
}

func blend(a, b mgl32.Vec3, t float64) mgl32.Vec3 { return a.Add(b.Sub(a).Mul(float32(t))) }

// describeDaylight folds the eye's opening into the lights, so that every hour fits a half float.
func describeDaylight(sunDegrees float64) daylightData {
	sine := float32(math.Sin(mgl64.DegToRad(sunDegrees)))
	d := daylightData{
		sunSine: sine, keySine: sine,
		sunlight:  float32(sunlightAboveAir * math.Exp2(twilightAt(sunDegrees).stops)),
		moonlight: moonlightAboveAir.Mul(float32(pass.Ramp(sunDegrees, handoverDegrees, -8))),
	}
	d.keyLight = mgl32.Vec3{1, 1, 1}.Mul(d.sunlight * float32(pass.Ramp(sunDegrees, handoverDegrees, 1.5)))
	if sunDegrees < handoverDegrees {
		d.keyLight, d.keySine = d.moonlight, -sine
	}
	return d
}
