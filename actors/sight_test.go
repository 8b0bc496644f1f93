package actors

import (
	"testing"
	"time"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/rhi/vulkan"
	"github.com/yonder/yonder/world"
)

func TestOcclusionSparesChunksAndAStillViewSettles(t *testing.T) {
	drawing, err := vulkan.Open(vulkan.Options{})
	must(t, err)
	defer drawing.Close()
	blind, err := null.Open(null.Options{})
	must(t, err)
	defer blind.Close()
	play := func(instance *rhi.Instance, culling render.Culling) (usedBytes int64, cells render.CellPixels) {
		e, err := Start(Config{
			Generator: testTerrain(), Distances: lod.Distances{DetailBlocks: 32, HorizonBlocks: 16_384},
			Render: render.Config{Instance: instance, Width: 192, Height: 108, Settings: render.Settings{
				Culling: culling, CellPixels: 0.5, LevelView: true, Effects: render.Effects{Waves: true},
			}},
		})
		must(t, err)
		defer func() { must(t, e.Shutdown()) }()
		valley := render.View{Eye: world.Point{Block: world.Pos{X: -8600, Y: 260, Z: 19_600}}, Yaw: -1.75}
		for deadline := time.Now().Add(5 * time.Minute); !e.Status().Settled; valley.Clock += time.Second / 60 {
			if must(t, e.Frame(valley)); time.Now().After(deadline) {
				t.Fatalf("culling %v never settled", culling)
			}
		}
		must(t, e.Frame(valley))
		cells, err = e.Renderer().MeasureCells()
		must(t, err)
		return e.Renderer().Stats().Memory.UsedBytes, cells
	}
	inFrustum, wanted := play(drawing, render.CullingCPU)
	seen, got := play(drawing, render.CullingGPU)
	if unsighted, _ := play(blind, render.CullingGPU); unsighted != inFrustum {
		t.Errorf("a device that draws nothing holds %d bytes, and the frustum %d", unsighted, inFrustum)
	}
	if seen >= inFrustum || got != wanted || got.P99 > 0.51 {
		t.Errorf("occlusion leaves %d bytes of %d, and cells of %+v against %+v", seen, inFrustum, got, wanted)
	}
}
