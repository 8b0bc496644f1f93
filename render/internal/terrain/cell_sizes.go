package terrain

import (
	"math"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

const binsPerDoubling, binOfOnePixel = 64, 4 * 64

// CellSizes counts a picture's pixels above level 0 by the width of their cell.
type CellSizes [16 * binsPerDoubling]uint32

// MeasureCells submits the frame and waits for it.
func MeasureCells(f *gpu.Frame, camera *Camera, visibility *gpu.Buffer) (*CellSizes, error) {
	sizes, view := new(CellSizes), camera.Data()
	bins := f.Scope().BufferOf("cell sizes", rhi.Bytes(sizes))
	defer bins.Retire()
	f.Dispatch(f.Scope().Compute("terrain/cell_sizes.comp"), gpu.Cover(camera.Width, camera.Height, 8, 8), nil,
		f.Constants(rhi.Bytes(&view)), visibility.Whole(), bins.Whole())
	data, err := f.ReadBuffer(bins)
	copy(rhi.Bytes(sizes), data)
	return sizes, err
}

// Quantile returns the width in pixels that a share of them do not pass, rounded up by 1% at most, or 0 if there are none.
func (c *CellSizes) Quantile(share float64) float64 {
	var total, below float64
	for _, pixels := range c {
		total += float64(pixels)
	}
	for bin, pixels := range c {
		if below += float64(pixels); below > 0 && below >= share*total {
			return math.Exp2(float64(bin-binOfOnePixel) / binsPerDoubling)
		}
	}
	return 0
}
