package ui

import (
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
)

// The colours are those of dusk over a far ridge.
var (
	night = imgui.RGB(0x0c1420)
	slate = imgui.RGB(0x1b283b)
	paper = imgui.RGB(0xf6f1e7)
	mist  = imgui.RGB(0xa9b6c8)
	amber = imgui.RGB(0xffc163)
	glow  = imgui.RGB(0xffd694)
	ember = imgui.RGB(0xf0705a)
	moss  = imgui.RGB(0x8fd18a)
	lake  = imgui.RGB(0x74b9f0)
)

const (
	corner    = 7
	gap       = 10
	rowHeight = 42
	margin    = 28
)

// Where a label lies across its box.
const (
	left   = 0
	centre = 0.5
	right  = 1
)

// label draws one line of text in a box, cut short if it is too long.
func (u *UI) label(b box, font imgui.Font, colour imgui.Colour, align float64, text string) {
	w, h := u.g.Measure(font, text, 0)
	if w > b.W+1 {
		runes := []rune(text)
		runes = runes[:max(0, min(len(runes), int(float64(len(runes))*b.W/w)+2))]
		for ; w > b.W && len(runes) > 0; runes = runes[:len(runes)-1] {
			text = strings.TrimSpace(string(runes)) + "…"
			w, _ = u.g.Measure(font, text, 0)
		}
	}
	u.g.Text(font, b.X+(b.W-w)*align, b.Y+(b.H-h)/2, colour, text, 0)
}

// shadowed is label for text that lies straight on the picture.
func (u *UI) shadowed(b box, font imgui.Font, align, opacity float64, text string) {
	u.label(b.Moved(1, 1.5), font, night.Faded(0.7*opacity), align, text)
	u.label(b, font, paper.Faded(opacity), align, text)
}

// paragraph draws wrapped text at the top of a box, and takes its room.
func (u *UI) paragraph(b *box, colour imgui.Colour, text string) {
	_, h := u.g.Measure(imgui.Small, text, b.W)
	u.g.Text(imgui.Small, b.X, b.Y, colour, text, b.W)
	b.CutTop(h)
}

// card draws a sheet of dark glass.
func (u *UI) card(b box, opacity float64) {
	u.g.Fill(b, night.Faded(opacity), corner+2)
	u.g.Stroke(b, paper.Faded(0.12*opacity), corner+2, 1)
}

// dialog dims the picture and draws a titled panel in the middle. It returns the title's row and the room below.
func (u *UI) dialog(whole box, w, h float64, title string) (header, body box) {
	u.g.Fill(whole, night.Faded(0.35), 0)
	body = whole.Middle(min(w, whole.W-2*gap), min(h, whole.H-2*gap))
	for spread := 4.0; spread <= 12; spread += 4 {
		u.g.Stroke(body.Inset(2-spread, 2-spread), night.Faded(0.2-spread/70), corner+spread, 4)
	}
	u.card(body, 0.95)
	body = body.Inset(margin, margin-6)
	header = body.CutTop(36)
	u.label(header, imgui.Heading, paper, left, title)
	body.CutTop(14)
	return header, body
}

// sidebar darkens the left of the picture, and returns the column that a menu may use.
func (u *UI) sidebar(whole box, height float64) box {
	const width = 380
	indent := max(52, whole.W*0.06)
	shade := night.Faded(0.78)
	rest := whole
	solid := rest.CutLeft(indent + width*0.6)
	u.g.Gradient(solid, [4]imgui.Colour{night.Faded(0.86), shade, shade, night.Faded(0.86)})
	// A smooth step, since the eye finds the end of a straight ramp.
	const bands = 8
	for band := range bands {
		from, to := shade.Faded(1-smoothStep(float64(band)/bands)), shade.Faded(1-smoothStep(float64(band+1)/bands))
		u.g.Gradient(rest.CutLeft(width*1.1/bands), [4]imgui.Colour{from, to, to, from})
	}
	return box{X: indent, Y: (whole.H - height) / 2, W: width, H: height}
}

func smoothStep(x float64) float64 { return x * x * (3 - 2*x) }

var logo = [...]string{
	"##  ##  ####  ##   ## #####  ###### ##### ",
	"##  ## ##  ## ###  ## ##  ## ##     ##  ##",
	"##  ## ##  ## #### ## ##  ## ##     ##  ##",
	" ####  ##  ## ## #### ##  ## #####  ##### ",
	"  ##   ##  ## ##  ### ##  ## ##     ## ## ",
	"  ##   ##  ## ##   ## ##  ## ##     ##  ##",
	"  ##    ####  ##   ## #####  ###### ##  ##",
}

// drawLogo builds the name from blocks, lit like a ridge at sunset.
func (u *UI) drawLogo(b box) {
	rows := [len(logo)]uint32{0xfff8ea, 0xffefcd, 0xffe2a8, 0xffd184, 0xffbc66, 0xfaa254, 0xf08748}
	cell := float64(int(b.W/float64(len(logo[0]))*u.g.Scale())) / u.g.Scale()
	for depth := 5; depth >= 0; depth-- {
		for y, row := range logo {
			for x := range row {
				if row[x] != '#' {
					continue
				}
				block := box{X: b.X + float64(x)*cell + float64(depth)*0.7, Y: b.Y + float64(y)*cell + float64(depth), W: cell, H: cell}
				if depth > 0 {
					u.g.Fill(block, imgui.RGB(0x8a4630-uint32(depth)*0x0c0602), 0)
					continue
				}
				u.g.Fill(block, imgui.RGB(rows[y]), 0)
				u.g.Fill(block, imgui.RGB(0x7a3010).Faded(float64((x*7+y*y*3+x*y)%5)*0.028), 0)
			}
		}
	}
}
