package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/shade"
	"github.com/yonder/yonder/render/internal/terrain"
)

// ShadingReport describes how the last frame was shaded: its Notices, whether
// ScreenReflections were admitted and else the ReflectionRefusal, the
// ReflectionFallback, the number of PointLights and whether they were ClusteredLights.
type ShadingReport = shade.Report

// Notice says that the picture is plainer than was asked for. It has a closed Code
// (hdr-unavailable, light-resource-unavailable, reflections-refused, textures-stalled)
// and Reason (asset, format, capability, capacity, history, fallback), a Message,
// what was Expected, and a Hint. As text it is one line for a player.
type Notice = shade.Notice

// StillFrames returns how many frames to draw after ResetHistory for a finished still picture.
func (e Effects) StillFrames() int {
	if e.HDR && e.TAA {
		return shade.TAAFrames
	}
	return 1
}

// shading turns the visibility buffer into the picture.
type shading struct{ shader *shade.Shader }

func newShading(scope *gpu.Scope, land *terrain.Terrain) *shading {
	return &shading{shade.New(scope, land)}
}

func (s *shading) configure(settings *Settings) {
	e := &settings.Effects
	quality := func(q Quality) shade.Quality { return shade.Quality(min(q, High)) }
	s.shader.Configure(shade.Options{
		Switches: shade.Textures.When(e.Textures) | shade.Occlusion.When(e.AmbientOcclusion) | shade.Haze.When(e.Haze) |
			shade.Waves.When(e.Waves) | shade.HDR.When(e.HDR) | shade.Refraction.When(e.Refraction) |
			shade.Reflections.When(e.Reflections) | shade.Probe.When(e.Probe) | shade.TAA.When(e.TAA) |
			shade.Bloom.When(e.Bloom) | shade.AutoExposure.When(e.AutoExposure) | shade.MotionBlur.When(e.MotionBlur) |
			shade.LightShafts.When(e.LightShafts),
		Clouds: quality(e.Clouds), LightVolume: quality(e.LightVolume), Shadows: quality(e.Shadows), FarShadows: quality(e.FarShadows),
		Lamps: shade.Lane(e.PointLights), CookiePath: e.LampCookie, BrightnessStops: e.Brightness,
		Textures: settings.Textures.set(),
	})
}

func (s *shading) reset()                   { s.shader.Reset() }
func (s *shading) flushTextures(*gpu.Frame) { s.shader.FlushTextures() }
func (s *shading) jitter() mgl64.Vec2       { return s.shader.Jitter() }

func (s *shading) report(stats *Stats) {
	stats.TexturesPending, stats.Shading = s.shader.TexturesPending(), s.shader.Report()
}

func (s *shading) draw(_ *gpu.Frame, view *View, camera *terrain.Camera, visibility *gpu.Buffer, picture *gpu.Texture) {
	s.shader.Draw(&shade.Scene{
		HorizonBlocks: view.HorizonBlocks, TimeOfDay: view.TimeOfDay, Clock: view.Clock, Nearby: view.Nearby,
		Outline: view.Outline, Outlined: view.Outlined, HandLamp: view.HandLamp,
	}, camera, visibility, picture)
}
