package terrain

import (
	"unsafe"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

// span is up to spanQuads quads of one chunk and layer: Span in terrain/chunk.glsl.
type span = rhi.DrawIndexedArgs

// counter counts a list, and is the grid of the dispatch that consumes it: Counter in terrain/chunk.glsl.
type counter struct {
	groups [3]uint32
	count  uint32
}

const (
	spanQuads  = 64
	layerShift = 28

	// How a counter's items are dealt to workgroups: the twins of the constants in terrain/chunk.glsl.
	dealtRun, dealtHands, maxRounds = 32, 8, 65535

	spanBytes          = int64(unsafe.Sizeof(span{}))
	counterBytes       = int64(unsafe.Sizeof(counter{}))
	counterCountOffset = int64(unsafe.Offsetof(counter{}.count))
)

func counterOf(count int) counter {
	const round = dealtRun * dealtHands
	return counter{[3]uint32{dealtRun, uint32(min((count+round-1)/round, maxRounds)), dealtHands}, uint32(count)}
}

// lists is what a culling lane hands to a rasteriser: for each page, the spans to draw.
type lists struct {
	spans      *gpu.Buffer
	firstSpans [maxPages]uint32
	counters   *gpu.Buffer
	// blank holds empty counters, to copy over those that the GPU counts up.
	blank *gpu.Buffer
	// most bounds each page's list in the view being drawn.
	most [maxPages]int
}

func (l *lists) open(scope *gpu.Scope) {
	var blank [maxPages]counter
	for i := range blank {
		blank[i] = counterOf(0)
	}
	l.blank = scope.BufferOf("blank counters", rhi.Bytes(&blank))
	l.counters = scope.Buffer("span counters", maxPages*counterBytes)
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
		scope.FitBuffer(&l.spans, "spans", int64(max(leastSpans, total*5/4))*spanBytes)
	}
}
