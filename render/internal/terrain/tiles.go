package terrain

import (
	"unsafe"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

// tileHeader opens the list: TileHeader in terrain/tile.glsl.
type tileHeader struct {
	fine       counter
	_          uint32 // The count of coarse tiles.
	overflowed uint32
}

const (
	tileBytes       = 24 // Tile in terrain/tile.glsl.
	tileHeaderBytes = int64(unsafe.Sizeof(tileHeader{}))

	firstTiles, mostTiles = 1 << 18, 1 << 21
)

// tileList holds the tiles of the quads that are too large for one thread. A view that fills
// its first half is drawn more slowly, from the second, and the list then doubles.
type tileList struct {
	buffer, blank *gpu.Buffer
	header        *gpu.Readback
	tiles         int64
	madeAt        rhi.Serial
}

func (l *tileList) open(scope *gpu.Scope) {
	if l.buffer == nil {
		l.blank = scope.BufferOf("blank tile header", rhi.Bytes(&tileHeader{fine: counterOf(0)}))
		l.header = scope.Readback("tile header", tileHeaderBytes)
		l.resize(scope.Frame(), firstTiles)
	}
}

func (l *tileList) resize(f *gpu.Frame, tiles int64) {
	l.tiles, l.madeAt = tiles, f.Serial()
	f.Scope().FitBuffer(&l.buffer, "large quad tiles", tileHeaderBytes+tiles*tileBytes)
	f.Copy(l.buffer, 0, l.blank, 0, tileHeaderBytes)
}

// follow enlarges the list if an earlier frame filled it. It comes once a frame.
func (l *tileList) follow(f *gpu.Frame) {
	if l.buffer == nil || l.tiles >= mostTiles {
		return
	}
	var header tileHeader
	data, serial := l.header.Latest(f)
	if copy(rhi.Bytes(&header), data); header.overflowed != 0 && serial >= l.madeAt {
		l.resize(f, 2*l.tiles)
	}
	l.header.Request(f, l.buffer)
}

func (l *tileList) empty(f *gpu.Frame) {
	f.Copy(l.buffer, 0, l.blank, 0, int64(unsafe.Offsetof(tileHeader{}.overflowed)))
}
