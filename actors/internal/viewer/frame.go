package viewer

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render"
)

const (
	// A drawn frame spends this long on the render actor's mail, or this share of
	// the last frame's time if frames are slow anyway.
	drainBudget     = time.Millisecond
	slowFrameShare  = 8
	mostDrainBudget = 50 * time.Millisecond
	// pumpInterval lets mail gather between frames that draw nothing.
	pumpInterval = 2 * time.Millisecond
)

// Configure changes the distances from the next frame on. Only what changes level is remade.
func (v *Viewer) Configure(distances lod.Distances) error {
	if err := distances.Validate(); err != nil {
		return err
	}
	v.follower.distances, v.follower.recheck = distances, true
	v.publishProgress()
	return nil
}

// Frame takes in what has arrived, tells the streamer of the view, and draws it.
// It fills in the view's horizon and nearby chunks if they are not set, and
// refuses a view that is not finite or lies far outside the world.
//
// The renderer's errors come back unchanged. A lost device is recovered over the
// following frames, and is an error only when Config.Retry gives up.
func (v *Viewer) Frame(view render.View) error { return v.frame(&view, true) }

func (v *Viewer) frame(view *render.View, follow bool) error {
	select {
	case <-v.group.Closing():
		return system.ErrShutDown
	case <-v.host.Group.Closing():
		return system.ErrShutDown
	default:
	}
	if err := CheckView(view); err != nil {
		return err
	}
	v.probe.begin()
	now := time.Now()
	budget := min(max(drainBudget, now.Sub(v.lastFrame)/slowFrameShare), mostDrainBudget)
	v.lastFrame = now
	if view.SkipDraw {
		budget = math.MaxInt64 // Credits bound the mail.
	}
	v.stage.followDevice()
	v.mailbox.Drain(budget)
	v.stage.followDevice() // An upload may have found it lost.
	v.probe.noteUploads(v.stage.done.SizeBytes)
	v.stage.returnCredits()
	if finished := v.finishedEdits.Load(); finished != v.view.finishedEdits {
		// The coordinator has them, so the next Camera to come back has been behind them all the way.
		v.view.finishedEdits, v.follower.recheck = finished, true
	}
	if follow {
		scene := &v.stage.scene
		if camera := v.follower.follow(v.stage.renderer, view, now, scene.CameraSerial, scene.Settled); camera != nil {
			v.main.Send(v.streamer, camera)
		}
	}
	view.HorizonBlocks = cmp.Or(view.HorizonBlocks, float64(v.follower.distances.HorizonBlocks))
	view.Nearby = cmp.Or(view.Nearby, v.Nearby())
	err := v.stage.draw(view)
	v.publishProgress()
	v.probe.end(view, follow)
	if failure := cmp.Or(v.group.Failure(), v.host.Group.Failure()); failure != nil {
		return failure
	}
	// Once there has been a picture, a cover that outgrows the budget is no reason to stop.
	if err == nil && v.view.SettleTime == 0 {
		return v.stage.scene.Err
	}
	return err
}

// Pump is a Frame that draws nothing, followed by a wait of up to 2 ms for more
// to arrive. It streams as fast as the workers can, however slow drawing is.
func (v *Viewer) Pump(view render.View) error { return v.pump(&view, true) }

func (v *Viewer) pump(view *render.View, follow bool) error {
	view.SkipDraw = true
	err := v.frame(view, follow)
	v.pumpWait.Reset(pumpInterval)
	select {
	case <-v.wake:
	case <-v.pumpWait.C:
	}
	return err
}

// wakePump ends a Pump's wait, as the upload actor can do no more without a frame.
func (v *Viewer) wakePump() {
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

// WaitCovered pumps until the whole horizon of the view is drawn at some level,
// and the ground underfoot is fine enough for a picture with no hole.
func (v *Viewer) WaitCovered(ctx context.Context, view render.View) error {
	return v.PumpUntil(ctx, view, func() bool {
		return v.view.Covered && v.view.Underfoot && v.follower.caughtUp(v.stage.scene.CameraSerial)
	})
}

// WaitSettled pumps until every chunk that the view wants is drawn at its level.
func (v *Viewer) WaitSettled(ctx context.Context, view render.View) error {
	return v.PumpUntil(ctx, view, func() bool { return v.Progress().Settled })
}

// PumpUntil pumps until done reports true.
func (v *Viewer) PumpUntil(ctx context.Context, view render.View, done func() bool) error {
	for ctx.Err() == nil {
		if err := v.Pump(view); err != nil || done() {
			return err
		}
	}
	return ctx.Err()
}

// Serve pumps with no camera, for Clients, until the context ends.
func (v *Viewer) Serve(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := v.pump(&render.View{}, false); err != nil {
			return err
		}
	}
	return nil
}
