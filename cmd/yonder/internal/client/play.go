package client

import (
	"image"
	"math"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/chart"
	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/world"
)

const (
	autosaveInterval = 500 * time.Millisecond
	hintTime         = time.Minute
)

// playState is what the client keeps for as long as one world is open.
type playState struct {
	vistaYaw   float64
	sinceSaved time.Duration
	hinted     time.Duration
	settled    bool
	warned     bool // The player has been told that leaving would lose edits.
	screenshot bool // The next frame is drawn bare, and written to a file.
}

// driftOverVista turns the start screen's view slowly to and fro.
func (c *client) driftOverVista() {
	// The view is turned left, so that its subject lies to the right of the menu.
	const asideRadians, sweepRadians, period = 0.25, 0.15, 150 * time.Second
	c.view.Yaw = c.play.vistaYaw - asideRadians + sweepRadians*math.Sin(2*math.Pi*float64(c.view.Clock)/float64(period))
	c.view.FieldOfViewDegrees = c.model.Settings.FieldOfViewDegrees
}

func (c *client) advancePlay(elapsed time.Duration) {
	m := &c.model
	if !c.ui.InMenu() {
		m.Player.Advance(elapsed)
		if minutes := m.Settings.DayMinutes; minutes > 0 {
			m.TimeOfDay = (m.TimeOfDay + elapsed*(coords.Day/time.Minute)/time.Duration(minutes)) % coords.Day
		}
		if m.Settings.ShowHint {
			c.play.hinted += elapsed
		}
		if c.play.hinted > hintTime {
			m.Settings.ShowHint, c.play.hinted = false, 0
		}
	}
	m.Player.Look(&c.view)
	c.reach.Follow(c.view.Eye.Block)
	c.view.Outlined = c.view.Outlined && c.ui.Screen() == ui.Playing
	c.followBuilder(elapsed)

	if warning := c.session.World.SaveStatus().Warning; warning != m.Warning {
		if m.Warning = warning; warning != "" {
			c.app.Logf("yonder: %s", warning)
		}
	}
	if c.play.sinceSaved += elapsed; c.play.sinceSaved >= autosaveInterval {
		c.savePlayer()
	}
}

func (c *client) savePlayer() {
	c.play.sinceSaved = 0
	c.session.World.SavePlayer(c.model.Player.Saved(c.model.TimeOfDay))
}

// travel moves the player and goes back to the game. Finding the ground may read the save, so it is a chore.
func (c *client) travel(to ui.Travel) {
	const hoverBlocks = 40
	traveller, feet := c.model.Player, world.PointAt(to.To)
	arrive := func() {
		to := c.here()
		to.Feet = feet
		c.journey(to)
	}
	if !to.OnGround {
		arrive()
		return
	}
	surface := c.session.World.NewSurface()
	c.inBackground(func() func() {
		spot := surface.Spot(feet.Block.X, feet.Block.Z, 0)
		return func() {
			if spot.Cell.Block() == world.Air {
				c.ui.Warn("There is no land there.")
				return
			}
			feet = coords.Centre(feet.Block)
			if feet.Block.Y, feet.Frac[1] = spot.Y, 0; traveller.Flying() {
				feet.Block.Y += hoverBlocks
			}
			arrive()
		}
	})
}

// keepChart starts a chart when the map opens, so that it shows the latest building, and ends it after.
func (c *client) keepChart(wanted bool) {
	switch m := &c.model; {
	case wanted && m.Chart == nil:
		m.Chart = chart.New(chart.Source{Survey: c.session.World.NewSurface().Spot, Colour: c.config.textures.TopColour, EditedIn: c.editedIn()})
	case !wanted && m.Chart != nil:
		m.Chart.Close()
		m.Chart = nil
	}
}

func (c *client) takeScreenshot() {
	c.play.screenshot = false
	command := c.screenshotCommand(c.size)
	c.session.Screen().CaptureLater(func(picture *image.RGBA, err error) { c.writeScreenshot(picture, command, err) })
}

func (c *client) writeScreenshot(picture *image.RGBA, command string, err error) {
	if err != nil {
		c.complain(err)
		return
	}
	c.writeInBackground("Screenshot", func() (string, error) {
		path, err := newFile("screenshots", ".png")
		if err != nil {
			return "", err
		}
		return path, photo.Write(path, picture, command, false)
	})
}

func (c *client) saveTrace() {
	observer, err := c.app.Observe()
	if c.complain(err); err == nil {
		c.writeInBackground("Trace", observer.SaveFlight)
	}
}

// writeInBackground writes a file, and then says where it is.
func (c *client) writeInBackground(what string, write func() (path string, err error)) {
	c.inBackground(func() func() {
		path, err := write()
		return func() {
			if c.complain(err); err == nil {
				c.tell(what + " saved as " + path)
			}
		}
	})
}
