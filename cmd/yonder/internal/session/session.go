package session

import (
	"errors"
	"image"
	"slices"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// UsualTime is the time of day unless a flag or a save says otherwise. The sun is low enough to model the land.
const UsualTime = 9*time.Hour + 30*time.Minute

var launched = time.Now()

// Picture says what a session draws. The zero value draws nothing.
type Picture struct {
	Size      image.Point
	LevelView bool
	Textures  *render.TexturePack // Nil means the built-in ones.
	// Aim, if it is set, turns the spawn's view into the first that will be drawn.
	// Streaming then starts there while the device opens.
	Aim func(*render.View) error
}

// Session is a world and the viewer of it. It belongs to the main thread.
type Session struct {
	*actors.Viewer
	World *World
	// Settings are those in force: the chosen ones, unless drawing has fallen to software.
	Settings settings.Settings
	// Lead is the time from the program's launch to the viewer's start.
	Lead time.Duration

	app     *cli.App
	backend *Backend
	chosen  settings.Settings
	picture Picture
	notices []string
	logged  []render.Notice
}

// Start starts a viewer. The session owns the world from then on, even if it fails to start.
func Start(app *cli.App, backend *Backend, w *World, chosen settings.Settings, picture Picture) (*Session, error) {
	s := &Session{World: w, Settings: chosen, chosen: chosen, backend: backend, app: app, picture: picture}
	backend.adapter = backend.preferred
	s.Lead = time.Since(launched)
	var err error
	s.Viewer, err = w.NewViewer(actors.ViewerConfig{
		Render: s.renderConfig(backend), FirstView: s.firstView(), Distances: chosen.Distances(), UploadBudgetBytes: chosen.UploadBudgetBytes,
		Threads: chosen.Workers(), NoSIMD: chosen.NoSIMD(), GPUMesher: chosen.Mesher == "gpu", Pool: app.Workers.Pool(),
	})
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	s.NoteFrameCap(chosen.FrameCap)
	s.followAdapter()
	return s, nil
}

// firstView returns nil for a view that cannot be had, which the caller finds out when it aims its own.
func (s *Session) firstView() *render.View {
	if s.picture.Aim == nil {
		return nil
	}
	view := s.SpawnView()
	if s.picture.Aim(&view) != nil {
		return nil
	}
	return &view
}

func (s *Session) renderConfig(backend *Backend) render.Config {
	return render.Config{
		Instance: backend.Instance, GPU: s.Settings.GPU, Width: s.picture.Size.X, Height: s.picture.Size.Y,
		GeometryBudgetBytes: s.Settings.GPUMemoryBytes, Settings: s.renderSettings(),
		Faults:     s.app.Faults.OfRenderer(),
		OnRecovery: s.onRecovery,
	}
}

func (s *Session) renderSettings() render.Settings {
	return render.Settings{
		Effects: s.Settings.Effects, Culling: s.Settings.Culling, Raster: s.Settings.Raster, VSync: s.Settings.VSync,
		RenderScale: s.Auto().RenderScale, CellPixels: s.Settings.CellPixels, LevelView: s.picture.LevelView, Textures: s.picture.Textures,
	}
}

// Close returns once every edit is on the disk, and the device and the save are closed.
func (s *Session) Close() error { return errors.Join(s.Viewer.Close(), s.World.Close()) }

// Configure applies whatever can change while the engine runs.
func (s *Session) Configure(chosen settings.Settings, textures *render.TexturePack) error {
	s.chosen, s.Settings, s.picture.Textures = chosen, chosen, textures
	if s.fallen() {
		s.Settings = chosen.Lowered()
	}
	s.Screen().Configure(s.renderSettings())
	s.NoteFrameCap(chosen.FrameCap)
	return s.Viewer.Configure(s.Settings.Distances())
}

// SpawnView returns the world's first view.
func (s *Session) SpawnView() render.View {
	spawn := s.World.Spawn()
	eye, look := spawn.Eye, spawn.Look
	view := render.View{Eye: coords.Centre(eye), Sky: s.Sky(), TimeOfDay: UsualTime, FieldOfViewDegrees: s.Settings.FieldOfViewDegrees}
	view.LookAlong(world.Point{Block: look}.Sub(world.Point{Block: eye}))
	return view
}

// LoseDevice makes the device fail as it would in a driver reset.
func (s *Session) LoseDevice() { s.Screen().LoseDevice(s.Screen().Generation()) }

func (s *Session) notify(notice string) {
	const most = 8 // A command with no window never collects them.
	s.app.Logf("%s", notice)
	s.notices = append(s.notices[max(len(s.notices)-most, 0):], notice)
}

// LogNotices logs each of the renderer's current notices once.
func (s *Session) LogNotices(current []render.Notice) {
	for _, notice := range current {
		if !slices.Contains(s.logged, notice) {
			s.notify(notice.String())
		}
	}
	s.logged = current
}

// Workers describes the remote workers, if there are any.
func (s *Session) Workers() cli.WorkerReport { return s.app.Workers.Report() }

// Notices returns what has been logged since the last call, for a window to show too.
func (s *Session) Notices() []string {
	notices := append(s.notices, s.app.Workers.Notices()...)
	s.notices = nil
	return notices
}
