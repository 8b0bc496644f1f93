package headless

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/render"
)

// stillFrameTime is the step of a still's fixed clock.
const stillFrameTime = time.Second / 60

// errDeviceLost means that a picture must be started again.
var errDeviceLost = errors.New("the device was lost")

// stills is the photo.Device of a rig. Each picture depends on its view alone.
type stills struct {
	*rig
	ctx   context.Context
	meter *meter.Meter
	// frames is how many to draw once a view has settled. Zero means as many as the effects need.
	frames  int
	overlay func(s *session.Session, size image.Point) *render.Overlay
	// exposedOn is the generation of the device that holds the exposure for a picture's parts.
	exposedOn uint64
}

func newStills(ctx context.Context, r *rig) *stills {
	return &stills{rig: r, ctx: ctx, meter: meter.New(r.Session)}
}

func (s *stills) take(p photo.Picture, progress func(done float64)) (*image.RGBA, error) {
	for {
		picture, err := p.Take(s, s.view, progress)
		if !errors.Is(err, errDeviceLost) {
			return picture, err
		}
		s.meter = meter.New(s.Session)
	}
}

// Fits implements photo.Device.
func (s *stills) Fits(size image.Point) bool { return s.backend.Fit(size) == size }

// Draw implements photo.Device. It draws a fixed number of frames from a clean slate.
func (s *stills) Draw(view render.View, size image.Point) (*image.RGBA, error) {
	renderer := s.Screen()
	if err := s.Resize(size); err != nil {
		return nil, err
	}
	if err := s.settle(view); err != nil {
		return nil, err
	}
	if !view.Lens.HoldExposure {
		s.exposedOn = renderer.Generation()
	}
	renderer.ResetHistory()
	for range cmp.Or(s.frames, s.StillFrames()) {
		if s.overlay != nil {
			view.Overlay = s.overlay(s.Session, size)
		}
		if err := cmp.Or(s.ctx.Err(), s.meter.Frame(view)); err != nil {
			return nil, err
		}
		view.Clock += stillFrameTime
	}
	if err := s.meter.Finish(); err != nil || renderer.Lost() || renderer.Generation() != s.exposedOn {
		return nil, cmp.Or(unlessLost(err), errDeviceLost)
	}
	picture, err := s.capture()
	if picture == nil {
		return nil, cmp.Or(err, errDeviceLost)
	}
	return picture, nil
}

// settle waits until every injected fault has fired, and all is streamed after that.
func (s *stills) settle(view render.View) error {
	for {
		if err := s.WaitSettled(s.ctx, view); err != nil || !s.Screen().FaultsPending() {
			return err
		}
	}
}

// nameSkipped logs what the cameras ask for that the settings leave out.
func (s *stills) nameSkipped(cameras ...photo.Camera) {
	var blur, cloud, haze bool
	for _, c := range cameras {
		blur, cloud, haze = blur || c.Blur != 0, cloud || c.Cloud != 0, haze || c.Haze != 0
	}
	say := func(skipped bool, control, setting string) {
		if skipped {
			s.app.Logf("yonder: %s is left out, because %s is off", control, setting)
		}
	}
	effects := s.Settings.Effects
	say(blur && !effects.HDR, "blur", "effects.hdr")
	say(cloud && effects.Clouds == 0, "cloud", "effects.clouds")
	say(haze && !effects.Haze, "haze", "effects.haze")
}
