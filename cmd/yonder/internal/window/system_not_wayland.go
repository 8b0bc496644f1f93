//go:build !linux || !wayland

package window

const wayland = false

// AwaitDisplay reports whether a frame should be drawn now. Only on Wayland can presenting block for as long as a window is hidden.
func (w *Window) AwaitDisplay(bool) bool { return true }

// Presented tells the window that a frame has been sent to the display.
func (w *Window) Presented() {}

func forgetFrame() {}
