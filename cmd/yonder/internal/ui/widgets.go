package ui

import (
	"math"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/world"
)

// look is a button's colours.
type look struct{ face, hovered, text imgui.Colour }

var (
	primary = look{amber, glow, night}
	plain   = look{paper.Faded(0.1), paper.Faded(0.2), paper}
	danger  = look{ember, imgui.RGB(0xff8d78), night}
	quiet   = look{0, paper.Faded(0.12), mist}
)

// button reports a click. Its text is its id.
func (u *UI) button(b box, l look, text string) bool { return u.namedButton(text, b, l, text) }

func (u *UI) namedButton(id string, b box, l look, text string) bool {
	item := u.g.Item(id, b)
	face := l.face
	if item.Hovered {
		face = l.hovered
	}
	if item.Active {
		b = b.Inset(1, 1)
	}
	u.g.Fill(b, face, corner)
	if l == plain {
		u.g.Stroke(b, paper.Faded(0.1), corner, 1)
	}
	u.label(b.Inset(6, 0), imgui.Body, l.text, centre, text)
	return item.Clicked
}

// halves splits a row in two, with a gap between.
func halves(row box) (first, second box) {
	return row.CutLeft((row.W - gap) / 2), box{X: row.X + gap, Y: row.Y, W: row.W - gap, H: row.H}
}

// nextRow takes a button's row from the top of a column.
func nextRow(column *box) box {
	row := column.CutTop(rowHeight)
	column.CutTop(gap)
	return row
}

// toggle draws a switch at the right of b, all of which answers to a click.
func (u *UI) toggle(id string, b box, on *bool) {
	item := u.g.Item(id, b)
	if item.Clicked {
		*on = !*on
	}
	track := b.CutRight(44).Middle(44, 24)
	knob := box{X: track.X + 3, Y: track.Y + 3, W: 18, H: 18}
	l, knobColour := plain, mist
	if *on {
		l, knobColour, knob.X = primary, night, track.X+track.W-21
	}
	if item.Hovered {
		l.face = l.hovered
	}
	u.g.Fill(track, l.face, 12)
	u.g.Fill(knob, knobColour, 9)
}

// dragged makes b a slider's track. It returns the share of the way along that it is held at, if it is.
func (u *UI) dragged(id string, b box) (share float64, held bool) {
	item := u.g.Item(id, b.Inset(-8, 0))
	x, _ := u.g.Pointer()
	return min(max((x-b.X)/b.W, 0), 1), item.Active
}

func (u *UI) knob(track box, share float64) {
	knob := box{X: track.X + share*track.W, Y: track.Y + track.H/2}.Middle(18, 18)
	u.g.Fill(knob.Inset(-2, -2), night.Faded(0.6), 11)
	u.g.Fill(knob, paper, 9)
}

// slider changes a value in whole steps.
func (u *UI) slider(id string, b box, value *float64, least, most, step float64) (changed bool) {
	b = b.Inset(9, 0)
	share, held := u.dragged(id, b)
	if held {
		*value = least + math.Round(share*(most-least)/step)*step
	}
	share = min(max((*value-least)/(most-least), 0), 1)
	track := b.Middle(b.W, 6)
	u.g.Fill(track, paper.Faded(0.14), 3)
	u.g.Fill(box{X: track.X, Y: track.Y, W: track.W * share, H: track.H}, amber, 3)
	u.knob(track, share)
	return held
}

// segments draws a row of choices, and returns the one that was clicked, or -1.
func (u *UI) segments(id string, b box, chosen int, choices ...string) (clicked int) {
	clicked = -1
	u.g.Fill(b, paper.Faded(0.07), corner)
	b = b.Inset(3, 3)
	width := b.W / float64(len(choices))
	for i, choice := range choices {
		l := quiet
		if i == chosen {
			l = primary
		}
		if u.namedButton(id+choice, b.CutLeft(width), l, choice) {
			clicked = i
		}
	}
	return clicked
}

// field edits a line of text, and reports whether Enter was pressed in it.
func (u *UI) field(id string, b box, hint string, text *string, focus bool) bool {
	u.g.Fill(b, slate, corner)
	item := u.g.TextField(id, b, hint, text, focus)
	edge := paper.Faded(0.14)
	if item.Active {
		edge, u.typing = amber, true
	}
	u.g.Stroke(b, edge, corner, 1)
	return item.Clicked
}

// keyCap draws a key's label from the left of b, and takes its room.
func (u *UI) keyCap(b *box, text string) {
	w, _ := u.g.Measure(imgui.Small, text, 0)
	room := b.CutLeft(max(w+14, 24))
	face := room.Middle(room.W, 22)
	u.g.Fill(face.Moved(0, 2), paper.Faded(0.35), 4)
	u.g.Fill(face, paper.Faded(0.92), 4)
	u.label(face, imgui.Small, night, centre, text)
	b.CutLeft(4)
}

// blockIcon draws a block at exactly the size in pixels that its picture has.
func (u *UI) blockIcon(b box, block world.Block) {
	if block == world.Air {
		return
	}
	key := iconKey{block, int(b.W * u.g.Scale())}
	icon, found := u.icons[key]
	if !found {
		icon = u.Icon(block, key.sizePixels)
		u.icons[key] = icon
	}
	side := float64(key.sizePixels) / u.g.Scale()
	u.g.Image(b.Middle(side, side), icon, icon.Rect)
}
