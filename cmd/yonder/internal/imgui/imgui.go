// Package imgui binds the part of Dear ImGui that the client uses, and turns
// its draw lists into a render.Overlay. Callers work in points, which a scale
// turns into pixels. ImGui's state is global: open one Context at a time.
package imgui

/*
#cgo CFLAGS: -Wall -fstack-protector-strong
#cgo windows LDFLAGS: -lssp
#cgo noescape ui_text
#cgo nocallback ui_text
#include "shim.h"
*/
import "C"

import (
	"image"
	"math"
	"time"
	"unsafe"

	dear "github.com/inkyblackness/imgui-go/v4"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/render"
)

// Theme holds the colours of what ImGui draws by itself.
type Theme struct{ Text, Hint, Selection, Scrollbar Colour }

// Context is ImGui's state between frames.
type Context struct {
	dear  *dear.Context
	io    dear.IO
	fonts *fontSet
	scale float64

	pointer   C.UiPoint
	keys      [input.KeyCount]bool
	wheel     float64 // In this frame.
	nextWheel float64
	clipboard clipboard

	onTop   bool
	id      []byte         // Room for an id with its terminator.
	images  []*image.NRGBA // This frame's, by ImGui's texture id. The first holds the fonts.
	overlay render.Overlay
}

type clipboard struct{ text string }

func (c *clipboard) Text() (string, error) { return c.text, nil }
func (c *clipboard) SetText(text string)   { c.text = text }

// editingKeys maps the keys that a text field uses to ours.
var editingKeys = map[int]input.Key{
	dear.KeyEscape: input.Escape, dear.KeyEnter: input.Enter, dear.KeyKeyPadEnter: input.PadEnter, dear.KeyTab: input.Tab,
	dear.KeyBackspace: input.Backspace, dear.KeyDelete: input.Delete, dear.KeyLeftArrow: input.Left, dear.KeyRightArrow: input.Right,
	dear.KeyHome: input.Home, dear.KeyEnd: input.End,
	dear.KeyA: 'A', dear.KeyC: 'C', dear.KeyV: 'V', dear.KeyX: 'X', dear.KeyY: 'Y', dear.KeyZ: 'Z',
}

// New starts ImGui.
func New(theme Theme) *Context {
	c := &Context{dear: newContext(), io: dear.CurrentIO(), pointer: C.UiPoint{-math.MaxFloat32, -math.MaxFloat32}}
	c.io.SetIniFilename("")
	c.io.SetBackendFlags(dear.BackendFlagsRendererHasVtxOffset)
	c.io.SetClipboard(&c.clipboard)
	c.io.Fonts().Build() // ImGui insists on a font of its own, though nothing is drawn with it.
	for theirs, ours := range editingKeys {
		c.io.KeyMap(theirs, int(ours))
	}

	// The client draws every widget's body itself. ImGui draws typed text and scroll bars.
	style := dear.CurrentStyle()
	style.SetWindowPadding(dear.Vec2{})
	style.SetItemSpacing(dear.Vec2{})
	style.SetWindowBorderSize(0)
	style.SetChildBorderSize(0)
	colours := map[dear.StyleColorID]Colour{
		dear.StyleColorText: theme.Text, dear.StyleColorTextDisabled: theme.Hint, dear.StyleColorTextSelectedBg: theme.Selection,
		dear.StyleColorScrollbarGrab: theme.Scrollbar, dear.StyleColorScrollbarGrabHovered: theme.Hint, dear.StyleColorScrollbarGrabActive: theme.Hint,
	}
	for id := range dear.StyleColorModalWindowDarkening + 1 {
		channel := func(shift int) float32 { return float32(uint8(colours[id]>>shift)) / 255 }
		style.SetColor(id, dear.Vec4{X: channel(0), Y: channel(8), Z: channel(16), W: channel(24)})
	}
	return c
}

// newContext makes one of ImGui's contexts, and makes it current.
func newContext() *dear.Context {
	context := dear.CreateContext(nil) //nolint:staticcheck // The binding is frozen, and is the only one that builds ImGui from its source.
	_ = context.SetCurrent()           // Only a destroyed context fails.
	return context
}

// Close stops ImGui.
func (c *Context) Close() {
	c.io.SetClipboard(nil)
	c.dear.Destroy()
	if c.fonts != nil {
		c.fonts.owner.Destroy()
	}
}

