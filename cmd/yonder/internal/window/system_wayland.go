//go:build linux && wayland

package window

/*
#cgo CFLAGS: -Wall -fstack-protector-strong
#cgo LDFLAGS: -lwayland-client
#include <wayland-client.h>

static struct wl_callback *pending;

static void forget_frame(void) {
	if (pending) wl_callback_destroy(pending);
	pending = NULL;
}

static void on_frame(void *data, struct wl_callback *callback, uint32_t time) { forget_frame(); }

static void request_frame(void *surface) {
	static const struct wl_callback_listener listener = {on_frame};
	pending = wl_surface_frame(surface);
	wl_callback_add_listener(pending, &listener, NULL);
}

static int frame_pending(void) { return pending != NULL; }
*/
import "C"

import (
	"time"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

const (
	// On Wayland a window's size and its pointer are in the desktop's units, and a window knows nothing of its place.
	wayland         = true
	displayVariable = "WAYLAND_DISPLAY"
	displayExpected = "a Wayland compositor, named by WAYLAND_DISPLAY"
)

// sent is when the pending frame callback went to the compositor, which it does with the next picture. It is zero until then.
var sent time.Time

// AwaitDisplay reports whether a frame should be drawn now, after a short wait if need be.
//
// A compositor never says that a window is hidden. It only stops asking for frames, and
// presenting with vsync would then block until the window was shown again.
func (w *Window) AwaitDisplay(vsync bool) bool {
	const longestWait, hiddenAfter = 50 * time.Millisecond, time.Second
	mustWait := func() bool {
		return C.frame_pending() != 0 && !sent.IsZero() && (vsync || time.Since(sent) > hiddenAfter)
	}
	for deadline := time.Now().Add(longestWait); mustWait(); {
		left := time.Until(deadline)
		if left <= 0 {
			return false
		}
		glfw.WaitEventsTimeout(left.Seconds())
	}
	if C.frame_pending() == 0 {
		C.request_frame(unsafe.Pointer(w.glfw.GetWaylandWindow()))
		sent = time.Time{}
	}
	return true
}

// Presented tells the window that a frame has been sent to the display.
func (w *Window) Presented() {
	if sent.IsZero() {
		sent = time.Now()
	}
}

func forgetFrame() { C.forget_frame() }

// Only X11 lets another program destroy a window.
func (w *Window) watchForDestruction() {}

func destroyed() bool { return false }
