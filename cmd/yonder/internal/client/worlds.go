package client

import (
	"cmp"
	"errors"
	"path/filepath"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/cmd/yonder/internal/photomode"
	"github.com/yonder/yonder/cmd/yonder/internal/player"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world/save"
)

// vistaTime is the start screen's time of day, when the light is low and warm.
const vistaTime = 17*time.Hour + 30*time.Minute

// The map opens on a few ranges of generated land. Imported land is seldom more than a few kilometres across.
const generatedMapLevel, importedMapLevel = 5, 1

func defaultWorld() string { return filepath.Join(settings.WorldsDir(), "My world") }

// serveRequests does what the menus have asked for. It fails only if the client is left with nothing to draw.
func (c *client) serveRequests() error {
	for _, request := range c.ui.Requests() {
		switch r := request.(type) {
		case ui.Open:
			return c.openWorld(cmp.Or(r.Dir, defaultWorld()), c.flagsWorld(r.Dir == ""))
		case ui.Create:
			dir, err := save.FolderFor(settings.WorldsDir(), r.Name)
			if err == nil {
				return c.openWorld(dir, save.Options{Create: true, Seed: &r.Seed, Terrain: session.TerrainNamed(r.Terrain)})
			}
			c.complain(err)
		case ui.Delete, ui.Rename, ui.BackUp, ui.Surround:
			c.serveWorldList(r)
		case ui.Visit, ui.GoHome, ui.GoBack, ui.SetHome, ui.AddWaypoint, ui.RemoveWaypoint:
			c.servePlaces(r)
		case ui.StartImport:
			c.complain(c.startImport(r))
		case ui.CancelImport:
			c.stopImport()
			c.listWorlds()
			c.ui.Show(ui.Start)
		case ui.Travel:
			c.travel(r)
		case ui.JoinServer, ui.Share, ui.Say, ui.CopyText:
			c.serveSharing(r)
		case ui.OpenPhotoMode:
			c.ui.Show(ui.Playing)
			c.togglePhotoMode()
		case ui.TakePicture:
			c.takePicture()
		case ui.SavePath:
			c.savePath(r.Render)
		case ui.Leave:
			if c.safeToClose() {
				return c.showStart()
			}
		case ui.Quit:
			c.quit = c.safeToClose()
		}
	}
	return nil
}

// safeToClose stops a first attempt to leave while edits cannot be written.
func (c *client) safeToClose() bool {
	status := c.session.World.SaveStatus()
	linkDown := c.sharing != nil && !c.sharing.link.Connected()
	if status.Warning == "" && !linkDown || status.Unsaved == 0 || c.play.warned {
		return true
	}
	c.play.warned = true
	c.ui.Warn("Some of your building is not saved yet. Mend the fault above, or ask again to leave without it.")
	return false
}

// flagsWorld returns how to open the world that the command line means.
func (c *client) flagsWorld(create bool) save.Options {
	if !create {
		return save.Options{}
	}
	return session.SaveOptions(c.app, save.Options{Create: true})
}

func (c *client) listWorlds() {
	worlds, err := save.List(settings.WorldsDir())
	c.complain(err)
	c.model.Servers = recentServers()
	c.model.Worlds, c.model.WorldDetails, c.model.MinecraftSaves = worlds, detailsOf(worlds), minecraftSaves()
}

// showStart closes any world, and shows the start screen over a throwaway one.
func (c *client) showStart() error {
	w, err := session.OpenToView(c.app, "", save.Options{DefaultSeed: cli.DefaultSeed}, c.model.Settings)
	if err == nil {
		err = c.switchTo(w, func(*render.View) error { return nil })
	}
	if err != nil {
		return err
	}
	c.play.vistaYaw, c.model.TimeOfDay = c.view.Yaw, vistaTime
	c.window.SetTitle("Yonder")
	c.listWorlds()
	c.ui.Show(ui.Start)
	return nil
}

func (c *client) openFirstWorld() error {
	w, err := session.OpenToView(c.app, cmp.Or(c.app.WorldDir, defaultWorld()), c.flagsWorld(true), c.model.Settings)
	if err != nil {
		return err
	}
	return c.enter(w)
}

// openWorld opens a world from the start screen, which stays up if the world is refused.
func (c *client) openWorld(dir string, options save.Options) error {
	c.stopImport() // One may still be opening its source.
	w, err := session.OpenToView(c.app, dir, options, c.model.Settings)
	if err != nil {
		c.complain(err)
		return nil
	}
	return c.enter(w)
}

// enter starts play where the save left off. The command line's view applies to the first world only.
func (c *client) enter(w *session.World) error {
	m, flags := &c.model, &c.options.View
	saved, returning := w.Player()
	aim := func(view *render.View) error {
		if returning {
			player.Resume(saved, view)
		}
		return flags.Apply(view)
	}
	if err := c.switchTo(w, aim); err != nil {
		return err
	}
	flags.Look, flags.TimeOfDay = nil, nil
	var err error
	if c.reach, err = w.NewReach(c.view.Eye.Block); err != nil {
		return err
	}
	m.Builder = c.newBuilder()
	m.Photo = photomode.New(&m.Settings)
	m.Player, m.WorldName, m.TimeOfDay = player.New(m.Builder, &m.Settings, c.view), w.Name, c.view.TimeOfDay
	if m.MapLevel = generatedMapLevel; w.Imported() {
		m.MapLevel = importedMapLevel
	}
	if returning {
		// Someone who is put at a place of their choosing flies, and so stays there.
		saved.Flying = saved.Flying || flags.Pos != nil
		m.Player.Restore(saved)
	}
	flags.Pos = nil
	if w.Link != nil {
		c.sharing = newSharing(w.Link)
	}
	c.loadPlaces()

	c.window.SetTitle(m.WorldName + " – Yonder")
	c.ui.Show(ui.Playing)
	return nil
}

// switchTo closes the open world, and starts streaming another. aim turns its spawn's view into the first.
func (c *client) switchTo(w *session.World, aim func(*render.View) error) (err error) {
	if err := c.closeWorld(); errors.As(err, new(*actors.LinkError)) {
		c.complain(err) // A server that has gone is no reason to end the game.
	} else if err != nil {
		return errors.Join(err, w.Close())
	}
	c.size = c.backend.Fit(c.window.Size())
	picture := session.Picture{Size: c.size, LevelView: c.options.View.LevelView(), Textures: c.config.textures, Aim: aim}
	if c.session, err = session.Start(c.app, c.backend, w, c.model.Settings, picture); err != nil {
		return err
	}
	c.meter, c.view, c.play, c.model.Curtain = meter.New(c.session), c.session.SpawnView(), playState{}, 1
	return aim(&c.view)
}

// closeWorld returns once every edit, and the player, is on the disk.
func (c *client) closeWorld() error {
	if c.session == nil {
		return nil
	}
	c.keepChart(false)
	c.closePhotoMode()
	c.awaitChores() // One may be reading the save.
	c.stopSharing()
	if c.model.Player != nil {
		c.savePlayer()
		c.keepThumbnail()
		c.model.Builder.Close()
		c.reach.Close()
	}
	err := c.session.Close()
	c.session, c.model.Player, c.model.Builder, c.model.Warning = nil, nil, nil, ""
	return err
}
