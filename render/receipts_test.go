package render

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi/vulkan"
)

func TestARefusedGPULaneGivesTheSamePictureOnTheCPULane(t *testing.T) {
	for _, raster := range []Raster{RasterCompute, RasterHardware} {
		instance, err := vulkan.Open(vulkan.Options{Options: reportTo(t), Validate: true})
		gputest.Must(t, err)
		s := newSurvivor(t, Config{Instance: instance, Settings: Settings{Culling: CullingGPU, Raster: raster, LevelView: true}})
		want := s.picture()

		s.active.scope.Compute("terrain/pyramid.comp").Holds(1, 12) // It runs between the two phases.
		gputest.Must(t, s.step())                                   // The very frame that meets the refusal is whole.
		got, err := s.Capture()
		gputest.Must(t, err)
		s.Configure(s.config.Settings)
		stats := s.Stats()
		if stats.Lanes.Culling != CullingCPU || !strings.Contains(stats.Lanes.CullingReason, string(CodeReflectionMismatch)) {
			t.Errorf("the lanes are %+v", stats.Lanes)
		}
		if stats.Total.Quads == 0 || !bytes.Equal(got.Pix, want.Pix) {
			t.Errorf("%v: the picture of %d quads differs", raster, stats.Total.Quads)
		}
	}
}

func TestAMaterialThatNoLaneCanDrawIsNeverShown(t *testing.T) {
	s := newSurvivor(t, Config{})
	s.picture()
	other, before := *textures.Builtin(), s.Stats().Serial
	s.active.terrain.SetCutouts(&other)
	if e, ok := errors.AsType[*ReceiptError](s.step()); !ok || e.Code != CodeAlphaMaskMismatch || s.Stats().Serial != before {
		t.Errorf("got %v, after %d more submissions", e, s.Stats().Serial-before)
	}
}
