package gpu_test

import (
	"errors"
	"testing"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/rhi"
)

// levels has what terrain/levels.comp needs, for a test to spoil.
type levels struct {
	scope               *gpu.Scope
	pipeline            *gpu.Pipeline
	push                []byte
	visibility, picture gpu.Binding
}

func newLevels(scope *gpu.Scope) *levels {
	l := &levels{scope: scope, pipeline: scope.Compute("terrain/levels.comp").Holds(0, 8), visibility: scope.Buffer("visibility", 16).Whole()}
	l.picture = l.texture(rhi.Texture2D, rhi.RGBA8).Storage(0)
	return l
}

func (l *levels) texture(kind rhi.TextureKind, format rhi.Format) *gpu.Texture {
	return l.scope.Texture(rhi.TextureDesc{Kind: kind, Format: format, Width: 1, Height: 1, Usage: rhi.UsageStorage | rhi.UsageSampled})
}

func (l *levels) dispatch() {
	l.scope.Frame().Dispatch(l.pipeline, gpu.Grid{1, 1, 1}, l.push, l.visibility, l.picture)
}

func TestEachFaultInADispatchIsRefusedBeforeItIsSubmitted(t *testing.T) {
	for name, c := range map[string]struct {
		want    receipt.Code
		binding int
		spoil   func(l, earlier *levels)
	}{
		"no such shader":   {receipt.ReflectionMismatch, -1, func(l, _ *levels) { l.pipeline = l.scope.Compute("terrain/none.comp") }},
		"push constants":   {receipt.ReflectionMismatch, -1, func(l, _ *levels) { l.push = make([]byte, 4) }},
		"struct size":      {receipt.ReflectionMismatch, 0, func(l, _ *levels) { l.pipeline.Holds(0, 12) }},
		"swapped bindings": {receipt.ReflectionMismatch, 0, func(l, _ *levels) { l.visibility, l.picture = l.picture, l.visibility }},
		"texture format":   {receipt.ReflectionMismatch, 1, func(l, _ *levels) { l.picture = l.texture(rhi.Texture2D, rhi.R32F).Storage(0) }},
		"texture kind":     {receipt.ReflectionMismatch, 1, func(l, _ *levels) { l.picture = l.texture(rhi.Texture3D, rhi.RGBA8).Storage(0) }},
		"nothing bound":    {receipt.ResourceNotReady, 1, func(l, _ *levels) { l.picture = gpu.Binding{} }},
		"an old buffer":    {receipt.StaleGeneration, 0, func(l, earlier *levels) { l.visibility = earlier.visibility }},
		"an old pipeline":  {receipt.StaleGeneration, -1, func(l, earlier *levels) { l.pipeline = earlier.pipeline }},
		"a retired texture": {receipt.ResourceNotReady, 1, func(l, _ *levels) {
			retired := l.texture(rhi.Texture2D, rhi.RGBA8)
			retired.Retire()
			l.picture = retired.Storage(0)
		}},
		"constants of another size": {receipt.ReflectionMismatch, 0, func(l, _ *levels) {
			l.pipeline, l.push = l.scope.Compute("terrain/large.comp", 8), nil
			l.visibility = l.scope.Frame().Constants(make([]byte, 4096))
		}},
		"vertex inputs": {receipt.VertexInputMismatch, -1, func(l, _ *levels) {
			l.pipeline = l.scope.Graphics("overlay/overlay.vert", "overlay/overlay.frag", rhi.PipelineDesc{
				VertexStrideBytes: 16, VertexInputs: []rhi.VertexInput{{Format: rhi.RG32F}, {Format: rhi.R32F}},
			})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevels(gputest.Null(t, 0))
			f := l.scope.Frame()
			l.dispatch()
			gputest.Must(t, f.Submit())

			c.spoil(l, newLevels(gputest.Null(t, 0)))
			tried := f.Try(l.dispatch)
			gputest.Must(t, f.Submit()) // A refusal that was tried for is not sticky.
			l.dispatch()
			refusal, _ := errors.AsType[*receipt.Error](f.Submit())
			for _, e := range []*receipt.Error{tried, refusal} {
				if e == nil || e.Code != c.want || e.Binding != c.binding || e.Subject == "" || e.Expected == "" || e.Hint == "" || e.Got == "" {
					t.Errorf("want %s at binding %d with advice, got %#v", c.want, c.binding, e)
				}
			}
			if l.scope.Device().Submitted() != 2 {
				t.Error("the refused frame was submitted")
			}
		})
	}
}
