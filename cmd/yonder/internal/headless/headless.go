// Package headless draws with no display: a settled picture, a film, or a benchmark.
package headless

import (
	"errors"
	"fmt"
	"image"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world/save"
)

// rig is a running session, and the view that the flags ask for.
type rig struct {
	*session.Session
	app     *cli.App
	backend *session.Backend
	view    render.View
}

// setup says what a rig starts out drawing.
type setup struct {
	size image.Point
	// inParts allows a size that is too large for the device.
	inParts   bool
	levelView bool
	// aim turns the world's first view into the rig's.
	aim func(*session.World, *render.View) error
}

// run starts a session, lets work draw with it, and closes it again.
func run(app *cli.App, first setup, work func(*rig) (meter.Report, error)) (report meter.Report, err error) {
	w, err := session.OpenToView(app, app.WorldDir, session.SaveOptions(app, save.Options{ReadOnly: true}), app.Settings())
	if err != nil {
		return report, err
	}
	r := &rig{app: app}
	picture := session.Picture{Size: first.size, LevelView: first.levelView, Aim: func(view *render.View) error { return first.aim(w, view) }}
	if picture.Textures, err = loadTextures(app); err == nil {
		r.backend, err = session.OpenBackend(app, nil)
	}
	if err != nil {
		return report, errors.Join(err, w.Close())
	}
	defer func() {
		r.backend.Close()
		report.ValidationErrors = r.backend.Stats().ValidationErrors // Leaks are found last.
	}()
	chosen, err := r.backend.Resolve(app.Choices, first.size)
	if err != nil {
		return report, errors.Join(err, w.Close())
	}
	if first.inParts {
		picture.Size = r.backend.Fit(first.size)
	}
	if r.Session, err = session.Start(app, r.backend, w, chosen, picture); err != nil {
		return report, err
	}
	r.view = r.SpawnView()
	if err = picture.Aim(&r.view); err == nil {
		report, err = work(r)
	}
	return report, errors.Join(err, r.Close())
}

func loadTextures(app *cli.App) (*render.TexturePack, error) {
	pack, skipped, err := session.LoadTexturePack(app.Settings().TexturePack)
	for _, image := range skipped {
		app.Logf("yonder: %v", image)
	}
	return pack, err
}

// capture returns the last picture, or nil if the device was lost before it could be read.
func (r *rig) capture() (*image.RGBA, error) {
	picture, err := r.Screen().Capture()
	switch {
	case errors.Is(err, render.ErrDeviceLost), err == nil && picture.Rect.Empty():
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading the picture back: %w", err)
	}
	return picture, nil
}

// unlessLost drops the error of a lost device, which the next frame starts to mend.
func unlessLost(err error) error {
	if errors.Is(err, render.ErrDeviceLost) {
		return nil
	}
	return err
}
