package render

import (
	"math"

	"github.com/yonder/yonder/render/internal/light"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/post"
	"github.com/yonder/yonder/render/internal/shade"
	"github.com/yonder/yonder/render/internal/sky"
)

// ShadingReport describes how the last frame was shaded: its Notices, whether
// ScreenReflections were admitted and else the ReflectionRefusal, the
// ReflectionFallback, the number of PointLights and whether they were ClusteredLights,
// and the LastFailure to allocate a sky or a probe.
type ShadingReport = shade.Report

// Notice says that the picture is plainer than was asked for. It has a closed Code
// (hdr-unavailable, light-resource-unavailable, reflections-refused, textures-stalled)
// and Reason (asset, format, capability, capacity, history, fallback), a Message,
// what was Expected, and a Hint. As text it is one line for a player.
type Notice = shade.Notice

// StillFrames returns how many frames to draw after ResetHistory for a finished still picture.
func (e Effects) StillFrames() int {
	if e.HDR && e.TAA {
		return post.TAAFrames
	}
	return 1
}

// StillFrames is that of its Effects, and more where they upsample.
func (s Settings) StillFrames() int {
	if s.Effects.StillFrames() > 1 && s.scale() < 1 {
		return post.UpsamplingFrames
	}
	return s.Effects.StillFrames()
}

func (s *Settings) shading() shade.Options {
	e := &s.Effects
	quality := func(q Quality) pass.Quality { return pass.Quality(min(q, High)) }
	const mostStops = 24
	stops := 0.0
	if !math.IsNaN(e.Brightness) {
		stops = min(max(e.Brightness, -mostStops), mostStops)
	}
	return shade.Options{
		Switches: pass.Textures.When(e.Textures) | pass.Occlusion.When(e.AmbientOcclusion) | pass.Haze.When(e.Haze) |
			pass.Waves.When(e.Waves) | pass.HDR.When(e.HDR) | pass.Refraction.When(e.Refraction) |
			pass.Reflections.When(e.Reflections) | pass.Probe.When(e.Probe) | pass.TAA.When(e.TAA) |
			pass.Bloom.When(e.Bloom) | pass.AutoExposure.When(e.AutoExposure) | pass.MotionBlur.When(e.MotionBlur) |
			pass.LightShafts.When(e.LightShafts),
		Clouds: quality(e.Clouds), LightVolume: quality(e.LightVolume), Shadows: quality(e.Shadows), FarShadows: quality(e.FarShadows),
		Lamps: light.Lane(known(e.PointLights, lightLaneNames, LightsAuto)), CookiePath: e.LampCookie, BrightnessStops: stops,
		Textures: s.Textures.set(),
	}
}

func (v *View) scene() shade.Scene {
	return shade.Scene{
		ExposureStops: v.Lens.ExposureStops, Blur: v.Lens.Blur, FocusBlocks: v.Lens.FocusBlocks,
		HoldExposure: v.Lens.HoldExposure, Overview: v.Lens.Tiling == Overview, Tile: v.Lens.Tiling == Tile,
		Cloud: v.Weather.Cloud, Haze: v.Weather.Haze,
		HorizonBlocks: v.HorizonBlocks, TimeOfDay: v.TimeOfDay, Clock: v.Clock, Nearby: v.Nearby,
		Outline: v.Outline, Outlined: v.Outlined, HandLamp: v.HandLamp, Models: v.Models,
		Dimension: sky.Dimension(known(v.Sky, skyNames, SkyOverworld)),
	}
}
