package render

import (
	"image"
	"image/color"
	"math"

	"github.com/yonder/yonder/world"
)

// Icon draws a block as an inventory shows it, on the CPU.
func (p *TexturePack) Icon(block world.Block, sizePixels int) *image.NRGBA {
	return p.set().Icon(block, sizePixels)
}

// TopColour returns a cell's colour on a map: the mean of its top, unlit.
func (p *TexturePack) TopColour(cell world.Cell) color.NRGBA {
	mean := p.set().MeanColour(cell.Block(), world.Up, cell.Tint())
	encode := func(linear float32) uint8 { return uint8(255 * math.Pow(float64(min(linear, 1)), 1/2.2)) }
	return color.NRGBA{encode(mean[0]), encode(mean[1]), encode(mean[2]), 255}
}
