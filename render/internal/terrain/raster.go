package terrain

import (
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

const tileBytes = 24 // Tile in terrain/tile.glsl.

// raster turns lists of spans into pixels, in compute or with the fixed-function rasteriser.
type raster struct {
	boxes, masks *gpu.Buffer
	cutouts      *textures.Set // What masks was made from.

	small, large *gpu.Pipeline
	tiles        *gpu.Buffer
	// smallPixels is the most that one thread draws of a quad.
	smallPixels uint32

	quads   *gpu.Pipeline
	indices *gpu.Buffer
}

func (r *raster) open(scope *gpu.Scope) {
	boxes := make([]uint32, world.MaxBoxes)
	for i, b := range world.Boxes() {
		for axis := range b.Min {
			boxes[i] |= uint32(b.Min[axis])<<(5*axis) | uint32(b.Max[axis])<<(15+5*axis)
		}
	}
	r.boxes = scope.BufferOf("block boxes", rhi.SliceBytes(boxes))
}

func (r *raster) choose(scope *gpu.Scope, hardware bool) {
	if !hardware {
		spanThreads, tileThreads := uint32(spanQuads), uint32(32)
		r.smallPixels = 48
		if scope.Device().Adapter().Kind == rhi.AdapterSoftware {
			spanThreads, tileThreads = 8, 8
		}
		r.small, r.large = scope.Compute("terrain/small.comp", spanThreads), scope.Compute("terrain/large.comp", tileThreads)
		r.small.Holds(1, recordBytes).Holds(5, quadBytes).Holds(6, spanBytes).Holds(7, counterBytes).Holds(8, tileBytes)
		r.large.Holds(5, tileBytes)
		return
	}
	if r.quads == nil {
		r.quads = scope.Graphics("terrain/quad.vert", "terrain/quad.frag", rhi.PipelineDesc{}).Holds(1, recordBytes).Holds(5, quadBytes)
		var indices []uint16
		for corner := uint16(0); corner < 4*spanQuads; corner += 4 {
			indices = append(indices, corner, corner+1, corner+2, corner+2, corner+1, corner+3)
		}
		r.indices = scope.BufferOf("quad indices", rhi.SliceBytes(indices))
	}
}

func (t *Terrain) rasterise(f *gpu.Frame, d *drawing) {
	if t.lanes.Hardware {
		t.rasteriseInHardware(f, d)
	} else {
		t.rasteriseInCompute(f, d)
	}
}

func (t *Terrain) rasteriseInCompute(f *gpu.Frame, d *drawing) {
	r, l := &t.raster, &t.lists
	// A thread that finds the list full draws its quad alone, which is slow but right.
	const leastTiles, pixelsPerTile = 1 << 16, 8
	if want := counterBytes + tileBytes*(leastTiles+int64(d.data.Width*d.data.Height/pixelsPerTile)); want > r.tiles.SizeBytes() {
		f.Scope().FitBuffer(&r.tiles, "large quad tiles", want)
	}
	f.Copy(r.tiles, 0, l.blank, 0, counterBytes)
	chunks, boxes, masks, visibility := t.table.buffer.Whole(), r.boxes.Whole(), r.masks.Whole(), d.visibility.Whole().Shared()
	for i := range t.pool.pages {
		if l.most[i] == 0 {
			continue
		}
		push := [3]uint32{uint32(i), l.firstSpans[i], r.smallPixels}
		f.DispatchIndirect(r.small, l.counters, int64(i)*counterBytes, rhi.Bytes(&push), d.view, chunks, boxes, masks, visibility,
			t.pool.pages[i].buffer.Whole(), l.spans.Whole(), l.counters.Whole(), r.tiles.Whole().Shared())
	}
	f.DispatchIndirect(r.large, r.tiles, 0, nil, d.view, chunks, boxes, masks, visibility, r.tiles.Whole())
}

func (t *Terrain) rasteriseInHardware(f *gpu.Frame, d *drawing) {
	r, l := &t.raster, &t.lists
	var count *gpu.Buffer
	if t.lanes.Culling == CullOnGPU {
		count = l.counters
	}
	pass := f.BeginDrawing(nil, int(d.data.Width), int(d.data.Height))
	defer pass.End()
	for i := range t.pool.pages {
		if l.most[i] == 0 {
			continue
		}
		pass.Bind(r.quads, nil, d.view, t.table.buffer.Whole(), r.boxes.Whole(), r.masks.Whole(), d.visibility.Whole(), t.pool.pages[i].buffer.Whole())
		pass.Indices(r.indices)
		pass.DrawList(l.spans, int64(l.firstSpans[i])*spanBytes, l.most[i], count, int64(i)*counterBytes+counterCountOffset)
	}
}
