package gpu

import (
	"github.com/yonder/yonder/rhi"
)

// BeginDepthDrawing starts a render pass over a corner of its targets, whose depths start at 0.
// The colour target may be nil. It is not cleared, as the depths say which of its pixels were drawn.
func (f *Frame) BeginDepthDrawing(colour, depth *Texture, width, height int) Drawing {
	pass := rhi.PassDesc{Depth: depth.handle, ClearDepth: true, Width: width, Height: height}
	if colour != nil {
		pass.Colour = colour.handle
	}
	f.barrier()
	f.commands.BeginPass(pass)
	return Drawing{f}
}
