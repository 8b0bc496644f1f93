package client

import (
	"bytes"
	"context"
	"errors"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/film"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/photomode"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/render"
)

func (c *client) inPhotoMode() bool { return c.ui.Screen() == ui.Photo }

func (c *client) togglePhotoMode() {
	if c.toggleScreen(ui.Photo); c.inPhotoMode() {
		c.model.Photo.Enter(c.view)
	}
}

// handlePhoto gives an event to the photo mode if it is up, and reports whether that used it up.
func (c *client) handlePhoto(e input.Event) bool {
	if !c.inPhotoMode() {
		return false
	}
	switch m := c.model.Photo; {
	case e.Kind == input.Drop:
		path, err := film.Load(e.Text, m.Camera)
		if c.complain(err); err == nil {
			m.Path = path
			m.Choose(0)
			c.tell("Opened " + filepath.Base(e.Text))
		}
	case e.Kind == input.Press && e.Key == c.model.Settings.Keys[input.HideInterface]:
		c.ui.TogglePhotoPanel()
	default:
		m.Handle(e)
		return false
	}
	return true
}

// followPhotoMode gives the view to the photo mode's camera while that is up.
func (c *client) followPhotoMode(elapsed time.Duration) {
	if !c.inPhotoMode() {
		c.view.Lens, c.view.Weather = render.Lens{}, render.Weather{}
		return
	}
	c.model.Photo.Advance(elapsed)
	c.model.Photo.Camera.Aim(&c.view)
}

// screenshotCommand returns the command that takes the picture on the screen.
func (c *client) screenshotCommand(size image.Point) string {
	camera := photo.CameraOf(c.view)
	if c.inPhotoMode() {
		camera = c.model.Photo.Camera
	}
	return photo.Picture{Camera: camera.Rounded(), Size: size}.Command(c.session.SceneFlags())
}

// newFile returns a path, named after the time, in one of the user's folders.
func newFile(folder, ending string) (string, error) {
	path := filepath.Join(settings.DataDir(), folder, time.Now().Format("2006-01-02_15.04.05.000")+ending)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", problem.Unwritable(path, err)
	}
	return path, nil
}

func (c *client) takePicture() {
	file, err := newFile("screenshots", ".png")
	if c.complain(err); err == nil {
		c.render("Picture", file, append([]string{"shot"}, c.model.Photo.Picture(c.size).Flags()...))
	}
}

// writePath gives a path that has not changed the file that it has, so that its film resumes.
func (c *client) writePath() (file string, err error) {
	m := c.model.Photo
	text := m.Path.Text()
	if written, err := os.ReadFile(m.PathFile); err == nil && bytes.Equal(written, text) {
		return m.PathFile, nil
	}
	if m.PathFile, err = newFile("films", ".toml"); err != nil {
		return "", err
	}
	return m.PathFile, os.WriteFile(m.PathFile, text, 0o666)
}

// savePath writes the camera path, and perhaps renders it too.
func (c *client) savePath(andRender bool) {
	file, err := c.writePath()
	if c.complain(err); err != nil {
		return
	}
	if c.tell("Camera path saved as " + file); !andRender {
		return
	}
	out := strings.TrimSuffix(file, ".toml")
	if _, err := exec.LookPath("ffmpeg"); err == nil {
		out += ".mp4"
	} else {
		c.tell("There is no ffmpeg to write a video, so the film will be a folder of PNGs.")
	}
	c.render("Film", out, []string{"film", file, "--size=1920x1080"})
}

// render runs one of Yonder's commands in the background, on this world and this device.
func (c *client) render(what, out string, command []string) {
	m, chosen := c.model.Photo, c.model.Settings
	if m.Job != nil {
		return
	}
	chosen.RenderScale = 1 // Nothing is gained by a blurred picture sooner.
	command = slices.Concat(command, []string{"--out=" + out}, chosen.PictureFlags())
	if c.app.Backend != "" {
		command = append(command, "--backend="+c.app.Backend)
	}
	world := c.session.World.Flags()
	c.app.Logf("Running %s", photo.Join(slices.Concat([]string{"yonder"}, command, world)))
	var env []string
	if c.session.World.Link != nil { // The flags that are shown leave the invite out.
		world, env = []string{"--join=env", "--set=name=" + chosen.PlayerName()}, []string{cli.InviteVariable + "=" + c.invite}
	}
	job := photomode.NewJob(slices.Concat(command, world, []string{"--set=gpu=" + chosen.GPU}), env)
	m.Job = job
	c.inBackground(func() func() {
		err := job.Run()
		return func() {
			switch m.Job = nil; {
			case errors.Is(err, context.Canceled):
				c.tell(what + " cancelled.")
			case err != nil:
				c.complain(err)
			default:
				c.tell(what + " saved as " + out)
			}
		}
	})
}

// closePhotoMode stops whatever is being rendered.
func (c *client) closePhotoMode() {
	if m := c.model.Photo; m != nil && m.Job != nil {
		m.Job.Cancel()
	}
	c.model.Photo = nil
}
