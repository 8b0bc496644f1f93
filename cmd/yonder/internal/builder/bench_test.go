package builder

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

// stage is a site on natural land with a save, in view at preset high. Its device is the null one.
type stage struct {
	*site
	viewer *actors.Viewer
	view   render.View
	// ground is in full detail, 200 blocks from the eye.
	ground       world.Pos
	longestFrame time.Duration
}

func newStage(b *testing.B, w *actors.World) *stage {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	s, eye := &stage{site: newSite(b, w), view: render.View{HorizonBlocks: 131_072}}, terrain.Spawn(w.Terrain()).Eye
	s.ground = eye.Add(at(0, 0, 200))
	s.ground.Y = terrain.NewSurface(w.Terrain()).At(s.ground.X, s.ground.Z, 0).Y
	s.p.MoveTo(world.Point{Block: at(eye.X, s.ground.Y+150, eye.Z)})
	s.view.Eye = s.p.Eye()
	s.view.LookAlong(mgl64.Vec3{0, -150, 200})

	instance, err := null.Open(null.Options{})
	must(err)
	chosen := s.config.Settings
	s.viewer, err = w.NewViewer(actors.ViewerConfig{
		Distances: chosen.Distances(), UploadBudgetBytes: chosen.UploadBudgetBytes,
		Render: render.Config{Instance: instance, Width: 1920, Height: 1080, GeometryBudgetBytes: chosen.GPUMemoryBytes},
	})
	must(err)
	b.Cleanup(func() { _ = s.viewer.Close(); instance.Close() })
	must(s.viewer.WaitSettled(b.Context(), s.view))
	return s
}

// show draws 60 frames a second until every level shows what has been asked for, and returns how long that took.
func (s *stage) show(ask func()) time.Duration {
	start := time.Now()
	ask()
	for shown := false; !shown; {
		began, idle := time.Now(), s.worker.idle()
		for _, news := range s.Update(s.p, frame) {
			s.Fatalf("the player was told %+v", news)
		}
		if err := s.viewer.Frame(s.view); err != nil {
			s.Fatal(err)
		}
		shown, s.longestFrame = idle && s.viewer.Status().Settled, max(s.longestFrame, time.Since(began))
		time.Sleep(frame - time.Since(began))
	}
	return time.Since(start)
}

func BenchmarkToolUntilShown(b *testing.B) {
	natural := save.Options{DefaultSeed: 1}
	b.Run("alone", func(b *testing.B) { newStage(b, savedWorld(b, natural)).timeTools(b) })
	b.Run("joined", func(b *testing.B) { newStage(b, serve(b, savedWorld(b, natural))(actors.Builder)).timeTools(b) })
}

func (s *stage) timeTools(b *testing.B) {
	s.show(func() {
		s.SetCorner(false, s.ground.Add(at(-128, -128, -128)))
		s.SetCorner(true, s.ground.Add(at(127, 127, 127)))
	})
	brush := func(tool Tool) func() {
		return func() {
			s.Tool, s.Radius, s.Height = tool, 128, 32
			s.do(input.Place, "bricks", float64(s.ground.X), float64(s.ground.Y), float64(s.ground.Z))
		}
	}
	for _, c := range []struct {
		name string
		ask  func()
	}{
		{"fill256", func() { s.Fill(world.MustBlock("bricks")) }}, {"hollow256", s.Hollow},
		{"sphere128", brush(Sphere)}, {"raise128", brush(Raise)}, {"smooth128", brush(Smooth)},
	} {
		b.Run(c.name, func(b *testing.B) {
			var edit, undo time.Duration
			for s.TB, s.longestFrame = b, 0; b.Loop(); {
				edit += s.show(c.ask)
				undo += s.show(func() { s.key(input.Undo) })
			}
			b.ReportMetric(edit.Seconds()*1000/float64(b.N), "edit-ms")
			b.ReportMetric(undo.Seconds()*1000/float64(b.N), "undo-ms")
			b.ReportMetric(s.longestFrame.Seconds()*1000, "longest-frame-ms")
		})
	}
}
