// Package photomode is the client's photo mode: a free camera, the keyframes set
// with it, and the command that renders a picture or a film while play goes on.
package photomode

import (
	"image"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/film"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
)

const (
	degreesPerCount = 0.1
	// longestStep keeps a tap during a slow frame from throwing the camera far.
	longestStep = 250 * time.Millisecond
	// Speeds are in blocks a second.
	slowest, usualSpeed, fastest = 0.5, 16, 16_384
)

// Mode is the photo mode's state. It lasts as long as a world is open.
type Mode struct {
	Camera photo.Camera
	Speed  float64
	// LongSide is the picture's, in pixels. Zero means the window's.
	LongSide int
	Panorama bool

	Path film.Path
	// PathFile is where the path was last saved. Enter forgets it, as frames kept from before may show a world that has changed.
	PathFile string
	// Chosen is the index of the keyframe that is being edited.
	Chosen int
	// Job is nil unless something is being rendered.
	Job *Job

	settings   *settings.Settings
	keys       input.Keys
	looking    bool
	previewing bool
}

// New returns a mode that follows later changes to the settings.
func New(s *settings.Settings) *Mode {
	return &Mode{Camera: photo.CameraOf(render.View{FieldOfViewDegrees: s.FieldOfViewDegrees}), Speed: usualSpeed, settings: s}
}

// Enter puts the camera at the player's view. The lens and the weather stay as they were last left.
func (m *Mode) Enter(view render.View) {
	before := m.Camera
	m.Camera = photo.CameraOf(view)
	for _, control := range photo.Controls {
		*control.Of(&m.Camera) = *control.Of(&before)
	}
	m.keys, m.looking, m.previewing, m.PathFile = input.Keys{}, false, false, ""
}

// Looking reports whether the mouse is turning the camera, which it does while its right button is down.
func (m *Mode) Looking() bool { return m.looking }

// Handle acts on an event.
func (m *Mode) Handle(e input.Event) {
	const mouseRight = input.MouseLeft + 1
	m.keys.Handle(e)
	pressed := func(action input.Action) bool { return e.Kind == input.Press && e.Key == m.settings.Keys[action] }
	switch {
	case e.Key == mouseRight || e.Kind == input.LoseFocus:
		m.looking = e.Kind == input.Press
	case e.Kind == input.Turn:
		m.turn(e.X, e.Y)
	case e.Kind == input.Scroll && m.looking:
		m.changeSpeed(e.Y)
	case pressed(input.Faster):
		m.changeSpeed(1)
	case pressed(input.Slower):
		m.changeSpeed(-1)
	case pressed(input.Lamp):
		m.Camera.Lamp = !m.Camera.Lamp
	}
}

// turn is finer in a narrow view, so that the picture moves at the same pace.
func (m *Mode) turn(right, down float64) {
	c := &m.Camera
	degrees := degreesPerCount * m.settings.MouseSensitivity * min(c.FieldOfViewDegrees/photo.FieldOfView.Usual, 1)
	if m.settings.InvertLook {
		down = -down
	}
	c.YawDegrees, c.PitchDegrees = math.Remainder(c.YawDegrees+right*degrees, 360), mgl64.Clamp(c.PitchDegrees-down*degrees, -90, 90)
}

func (m *Mode) changeSpeed(doublings float64) {
	m.Speed = mgl64.Clamp(m.Speed*math.Exp2(doublings), slowest, fastest)
}

