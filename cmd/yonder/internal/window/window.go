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
	cursor    [2]float64 // Where the captured mouse last was.
	full      bool
	windowed  image.Rectangle // Where to go back to from full screen.
	hadFocus  bool            // Ever.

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
	if monitor := glfw.GetPrimaryMonitor(); wayland && monitor != nil {
		scale, _ := monitor.GetContentScale()
		size = image.Pt(max(size.X/int(scale), 1), max(size.Y/int(scale), 1))
	}
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	glfw.WindowHint(glfw.AutoIconify, glfw.False) // A full screen stays up while the player types on another.
	glfw.WindowHintString(glfw.X11ClassName, "yonder")
	glfw.WindowHintString(glfw.X11InstanceName, "yonder")
	native, err := glfw.CreateWindow(size.X, size.Y, title, nil, nil)
	if native == nil {
		glfw.Terminate()
		failure := noDisplay("the display refused a window")
		failure.Cause = err
		return nil, failure
	}
	w := &Window{glfw: native, hadFocus: native.GetAttrib(glfw.Focused) == glfw.True}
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
		Code: "no-display", Message: "cannot open a window (" + reason + ")", Got: os.Getenv(displayVariable),
		Expected: displayExpected,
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
	forgetFrame()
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

// Copy puts text on the clipboard.
func (w *Window) Copy(text string) { glfw.SetClipboardString(text) }

// SetTitle names the window.
func (w *Window) SetTitle(title string) { w.glfw.SetTitle(title) }

// SetIcon gives the window an icon, except on Wayland, where a program cannot.
func (w *Window) SetIcon(icon image.Image) {
	if !wayland {
		w.glfw.SetIcon([]image.Image{icon})
	}
}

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
