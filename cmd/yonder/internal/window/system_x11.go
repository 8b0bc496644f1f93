//go:build linux && !wayland

package window

/*
#cgo CFLAGS: -Wall -fstack-protector-strong
#cgo LDFLAGS: -lX11
#include <X11/Xlib.h>

static Window watched;
static int destroyed;
static XErrorHandler usual;

static int note_error(Display *display, XErrorEvent *error) {
	destroyed |= error->error_code == BadWindow && error->resourceid == watched;
	return destroyed ? 0 : usual(display, error);
}

static void watch(Window window) {
	watched = window;
	usual = XSetErrorHandler(note_error);
}

static int was_destroyed(void) { return destroyed; }
*/
import "C"

const (
	displayVariable = "DISPLAY"
	displayExpected = "an X11 or XWayland display, named by DISPLAY"
)

// watchForDestruction keeps Xlib from ending the process, with edits unsaved,
// when another program destroys the window and does not ask for it to close.
func (w *Window) watchForDestruction() { C.watch(C.Window(w.glfw.GetX11Window())) }

func destroyed() bool { return C.was_destroyed() != 0 }
