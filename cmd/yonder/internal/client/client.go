// Package client is the game: one window, the world that is open in it, and the
// loop that joins input, the player, the menus and the engine. It runs on the main thread.
package client

import (
	"context"
	"errors"
	"image"
	"io"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/cmd/yonder/internal/preview"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/cmd/yonder/internal/window"
	"github.com/yonder/yonder/render"
)

// Options says how the client starts.
type Options struct {
	View cli.ViewFlags
	// StartScreen opens on the start screen, and not in a world.
	StartScreen bool
	// Verbose logs each action, each change of screen and each time that streaming settles.
	Verbose bool
}

type client struct {
	app     *cli.App
	options Options
	window  *window.Window
	backend *session.Backend
	model   ui.Model
	ui      *ui.UI
	config  config

	session *session.Session
	reach   *session.Reach // Set with the model's Player.
	meter   *meter.Meter
	view    render.View
	sketch  preview.Sketch
	size    image.Point
	play    playState
	avatars avatars
	sharing *sharing       // Nil in a world of the player's own.
	joined  *session.World // One that has been joined, and is yet to be entered.
	invite  string         // Of the world that was last joined.
	job     *importJob

	// Chores run on other goroutines, and each hands back what is to be done on this one.
	chores   int
	finished chan func()
	shown    ui.Screen
	hidden   bool
	quit     bool
}

// Run opens the window and plays until the user quits or ctx ends. The world is saved either way.
func Run(ctx context.Context, app *cli.App, options Options) (err error) {
	c := &client{app: app, options: options, finished: make(chan func())}
	if err := c.config.load(app); err != nil {
		return err
	}
	if c.window, err = window.Open("Yonder", options.View.Size); err != nil {
		return err
	}
	defer c.window.Close()
	if c.backend, err = session.OpenBackend(app, c.window.Handle()); err != nil {
		return err
	}
	defer c.backend.Close()

	if c.config.applied, err = c.backend.Resolve(c.config.choices, c.window.Size()); err != nil {
		return err
	}
	c.config.saved = c.config.applied
	c.model = ui.Model{Settings: c.config.applied, KeyLabel: c.window.KeyLabel, Icon: c.blockIcon}
	c.ui = ui.New(&c.model)
	defer c.ui.Close()
	c.window.SetFullScreen(c.model.Settings.FullScreen)
	c.window.SetIcon(windowIcon())
	session.RegisterPackBlocks(app, c.model.Settings.TexturePack)
	c.loadTexturePack()

	if options.StartScreen {
		err = c.showStart()
	} else if app.Join != "" {
		err = c.joinFirstWorld(ctx)
	} else {
		err = c.openFirstWorld()
	}
	if err == nil {
		err = c.loop(ctx)
	}
	return c.finish(err)
}

func (c *client) finish(cause error) error {
	var report meter.Report
	if c.session != nil {
		report = c.meter.Report(c.view)
	}
	c.stopImport()
	// A failure to save matters more than whatever ended the game.
	err := errors.Join(c.closeWorld(), cause)
	c.saveSettings()
	if c.awaitChores(); c.joined != nil {
		err = errors.Join(err, c.joined.Close())
	}
	if err != nil {
		return err
	}
	return c.app.Print(report, func(io.Writer) {})
}

func (c *client) loop(ctx context.Context) error {
	const minimisedWait = 50 * time.Millisecond
	var pacer session.Pacer
	var wait time.Duration
	last := time.Now()
	for ctx.Err() == nil && !c.quit && !c.window.Closing() {
		c.hidden = !c.window.AwaitDisplay(c.model.Settings.VSync)
		for _, event := range c.window.Poll(wait) {
			c.handle(event)
		}
		now := time.Now()
		elapsed := now.Sub(last)
		last = now
		if err := c.update(elapsed); err != nil {
			return err
		}
		if err := c.survive(c.draw(elapsed)); err != nil {
			return err
		}
		if wait = 0; c.size == (image.Point{}) {
			wait = minimisedWait
		}
		pacer.Wait(c.backend.FrameCap(c.model.Settings))
	}
	return nil
}

