package client

import (
	"errors"
	"image"
	"io/fs"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// config follows the settings as the menus change them: into the engine at once, and into the file a little later.
type config struct {
	path           string
	choices        settings.Choices
	applied, saved settings.Settings
	textures       *render.TexturePack
}

func (c *config) load(app *cli.App) error {
	c.path, c.choices = app.ConfigFile, app.Choices
	if c.path != "" {
		return nil
	}
	c.path = settings.DefaultFile()
	own, err := settings.Load(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	c.choices = own.With(app.Choices)
	return err
}

func (c *client) applySettings() error {
	now, before := c.model.Settings, c.config.applied
	if now == before {
		// Writing waits on the disk, so it is left until no game is being drawn and no slider dragged.
		if c.ui.InMenu() && !c.ui.Dragging() {
			c.saveSettings()
		}
		return nil
	}
	c.config.applied = now
	c.window.SetFullScreen(now.FullScreen)
	if now.TexturePack != before.TexturePack {
		c.loadTexturePack()
	}
	return c.session.Configure(now, c.config.textures)
}

func (c *client) saveSettings() {
	if before := c.config.saved; before != c.model.Settings {
		c.config.saved = c.model.Settings
		c.complain(settings.Save(c.config.path, before, c.model.Settings))
	}
}

// loadTexturePack reads the pack while play goes on with the textures that it has.
func (c *client) loadTexturePack() {
	path := c.model.Settings.TexturePack
	c.inBackground(func() func() {
		pack, skipped, err := session.LoadTexturePack(path)
		return func() {
			for _, problem := range append(skipped, err) {
				c.complain(problem)
			}
			if err != nil || path != c.model.Settings.TexturePack || pack == c.config.textures {
				return
			}
			c.config.textures = pack
			c.ui.ForgetIcons()
			if c.session != nil {
				c.complain(c.session.Configure(c.model.Settings, pack))
			}
		}
	})
}

func (c *client) blockIcon(block world.Block, sizePixels int) *image.NRGBA {
	return c.config.textures.Icon(block, sizePixels)
}

func windowIcon() image.Image {
	var builtIn *render.TexturePack
	return builtIn.Icon(world.MustBlock("grass_block"), 64)
}
