package photomode

import (
	"image"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/yonder/yonder/cmd/yonder/internal/film"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
)

func newMode() *Mode {
	s := settings.Defaults(settings.Low)
	return New(&s)
}

func TestPreviewRetracesWhatWasFlown(t *testing.T) {
	m := newMode()
	m.Add()
	m.Handle(input.Event{Kind: input.Turn, X: 900})
	m.Handle(input.Event{Kind: input.Press, Key: 'W'})
	for range 8 {
		m.Advance(time.Second / 4)
	}
	m.Add()
	m.Preview(true)
	for _, x := range []float64{usualSpeed, 2 * usualSpeed} {
		if !m.Previewing() {
			t.Fatal("the preview has stopped early")
		}
		if m.Advance(usualGap / 2); m.Camera.Pos != (mgl64.Vec3{x, 0, 0}) {
			t.Errorf("the camera is at %v, want x = %v", m.Camera.Pos, x)
		}
	}
	if m.Previewing() {
		t.Error("the preview goes on past the path's end")
	}
}

func TestAnyEditsLeaveAPathThatLoads(t *testing.T) {
	file := filepath.Join(t.TempDir(), "path.toml")
	rapid.Check(t, func(t *rapid.T) {
		m := newMode()
		for _, step := range rapid.SliceOfN(rapid.IntRange(0, 4), 1, 30).Draw(t, "steps") {
			switch {
			case step <= 1 || len(m.Path) == 0:
				m.Add()
			case step == 2:
				m.Remove()
			case step == 3:
				m.Choose(rapid.IntRange(0, len(m.Path)-1).Draw(t, "keyframe"))
			case m.Chosen > 0:
				m.SetGap(time.Duration(rapid.IntRange(1, 60).Draw(t, "half seconds")) * time.Second / 2)
			}
		}
		if len(m.Path) < 2 {
			return
		}
		if err := os.WriteFile(file, m.Path.Text(), 0o600); err != nil {
			t.Fatal(err)
		}
		if path, err := film.Load(file, m.Camera); err != nil || path[0].At != 0 {
			t.Fatalf("%s\ngives %v", m.Path.Text(), err)
		}
	})
}

func TestPictureHasTheWindowsShapeUnlessItIsAPanorama(t *testing.T) {
	m := newMode()
	m.LongSide = 16_384
	if got := m.Picture(image.Pt(720, 1280)).Size; got != image.Pt(9216, 16_384) {
		t.Errorf("an upright picture is %v", got)
	}
	m.LongSide, m.Panorama = 0, true
	if got := m.Picture(image.Pt(1281, 720)).Size; got != image.Pt(1280, 640) {
		t.Errorf("a panorama is %v", got)
	}
}