func (c *client) update(elapsed time.Duration) error {
	select {
	case done := <-c.finished:
		c.chores--
		done()
	default:
	}
	for _, step := range [...]func() error{c.applySettings, c.serveRequests, c.followImport, c.followJoining} {
		if err := step(); err != nil {
			return err
		}
	}
	c.view.Clock += elapsed
	if c.model.Player == nil {
		c.driftOverVista()
	} else {
		c.advancePlay(elapsed)
		c.followSharing(elapsed)
	}
	c.view.TimeOfDay, c.view.HorizonBlocks = c.model.TimeOfDay, float64(c.session.Settings.HorizonBlocks)
	c.view.Sky = c.session.Sky()
	c.followPhotoMode(elapsed)
	c.followScreen()
	c.followStreaming(c.session.Status(), elapsed)
	return nil
}

// followScreen gives the mouse and the map to whichever screen is up.
func (c *client) followScreen() {
	screen := c.ui.Screen()
	c.window.Capture(!c.ui.InMenu() || c.inPhotoMode() && c.model.Photo.Looking(), c.model.Settings.RawMouse)
	c.keepChart(screen == ui.Map)
	if screen == ui.Settings {
		c.model.Auto = c.session.Auto()
	}
	if screen != c.shown {
		if c.shown == ui.Settings && c.model.Player != nil && c.model.Settings.GPUMemoryBytes != c.session.Screen().Stats().Memory.GeometryBudgetBytes {
			c.ui.Notify("The change of terrain memory applies when a world is next opened.")
		}
		c.shown = screen
		c.trace("screen", screen.String())
	}
}

// followStreaming lifts the curtain once there is ground underfoot and a whole horizon behind it.
func (c *client) followStreaming(status actors.Status, elapsed time.Duration) {
	const liftTime = 400 * time.Millisecond
	if c.model.Curtain < 1 || status.Covered && status.Underfoot {
		c.model.Curtain = max(c.model.Curtain-float64(elapsed)/float64(liftTime), 0)
	}
	if settled := status.Settled && c.model.Curtain == 0; settled != c.play.settled {
		if c.play.settled = settled; settled {
			c.trace("streaming", "settled")
		}
	}
}

func (c *client) draw(elapsed time.Duration) error {
	if size := c.backend.Fit(c.window.Size()); size != c.size {
		c.size = size
		if err := c.session.Resize(size); err != nil {
			return err
		}
	}
	view := c.view
	if view.SkipDraw = c.hidden || c.size == (image.Point{}); !view.SkipDraw {
		view.Overlay = c.ui.Draw(c.size, c.window.Scale()*c.shrink(), elapsed)
		c.sketchTool(&view)
	}
	if !c.inPhotoMode() {
		c.showAvatars(&view, elapsed)
	}
	if c.play.screenshot {
		view.Overlay, view.Outlined = nil, false
	}
	drawn := c.meter.Frames()
	if err := c.meter.Frame(view); err != nil {
		return err
	}
	if c.meter.Frames() > drawn {
		c.window.Presented()
	}
	for _, notice := range c.session.Notices() {
		c.ui.Warn(notice)
	}
	if c.model.Timings != nil {
		c.model.Timings.Update(c.session.Viewer, elapsed)
	}
	if c.play.screenshot && c.meter.Frames() > drawn {
		c.takeScreenshot()
	}
	return nil
}

// shrink returns the picture's size as a share of the window's. It is 1 unless the window is too large for the device.
func (c *client) shrink() float64 {
	window := c.window.Size()
	return float64(max(c.backend.Fit(window).X, 1)) / float64(max(window.X, 1))
}

// inBackground runs work off the main thread, and then what it returns on the main thread.
func (c *client) inBackground(work func() (then func())) {
	c.chores++
	go func() { c.finished <- work() }()
}

func (c *client) awaitChores() {
	for ; c.chores > 0; c.chores-- {
		(<-c.finished)()
	}
}

func (c *client) trace(kind, event string) {
	if c.options.Verbose {
		c.app.Logf("%s: %s", kind, event)
	}
}

// tell shows a message in the window, and logs it too, where it can be copied from.
func (c *client) tell(message string) {
	c.app.Logf("%s", message)
	c.ui.Notify(message)
}

// complain reports an error that play goes on after. It ignores nil.
func (c *client) complain(err error) {
	if err != nil {
		c.app.Logf("yonder: %v", err)
		c.ui.Fail(err)
	}
}
