package imgui

// #include "shim.h"
import "C"

import (
	"image"
	"math"
	"slices"
	"strings"
	"unsafe"

	dear "github.com/inkyblackness/imgui-go/v4"
)

// maxFieldBytes is the longest text that can be typed, which is the longest path.
const maxFieldBytes = 4096

// point snaps to whole pixels, which keeps edges and text sharp.
func (c *Context) point(x, y float64) C.UiPoint {
	return C.UiPoint{C.float(math.Round(x * c.scale)), C.float(math.Round(y * c.scale))}
}

func (c *Context) box(b Box) C.UiBox { return C.UiBox{c.point(b.X, b.Y), c.point(b.X+b.W, b.Y+b.H)} }

// place returns the corner and size of an item. An empty one would fail one of ImGui's assertions.
func (c *Context) place(b Box) (at, size C.UiPoint) {
	box := c.box(b)
	return box.min, C.UiPoint{max(box.max.x-box.min.x, 1), max(box.max.y-box.min.y, 1)}
}

func vec(p C.UiPoint) dear.Vec2 { return dear.Vec2{X: float32(p.x), Y: float32(p.y)} }

func (c *Context) drawList() dear.DrawList {
	if c.onTop {
		return dear.ForegroundDrawList()
	}
	return dear.WindowDrawList()
}

func (c *Context) canvas() C.uintptr_t { return C.uintptr_t(c.drawList()) }

// Item is what the user is doing to a part of the screen.
type Item struct {
	Hovered bool
	Active  bool // Held down, or being typed in.
	Clicked bool // For a text field, Enter was pressed.
}

func lastItem(clicked bool) Item { return Item{dear.IsItemHovered(), dear.IsItemActive(), clicked} }

// Item makes a box answer to the mouse. The id tells it from the frame's other items.
func (c *Context) Item(id string, b Box) Item {
	c.id = append(append(c.id[:0], id...), 0)
	at, size := c.place(b)
	return lastItem(bool(C.ui_button((*C.char)(unsafe.Pointer(&c.id[0])), at, size)))
}

// TextField lets the user edit one line of text. It draws the text and no frame.
func (c *Context) TextField(id string, b Box, hint string, value *string, focus bool) Item {
	at, size := c.place(b)
	padding := max(float32(size.y)-c.fonts.faces[Body].height, 0) / 2
	dear.PushStyleVarVec2(dear.StyleVarFramePadding, dear.Vec2{X: float32(int(padding * 1.2)), Y: float32(int(padding))})
	defer dear.PopStyleVar()
	dear.SetCursorScreenPos(vec(at))
	dear.SetNextItemWidth(float32(size.x))
	if focus {
		dear.SetKeyboardFocusHere()
	}
	entered := dear.InputTextWithHintV("##"+id, hint, value, dear.InputTextFlagsEnterReturnsTrue, nil)
	if entered {
		dear.SetKeyboardFocusHereV(-1) // So that a refused entry can be typed again.
	}
	if len(*value) > maxFieldBytes {
		*value = strings.ToValidUTF8((*value)[:maxFieldBytes], "")
		dear.ClearActiveID() // While the field is active, ImGui keeps to its own copy.
	}
	return lastItem(entered)
}

// Scroll shows content of the given height through b. It calls draw with the whole content's box.
func (c *Context) Scroll(id string, b Box, height float64, draw func(content Box)) {
	const scrollbarRoom = 16
	at, size := c.place(b)
	dear.SetCursorScreenPos(vec(at))
	dear.SetNextWindowContentSize(dear.Vec2{Y: float32(math.Floor(height*c.scale) - 1)})
	dear.BeginChildV(id, vec(size), false, dear.WindowFlagsNoBackground)
	if height > b.H {
		b.W -= scrollbarRoom
	}
	draw(Box{b.X, b.Y - float64(dear.ScrollY())/c.scale, b.W, height})
	dear.EndChild()
}

// OnTop makes what draw draws lie over everything else.
func (c *Context) OnTop(draw func()) {
	c.onTop = true
	draw()
	c.onTop = false
}

// Clip confines what draw draws to b.
func (c *Context) Clip(b Box, draw func()) {
	C.ui_push_clip(c.canvas(), c.box(b))
	draw()
	c.drawList().PopClipRect()
}

// Fill draws a box with rounded corners.
func (c *Context) Fill(b Box, colour Colour, radius float64) {
	C.ui_fill(c.canvas(), c.box(b), C.uint32_t(colour), C.float(radius*c.scale))
}

// Stroke draws the outline of a box with rounded corners.
func (c *Context) Stroke(b Box, colour Colour, radius, width float64) {
	C.ui_stroke(c.canvas(), c.box(b), C.uint32_t(colour), C.float(radius*c.scale), C.float(max(math.Round(width*c.scale), 1)))
}

// Gradient draws a box with a colour at each corner, clockwise from the top left.
func (c *Context) Gradient(b Box, corners [4]Colour) {
	C.ui_gradient(c.canvas(), c.box(b), C.uint32_t(corners[0]), C.uint32_t(corners[1]), C.uint32_t(corners[2]), C.uint32_t(corners[3]))
}

// Triangle draws a triangle whose corners, each an x and a y, run clockwise.
func (c *Context) Triangle(corners [3][2]float64, colour Colour) {
	var at [3]C.UiPoint
	for i, corner := range corners {
		at[i] = C.UiPoint{C.float(corner[0] * c.scale), C.float(corner[1] * c.scale)}
	}
	C.ui_triangle(c.canvas(), at[0], at[1], at[2], C.uint32_t(colour))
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
	C.ui_image(c.canvas(), C.uintptr_t(id), c.box(b), C.UiBox{uv(part.Min), uv(part.Max)})
}

// Text draws text from a top left corner. It wraps at wrapWidth, unless that is zero.
func (c *Context) Text(font Font, x, y float64, colour Colour, s string, wrapWidth float64) {
	face, at := &c.fonts.faces[font], c.point(x, y)
	dear.PushFont(face.font)
	for ; s != ""; at.y += C.float(face.height) {
		var line string
		if line, _, s = face.cutLine(s, float32(wrapWidth*c.scale)); line != "" {
			C.ui_text(c.canvas(), at, C.uint32_t(colour), (*C.char)(unsafe.Pointer(unsafe.StringData(line))), C.int(len(line)))
		}
	}
	dear.PopFont()
}

// Measure returns the room that Text takes.
func (c *Context) Measure(font Font, s string, wrapWidth float64) (w, h float64) {
	face := &c.fonts.faces[font]
	for more := true; more; more = s != "" {
		var width float32
		_, width, s = face.cutLine(s, float32(wrapWidth*c.scale))
		w, h = max(w, float64(width)), h+float64(face.height)
	}
	return w / c.scale, h / c.scale
}
