// Package film holds camera paths, their TOML files, and the folder of frames and the video that are made from one.
package film

import (
	"math"
	"sort"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
)

// The limits of a path.
const (
	MaxKeyframes = 1000
	MaxDuration  = time.Hour
)

// Keyframe is where the camera is at one moment of a film.
type Keyframe struct {
	At     time.Duration
	Camera photo.Camera
}

// Path is one or more keyframes, each later than the one before.
type Path []Keyframe

// Duration returns the time of the last keyframe.
func (p Path) Duration() time.Duration { return p[len(p)-1].At }

// Cameras returns the keyframes' cameras.
func (p Path) Cameras() (cameras []photo.Camera) {
	for _, keyframe := range p {
		cameras = append(cameras, keyframe.Camera)
	}
	return cameras
}

// At returns the camera at a moment. It passes through each keyframe with no jolt, rests at the first
// and the last, and never overshoots: each of its numbers stays between those of the keyframes on either side.
func (p Path) At(moment time.Duration) photo.Camera {
	next := sort.Search(len(p), func(i int) bool { return p[i].At > moment })
	camera := p[max(next-1, 0)].Camera
	if next > 0 && next < len(p) {
		s := segment{p, next - 1, float64(moment-p[next-1].At) / float64(p[next].At-p[next-1].At)}
		for axis := range camera.Pos {
			camera.Pos[axis] += s.change(func(a, b *photo.Camera) float64 { return b.Pos[axis] - a.Pos[axis] })
		}
		camera.YawDegrees = math.Remainder(camera.YawDegrees+s.change(shorterTurn), 360)
		camera.PitchDegrees += s.change(func(a, b *photo.Camera) float64 { return b.PitchDegrees - a.PitchDegrees })
		camera.TimeOfDay = (camera.TimeOfDay + time.Duration(s.change(timePassed)) + coords.Day) % coords.Day
		for _, control := range photo.Controls {
			*control.Of(&camera) += s.change(func(a, b *photo.Camera) float64 { return *control.Of(b) - *control.Of(a) })
		}
	}
	camera.Clock = moment
	return camera.Rounded()
}

func shorterTurn(a, b *photo.Camera) float64 { return math.Remainder(b.YawDegrees-a.YawDegrees, 360) }

// timePassed takes a time that is more than 12 hours earlier to be the next day's.
func timePassed(a, b *photo.Camera) float64 {
	passed := b.TimeOfDay - a.TimeOfDay
	if passed < -coords.Day/2 {
		passed += coords.Day
	}
	return float64(passed)
}

// segment is a moment, a share of the way from one keyframe to the next.
type segment struct {
	path  Path
	from  int
	share float64
}

// change returns how far one number has come, on a monotone cubic curve (Fritsch and Butland's).
func (s segment) change(difference func(a, b *photo.Camera) float64) float64 {
	seconds := func(i int) float64 { return (s.path[i+1].At - s.path[i].At).Seconds() }
	meanSpeed := func(i int) float64 { return difference(&s.path[i].Camera, &s.path[i+1].Camera) / seconds(i) }
	speedAt := func(i int) float64 {
		if i == 0 || i == len(s.path)-1 || meanSpeed(i-1)*meanSpeed(i) <= 0 {
			return 0
		}
		before, after := 2*seconds(i)+seconds(i-1), seconds(i)+2*seconds(i-1)
		return (before + after) / (before/meanSpeed(i-1) + after/meanSpeed(i))
	}
	t, rest := s.share, 1-s.share
	return seconds(s.from) * (t*rest*rest*speedAt(s.from) + t*t*(3-2*t)*meanSpeed(s.from) - t*t*rest*speedAt(s.from+1))
}
