package terrain

import (
	"unsafe"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

// phase is which chunks a run of cull.comp lists.
type phase uint32

const (
	phaseOnly  phase = iota // All in view.
	phaseEarly              // Those that were seen in the last frame.
	phaseLate               // Those of the rest that the early ones do not hide.
	phaseCount
)

// The shape of the depth pyramid in terrain/pyramid.glsl.
const (
	pyramidTopPixels     = 64
	pyramidWordsUnderTop = 1 + 4 + 16 + 64 + 256
)

// gpuLane culls in compute, so its cost here does not depend on how much is loaded.
type gpuLane struct {
	cull          [phaseCount]*gpu.Pipeline
	reduce        *gpu.Pipeline
	pyramid, seen *gpu.Buffer
	counts        *gpu.Buffer
	readback      *gpu.Readback
}

func (g *gpuLane) open(scope *gpu.Scope) {
	if g.reduce != nil {
		return
	}
	const countsBytes = int64(unsafe.Sizeof([LevelCount]Counts{}))
	for p := range phaseCount {
		g.cull[p] = scope.Compute("terrain/cull.comp", uint32(p))
		g.cull[p].Holds(1, recordBytes).Holds(5, maxPages*counterBytes).Holds(6, spanBytes).Holds(7, countsBytes/LevelCount)
	}
	g.reduce = scope.Compute("terrain/pyramid.comp")
	g.pyramid = scope.Buffer("depth pyramid", 4*pyramidWordsUnderTop)
	g.counts, g.readback = scope.Buffer("level counts", countsBytes), scope.Readback("level counts", countsBytes)
}

func (t *Terrain) cullOnGPU(f *gpu.Frame, d *drawing, p phase) {
	const groupSize = 64
	g, l := &t.gpuLane, &t.lists
	if f.Scope().FitBuffer(&g.seen, "chunks seen", 4*int64(t.table.capacity())) {
		f.Fill(g.seen, 0, 0, 1)
	}
	if p == phaseLate {
		f.Fill(g.counts, 0, 0, 0)
	}
	for i := range t.pool.pages {
		l.most[i] = t.pool.pages[i].spans
	}
	firstSpans := f.Constants(rhi.Bytes(&l.firstSpans))
	f.Copy(l.counters, 0, l.blank, 0, maxPages*counterBytes)
	push := struct {
		slots uint32
		water uint32
		reach float32
	}{slots: uint32(len(t.table.rows)), reach: d.reach()}
	if d.Water {
		push.water = 1
	}
	f.Dispatch(g.cull[p], gpu.Cover(max(len(t.table.rows), 1), 1, groupSize, 1), rhi.Bytes(&push),
		d.view, t.table.buffer.Whole(), firstSpans, g.pyramid.Whole(), g.seen.Whole(), l.counters.Whole(), l.spans.Whole(), g.counts.Whole())
}

func (g *gpuLane) buildPyramid(f *gpu.Frame, d *drawing) {
	size := [2]uint32{d.data.Width, d.data.Height}
	grid := gpu.Cover(int(size[0]), int(size[1]), pyramidTopPixels, pyramidTopPixels)
	f.Scope().FitBuffer(&g.pyramid, "depth pyramid", int64(4*pyramidWordsUnderTop*grid[0]*grid[1]))
	f.Dispatch(g.reduce, grid, rhi.Bytes(&size), d.visibility.Whole(), g.pyramid.Whole())
}
