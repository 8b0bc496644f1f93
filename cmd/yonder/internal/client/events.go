package client

import (
	"slices"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
)

// handle gives an event to the menus, then to the client's own keys, then to the player.
func (c *client) handle(e input.Event) {
	if e.Kind == input.Point {
		e.X, e.Y = e.X*c.shrink(), e.Y*c.shrink()
	}
	if c.handlePhoto(e) {
		return
	}
	inMenu := c.ui.InMenu()
	used := c.ui.Handle(e)
	// In a menu the mouse buttons are the menu's, whatever they are bound to.
	if !used && e.Kind == input.Press && (!inMenu || e.Key < input.MouseLeft) {
		if action := slices.Index(c.model.Settings.Keys[:], e.Key); action >= 0 {
			c.act(input.Action(action))
		}
	}
	if e.Kind == input.LoseFocus && !inMenu {
		c.ui.Show(ui.Paused)
	}
	switch {
	case c.model.Player == nil:
	case inMenu || c.ui.InMenu():
		c.model.Player.LetGo()
	default:
		c.model.Player.Handle(e)
	}
}

func (c *client) act(action input.Action) {
	c.trace("action", action.String())
	c.actAsAvatar(action)
	switch action {
	case input.Palette:
		c.toggleScreen(ui.Palette)
	case input.Tools:
		c.toggleScreen(ui.Tools)
	case input.Chat, input.Players:
		if c.sharing != nil && action == input.Chat {
			c.toggleScreen(ui.Chat)
		} else if c.sharing != nil {
			c.toggleScreen(ui.Players)
		}
	case input.Map:
		c.toggleScreen(ui.Map)
	case input.Photo:
		c.togglePhotoMode()
	case input.HideInterface:
		c.toggleScreen(ui.Bare)
	case input.FullScreen:
		c.model.Settings.FullScreen = !c.model.Settings.FullScreen
	case input.Screenshot:
		c.play.screenshot = true
	case input.Timings:
		if c.model.Timings == nil {
			c.model.Timings = new(ui.Timings)
		} else {
			c.model.Timings = nil
		}
	case input.Record:
		c.saveTrace()
	case input.LoseDevice:
		c.session.LoseDevice()
	}
}

func (c *client) toggleScreen(screen ui.Screen) {
	switch {
	case c.model.Player == nil:
	case c.ui.Screen() == screen:
		c.ui.Show(ui.Playing)
	case !c.ui.InMenu():
		c.ui.Show(screen)
	}
}
