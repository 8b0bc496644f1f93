package rhi

import (
	"math"
	"unsafe"

	"github.com/yonder/yonder/rhi/internal/op"
)

// Commands is a reusable list of GPU work. The zero value is empty. Recording
// copies its arguments, checks nothing and, once the list has grown, allocates
// nothing; [Device.Submit] reports any mistake.
type Commands struct{ list op.List }

// Bytes views a value, such as a struct of push constants, as bytes.
func Bytes[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// SliceBytes views a slice as bytes.
func SliceBytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

// Reset empties the list and keeps its memory. It may follow Submit at once.
func (c *Commands) Reset() {
	c.list = op.List{Commands: c.list.Commands[:0], Bindings: c.list.Bindings[:0], Push: c.list.Push[:0]}
}

func (c *Commands) add(kind op.Kind, first, second handle, args ...uint32) *op.Command {
	c.list.Commands = append(c.list.Commands, op.Command{Kind: kind, Objects: [2]op.Object{first.object(), second.object()}})
	command := &c.list.Commands[len(c.list.Commands)-1]
	copy(command.Args[:], args)
	return command
}

// Barrier makes everything before it, in this and earlier submissions, finish
// and become visible to everything after it. It is not allowed inside a pass.
func (c *Commands) Barrier() { c.add(op.Barrier, 0, 0) }

// CopyBuffer copies between ranges that do not overlap.
func (c *Commands) CopyBuffer(dst Buffer, dstOffsetBytes int64, src Buffer, srcOffsetBytes, sizeBytes int64) {
	c.add(op.CopyBuffer, dst.h, src.h).Bytes = [3]int64{dstOffsetBytes, srcOffsetBytes, sizeBytes}
}

// FillBuffer repeats a word. The offset and size are multiples of 4, and a
// size of zero reaches to the end.
func (c *Commands) FillBuffer(dst Buffer, offsetBytes, sizeBytes int64, word uint32) {
	c.add(op.FillBuffer, dst.h, 0, word).Bytes = [3]int64{offsetBytes, 0, sizeBytes}
}

// CopyToTexture copies tightly packed texels. The offset is a multiple of the texel size.
func (c *Commands) CopyToTexture(dst Texture, region Region, src Buffer, srcOffsetBytes int64) {
	c.copyTexels(op.CopyToTexture, dst, region, src, srcOffsetBytes)
}

// CopyFromTexture is the reverse of CopyToTexture.
func (c *Commands) CopyFromTexture(dst Buffer, dstOffsetBytes int64, src Texture, region Region) {
	c.copyTexels(op.CopyFromTexture, src, region, dst, dstOffsetBytes)
}

func (c *Commands) copyTexels(kind op.Kind, t Texture, r Region, b Buffer, offsetBytes int64) {
	c.add(kind, t.h, b.h, uint32(r.Mip), uint32(r.X), uint32(r.Y), uint32(r.Z),
		uint32(r.Width), uint32(r.Height), uint32(r.Depth)).Bytes[1] = offsetBytes
}

// ClearTexture sets every texel of every mip level. An integer format takes
// the value's bits, and a depth format its first channel.
func (c *Commands) ClearTexture(t Texture, value [4]float32) {
	bits := channelBits(value)
	c.add(op.ClearTexture, t.h, 0, bits[:]...)
}

func channelBits(value [4]float32) (bits [4]uint32) {
	for i, channel := range value {
		bits[i] = math.Float32bits(channel)
	}
	return bits
}

// Bind chooses the pipeline and its bindings, in binding order, for the
// dispatches or draws that follow. A graphics pipeline is bound inside its
// pass, and a compute pipeline outside any.
func (c *Commands) Bind(p Pipeline, bindings ...Binding) {
	c.add(op.Bind, p.h, 0, uint32(len(c.list.Bindings)), uint32(len(bindings)))
	for _, binding := range bindings {
		c.list.Bindings = append(c.list.Bindings, binding.b)
	}
}

// Push sets the bound pipeline's push constants; see [Bytes]. It follows each
// Bind of a pipeline that has any, and may be repeated between draws.
func (c *Commands) Push(data []byte) {
	if len(data) > 0 {
		c.add(op.Push, 0, 0, uint32(len(c.list.Push)), uint32(len(data)))
		c.list.Push = append(c.list.Push, data...)
	}
}

// Dispatch runs the bound compute pipeline on a grid of workgroups.
func (c *Commands) Dispatch(x, y, z int) { c.add(op.Dispatch, 0, 0, uint32(x), uint32(y), uint32(z)) }

// DispatchIndirect reads the grid as three uint32s.
func (c *Commands) DispatchIndirect(args Buffer, offsetBytes int64) {
	c.add(op.DispatchIndirect, args.h, 0).Bytes[0] = offsetBytes
}

// BeginPass starts a render pass.
func (c *Commands) BeginPass(p PassDesc) {
	colour := channelBits(p.ColourValue)
	c.add(op.BeginPass, p.Colour.h, p.Depth.h, uint32(p.Width), uint32(p.Height), flag(p.ClearColour), flag(p.ClearDepth),
		colour[0], colour[1], colour[2], colour[3], math.Float32bits(p.DepthValue))
}

func flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

// EndPass ends the render pass.
func (c *Commands) EndPass() { c.add(op.EndPass, 0, 0) }

// Scissor confines the following draws to a rectangle, which is clipped to the pass.
func (c *Commands) Scissor(x, y, width, height int) {
	left, top := max(x, 0), max(y, 0)
	c.add(op.Scissor, 0, 0, uint32(left), uint32(top), uint32(max(x+width-left, 0)), uint32(max(y+height-top, 0)))
}

// VertexBuffer feeds the vertex inputs of the following draws.
func (c *Commands) VertexBuffer(b Buffer, offsetBytes int64) {
	c.add(op.VertexBuffer, b.h, 0).Bytes[0] = offsetBytes
}

// IndexBuffer feeds the following indexed draws.
func (c *Commands) IndexBuffer(b Buffer, offsetBytes int64, index IndexType) {
	c.add(op.IndexBuffer, b.h, 0, uint32(index)).Bytes[0] = offsetBytes
}

// Draw draws triangles. Zero instances means 1.
func (c *Commands) Draw(a DrawArgs) {
	c.add(op.Draw, 0, 0, a.Vertices, max(a.Instances, 1), a.FirstVertex, a.FirstInstance)
}

// DrawIndexed draws triangles through the index buffer. Zero instances means 1.
func (c *Commands) DrawIndexed(a DrawIndexedArgs) {
	c.add(op.DrawIndexed, 0, 0, a.Indices, max(a.Instances, 1), a.FirstIndex, uint32(a.VertexOffset), a.FirstInstance)
}

// DrawIndirect reads DrawArgs from a buffer.
func (c *Commands) DrawIndirect(from Indirect) {
	c.drawIndirect(op.DrawIndirect, from, unsafe.Sizeof(DrawArgs{}))
}

// DrawIndexedIndirect reads DrawIndexedArgs from a buffer.
func (c *Commands) DrawIndexedIndirect(from Indirect) {
	c.drawIndirect(op.DrawIndexedIndirect, from, unsafe.Sizeof(DrawIndexedArgs{}))
}

func (c *Commands) drawIndirect(kind op.Kind, from Indirect, strideBytes uintptr) {
	c.add(kind, from.Args.h, from.Count.h, uint32(from.Draws)).Bytes =
		[3]int64{from.ArgsOffsetBytes, from.CountOffsetBytes, int64(from.Draws) * int64(strideBytes)}
}

// Timestamp notes when all earlier commands have finished, and returns its
// index in what [Device.Timestamps] gives. It does nothing without FeatureTimestamps.
func (c *Commands) Timestamp() int {
	c.add(op.Timestamp, 0, 0, uint32(c.list.Timestamps))
	c.list.Timestamps++
	return c.list.Timestamps - 1
}

// Present shows an RGBA8 texture, already sRGB-encoded, in the window, scaled
// to fit. It brings its own barrier, unbinds everything and may come once in a
// list. The swapchain follows the window's size by itself, and a minimised
// window is skipped.
func (c *Commands) Present(t Texture) { c.add(op.Present, t.h, 0) }
