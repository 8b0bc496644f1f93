package render

import (
	"cmp"
	"image"
	"math"

	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
)

// pictureLimits returns the longest side and the largest area that an adapter can draw, in pixels.
func pictureLimits(adapter rhi.Adapter) (side, area int64) {
	return int64(min(MaxPictureSide, adapter.Limits.TextureSize)), adapter.Limits.StorageRangeBytes / terrain.VisibilityBytes(1, 1, true)
}

func checkPicture(width, height int, adapter rhi.Adapter) error {
	side, area := pictureLimits(adapter)
	return cmp.Or(
		checkLimit("the picture's width", int64(width), 0, side),
		checkLimit("the picture's height", int64(height), 0, side),
		checkLimit("the picture's area in pixels, on this device,", int64(width)*int64(height), 0, area),
	)
}

// FitPicture returns size if the adapter can draw it, and else the largest of the same shape that it can.
func FitPicture(size image.Point, adapter rhi.Adapter) image.Point {
	side, area := pictureLimits(adapter)
	width, height := float64(size.X), float64(size.Y)
	scale := min(float64(side)/max(width, height), math.Sqrt(float64(area)/(width*height)))
	if scale >= 1 {
		return size
	}
	return image.Pt(max(int(width*scale), 1), max(int(height*scale), 1))
}

func (s *Settings) scale() float64 {
	if s.RenderScale > 0 {
		return min(max(s.RenderScale, MinRenderScale), 1)
	}
	return 1
}

// drawnSize returns the size of the visibility buffer. A GPU that takes over may allow less than the first did.
func (c *Config) drawnSize(adapter rhi.Adapter) image.Point {
	side := func(pixels int) int { return int(math.Ceil(float64(pixels)*c.scale() - 1e-6)) }
	return FitPicture(image.Pt(side(c.Width), side(c.Height)), adapter)
}
