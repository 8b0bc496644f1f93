package window

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
)

func (w *Window) listen() {
	w.glfw.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, mods glfw.ModifierKey) {
		if key == glfw.KeyV && action == glfw.Press && mods&glfw.ModControl != 0 && !w.captured {
			w.add(input.Event{Kind: input.Paste, Text: glfw.GetClipboardString()})
		}
		w.addKey(input.Key(key), action)
	})
	w.glfw.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		w.addKey(input.MouseLeft+input.Key(button), action)
	})
	w.glfw.SetCharCallback(func(_ *glfw.Window, char rune) { w.add(input.Event{Kind: input.Type, Text: string(char)}) })
	w.glfw.SetScrollCallback(func(_ *glfw.Window, _, y float64) { w.add(input.Event{Kind: input.Scroll, Y: y}) })
	w.glfw.SetDropCallback(func(_ *glfw.Window, paths []string) {
		if len(paths) > 0 {
			w.add(input.Event{Kind: input.Drop, Text: paths[0]})
		}
	})
	w.glfw.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { w.addMotion(x, y) })
	w.glfw.SetFocusCallback(func(_ *glfw.Window, focused bool) {
		if !focused {
			// Letting go at once means that no motion made elsewhere can turn the view.
			w.Capture(false, false)
		}
		w.lostFocus, w.hadFocus = !focused, true
	})
}

func (w *Window) add(e input.Event) { w.events = append(w.events, e) }

func (w *Window) addKey(key input.Key, action glfw.Action) {
	switch {
	case key <= input.NoKey || key >= input.KeyCount:
	case action == glfw.Press:
		w.add(input.Event{Kind: input.Press, Key: key})
	case action == glfw.Release:
		w.add(input.Event{Kind: input.Release, Key: key})
	}
}

func (w *Window) addMotion(x, y float64) {
	switch {
	case !w.captured:
		if wayland { // Elsewhere the pointer is in pixels already, whatever the desktop's scale.
			x, y = x*w.Scale(), y*w.Scale()
		}
		w.add(input.Event{Kind: input.Point, X: x, Y: y})
	case x < anchor/2:
		w.dropAnchor()
	default:
		w.add(input.Event{Kind: input.Turn, X: x - w.cursor[0], Y: y - w.cursor[1]})
		w.cursor = [2]float64{x, y}
	}
}

// anchor is where the captured mouse is counted from. When the pointer enters the
// window, GLFW swaps its running count for the pointer's place, which would spin
// the view. No place is near this one, so such a jump is told from a movement.
const anchor = 1 << 40

func (w *Window) dropAnchor() {
	w.glfw.SetCursorPos(anchor, anchor) // It does nothing without the focus, and the next motion tries again.
	w.cursor = [2]float64{anchor, anchor}
}

// Capture hides the pointer and reports the mouse's movement as Turn events, or
// frees it. Raw movement has none of the desktop's acceleration.
func (w *Window) Capture(capture, raw bool) {
	if capture == w.captured {
		return
	}
	w.captured = capture
	if !capture {
		w.glfw.SetInputMode(glfw.CursorMode, glfw.CursorNormal)
		w.addMotion(w.glfw.GetCursorPos())
		return
	}
	if glfw.RawMouseMotionSupported() {
		mode := glfw.False
		if raw {
			mode = glfw.True
		}
		w.glfw.SetInputMode(glfw.RawMouseMotion, mode)
	}
	w.glfw.SetInputMode(glfw.CursorMode, glfw.CursorDisabled)
	w.dropAnchor()
}

// KeyLabel returns what a physical key bears in the user's layout.
func (w *Window) KeyLabel(key input.Key) string {
	// GLFW panics at a key that this keyboard lacks. On Wayland it crashes until a keyboard has sent its layout.
	if key > ' ' && key < input.Escape && glfw.GetKeyScancode(glfw.Key(key)) >= 0 && (w.hadFocus || !wayland) {
		name := glfw.GetKeyName(glfw.Key(key), 0)
		if first, _ := utf8.DecodeRuneInString(name); name != "" && unicode.IsPrint(first) {
			return strings.ToUpper(name)
		}
	}
	return key.Label()
}
