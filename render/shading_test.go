package render

import (
	"testing"
	"time"

	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/rhi"
)

func TestASkyOrProbeThatFindsNoMemoryCostsOnlyItself(t *testing.T) {
	var faults trap
	s := newSurvivor(t, Config{Faults: faults.faults(), Settings: Settings{Effects: HighEffects()}})
	view := terracesView
	draw := func(frames int) ShadingReport {
		for range frames {
			gputest.Must(t, s.Frame(view))
		}
		return s.Stats().Shading
	}
	if r := draw(60); r.ReflectionFallback != "probe" || r.LastFailure != nil {
		t.Fatalf("before the fault: %+v", r)
	}
	faults.failing(rhi.CallNewTexture, rhi.CodeOutOfMemory)
	view.Eye.Block.X += 20
	if r := draw(100); r.ReflectionFallback != "last-known-good" || r.LastFailure == nil || r.LastFailure.Resource != "probe" || r.LastFailure.Count > 4 {
		t.Errorf("with no memory for a probe: %+v, %+v", r, r.LastFailure)
	}
	view.TimeOfDay += time.Hour
	if r := draw(1); r.LastFailure.Resource != "sky" || !r.ScreenReflections {
		t.Errorf("with no memory for a sky: %+v, %+v", r, r.LastFailure)
	}
	faults.set(nil)
	if r := draw(120); r.ReflectionFallback != "probe" || s.Generation() != 1 {
		t.Errorf("with memory again: %+v, on device %d", r, s.Generation())
	}
}
