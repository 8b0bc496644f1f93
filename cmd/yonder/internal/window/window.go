// Package window opens the client's window and gathers its events. It is the
// only importer of GLFW, and all of it must be called on the main thread.
package window

import (
	"image"
	"io"
	"log"
	"os"
	"strings"
	"time"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

// Window is the open window.
type Window struct {
	glfw      *glfw.Window
	events    []input.Event
	captured  bool
	lostFocus bool
	cursor    [2]float64      // Where the captured mouse last was.
	windowed  image.Rectangle // Where to go back to from full screen.

	size      image.Point
	scale     float32
	minimised bool
}

// Open opens a window of size pixels. A zero size picks one that suits the screen.
func Open(title string, size image.Point) (*Window, error) {
	if reason, ok := connect(); !ok {
		return nil, noDisplay(reason)
	}
	if size == (image.Point{}) {
		size = defaultSize()
	}
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	glfw.WindowHintString(glfw.X11ClassName, "yonder")
	glfw.WindowHintString(glfw.X11InstanceName, "yonder")
	native, err := glfw.CreateWindow(size.X, size.Y, title, nil, nil)
	if native == nil {
		glfw.Terminate()
		failure := noDisplay("the display refused a window")
		failure.Cause = err
		return nil, failure
	}
	w := &Window{glfw: native}
	w.listen()
	w.followShape()
	w.watchForDestruction()
	return w, nil
}

// followShape keeps copies, since asking costs a round trip to the display every frame.
func (w *Window) followShape() {
	w.size = image.Pt(w.glfw.GetFramebufferSize())
	w.scale, _ = w.glfw.GetContentScale()
	w.glfw.SetFramebufferSizeCallback(func(_ *glfw.Window, width, height int) { w.size = image.Pt(width, height) })
	w.glfw.SetContentScaleCallback(func(_ *glfw.Window, scale, _ float32) { w.scale = scale })
	w.glfw.SetIconifyCallback(func(_ *glfw.Window, minimised bool) { w.minimised = minimised })
}

// connect starts GLFW. Its binding only logs a missing display, and panics at the next call.
func connect() (reason string, ok bool) {
	var logged strings.Builder
	defer func(output io.Writer) {
		log.SetOutput(output)
		if recover() != nil {
			_, reason, _ = strings.Cut(strings.TrimSpace(logged.String()), "PlatformError: ")
		}
	}(log.Writer())
	log.SetOutput(&logged)
	if err := glfw.Init(); err != nil {
		return err.Error(), false
	}
	glfw.GetTimerFrequency()
	return "", true
}

func noDisplay(reason string) *problem.Error {
	return &problem.Error{
		Code: "no-display", Message: "cannot open a window (" + reason + ")", Got: os.Getenv("DISPLAY"),
		Expected: "an X11 or XWayland display, named by DISPLAY",
		Hint:     "run it from a desktop session, or take a picture with no display: yonder shot --out view.png",
	}
}

func defaultSize() image.Point {
	size := image.Pt(1280, 720)
	if monitor := glfw.GetPrimaryMonitor(); monitor != nil {
		scale, _ := monitor.GetContentScale()
		_, _, width, height := monitor.GetWorkarea()
		size = image.Pt(int(float32(size.X)*scale), int(float32(size.Y)*scale))
		if width > 0 && height > 0 {
			size = image.Pt(min(size.X, width), min(size.Y, height))
		}
	}
	return size
}

// Close closes the window. Whatever draws in it must be closed first.
func (w *Window) Close() {
	w.glfw.Destroy()
	glfw.Terminate()
}

// Handle returns the GLFWwindow, for a backend to make its surface from.
func (w *Window) Handle() unsafe.Pointer { return w.glfw.Handle() }

// Closing reports whether the user has asked to close the window.
func (w *Window) Closing() bool { return w.glfw.ShouldClose() || destroyed() }

// Size returns the size in pixels, which is zero while the window is minimised.
func (w *Window) Size() image.Point {
	if w.minimised || w.size.X == 0 || w.size.Y == 0 {
		return image.Point{}
	}
	return w.size
}

// Scale returns how much larger than usual the desktop draws text: 2 at 200%.
func (w *Window) Scale() float64 { return float64(w.scale) }

// SetTitle names the window.
func (w *Window) SetTitle(title string) { w.glfw.SetTitle(title) }

// SetIcon gives the window an icon.
func (w *Window) SetIcon(icon image.Image) { w.glfw.SetIcon([]image.Image{icon}) }

// Poll returns the events since the last call, in order, waiting up to wait for
// the first. The slice is good until the next call.
func (w *Window) Poll(wait time.Duration) []input.Event {
	if wait > 0 && len(w.events) == 0 {
		glfw.WaitEventsTimeout(wait.Seconds())
	} else {
		glfw.PollEvents()
	}
	// X also takes the focus away for an instant, as when a window opens under the pointer.
	if w.lostFocus {
		w.lostFocus = false
		w.add(input.Event{Kind: input.LoseFocus})
	}
	events := w.events
	w.events = w.events[:0]
	return events
}

// SetFullScreen fills the screen that holds the window's middle, in that screen's own mode, or leaves it.
func (w *Window) SetFullScreen(full bool) {
	if full == (w.glfw.GetMonitor() != nil) {
		return
	}
	if !full {
		w.glfw.SetMonitor(nil, w.windowed.Min.X, w.windowed.Min.Y, w.windowed.Dx(), w.windowed.Dy(), glfw.DontCare)
		return
	}
	w.windowed = image.Rectangle{Max: image.Pt(w.glfw.GetSize())}.Add(image.Pt(w.glfw.GetPos()))
	if monitor := monitorAt(w.windowed.Min.Add(w.windowed.Max).Div(2)); monitor != nil {
		mode := monitor.GetVideoMode()
		w.glfw.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, mode.RefreshRate)
	}
}

func monitorAt(point image.Point) *glfw.Monitor {
	for _, monitor := range glfw.GetMonitors() {
		mode := monitor.GetVideoMode()
		if mode != nil && point.Sub(image.Pt(monitor.GetPos())).In(image.Rect(0, 0, mode.Width, mode.Height)) {
			return monitor
		}
	}
	return glfw.GetPrimaryMonitor()
}
