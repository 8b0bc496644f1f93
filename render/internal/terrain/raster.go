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

// raster turns lists of spans into pixels, in compute or with the fixed-function rasteriser.
type raster struct {
	looks, masks *gpu.Buffer
	cutouts      *textures.Set // What they were made from.

	twoPasses bool

	small, large *gpu.Pipeline
	tiles        tileList
	// smallPixels is the most that one thread draws of a quad.
	smallPixels uint32

	quads   *gpu.Pipeline
	indices *gpu.Buffer
}

func (r *raster) choose(scope *gpu.Scope, hardware bool) {
	form := ""
	if r.twoPasses = NeedsTwoPasses(scope.Device().Adapter()); r.twoPasses {
		form = "32"
	}
	if !hardware {
		r.tiles.open(scope)
		spanThreads, tileThreads := uint32(spanQuads), uint32(32)
		r.smallPixels = 48
		if scope.Device().Adapter().Kind == rhi.AdapterSoftware {
			spanThreads, tileThreads = 8, 8
		}
		r.small, r.large = scope.Compute("terrain/small"+form+".comp", spanThreads), scope.Compute("terrain/large"+form+".comp", tileThreads)
		r.small.Holds(1, recordBytes).Holds(5, quadBytes).Holds(6, spanBytes).Holds(7, counterBytes).Holds(8, tileBytes)
		r.large.Holds(5, tileBytes)
		return
	}
	if r.quads == nil {
		r.quads = scope.Graphics("terrain/quad.vert", "terrain/quad"+form+".frag", rhi.PipelineDesc{}).Holds(1, recordBytes).Holds(5, quadBytes)
		var indices []uint16
		for corner := uint16(0); corner < 4*spanQuads; corner += 4 {
			indices = append(indices, corner, corner+1, corner+2, corner+2, corner+1, corner+3)
		}
		r.indices = scope.BufferOf("quad indices", rhi.SliceBytes(indices))
	}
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
	push := rasterPush{smallPixels: r.smallPixels, hitPass: hitPass}
	chunks, looks, masks, visibility := t.table.buffer.Whole(), r.looks.Whole(), r.masks.Whole(), d.visibility.Whole().Shared()
	for i := range t.pool.pages {
		if l.most[i] == 0 {
			continue
		}
		push.page, push.firstSpan = uint32(i), l.firstSpans[i]
		f.DispatchIndirect(r.small, l.counters, int64(i)*counterBytes, rhi.Bytes(&push), d.view, chunks, looks, masks, visibility,
			t.pool.pages[i].buffer.Whole(), l.spans.Whole(), l.counters.Whole(), r.tiles.buffer.Whole().Shared())
	}
	f.DispatchIndirect(r.large, r.tiles.buffer, 0, r.large.IfPushed(rhi.Bytes(&push)), d.view, chunks, looks, masks, visibility, r.tiles.buffer.Whole())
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
		pass.Bind(r.quads, r.quads.IfPushed(rhi.Bytes(&push)), d.view, t.table.buffer.Whole(), r.looks.Whole(), r.masks.Whole(), d.visibility.Whole(), t.pool.pages[i].buffer.Whole())
		pass.Indices(r.indices)
		pass.DrawList(l.spans, int64(l.firstSpans[i])*spanBytes, l.most[i], count, int64(i)*counterBytes+counterCountOffset)
	}
}
