package gpu

import "github.com/yonder/yonder/rhi"

// Drawing is an open render pass. No barrier may stand inside one, so it starts
// and ends with one, and its draws must not depend on each other.
type Drawing struct{ f *Frame }

// BeginDrawing starts a render pass that adds to target. With no target,
// fragments can only write to buffers.
func (f *Frame) BeginDrawing(target *Texture, width, height int) Drawing {
	pass := rhi.PassDesc{Width: width, Height: height}
	if target != nil {
		pass.Colour = target.handle
	}
	f.barrier()
	f.commands.BeginPass(pass)
	return Drawing{f}
}

// End ends the pass.
func (d Drawing) End() {
	d.f.commands.EndPass()
	d.f.barrier()
}

// Bind chooses the pipeline and its bindings for the draws that follow.
func (d Drawing) Bind(p *Pipeline, push []byte, bindings ...Binding) { d.f.bind(p, push, bindings) }

// Vertices feeds the vertex inputs.
func (d Drawing) Vertices(b *Buffer) { d.f.commands.VertexBuffer(b.handle, 0) }

// Indices feeds 16-bit indices.
func (d Drawing) Indices(b *Buffer) { d.f.commands.IndexBuffer(b.handle, 0, rhi.Index16) }

// Scissor confines the following draws to a rectangle.
func (d Drawing) Scissor(x, y, width, height int) { d.f.commands.Scissor(x, y, width, height) }

// Draw draws indexed triangles.
func (d Drawing) Draw(args rhi.DrawIndexedArgs) {
	if d.f.refusal == nil {
		d.f.commands.DrawIndexed(args)
	}
}

// DrawList makes the indexed draws listed in a buffer. If count is not nil it
// holds their number, and draws is the most that there can be.
func (d Drawing) DrawList(list *Buffer, offsetBytes int64, draws int, count *Buffer, countOffsetBytes int64) {
	from := rhi.Indirect{Args: list.handle, ArgsOffsetBytes: offsetBytes, Draws: draws}
	if count != nil {
		from.Count, from.CountOffsetBytes = count.handle, countOffsetBytes
	}
	if d.f.refusal == nil {
		d.f.commands.DrawIndexedIndirect(from)
	}
}
