package session

import (
	"image"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/world/terrain"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestThePresetFallsWithTheGPUAndComesBackWithIt(t *testing.T) {
	var gone atomic.Bool
	instance, err := null.Open(null.Options{
		Windowed: true,
		Adapters: func() []string {
			if gone.Load() {
				return []string{"llvmpipe"}
			}
			return []string{"llvmpipe", "card"}
		},
		Describe: func(a *rhi.Adapter) {
			if a.Name == "card" {
				a.Kind = rhi.AdapterDiscrete
			}
		},
	})
	must(t, err)
	defer instance.Close()
	backend, size := &Backend{Instance: instance}, image.Pt(1920, 1080)
	chosen, err := backend.Resolve(settings.Choices{"horizon": "256", "detail": "32", "threads": "1"}, size)
	must(t, err)
	w := &World{}
	w.World, err = actors.OpenWorld(actors.WorldConfig{Terrain: terrain.Void()})
	must(t, err)
	s, err := Start(&cli.App{Stderr: new(strings.Builder)}, backend, w, chosen, Picture{Size: size})
	must(t, err)
	defer func() { must(t, s.Close()) }()

	var told []string
	await := func(preset string, scale float64) {
		for deadline := time.Now().Add(time.Minute); s.Settings.Preset != preset && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			must(t, s.Frame(render.View{}))
			told = append(told, s.Notices()...)
		}
		if s.Settings.Preset != preset || s.Settings.Effects.HDR != (preset == settings.High) || s.Auto().RenderScale != scale {
			t.Fatalf("want %s at %v, got %s and %+v after %q", preset, scale, s.Settings.Preset, s.Auto(), told)
		}
	}
	await(settings.High, 1)
	gone.Store(true)
	s.LoseDevice()
	await(settings.Low, 0.7)
	gone.Store(false)
	await(settings.High, 1)
	if all := strings.Join(told, "\n"); !strings.Contains(all, "the preset is low") || !strings.Contains(all, "high again") {
		t.Errorf("the player was told %q", told)
	}
}
