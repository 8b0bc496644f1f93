package ui

import (
	"fmt"
	"strconv"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/player"
	"github.com/yonder/yonder/world"
)

const (
	slotSize    = 48
	hotbarWidth = player.HotbarSlots*slotSize + 8
	captionTime = 2 * time.Second
)

// hud keeps the head-up display's text, so that a steady frame formats none.
type hud struct {
	held         world.Block
	flying       bool
	flySpeed     float64
	caption      string
	captionUntil time.Duration
	place        world.Pos
	placeText    string
	aimBlocks    float64
	aimText      string
}

func (u *UI) drawHUD(whole box) {
	u.drawPlacesAhead(whole)
	u.drawSharingHUD(whole)
	u.drawCrosshair(whole)
	bottom := whole
	bottom.CutBottom(14)
	u.drawHotbar(bottom.CutBottom(slotSize+8).Middle(hotbarWidth, slotSize+8), false)
	u.drawToolHUD(whole)
	u.updateCaption()
	u.shadowed(bottom.CutBottom(36), imgui.Body, centre, u.opacityUntil(u.hud.captionUntil), u.hud.caption)
	if u.Timings != nil {
		return
	}
	if u.Settings.ShowCoordinates {
		u.drawCoordinates()
	}
	if u.Settings.ShowHint && len(u.Sharing.Chat) == 0 { // The two share a side of the screen.
		u.drawHint(whole)
	}
}

func (u *UI) drawCrosshair(whole box) {
	for _, arm := range [...]box{whole.Middle(18, 2), whole.Middle(2, 18)} {
		u.g.Fill(arm.Inset(-1, -1), night.Faded(0.3), 0)
	}
	u.g.Fill(whole.Middle(18, 2), paper, 0)
	u.g.Fill(whole.Middle(2, 18), paper, 0)
}

// updateCaption names whatever the player has just changed.
func (u *UI) updateCaption() {
	h, p := &u.hud, u.Player
	switch {
	case p.Flying() != h.flying && !p.Flying():
		h.caption = "Walking"
	case p.Flying() != h.flying || p.FlySpeed() != h.flySpeed && p.Flying():
		h.caption = "Flying at " + distance(p.FlySpeed()) + "/s"
	case p.Waiting():
		h.caption = "Waiting for the ground to load"
	case p.Held() != h.held:
		h.caption = blockTitle(p.Held())
	default:
		return
	}
	h.held, h.flying, h.flySpeed, h.captionUntil = p.Held(), p.Flying(), p.FlySpeed(), u.now+captionTime
}

func (u *UI) drawHotbar(b box, clickable bool) {
	u.card(b, 0.62)
	b = b.Inset(4, 4)
	for i, block := range u.Player.Hotbar {
		slot, number := b.CutLeft(slotSize), strconv.Itoa(i+1)
		if clickable && u.g.Item("slot"+number, slot).Clicked {
			u.Player.Slot = i
		}
		u.g.Fill(slot.Inset(2, 2), paper.Faded(0.07), 5)
		if i == u.Player.Slot {
			u.g.Fill(slot.Inset(1, 1), amber.Faded(0.2), corner-1)
			u.g.Stroke(slot.Inset(1, 1), amber, corner-1, 2)
		}
		u.blockIcon(slot.Inset(7, 7), block)
		u.g.Text(imgui.Mono, slot.X+5, slot.Y+3, paper.Faded(0.6), number, 0)
	}
}

func (u *UI) drawCoordinates() {
	if place := u.Player.Feet().Block; place != u.hud.place || u.hud.placeText == "" {
		u.hud.place, u.hud.placeText = place, fmt.Sprintf("%d   %d   %d", place.X, place.Y, place.Z)
	}
	w, _ := u.g.Measure(imgui.Small, u.hud.placeText, 0)
	b := box{X: 16, Y: 16, W: w + 60, H: 30}
	u.card(b, 0.55)
	b.CutLeft(6)
	u.label(b.CutLeft(34), imgui.Small, amber, centre, compassPoint(u.Player.Yaw))
	u.label(b.Moved(4, 0), imgui.Small, paper, left, u.hud.placeText)
}

var hints = [...]struct {
	text    string
	actions []input.Action
}{
	{"Move", []input.Action{input.Forward, input.StrafeLeft, input.Back, input.StrafeRight}},
	{"Jump or rise", []input.Action{input.Jump}},
	{"Sneak or sink", []input.Action{input.Sneak}},
	{"Fly or walk", []input.Action{input.Fly}},
	{"Flying speed", []input.Action{input.Slower, input.Faster}},
	{"Break", []input.Action{input.Break}},
	{"Place", []input.Action{input.Place}},
	{"Blocks", []input.Action{input.Palette}},
	{"Tools", []input.Action{input.Tools}},
	{"Map", []input.Action{input.Map}},
	{"Photo mode", []input.Action{input.Photo}},
	{"Menu", nil},
}

// drawHint shows a new player the controls.
func (u *UI) drawHint(whole box) {
	const hintHeight = 29
	height := float64(len(hints))*hintHeight + 20
	b := box{X: 16, Y: (whole.H - height) / 2, W: 246, H: height}
	u.card(b, 0.62)
	b = b.Inset(14, 10)
	for _, hint := range hints {
		line := b.CutTop(hintHeight)
		u.label(line.CutLeft(108), imgui.Small, paper, left, hint.text)
		for _, action := range hint.actions {
			u.keyCap(&line, u.KeyLabel(u.Settings.Keys[action]))
		}
		if hint.actions == nil {
			u.keyCap(&line, "Esc")
		}
	}
}
