// Package imgui binds the part of Dear ImGui that the client uses, and turns
// its draw lists into a render.Overlay. Callers work in points, which a scale
// turns into pixels. ImGui's state is global: open one Context at a time.
package imgui

/*
#cgo pkg-config: imgui
#cgo noescape ui_text
#cgo nocallback ui_text
#cgo noescape ui_measure
#cgo nocallback ui_measure
#include "shim.h"
*/
import "C"

import (
	"image"
	"math"
	"time"
	"unsafe"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/render"
)

// Font is one typeface at one size.
type Font int

// The fonts.
const (
	Body Font = iota
	Small
	Heading
	Mono
)

var fonts = [...]struct {
	ttf          []byte
	heightPoints float64
}{Body: {gomedium.TTF, 18}, Small: {goregular.TTF, 15}, Heading: {gobold.TTF, 28}, Mono: {gomono.TTF, 13}}

// Theme holds the colours of what ImGui draws by itself.
type Theme struct{ Text, Hint, Selection, Scrollbar Colour }

// Context is ImGui's state between frames.
type Context struct {
	scale   float64
	input   C.UiInput
	wheel   float64        // Turned since the last frame began.
	images  []*image.NRGBA // This frame's, by ImGui's texture id. The first holds the fonts.
	overlay render.Overlay
	field   [maxFieldBytes]byte
}

// New starts ImGui.
func New(theme Theme) *Context {
	C.ui_create(C.UiColours{C.uint32_t(theme.Text), C.uint32_t(theme.Hint), C.uint32_t(theme.Selection), C.uint32_t(theme.Scrollbar)})
	c := &Context{}
	c.input.pointer = C.UiPoint{-math.MaxFloat32, -math.MaxFloat32}
	return c
}

// Close stops ImGui.
func (c *Context) Close() { C.ui_destroy() }

// Begin starts a frame of size pixels, with scale pixels to a point, and returns the screen in points.
func (c *Context) Begin(size image.Point, scale float64, elapsed time.Duration) Box {
	if scale != c.scale {
		c.scale = scale
		c.buildFonts()
	}
	c.images = c.images[:1]
	c.input.size = C.UiPoint{C.float(size.X), C.float(size.Y)}
	// After a long frame a key that was only tapped would seem to have been held, and repeat.
	const longestFrame = 50 * time.Millisecond
	c.input.scale, c.input.seconds = C.float(scale), C.float(min(elapsed, longestFrame).Seconds())
	c.input.wheel, c.wheel = C.float(c.wheel), 0
	C.ui_begin(&c.input)
	return Box{W: float64(size.X) / scale, H: float64(size.Y) / scale}
}

// buildFonts draws the glyphs at their size in pixels, so that text is sharp at any scale.
func (c *Context) buildFonts() {
	C.ui_clear_fonts()
	for _, font := range fonts {
		ttf := C.UiText{(*C.char)(unsafe.Pointer(&font.ttf[0])), C.size_t(len(font.ttf))}
		C.ui_add_font(ttf, C.float(max(math.Round(font.heightPoints*c.scale), 1)))
	}
	built := C.ui_build_fonts()
	atlas := image.NewNRGBA(image.Rect(0, 0, int(built.width), int(built.height)))
	copy(atlas.Pix, unsafe.Slice((*byte)(built.pixels), len(atlas.Pix)))
	c.images = []*image.NRGBA{atlas}
}

// Handle gives an event to the next frame.
func (c *Context) Handle(e input.Event) {
	switch e.Kind {
	case input.Point:
		c.input.pointer = C.UiPoint{C.float(e.X), C.float(e.Y)}
	case input.Scroll:
		c.wheel += e.Y
	case input.Paste:
		C.ui_set_clipboard(text(e.Text))
	case input.Type:
		for _, char := range e.Text {
			C.ui_type(C.uint(char))
		}
	case input.Press, input.Release:
		c.setKey(e.Key, e.Kind == input.Press)
	}
}

// NeedsOwnFrame reports whether an event could be missed if it shared a frame
// with others. This ImGui samples its keys and buttons once a frame.
func (c *Context) NeedsOwnFrame(e input.Event) bool {
	watched := bool(c.input.ctrl) || e.Key == input.MouseLeft || e.Key == input.PadEnter || e.Key >= input.Escape && e.Key <= input.End
	return watched && (e.Kind == input.Press || e.Kind == input.Release)
}

func (c *Context) setKey(key input.Key, down bool) {
	const leftToRight = 4
	keys := &c.input.keys
	keys[key] = C.bool(down)
	c.input.button = keys[input.MouseLeft]
	c.input.ctrl = keys[input.LeftCtrl] || keys[input.LeftCtrl+leftToRight]
	c.input.shift = keys[input.LeftShift] || keys[input.LeftShift+leftToRight]
}

// Pointer returns where the pointer is, in points.
func (c *Context) Pointer() (x, y float64) {
	return float64(c.input.pointer.x) / c.scale, float64(c.input.pointer.y) / c.scale
}

// ButtonDown reports whether the left mouse button is down.
func (c *Context) ButtonDown() bool { return bool(c.input.button) }

// Wheel returns how many notches the wheel turned away from the user in this frame.
func (c *Context) Wheel() float64 { return float64(c.input.wheel) }

// Scale returns the number of pixels to a point.
func (c *Context) Scale() float64 { return c.scale }

// End finishes the frame. The overlay is good until the next End.
func (c *Context) End() *render.Overlay {
	o := &c.overlay
	o.Vertices, o.Indices, o.Draws = o.Vertices[:0], o.Indices[:0], o.Draws[:0]
	for index := range C.ui_end() {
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
		o.Vertices = append(o.Vertices, unsafe.Slice((*render.OverlayVertex)(list.vertices), list.vertex_count)...)
		o.Indices = append(o.Indices, unsafe.Slice((*uint16)(list.indices), list.index_count)...)
	}
	return o
}

func text(s string) C.UiText {
	if s == "" {
		s = "\x00" // ImGui takes a null end to mean that it should look for the terminator.
		return C.UiText{(*C.char)(unsafe.Pointer(unsafe.StringData(s))), 0}
	}
	return C.UiText{(*C.char)(unsafe.Pointer(unsafe.StringData(s))), C.size_t(len(s))}
}