// Advance moves the camera by the time that a frame took: along the path in a preview, and else by the keys, through anything.
func (m *Mode) Advance(elapsed time.Duration) {
	defer m.keys.EndFrame()
	if m.Camera.Clock += elapsed; m.previewing {
		m.Camera, m.previewing = m.Path.At(m.Camera.Clock), m.Camera.Clock < m.Path.Duration()
		return
	}
	var view render.View
	m.Camera.Aim(&view)
	right := render.View{Yaw: view.Yaw + math.Pi/2}
	heading := view.Forward().Mul(m.axis(input.Forward, input.Back)).
		Add(right.Forward().Mul(m.axis(input.StrafeRight, input.StrafeLeft))).Add(mgl64.Vec3{0, m.axis(input.Jump, input.Sneak), 0})
	m.Camera.Pos = coords.Clamp(m.Camera.Pos.Add(heading.Mul(m.Speed * min(elapsed, longestStep).Seconds())))
}

func (m *Mode) axis(more, less input.Action) (sum float64) {
	if m.keys.Down(m.settings.Keys[more]) {
		sum++
	}
	if m.keys.Down(m.settings.Keys[less]) {
		sum--
	}
	return sum
}

// Picture returns the picture to take. It has the window's shape, unless it is a panorama.
func (m *Mode) Picture(window image.Point) photo.Picture {
	p := photo.Picture{Camera: m.Camera.Rounded(), Size: window, Panorama: m.Panorama}
	if longest := max(window.X, window.Y, 1); m.LongSide > 0 {
		p.Size = window.Mul(m.LongSide).Div(longest)
	}
	if half := max(p.Size.X, p.Size.Y) / 2; p.Panorama {
		p.Size, p.Camera.Lamp = image.Pt(2*half, half), false
	}
	return p
}

// usualGap is the time from one keyframe to a new one.
const usualGap = 4 * time.Second

// CanAdd reports whether the path has room for another keyframe.
func (m *Mode) CanAdd() bool {
	return len(m.Path) == 0 || len(m.Path) < film.MaxKeyframes && m.Path.Duration()+usualGap <= film.MaxDuration
}

// Add makes the camera a keyframe, after the chosen one.
func (m *Mode) Add() {
	if len(m.Path) == 0 {
		m.Path, m.Chosen = film.Path{{Camera: m.Camera.Rounded()}}, 0
		return
	}
	m.Path = slices.Insert(m.Path, m.Chosen+1, film.Keyframe{At: m.Path[m.Chosen].At, Camera: m.Camera.Rounded()})
	m.Chosen++
	m.SetGap(usualGap)
}

// Replace moves the chosen keyframe to the camera.
func (m *Mode) Replace() { m.Path[m.Chosen].Camera = m.Camera.Rounded() }

// Remove takes the chosen keyframe away, with the time that led to it.
func (m *Mode) Remove() {
	m.SetGap(0)
	m.Path, m.previewing = slices.Delete(m.Path, m.Chosen, m.Chosen+1), false
	if m.Chosen = max(m.Chosen-1, 0); len(m.Path) > 0 {
		m.delayFrom(0, -m.Path[0].At)
	}
}

// Choose moves the camera to a keyframe, and makes it the one that is edited.
func (m *Mode) Choose(index int) {
	m.Chosen, m.Camera, m.previewing = index, m.Path.At(m.Path[index].At), false
}

// Gap returns the time to the chosen keyframe from the one before.
func (m *Mode) Gap() time.Duration { return m.Path[m.Chosen].At - m.Path[max(m.Chosen-1, 0)].At }

// SetGap changes Gap, as far as a film's length allows. Later keyframes keep theirs.
func (m *Mode) SetGap(gap time.Duration) {
	m.delayFrom(m.Chosen, min(gap-m.Gap(), film.MaxDuration-m.Path.Duration()))
}

func (m *Mode) delayFrom(index int, delay time.Duration) {
	for i := index; i < len(m.Path); i++ {
		m.Path[i].At += delay
	}
}

// Previewing reports whether the camera is following the path.
func (m *Mode) Previewing() bool { return m.previewing }

// Preview plays the path from its start, or stops it.
func (m *Mode) Preview(play bool) {
	if m.previewing = play && len(m.Path) > 1; m.previewing {
		m.Camera = m.Path.At(0)
	}
}
