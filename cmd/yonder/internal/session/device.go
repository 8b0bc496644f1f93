package session

import (
	"image"

	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
)

// Auto says what the automatic settings stand for now.
func (s *Session) Auto() settings.Automatic {
	auto := settings.Automatic{Preset: s.backend.autoPreset, PresetReason: s.backend.autoReason}
	if s.fallen() {
		auto.Preset, auto.PresetReason = settings.PresetFor(s.backend.adapter, s.picture.Size)
	}
	auto.RenderScale, auto.RenderScaleReason = s.Settings.ScaleFor(s.backend.adapter, s.picture.Size, s.backend.Windowed())
	return auto
}

// fallen reports whether software draws in place of the GPU that the settings were chosen for.
func (s *Session) fallen() bool {
	return s.backend.adapter.Kind == rhi.AdapterSoftware && s.backend.preferred.Kind != rhi.AdapterSoftware
}

// Resize sets the picture's size, which an automatic render scale follows.
func (s *Session) Resize(size image.Point) error {
	err := s.Screen().Resize(size.X, size.Y)
	if err == nil {
		s.picture.Size = size
		s.Screen().Configure(s.renderSettings())
	}
	return err
}

// StillFrames returns how many frames make a finished still picture.
func (s *Session) StillFrames() int { return s.renderSettings().StillFrames() }

func (s *Session) onRecovery(event render.RecoveryEvent) {
	if s.notify(event.String()); s.Viewer != nil && event.Kind == render.EventRecovered {
		s.followAdapter()
	}
}

// followAdapter lowers the preset when drawing falls to software, and restores it when a GPU is back.
func (s *Session) followAdapter() {
	adapter, wasFallen := s.Screen().Adapter(), s.fallen()
	if adapter.Kind == rhi.AdapterSoftware {
		// It compiles each shader again when the sky's table replaces the plain one. With a clean
		// slate the first picture has that table, and no later frame stalls for seconds.
		s.Screen().ResetHistory()
	}
	if adapter == s.backend.adapter {
		return
	}
	s.backend.adapter = adapter
	_ = s.Configure(s.chosen, s.picture.Textures) // The viewer has accepted these distances, and the low preset's are valid.
	switch fallen := s.fallen(); {
	case fallen && !wasFallen:
		s.notify("Drawing in software is slow, so the preset is low until the GPU is back.")
	case wasFallen && !fallen:
		s.notify("The preset is " + s.chosen.Preset + " again.")
	}
}
