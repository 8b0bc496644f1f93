package headless

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/scenario"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/render"
)

// highestPitch keeps the horizon in the upper half of the picture.
var highestPitch = mgl64.DegToRad(-6)

// Benchmark describes a scenario to fly and time.
type Benchmark struct {
	Scenario scenario.Scenario
	View     cli.ViewFlags
	Duration time.Duration
	// CaptureDir, if set, gets each timed frame as a numbered PNG.
	CaptureDir string
}

// Fly runs the scenario and reports on its timed frames.
func (b Benchmark) Fly(ctx context.Context, app *cli.App) (meter.Report, error) {
	if b.CaptureDir != "" {
		if err := os.MkdirAll(b.CaptureDir, 0o755); err != nil {
			return meter.Report{}, problem.Unwritable(b.CaptureDir, err)
		}
		if err := session.CheckWritable(b.framePath(0)); err != nil {
			return meter.Report{}, err
		}
	}
	aim := func(_ *session.World, view *render.View) error { return b.View.Apply(view) }
	return run(app, setup{size: cmp.Or(b.View.Size, usualSize), levelView: b.View.LevelView(), aim: aim}, func(r *rig) (report meter.Report, err error) {
		if !b.View.Turned() && !b.Scenario.KeepsPitch {
			r.view.Pitch = min(r.view.Pitch, highestPitch)
		}
		path := b.Scenario.Plan(r.view, r.World.NewSurface().Height)
		path(&r.view, 0)
		m := meter.New(r.Session)
		if err = b.reachStart(ctx, r); err == nil {
			err = b.follow(ctx, r, path, m)
		}
		if err != nil {
			return report, err
		}
		if report = m.Report(r.view); report.SettleMS == 0 {
			// A camera that never rested has yet to see a settled view.
			err = r.WaitSettled(ctx, r.view)
			report.SettleMS = m.SettleMS()
		}
		return report, err
	})
}

// reachStart streams until the clock may start, and draws the first picture, which makes the targets.
func (b Benchmark) reachStart(ctx context.Context, r *rig) error {
	wait := r.WaitCovered
	if b.Scenario.Settled {
		wait = r.WaitSettled
	}
	if err := wait(ctx, r.view); err != nil {
		return err
	}
	return cmp.Or(r.Frame(r.view), unlessLost(r.Screen().Finish()))
}

func (b Benchmark) follow(ctx context.Context, r *rig, path scenario.Path, m *meter.Meter) error {
	var pacer session.Pacer
	start, captured := time.Now(), captures{benchmark: b}
	for elapsed := time.Duration(0); elapsed < b.Duration || r.Screen().Lost(); elapsed = time.Since(start) {
		path(&r.view, elapsed)
		r.view.Clock = elapsed
		drawn := m.Frames()
		if err := cmp.Or(ctx.Err(), m.Frame(r.view)); err != nil {
			return err
		}
		if b.CaptureDir != "" && m.Frames() > drawn {
			r.Screen().CaptureLater(captured.keep)
		}
		if err := captured.write(); err != nil {
			return err
		}
		pacer.Wait(r.backend.FrameCap(r.Settings))
	}
	err := unlessLost(m.Finish())
	if b.CaptureDir != "" && err == nil {
		_, err = r.capture() // It delivers those before it.
	}
	return cmp.Or(err, captured.write())
}

// captures holds the pictures that arrive during a frame, to be written after it has been timed.
type captures struct {
	benchmark Benchmark
	waiting   []*image.RGBA
	written   int
	err       error
}

func (c *captures) keep(picture *image.RGBA, err error) {
	if c.err = cmp.Or(c.err, unlessLost(err)); err == nil && !picture.Rect.Empty() {
		c.waiting = append(c.waiting, picture)
	}
}

func (c *captures) write() error {
	for ; len(c.waiting) > 0 && c.err == nil; c.waiting = c.waiting[1:] {
		c.err = photo.Write(c.benchmark.framePath(c.written), c.waiting[0], "", false)
		c.written++
	}
	return c.err
}

func (b Benchmark) framePath(number int) string {
	return filepath.Join(b.CaptureDir, fmt.Sprintf("%06d.png", number))
}
