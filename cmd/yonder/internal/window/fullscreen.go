package window

import (
	"image"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// SetFullScreen fills the screen that holds the window's middle, in that screen's own mode, or leaves it.
func (w *Window) SetFullScreen(full bool) {
	if full == w.full {
		return
	}
	if !full {
		w.full = false
		w.place(w.windowed, glfw.True)
		return
	}
	w.windowed = image.Rectangle{Max: image.Pt(w.glfw.GetSize())}
	if !wayland {
		w.windowed = w.windowed.Add(image.Pt(w.glfw.GetPos()))
	}
	monitor := monitorAt(w.windowed.Min.Add(w.windowed.Max).Div(2))
	if monitor == nil {
		return
	}
	w.full = true
	if runtime.GOOS == "windows" {
		// There GLFW keeps a full screen above every other window, even one that has the focus.
		w.place(bounds(monitor), glfw.False)
		return
	}
	mode := monitor.GetVideoMode()
	w.glfw.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, mode.RefreshRate)
}

// place makes the window an ordinary one, with or without its frame.
func (w *Window) place(at image.Rectangle, decorated int) {
	if w.glfw.GetAttrib(glfw.Decorated) != decorated {
		w.glfw.SetAttrib(glfw.Decorated, decorated)
	}
	w.glfw.SetMonitor(nil, at.Min.X, at.Min.Y, at.Dx(), at.Dy(), glfw.DontCare)
}

func bounds(monitor *glfw.Monitor) image.Rectangle {
	mode := monitor.GetVideoMode()
	if mode == nil {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, mode.Width, mode.Height).Add(image.Pt(monitor.GetPos()))
}

func monitorAt(point image.Point) *glfw.Monitor {
	for _, monitor := range glfw.GetMonitors() {
		if point.In(bounds(monitor)) {
			return monitor
		}
	}
	return glfw.GetPrimaryMonitor()
}
