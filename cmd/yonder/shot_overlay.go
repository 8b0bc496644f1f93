//go:build !server

package main

import (
	"cmp"
	"image"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/headless"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/render"
)

// addTimingOverlay makes a shot show the timing overlay, until done is called.
func addTimingOverlay(app *cli.App, shot *headless.Shot) (done func(), err error) {
	// The overlay shows earlier frames' times, and the very first frame does extra work.
	const frames = 8
	menus := ui.New(&ui.Model{Settings: app.Settings(), Timings: new(ui.Timings)})
	shot.Overlay, shot.Frames = timingOverlay(menus), cmp.Or(shot.Frames, frames)
	return menus.Close, nil
}

func timingOverlay(menus *ui.UI) func(*session.Session, image.Point) *render.Overlay {
	var last time.Time
	return func(s *session.Session, size image.Point) *render.Overlay {
		// Without this wait the few frames of a shot would all be in flight, with no times yet.
		if !last.IsZero() && s.Screen().Finish() == nil {
			menus.Timings.Update(s.Viewer, time.Since(last))
		}
		last = time.Now()
		return menus.Draw(size, 1, 0)
	}
}
