package ui

import (
	"image"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

type box = imgui.Box

// Every screen is laid out to fit this many points.
const leastWidth, leastHeight = 960, 540

// UI is the interface's own state: which screen is up, and what has been typed in it.
type UI struct {
	*Model
	g        *imgui.Context
	screen   Screen
	previous Screen // Where Settings goes back to.
	fresh    bool   // The screen has not been drawn yet.
	typing   bool
	now      time.Duration
	requests []Request

	size         image.Point
	desktopScale float64

	icons      map[iconKey]*image.NRGBA
	photoPanel photoPanel
	notices    []notice
	hud        hud
	worldForms worldForms
	options    options
	atlas      atlas
	browser    *browser // Nil unless a file is being chosen.
	palette    palette
	sharing    sharingForms
	toolForm   toolForm
}

type iconKey struct {
	block      world.Block
	sizePixels int
}

// New starts the interface. Only one may be open at a time.
func New(model *Model) *UI {
	theme := imgui.Theme{Text: paper, Hint: mist.Faded(0.7), Selection: amber.Faded(0.4), Scrollbar: paper.Faded(0.25)}
	u := &UI{Model: model, g: imgui.New(theme), icons: map[iconKey]*image.NRGBA{}}
	u.warnOfConflicts()
	return u
}

// Close stops the interface.
func (u *UI) Close() { u.g.Close() }

// Screen returns the screen that is up.
func (u *UI) Screen() Screen { return u.screen }

// Show puts up a screen.
func (u *UI) Show(screen Screen) {
	u.previous, u.screen, u.fresh, u.typing = u.screen, screen, true, false
	u.options.rebinding, u.browser = rebinding{}, nil
	u.palette.reset()
	if u.previous == Settings {
		u.options.commitPack(&u.Settings)
	}
}

// ForgetIcons makes the blocks' icons be drawn again, after their textures have changed.
func (u *UI) ForgetIcons() { clear(u.icons) }

// InMenu reports whether the pointer belongs to the interface.
func (u *UI) InMenu() bool { return u.screen > Playing }

// Dragging reports whether the mouse button is down in a menu.
func (u *UI) Dragging() bool { return u.g.ButtonDown() }

// Handle takes an event, and reports whether it used it up.
func (u *UI) Handle(e input.Event) bool {
	switch {
	case e.Kind == input.Press && u.options.rebinding.waiting:
		u.options.rebinding.offer(&u.Settings.Keys, e.Key)
		return true
	case e.Kind == input.Press && e.Key == input.Escape:
		u.back()
		return true
	case e.Kind == input.Press && e.Key == input.Enter && u.screen == Start:
		u.playLatest()
		return true
	case e.Kind == input.Drop && u.Builder != nil:
		u.openSchematic(e.Text)
	case e.Kind == input.Drop && slices.Contains(schematicEndings, strings.ToLower(filepath.Ext(e.Text))):
		u.Warn("Open a world first, and then drop the schematic on it.")
	case e.Kind == input.Drop && (u.screen == Start || u.screen == Import):
		u.worldForms.source, u.worldForms.dropped = e.Text, e.Text
		u.Show(Import)
	case u.screen == Palette && u.handlePalette(e), u.screen == Tools && e.Kind == input.Press && !u.typing && u.Player.ChooseSlot(e.Key):
		return true
	case u.InMenu() && u.g.NeedsOwnFrame(e):
		u.catchUp()
		u.g.Handle(e)
		u.catchUp()
	case u.InMenu() || e.Kind == input.Release:
		u.g.Handle(e)
	}
	return u.typing && e.Kind == input.Press && e.Key.Types()
}

// catchUp lays the screen out without showing it. Clicks and keys then act at
// once and in order, however slowly frames are being drawn.
func (u *UI) catchUp() {
	const framesToTakeFocus = 3
	for frames := 1; frames > 0 && u.size != (image.Point{}); frames-- {
		u.Draw(u.size, u.desktopScale, 0)
		if u.fresh {
			frames = 1 + framesToTakeFocus
		}
	}
}

func (u *UI) back() {
	switch {
	case u.browser != nil:
		u.browser = nil
	case u.screen == Settings:
		u.Show(u.previous)
	case u.Importing != nil:
		u.ask(CancelImport{})
	case u.Player == nil:
		u.Show(Start)
	case u.InMenu():
		u.Show(Playing)
	case u.taskShown() && u.Builder.Cancellable():
		u.Builder.Cancel()
	default:
		u.Show(Paused)
	}
}

func (u *UI) ask(r Request) { u.requests = append(u.requests, r) }

// Requests returns what the user has asked for since the last call.
func (u *UI) Requests() []Request {
	requests := u.requests
	u.requests = nil
	return requests
}

// ScaleFor returns how many pixels a point takes in a window: what the desktop
// and the user ask for, more in a large window, and less if a menu would not fit.
func ScaleFor(size image.Point, desktopScale, userScale float64) float64 {
	const (
		roomyHeight = 864
		steps       = 12 // Each step draws the fonts again.
	)
	wanted := max(desktopScale, float64(size.Y)/roomyHeight) * userScale
	fitting := min(float64(size.X)/leastWidth, float64(size.Y)/leastHeight)
	return max(math.Floor(min(wanted, fitting)*steps+1e-9), 3) / steps
}

// Draw lays out one frame, for a window of size pixels. The overlay is good until the next Draw.
func (u *UI) Draw(size image.Point, desktopScale float64, elapsed time.Duration) *render.Overlay {
	u.size, u.desktopScale, u.now = size, desktopScale, u.now+elapsed
	whole := u.g.Begin(size, ScaleFor(size, desktopScale, u.Settings.InterfaceScale), elapsed)
	screen := u.screen
	u.typing = false
	u.g.Fill(whole, night.Faded(u.Curtain), 0)
	if u.browser != nil {
		u.drawBrowser(whole)
	} else {
		u.drawScreen(whole)
	}
	u.fresh = u.fresh && u.screen != screen
	if u.Timings != nil && !u.InMenu() {
		u.drawTimings()
	}
	u.g.OnTop(func() { u.drawNotices(whole) })
	return u.g.End()
}

func (u *UI) drawScreen(whole box) {
	switch u.screen {
	case Playing:
		u.drawHUD(whole)
	case Paused:
		u.drawPause(whole)
	case Palette:
		u.drawPalette(whole)
	case Tools:
		u.drawTools(whole)
	case Map:
		u.drawMap(whole)
	case Photo:
		u.drawPhoto(whole)
	case Start:
		u.drawStart(whole)
	case NewWorld:
		u.drawNewWorld(whole)
	case EditWorld:
		u.drawEditWorld(whole)
	case DeleteWorld:
		u.drawDeleteWorld(whole)
	case Import:
		u.drawImport(whole)
	case Settings:
		u.drawSettings(whole)
	case Join:
		u.drawJoin(whole)
	case Invite:
		u.drawInvite(whole)
	case Players:
		u.drawPlayers(whole)
	case Chat:
		u.drawChat(whole)
	}
}
