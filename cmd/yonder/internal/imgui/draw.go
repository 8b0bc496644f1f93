package imgui

// #include "shim.h"
import "C"

import (
	"bytes"
	"image"
	"math"
	"slices"
	"unsafe"
)

// maxFieldBytes is the longest text that can be typed, which is the longest path.
const maxFieldBytes = 4096

// point snaps to whole pixels, which keeps edges and text sharp.
func (c *Context) point(x, y float64) C.UiPoint {
	return C.UiPoint{C.float(math.Round(x * c.scale)), C.float(math.Round(y * c.scale))}
}

func (c *Context) box(b Box) C.UiBox { return C.UiBox{c.point(b.X, b.Y), c.point(b.X+b.W, b.Y+b.H)} }

// Item is what the user is doing to a part of the screen.
type Item struct {
	Hovered bool
	Active  bool // Held down, or being typed in.
	Clicked bool // For a text field, Enter was pressed.
}

func itemOf(i C.UiItem) Item { return Item{bool(i.hovered), bool(i.active), bool(i.clicked)} }

// Item makes a box answer to the mouse. The id tells it from the frame's other items.
func (c *Context) Item(id string, b Box) Item { return itemOf(C.ui_item(text(id), c.box(b))) }

// TextField lets the user edit one line of text. It draws the text and no frame.
func (c *Context) TextField(id string, b Box, hint string, value *string, focus bool) Item {
	c.field[copy(c.field[:maxFieldBytes-1], *value)] = 0
	item := C.ui_text_field(text(id), c.box(b), C.int(Body), text(hint), (*C.char)(unsafe.Pointer(&c.field)), maxFieldBytes, C.bool(focus))
	if typed := c.field[:bytes.IndexByte(c.field[:], 0)]; string(typed) != *value {
		*value = string(typed)
	}
	return itemOf(item)
}

// Scroll shows content of the given height through b. It calls draw with the whole content's box.
func (c *Context) Scroll(id string, b Box, height float64, draw func(content Box)) {
	const scrollbarRoom = 16
	offset := float64(C.ui_begin_scroll(text(id), c.box(b), C.float(math.Floor(height*c.scale)-1))) / c.scale
	if height > b.H {
		b.W -= scrollbarRoom
	}
	draw(Box{b.X, b.Y - offset, b.W, height})
	C.ui_end_scroll()
}

// OnTop makes what draw draws lie over everything else.
func (c *Context) OnTop(draw func()) {
	C.ui_on_top(true)
	draw()
	C.ui_on_top(false)
}

// Clip confines what draw draws to b.
func (c *Context) Clip(b Box, draw func()) {
	C.ui_push_clip(c.box(b))
	draw()
	C.ui_pop_clip()
}

// Fill draws a box with rounded corners.
func (c *Context) Fill(b Box, colour Colour, radius float64) {
	C.ui_fill(c.box(b), C.uint32_t(colour), C.float(radius*c.scale))
}

// Stroke draws the outline of a box with rounded corners.
func (c *Context) Stroke(b Box, colour Colour, radius, width float64) {
	C.ui_stroke(c.box(b), C.uint32_t(colour), C.float(radius*c.scale), C.float(max(math.Round(width*c.scale), 1)))
}

// Gradient draws a box with a colour at each corner, clockwise from the top left.
func (c *Context) Gradient(b Box, corners [4]Colour) {
	C.ui_gradient(c.box(b), C.uint32_t(corners[0]), C.uint32_t(corners[1]), C.uint32_t(corners[2]), C.uint32_t(corners[3]))
}

// Triangle draws a triangle whose corners, each an x and a y, run clockwise.
func (c *Context) Triangle(corners [3][2]float64, colour Colour) {
	var at [3]C.UiPoint
	for i, corner := range corners {
		at[i] = C.UiPoint{C.float(corner[0] * c.scale), C.float(corner[1] * c.scale)}
	}
	C.ui_triangle(at[0], at[1], at[2], C.uint32_t(colour))
}

// Image draws part of a picture, stretched over b. A picture must not change once it has been drawn.
func (c *Context) Image(b Box, picture *image.NRGBA, part image.Rectangle) {
	id := slices.Index(c.images, picture)
	if id < 0 {
		id, c.images = len(c.images), append(c.images, picture)
	}
	uv := func(p image.Point) C.UiPoint {
		return C.UiPoint{C.float(p.X) / C.float(picture.Rect.Dx()), C.float(p.Y) / C.float(picture.Rect.Dy())}
	}
	C.ui_image(C.uintptr_t(id), c.box(b), C.UiBox{uv(part.Min), uv(part.Max)}, math.MaxUint32)
}

// Text draws text from a top left corner. It wraps at wrapWidth, unless that is zero.
func (c *Context) Text(font Font, x, y float64, colour Colour, s string, wrapWidth float64) {
	C.ui_text(C.int(font), c.point(x, y), C.uint32_t(colour), text(s), C.float(wrapWidth*c.scale))
}

// Measure returns the room that Text takes.
func (c *Context) Measure(font Font, s string, wrapWidth float64) (w, h float64) {
	size := C.ui_measure(C.int(font), text(s), C.float(wrapWidth*c.scale))
	return float64(size.x) / c.scale, float64(size.y) / c.scale
}
