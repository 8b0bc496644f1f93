package headless

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/film"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/render"
)

// Film describes a film to render. Each frame is a still, so none depends on another.
type Film struct {
	// Out is a video or a folder.
	Out string

	view            cli.ViewFlags
	framing         Framing
	framesPerSecond int
	again           bool
}

// FilmReport is what `yonder film` prints.
type FilmReport struct {
	meter.Report
	Film struct {
		Frames int `json:"frames"`
		// Kept counts the frames that an earlier run had rendered.
		Kept int `json:"kept"`
	} `json:"film"`
}

// LoadPath reads a camera path. What it leaves out is as in a shot.
func LoadPath(app *cli.App, file string) (film.Path, error) {
	return film.Load(file, photo.CameraOf(render.View{TimeOfDay: session.UsualTime, FieldOfViewDegrees: app.Settings().FieldOfViewDegrees}))
}

// AddFlags declares the flags that describe the film.
func (f *Film) AddFlags(flags *pflag.FlagSet) {
	f.view.MaxSide, f.framesPerSecond = photo.MaxSide, 30
	f.view.AddSizeFlag(flags)
	f.framing.AddFlags(flags)
	cli.CountVar(flags, &f.framesPerSecond, "fps", 1, 240, "`N` frames a second (default 30)")
	flags.BoolVar(&f.again, "again", false, "render every frame again, as after a change to the world")
}

// Render writes the frames that are missing, and the video if Out is one.
func (f *Film) Render(ctx context.Context, app *cli.App, path film.Path) (report FilmReport, err error) {
	p, err := f.framing.picture(f.view.Size)
	if err = cmp.Or(err, f.check(p, path)); err != nil {
		return report, err
	}
	reel, err := film.Open(ctx, f.Out, f.framesPerSecond)
	if err != nil {
		return report, err
	}
	defer reel.Close()
	report.Film.Frames = max(int(math.Round(path.Duration().Seconds()*float64(f.framesPerSecond))), 1)
	cameraOf := func(frame int) photo.Camera {
		return path.At(time.Duration(frame) * time.Second / time.Duration(f.framesPerSecond))
	}
	aim := func(_ *session.World, view *render.View) error {
		cameraOf(0).Aim(view)
		return nil
	}
	report.Report, err = run(app, setup{size: p.Size, inParts: true, aim: aim}, func(r *rig) (meter.Report, error) {
		device, scene := newStills(ctx, r), r.SceneFlags()
		device.nameSkipped(path.Cameras()...)
		kept := make([]bool, report.Film.Frames)
		for frame := range kept {
			p.Camera = cameraOf(frame)
			if kept[frame] = !f.again && reel.Has(frame, p.Command(scene)); kept[frame] {
				report.Film.Kept++
			}
		}
		progress, end := newProgress(app)
		defer end()
		rendered, missing := 0.0, float64(report.Film.Frames-report.Film.Kept)
		for frame := range kept {
			next := film.Frame{Panorama: p.Panorama}
			if p.Camera = cameraOf(frame); !kept[frame] {
				if next.Picture, err = device.take(p, func(done float64) { progress((rendered + done) / missing) }); err != nil {
					return meter.Report{}, err
				}
				next.Command, rendered = p.Command(scene), rendered+1
				progress(rendered / missing)
			}
			if err := reel.Add(next); err != nil {
				return meter.Report{}, err
			}
		}
		p.Camera.Aim(&r.view)
		return device.meter.Report(r.view), nil
	})
	if err == nil {
		err = reel.Finish()
	}
	return report, cmp.Or(ctx.Err(), err)
}

var fileEnding = regexp.MustCompile(`^\.[a-zA-Z]\w{1,3}$`)

func (f *Film) check(p photo.Picture, path film.Path) error {
	existing, err := os.Stat(f.Out)
	isFolder := err == nil && existing.IsDir()
	switch video := film.IsVideo(f.Out); {
	case p.Panorama && slices.ContainsFunc(path.Cameras(), func(c photo.Camera) bool { return c.Lamp }):
		return errLampInPanorama()
	case video && (p.Size.X%2 != 0 || p.Size.Y%2 != 0):
		return problem.BadFlag("--size", fmt.Sprintf("%dx%d", p.Size.X, p.Size.Y), "even sides, which a video needs", "try --size 1920x1080")
	case video:
		return session.CheckWritable(f.Out)
	case !isFolder && fileEnding.MatchString(filepath.Ext(f.Out)):
		return problem.BadFlag("--out", f.Out, "a folder, or a video that ends in "+film.Endings, "try --out film.mp4")
	}
	return nil
}