// Begin starts a frame of size pixels, with scale pixels to a point, and returns the screen in points.
func (c *Context) Begin(size image.Point, scale float64, elapsed time.Duration) Box {
	if scale != c.scale {
		c.setScale(scale)
	}
	c.images = append(c.images[:0], c.fonts.atlas)
	// After a long frame a key that was only tapped would seem to have been held, and repeat.
	const longestFrame = 50 * time.Millisecond
	c.io.SetDeltaTime(float32(min(max(elapsed, time.Microsecond), longestFrame).Seconds()))
	c.wheel, c.nextWheel = c.nextWheel, 0
	c.io.AddMouseWheelDelta(0, float32(c.wheel))
	pixels := C.UiPoint{C.float(size.X), C.float(size.Y)}
	C.ui_set_screen(pixels, c.pointer)

	dear.NewFrame()
	dear.PushFont(c.fonts.faces[Body].font)
	C.ui_begin_screen(pixels, C.int(dear.WindowFlagsNoDecoration|dear.WindowFlagsNoMove|dear.WindowFlagsNoBackground|
		dear.WindowFlagsNoScrollWithMouse|dear.WindowFlagsNoSavedSettings))
	return Box{W: float64(size.X) / scale, H: float64(size.Y) / scale}
}

func (c *Context) setScale(scale float64) {
	if c.fonts != nil {
		c.fonts.owner.Destroy()
	}
	c.scale, c.fonts = scale, newFontSet(scale)
	_ = c.dear.SetCurrent()
	style := dear.CurrentStyle()
	style.SetScrollbarSize(float32(10 * scale))
	style.SetScrollbarRounding(float32(5 * scale))
	style.SetGrabMinSize(float32(24 * scale))
}

// Handle gives an event to the next frame.
func (c *Context) Handle(e input.Event) {
	switch e.Kind {
	case input.Point:
		c.pointer = C.UiPoint{C.float(e.X), C.float(e.Y)}
	case input.Scroll:
		c.nextWheel += e.Y
	case input.Paste:
		c.clipboard.text = e.Text
	case input.Type:
		c.io.AddInputCharacters(e.Text)
	case input.Press, input.Release:
		c.setKey(e.Key, e.Kind == input.Press)
	}
}

// NeedsOwnFrame reports whether an event could be missed if it shared a frame
// with others. This ImGui samples its keys and buttons once a frame.
func (c *Context) NeedsOwnFrame(e input.Event) bool {
	watched := c.io.KeyCtrlPressed() || e.Key == input.MouseLeft || e.Key == input.PadEnter || e.Key >= input.Escape && e.Key <= input.End
	return watched && (e.Kind == input.Press || e.Kind == input.Release)
}

func (c *Context) setKey(key input.Key, down bool) {
	const leftToRight = 4
	if c.keys[key] = down; down {
		c.io.KeyPress(int(key))
	} else {
		c.io.KeyRelease(int(key))
	}
	c.io.SetMouseButtonDown(0, c.keys[input.MouseLeft])
	c.io.KeyCtrl(int(input.LeftCtrl), int(input.LeftCtrl+leftToRight))
	c.io.KeyShift(int(input.LeftShift), int(input.LeftShift+leftToRight))
}

// Pointer returns where the pointer is, in points.
func (c *Context) Pointer() (x, y float64) {
	return float64(c.pointer.x) / c.scale, float64(c.pointer.y) / c.scale
}

// ButtonDown reports whether the left mouse button is down.
func (c *Context) ButtonDown() bool { return c.keys[input.MouseLeft] }

// Wheel returns how many notches the wheel turned away from the user in this frame.
func (c *Context) Wheel() float64 { return c.wheel }

// Scale returns the number of pixels to a point.
func (c *Context) Scale() float64 { return c.scale }

// End finishes the frame. The overlay is good until the next End.
func (c *Context) End() *render.Overlay {
	dear.End()
	dear.PopFont()
	dear.Render()
	o := &c.overlay
	o.Vertices, o.Indices, o.Draws = o.Vertices[:0], o.Indices[:0], o.Draws[:0]
	for index := range C.ui_list_count() {
		list := C.ui_list(index)
		for n := range list.draw_count {
			draw := C.ui_draw(index, n)
			o.Draws = append(o.Draws, render.OverlayDraw{
				Image:       c.images[draw.image],
				Clip:        image.Rect(int(draw.clip.min.x), int(draw.clip.min.y), int(draw.clip.max.x), int(draw.clip.max.y)),
				FirstIndex:  len(o.Indices) + int(draw.first_index),
				IndexCount:  int(draw.index_count),
				FirstVertex: len(o.Vertices) + int(draw.first_vertex),
			})
		}
		o.Vertices = append(o.Vertices, sliceOf[render.OverlayVertex](list.vertices, list.vertex_bytes)...)
		o.Indices = append(o.Indices, sliceOf[uint16](list.indices, list.index_bytes)...)
	}
	return o
}

func sliceOf[T any](first unsafe.Pointer, bytes C.int) []T {
	var one T
	return unsafe.Slice((*T)(first), uintptr(bytes)/unsafe.Sizeof(one))
}
