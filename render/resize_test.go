package render

import (
	"bytes"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/vulkan"
)

// resizeEveryFrame includes 0×0, 1×1 and slivers, and ends at the size that it began with.
func resizeEveryFrame(s *survivor, count int) {
	random, width, height := rand.New(rand.NewPCG(5, 6)), s.config.Width, s.config.Height
	sides := []int{0, 1, 1, 2, 7, 33, 64, 65, 130}
	for range count {
		gputest.Must(s.T, s.Resize(sides[random.IntN(len(sides))], sides[random.IntN(len(sides))]))
		gputest.Must(s.T, s.step())
	}
	gputest.Must(s.T, s.Resize(width, height))
}

func TestAResizeEveryFrameLeavesNoTraceSoak(t *testing.T) {
	check := func(t *testing.T, instance *rhi.Instance, effects Effects, count int) {
		s := newSurvivor(t, Config{Instance: instance, Settings: Settings{Effects: effects, Culling: CullingGPU}})
		want := s.picture()
		resizeEveryFrame(s, 10) // Derived state takes its spare values.
		s.picture()
		resources := instance.Stats().Resources
		resizeEveryFrame(s, count)
		if got := s.picture(); !bytes.Equal(got.Pix, want.Pix) || instance.Stats().Resources != resources {
			t.Errorf("the picture changed, or %d resources became %d", resources, instance.Stats().Resources)
		}
	}
	t.Run("null", func(t *testing.T) { check(t, nullWindow(t, nil), HighEffects(), 500) })
	t.Run("vulkan", func(t *testing.T) {
		effects, count := LowEffects(), 40
		if os.Getenv("YONDER_SOAK") == "1" {
			effects, count = HighEffects(), 500
		}
		instance, err := vulkan.Open(vulkan.Options{Options: reportTo(t), Validate: true})
		gputest.Must(t, err)
		check(t, instance, effects, count)
	})
}
