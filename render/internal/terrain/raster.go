package terrain

import (
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi"
)

// rasterPush is the twin of Push in terrain/rect.glsl.
type rasterPush struct{ page, firstSpan, smallPixels, hitPass uint32 }

// NeedsTwoPasses reports whether a device must draw depths and hits apart, for want of 64-bit atomics.
func NeedsTwoPasses(adapter rhi.Adapter) bool {
	return !adapter.Features.Has(rhi.FeatureInt64 | rhi.FeatureAtomics64)
}

// unused stands for the bindings that only small.glsl has.
var unused gpu.Binding

// raster turns lists of spans into pixels, in compute or with the fixed-function rasteriser.
type raster struct {
	looks, masks *gpu.Buffer
	cutouts      *textures.Set // What they were made from.

	twoPasses bool

	form                     string // Ends the names of the shaders.
	compute                  [2][2][2]*gpu.Pipeline
	spanThreads, tileThreads uint32
	tiles                    tileList
	// smallPixels is the most that one thread draws of a quad.
	smallPixels uint32

	quads   *gpu.Pipeline
	indices *gpu.Buffer
}

func (r *raster) choose(scope *gpu.Scope, hardware bool) {
	r.form = ""
	if r.twoPasses = NeedsTwoPasses(scope.Device().Adapter()); r.twoPasses {
		r.form = "32"
	}
	if !hardware {
		r.tiles.open(scope)
		r.spanThreads, r.tileThreads = spanQuads, 32
		r.smallPixels = 48
		if scope.Device().Adapter().Kind == rhi.AdapterSoftware {
			r.spanThreads, r.tileThreads = 8, 8
		} else {
			r.pipelines(scope, 0, 1) // So that the first torch stalls no frame.
		}
		r.pipelines(scope, 0, 0)
		return
	}
	if r.quads == nil {
		r.quads = scope.Graphics("terrain/quad.vert", "terrain/quad"+r.form+".frag", rhi.PipelineDesc{}).Holds(1, recordBytes).Holds(5, quadBytes)
		var indices []uint16
		for corner := uint16(0); corner < 4*spanQuads; corner += 4 {
			indices = append(indices, corner, corner+1, corner+2, corner+2, corner+1, corner+3)
		}
		r.indices = scope.BufferOf("quad indices", rhi.SliceBytes(indices))
	}
}

// pipelines returns the compute rasteriser. Software Vulkan pays for code that it
// does not run, so glass and models' faces are left out of views that have none.
func (r *raster) pipelines(scope *gpu.Scope, hasGlass, hasModelFaces uint32) (small, large *gpu.Pipeline) {
	both := &r.compute[hasGlass][hasModelFaces]
	if both[0] == nil {
		both[0] = scope.Compute("terrain/small"+r.form+".comp", r.spanThreads, hasGlass, hasModelFaces)
		both[1] = scope.Compute("terrain/large"+r.form+".comp", r.tileThreads, hasGlass, hasModelFaces)
		both[0].Holds(1, recordBytes).Holds(5, quadBytes).Holds(6, spanBytes).Holds(7, counterBytes).Holds(8, tileBytes)
		both[1].Holds(5, tileBytes)
	}
	return both[0], both[1]
}

func (t *Terrain) rasterise(f *gpu.Frame, d *drawing) {
	draw := (*Terrain).rasteriseInCompute
	if t.lanes.Hardware {
		draw = (*Terrain).rasteriseInHardware
	}
	if draw(t, f, *d, 0); t.raster.twoPasses {
		draw(t, f, *d, 1)
	}
}

func (t *Terrain) rasteriseInCompute(f *gpu.Frame, d drawing, hitPass uint32) {
	r, l := &t.raster, &t.lists
	// Emptying the list also parts the two passes by a barrier.
	r.tiles.empty(f)
	small, large := r.pipelines(t.scope, d.data.HasGlass, uint32(min(t.modelledChunks, 1)))
	push := rasterPush{smallPixels: r.smallPixels, hitPass: hitPass}
	chunks, looks, masks, visibility := t.table.buffer.Whole(), r.looks.Whole(), r.masks.Whole(), d.visibility.Whole().Shared()
	for i := range t.pool.pages {
		if l.most[i] == 0 {
			continue
		}
		push.page, push.firstSpan = uint32(i), l.firstSpans[i]
		f.DispatchIndirect(small, l.counters, int64(i)*counterBytes, rhi.Bytes(&push), d.view, chunks, looks, masks, visibility,
			t.pool.pages[i].buffer.Whole(), l.spans.Whole(), l.counters.Whole(), r.tiles.buffer.Whole().Shared(), visibility)
	}
	f.DispatchIndirect(large, r.tiles.buffer, 0, large.IfPushed(rhi.Bytes(&push)), d.view, chunks, looks, masks, visibility,
		r.tiles.buffer.Whole(), unused, unused, unused, visibility)
}

func (t *Terrain) rasteriseInHardware(f *gpu.Frame, d drawing, hitPass uint32) {
	r, l := &t.raster, &t.lists
	var count *gpu.Buffer
	if t.lanes.Culling == CullOnGPU {
		count = l.counters
	}
	push := rasterPush{hitPass: hitPass}
	pass := f.BeginDrawing(nil, int(d.data.Width), int(d.data.Height))
	defer pass.End()
	for i := range t.pool.pages {
		if l.most[i] == 0 {
			continue
		}
		pass.Bind(r.quads, r.quads.IfPushed(rhi.Bytes(&push)), d.view, t.table.buffer.Whole(), r.looks.Whole(), r.masks.Whole(), d.visibility.Whole(),
			t.pool.pages[i].buffer.Whole(), unused, unused, unused, d.visibility.Whole())
		pass.Indices(r.indices)
		pass.DrawList(l.spans, int64(l.firstSpans[i])*spanBytes, l.most[i], count, int64(i)*counterBytes+counterCountOffset)
	}
}
