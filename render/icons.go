package render

import (
	"image"
	"image/color"
	"math"

	"github.com/yonder/yonder/world"
)

// Icon draws a block as an inventory shows it, on the CPU. Its size is held within 0 to 4,096 pixels.
func (p *TexturePack) Icon(block world.Block, sizePixels int) *image.NRGBA {
	return p.set().Icon(inTable(block), min(max(sizePixels, 0), 4096))
}

// TopColour returns a cell's colour on a map: the mean of its top, unlit.
func (p *TexturePack) TopColour(cell world.Cell) color.NRGBA {
	mean := p.set().MeanColour(inTable(cell.Exact()), world.Up, cell.Tint())
	encode := func(linear float32) uint8 { return uint8(255 * math.Pow(float64(min(linear, 1)), 1/2.2)) }
	return color.NRGBA{encode(mean[0]), encode(mean[1]), encode(mean[2]), 255}
}

// inTable returns air for a value beyond the block table, as Block.Info does.
func inTable(block world.Block) world.Block {
	if int(block) >= world.LookCount() {
		return world.Air
	}
	return block
}
