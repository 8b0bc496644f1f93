package headless

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/spf13/pflag"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/cmd/yonder/internal/player"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world/physics"
)

// Shot describes a picture to take.
type Shot struct {
	Out string
	// Frames is how many to draw once the view has settled. Zero means as many as the effects need.
	Frames int
	// Overlay, if set, returns what to lay over each frame.
	Overlay func(s *session.Session, size image.Point) *render.Overlay

	view       cli.ViewFlags
	framing    Framing
	lamp       bool
	fromPlayer bool
	waypoint   string
	clock      time.Duration
	controls   []*float64 // As photo.Controls; nil where no flag was given.
}

// AddFlags declares the flags that describe the picture.
func (s *Shot) AddFlags(flags *pflag.FlagSet) {
	s.view.MaxSide = photo.MaxSide
	s.view.AddFlags(flags)
	s.framing.AddFlags(flags)
	flags.BoolVar(&s.lamp, "lamp", false, "light the hand lamp")
	flags.BoolVar(&s.fromPlayer, "player", false, "start from the player's place, view and time of day")
	flags.StringVar(&s.waypoint, "waypoint", "", "start from the waypoint of this `NAME`")
	cli.Var(flags, &s.clock, "clock", parseClock, "how long the clouds and waves have been moving, as a `TIME`")
	cli.CountVar(flags, &s.Frames, "frames", 1, 10_000, "draw `N` frames once settled (default as many as the effects need)")
	s.controls = make([]*float64, len(photo.Controls))
	for i, control := range photo.Controls {
		cli.Var(flags, &s.controls[i], control.Name, func(text string) (*float64, error) {
			if numbers := coords.Numbers(text); len(numbers) == 1 && control.Allows(numbers[0]) {
				return &numbers[0], nil
			}
			flag := "--" + control.Name
			return nil, problem.BadFlag(flag, text, fmt.Sprintf("a number from %g to %g", control.Least, control.Most), fmt.Sprint("try ", flag, " ", control.Usual))
		}, control.Usage)
	}
}

func parseClock(text string) (time.Duration, error) {
	clock, err := time.ParseDuration(text)
	if err != nil || clock < 0 || clock > 10_000*time.Hour {
		return 0, problem.BadFlag("--clock", text, "a time with its unit, from 0s to 10000h", "try --clock 90s")
	}
	return clock, nil
}

// camera changes a world's first view by the flags.
func (s *Shot) camera(w *session.World, view render.View) (photo.Camera, error) {
	if s.fromPlayer {
		saved, found := w.Player()
		if !found {
			return photo.Camera{}, problem.BadFlag("--player", "given for a world that nobody has played", "a world with a player in it", "add --saved NAME or --world DIR, or use --pos")
		}
		player.Resume(saved, &view)
	}
	if s.waypoint != "" {
		place, err := findWaypoint(w, s.waypoint)
		if err != nil {
			return photo.Camera{}, err
		}
		view.Eye, view.Yaw, view.Pitch = place.Feet.Add(mgl64.Vec3{0, physics.EyeHeight, 0}), place.Yaw, place.Pitch
	}
	err := s.view.Apply(&view)
	camera := photo.CameraOf(view)
	camera.Lamp, camera.Clock = s.lamp, s.clock
	for i, value := range s.controls {
		if value != nil {
			*photo.Controls[i].Of(&camera) = *value
		}
	}
	return camera, err
}

func findWaypoint(w *session.World, name string) (places.Place, error) {
	known, err := w.Places()
	if err != nil {
		return places.Place{}, err
	}
	if at := known.Find(name); at >= 0 {
		return known.Waypoints[at].Place, nil
	}
	var names []string
	for _, waypoint := range known.Waypoints {
		names = append(names, waypoint.Name)
	}
	expected := "one of the world's waypoints: " + cmp.Or(strings.Join(names, ", "), "it has none")
	return places.Place{}, problem.BadFlag("--waypoint", name, expected, "add one on the map, and name the world with --saved, --world or --join")
}

// Take streams until the view is settled, draws it and writes the picture.
func (s *Shot) Take(ctx context.Context, app *cli.App) (meter.Report, error) {
	p, err := s.framing.picture(s.view.Size)
	switch {
	case err != nil:
	case p.Panorama && s.lamp:
		err = errLampInPanorama()
	default:
		err = session.CheckWritable(s.Out)
	}
	if err != nil {
		return meter.Report{}, err
	}
	aim := func(w *session.World, view *render.View) (err error) {
		p.Camera, err = s.camera(w, *view)
		p.Camera.Aim(view)
		return err
	}
	return run(app, setup{size: p.Size, inParts: true, levelView: s.view.LevelView(), aim: aim}, func(r *rig) (report meter.Report, err error) {
		device := newStills(ctx, r)
		device.frames, device.overlay = s.Frames, s.Overlay
		if s.Overlay != nil && p.InParts(device) {
			return report, problem.BadFlag("--overlay", "given for a picture in parts", "a picture that is drawn in one piece", "leave --overlay out")
		}
		device.nameSkipped(p.Camera)
		progress, end := newProgress(app)
		picture, err := device.take(p, progress)
		if end(); err != nil {
			return report, err
		}
		if report = device.meter.Report(r.view); s.view.Look != nil {
			report.Look = *s.view.Look
		}
		return report, photo.Write(s.Out, picture, p.Command(s.sceneFlags(r)), p.Panorama)
	})
}

func (s *Shot) sceneFlags(r *rig) []string {
	flags := r.SceneFlags()
	if s.view.LevelView() {
		flags = append(flags, "--view=level")
	}
	if s.Frames > 0 {
		flags = append(flags, fmt.Sprint("--frames=", s.Frames))
	}
	return flags
}
