package headless

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/render"
)

// shotFrameTime is the step of a shot's fixed clock.
const shotFrameTime = time.Second / 60

// Shot describes a picture to take.
type Shot struct {
	View cli.ViewFlags
	Out  string
	Lamp bool
	// Frames is how many to draw once the view has settled. Zero means as many as the effects need.
	Frames int
	// Overlay, if set, returns what to lay over each frame.
	Overlay func(s *session.Session, size image.Point) *render.Overlay
}

// Take streams until the view is settled, draws it and writes the picture.
func (s Shot) Take(ctx context.Context, app *cli.App) (meter.Report, error) {
	if err := session.CheckWritable(s.Out); err != nil {
		return meter.Report{}, err
	}
	return run(app, s.View, func(r *rig) (report meter.Report, err error) {
		r.view.HandLamp = s.Lamp
		var m *meter.Meter
		var picture *image.RGBA
		for picture == nil && err == nil {
			m = meter.New(r.Session)
			if err = r.settle(ctx); err == nil {
				picture, err = s.expose(ctx, r, m)
			}
		}
		if err != nil {
			return report, err
		}
		if report = m.Report(r.view); s.View.Look != nil {
			report.Look = *s.View.Look
		}
		return report, session.WritePNG(s.Out, picture)
	})
}

// settle waits until every injected fault has fired, and all is streamed after that.
func (r *rig) settle(ctx context.Context) error {
	for {
		if err := r.WaitSettled(ctx, r.view); err != nil || !r.Screen().FaultsPending() {
			return err
		}
	}
}

// expose draws a fixed number of frames from a clean slate. It returns nil if the device was lost on the way.
func (s Shot) expose(ctx context.Context, r *rig, m *meter.Meter) (*image.RGBA, error) {
	renderer, view := r.Screen(), r.view
	generation := renderer.Generation()
	renderer.ResetHistory()
	for frame := range cmp.Or(s.Frames, r.Settings.Effects.StillFrames()) {
		view.Clock = time.Duration(frame) * shotFrameTime
		if s.Overlay != nil {
			view.Overlay = s.Overlay(r.Session, r.size)
		}
		if err := cmp.Or(ctx.Err(), m.Frame(view)); err != nil {
			return nil, err
		}
	}
	if err := m.Finish(); err != nil || renderer.Lost() || renderer.Generation() != generation {
		return nil, unlessLost(err)
	}
	return r.capture()
}
