package render

import "github.com/yonder/yonder/render/internal/shade"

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

func (s *Settings) shading() shade.Options {
	e := &s.Effects
	quality := func(q Quality) shade.Quality { return shade.Quality(min(q, High)) }
	return shade.Options{
		Switches: shade.Textures.When(e.Textures) | shade.Occlusion.When(e.AmbientOcclusion) | shade.Haze.When(e.Haze) |
			shade.Waves.When(e.Waves) | shade.HDR.When(e.HDR) | shade.Refraction.When(e.Refraction) |
			shade.Reflections.When(e.Reflections) | shade.Probe.When(e.Probe) | shade.TAA.When(e.TAA) |
			shade.Bloom.When(e.Bloom) | shade.AutoExposure.When(e.AutoExposure) | shade.MotionBlur.When(e.MotionBlur) |
			shade.LightShafts.When(e.LightShafts),
		Clouds: quality(e.Clouds), LightVolume: quality(e.LightVolume), Shadows: quality(e.Shadows), FarShadows: quality(e.FarShadows),
		Lamps: shade.Lane(e.PointLights), CookiePath: e.LampCookie, BrightnessStops: e.Brightness,
		Textures: s.Textures.set(),
	}
}

func (v *View) scene() shade.Scene {
	return shade.Scene{
		HorizonBlocks: v.HorizonBlocks, TimeOfDay: v.TimeOfDay, Clock: v.Clock, Nearby: v.Nearby,
		Outline: v.Outline, Outlined: v.Outlined, HandLamp: v.HandLamp,
	}
}
