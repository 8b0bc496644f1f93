package terrain

import (
	"unsafe"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

// span is up to spanQuads quads of one chunk and layer: Span in terrain/chunk.glsl.
type span = rhi.DrawIndexedArgs

// tally counts a list, and is the grid of the dispatch that consumes it: Tally in terrain/chunk.glsl.
type tally struct {
	groups [3]uint32
	count  uint32
}

const (
	spanQuads  = 64
	layerShift = 28

	// How a tally's items are dealt to workgroups: the twins of the constants in terrain/chunk.glsl.
	dealtRun, dealtHands, maxRounds = 32, 8, 65535

	spanBytes        = int64(unsafe.Sizeof(span{}))
	tallyBytes       = int64(unsafe.Sizeof(tally{}))
	tallyCountOffset = int64(unsafe.Offsetof(tally{}.count))
)

func tallyOf(count int) tally {
	const round = dealtRun * dealtHands
	return tally{[3]uint32{dealtRun, uint32(min((count+round-1)/round, maxRounds)), dealtHands}, uint32(count)}
}

// lists is what a culling lane hands to a rasteriser: for each page, the spans to draw.
type lists struct {
	spans      *gpu.Buffer
	firstSpans [maxPages]uint32
	tallies    *gpu.Buffer
	// blank holds empty tallies, to copy over those that the GPU counts up.
	blank *gpu.Buffer
	// most bounds each page's list in the view being drawn.
	most [maxPages]int
}

func (l *lists) open(scope *gpu.Scope) {
	var blank [maxPages]tally
	for i := range blank {
		blank[i] = tallyOf(0)
	}
	l.blank = scope.BufferOf("blank tallies", rhi.Bytes(&blank))
	l.tallies = scope.Buffer("span tallies", maxPages*tallyBytes)
}

// fit gives each page room for every span that it could list, so that no list can overflow.
func (l *lists) fit(scope *gpu.Scope, pages []page) {
	const leastSpans = 1 << 14
	total := 0
	for i := range pages {
		l.firstSpans[i] = uint32(total)
		total += pages[i].spans
	}
	if l.spans == nil || int64(total)*spanBytes > l.spans.SizeBytes() {
		scope.FitBuffer(&l.spans, "spans", int64(max(leastSpans, total*3/2))*spanBytes)
	}
}
