package rhi

import (
	"fmt"

	"github.com/yonder/yonder/rhi/internal/op"
)

// checker turns a recorded list into one that a backend can trust: handles
// become objects, defaults are filled in, and every rule has been checked. It
// keeps the first error, so that each rule is one line.
type checker struct {
	device *Device
	out    op.List
	used   []*resource
	err    error
	listState
}

// listState is what earlier commands of a list have set up.
type listState struct {
	pipeline      *PipelineDesc
	pushed        bool
	inPass        bool
	colour, depth Format
	passSize      [2]uint32
	hasVertices   bool
	indices       int64 // How many the index buffer holds.
	presents      bool
}

// nothing stands in for a stale handle, so that checks after the first error need no nil tests.
var nothing = resource{texture: &TextureDesc{}, pipeline: &PipelineDesc{}}

func (c *checker) resolve(d *Device, in *op.List) (*op.List, error) {
	c.device, c.used, c.err, c.listState = d, c.used[:0], nil, listState{}
	c.out = op.List{Commands: c.out.Commands[:0], Bindings: append(c.out.Bindings[:0], in.Bindings...), Push: in.Push}
	if d.Has(FeatureTimestamps) {
		c.out.Timestamps = in.Timestamps
	}
	c.require(in.Timestamps <= MaxTimestamps, "", "at most MaxTimestamps timestamps")
	for i := 0; i < len(in.Commands) && c.err == nil; i++ {
		if in.Commands[i].Kind != op.Timestamp || c.out.Timestamps > 0 {
			c.out.Commands = append(c.out.Commands, in.Commands[i])
			c.command(&c.out.Commands[len(c.out.Commands)-1])
		}
	}
	c.require(!c.inPass, "", "EndPass before the end of the list")
	return &c.out, c.err
}

func (c *checker) require(holds bool, resource, expected string) {
	if !holds && c.err == nil {
		c.err = invalid(resource, expected, fmt.Sprintf("otherwise at command %d", len(c.out.Commands)))
	}
}

// use replaces a handle by its object.
func (c *checker) use(object *op.Object) *resource {
	r := c.device.resources.find(handle(*object))
	if r == nil {
		if c.err == nil {
			c.err = staleError(handle(*object))
		}
		return &nothing
	}
	*object = r.object
	c.used = append(c.used, r)
	return r
}

// span checks a range of a buffer.
func (c *checker) span(r *resource, offsetBytes, sizeBytes, alignBytes int64) {
	if c.err == nil && (offsetBytes < 0 || sizeBytes < 0 || sizeBytes > r.sizeBytes-offsetBytes || offsetBytes%alignBytes != 0) {
		c.err = invalid(r.label, fmt.Sprintf("a range within %d bytes, at a multiple of %d", r.sizeBytes, alignBytes),
			fmt.Sprintf("an overrun or misalignment: %d bytes at %d", sizeBytes, offsetBytes))
	}
}

func (c *checker) command(cmd *op.Command) {
	switch cmd.Kind {
	case op.Barrier, op.CopyBuffer, op.FillBuffer, op.CopyToTexture, op.CopyFromTexture, op.ClearTexture, op.Present:
		c.require(!c.inPass, "", "barriers, copies, clears and presents outside a pass")
		c.transfer(cmd)
	case op.Bind:
		c.bind(cmd)
	case op.Push:
		c.require(c.pipeline != nil, "", "Bind before Push")
		if c.pushed = c.pipeline != nil; c.pushed {
			c.require(int(cmd.Args[1]) == c.pipeline.PushBytes, c.pipeline.Label, "as many bytes pushed as the pipeline declares")
		}
	case op.Dispatch, op.DispatchIndirect:
		c.dispatch(cmd)
	case op.BeginPass:
		c.beginPass(cmd)
	case op.EndPass:
		c.require(c.inPass, "", "BeginPass before EndPass")
		c.inPass, c.pipeline = false, nil
	case op.Scissor:
		c.require(c.inPass, "", "Scissor inside a pass")
		for axis, size := range c.passSize {
			cmd.Args[axis] = min(cmd.Args[axis], size)
			cmd.Args[2+axis] = min(cmd.Args[2+axis], size-cmd.Args[axis])
		}
	case op.VertexBuffer:
		c.span(c.use(&cmd.Objects[0]), cmd.Bytes[0], 1, 4)
		c.hasVertices = true
	case op.IndexBuffer:
		r, indexBytes := c.use(&cmd.Objects[0]), max(int64(cmd.Args[0]), 1)
		c.require(indexBytes == int64(Index16) || indexBytes == int64(Index32), r.label, "Index16 or Index32")
		c.span(r, cmd.Bytes[0], indexBytes, indexBytes)
		c.indices = (r.sizeBytes - cmd.Bytes[0]) / indexBytes
	case op.Draw, op.DrawIndexed, op.DrawIndirect, op.DrawIndexedIndirect:
		c.draw(cmd)
	}
}

func (c *checker) transfer(cmd *op.Command) {
	if cmd.Kind == op.Barrier {
		return
	}
	target, sizeBytes := c.use(&cmd.Objects[0]), &cmd.Bytes[2]
	switch cmd.Kind {
	case op.CopyBuffer:
		source, apart := c.use(&cmd.Objects[1]), cmd.Bytes[0]-cmd.Bytes[1]
		c.span(target, cmd.Bytes[0], *sizeBytes, 1)
		c.span(source, cmd.Bytes[1], *sizeBytes, 1)
		c.require(source != target || max(apart, -apart) >= *sizeBytes, target.label, "a copy between ranges that do not overlap")
	case op.FillBuffer:
		if *sizeBytes == 0 {
			*sizeBytes = (target.sizeBytes - cmd.Bytes[0]) &^ 3
		}
		c.span(target, cmd.Bytes[0], *sizeBytes, 4)
		c.require(*sizeBytes%4 == 0, target.label, "a fill of whole words")
	case op.CopyToTexture, op.CopyFromTexture:
		texelBytes := int64(target.texture.Format.TexelBytes())
		*sizeBytes = c.region(target, cmd) * texelBytes
		c.span(c.use(&cmd.Objects[1]), cmd.Bytes[1], *sizeBytes, texelBytes)
	case op.Present:
		c.require(!c.presents, target.label, "one Present in a list")
		c.require(target.texture.Format == RGBA8 && target.texture.Kind == Texture2D, target.label, "a 2D RGBA8 texture to present")
		c.listState = listState{presents: true}
	}
}

// region completes a copy's box and returns how many texels it holds.
func (c *checker) region(r *resource, cmd *op.Command) int64 {
	mip := int(cmd.Args[0])
	c.require(mip < r.texture.Mips, r.label, "a mip level that the texture has")
	width, height, depth := r.texture.MipSize(mip)
	texels := int64(1)
	for axis, side := range [3]int{width, height, depth} {
		room, size := int64(side)-int64(cmd.Args[1+axis]), &cmd.Args[4+axis]
		if *size == 0 {
			*size = uint32(room)
		}
		c.require(room > 0 && int64(*size) <= room, r.label, "a region within the texture")
		texels *= int64(*size)
	}
	return texels
}

func (c *checker) bind(cmd *op.Command) {
	p := c.use(&cmd.Objects[0]).pipeline
	c.pipeline, c.pushed = p, p.PushBytes == 0
	c.require(c.inPass == (p.Compute == nil), p.Label, "a graphics pipeline inside a pass, or a compute pipeline outside one")
	c.require(!c.inPass || p.Colour == c.colour && p.Depth == c.depth, p.Label, "the pipeline's formats to be the pass's")
	bindings := c.out.Bindings[cmd.Args[0]:][:cmd.Args[1]]
	if len(bindings) < len(p.Bindings) && c.err == nil {
		c.err = invalid(p.Label, fmt.Sprintf("%d bindings", len(p.Bindings)), fmt.Sprint(len(bindings)))
	}
	// A compiler may strip the last bindings of a shader, so extra ones are gaps too.
	cmd.Args[1] = uint32(len(p.Bindings))
	clear(bindings[min(len(p.Bindings), len(bindings)):])
	for i := 0; i < len(p.Bindings) && c.err == nil; i++ {
		if c.binding(p.Bindings[i], &bindings[i]); c.err != nil {
			c.err = fmt.Errorf("binding %d of %s, a %v: %w", i, p.Label, p.Bindings[i], c.err)
		}
	}
}

func (c *checker) binding(kind BindingKind, b *op.Binding) {
	switch kind {
	case Unused:
		*b = op.Binding{}
	case UniformBuffer, StorageBuffer:
		c.require(b.Texture == 0, "", "a buffer")
		r, limitBytes := c.use(&b.Buffer), c.device.adapter.Limits.StorageRangeBytes
		if kind == UniformBuffer {
			limitBytes = c.device.adapter.Limits.UniformRangeBytes
		}
		if b.SizeBytes == 0 {
			b.SizeBytes = r.sizeBytes - b.OffsetBytes
		}
		c.span(r, b.OffsetBytes, b.SizeBytes, BindingAlignBytes)
		c.require(b.SizeBytes > 0 && b.SizeBytes <= limitBytes, r.label, "a range within the adapter's limit")
	case SampledTexture, StorageTexture:
		c.require(b.Buffer == 0, "", "a texture")
		r, usage, leastMip := c.use(&b.Texture), UsageStorage, int64(0)
		if kind == SampledTexture {
			c.use(&b.Sampler)
			usage, leastMip = UsageSampled, op.AllMips
		} else {
			b.Sampler = 0
		}
		c.require(r.texture.Usage&usage != 0, r.label, "a texture made for that usage")
		c.require(b.Mip >= leastMip && b.Mip < int64(r.texture.Mips), r.label, "a mip level that the texture has")
	}
}

// ready checks that a dispatch or draw has all that it needs from Bind and Push.
func (c *checker) ready(inPass bool) bool {
	c.require(c.inPass == inPass, "", "draws inside a pass and dispatches outside one")
	c.require(c.pipeline != nil, "", "Bind before a dispatch or draw")
	if c.err == nil {
		c.require(c.pushed, c.pipeline.Label, "Push after Bind")
	}
	return c.err == nil
}

func (c *checker) dispatch(cmd *op.Command) {
	if !c.ready(false) {
		return
	}
	if cmd.Kind == op.DispatchIndirect {
		c.span(c.use(&cmd.Objects[0]), cmd.Bytes[0], 12, 4)
	}
	for axis, limit := range c.device.adapter.Limits.Workgroups {
		c.require(int(cmd.Args[axis]) <= limit, c.pipeline.Label, "a grid within the adapter's limit")
	}
}

func (c *checker) beginPass(cmd *op.Command) {
	c.require(!c.inPass, "", "EndPass before another BeginPass")
	c.inPass, c.pipeline = true, nil
	c.colour, c.depth = c.attachment(cmd, 0), c.attachment(cmd, 1)
	c.passSize = [2]uint32(cmd.Args[:2])
	c.require(c.colour != D32 && (c.depth == FormatNone || c.depth == D32), "", "a colour and a depth attachment")
	c.require(min(cmd.Args[0], cmd.Args[1]) > 0 && int(max(cmd.Args[0], cmd.Args[1])) <= c.device.adapter.Limits.TextureSize,
		"", "a pass with a size within the adapter's limit")
}

func (c *checker) attachment(cmd *op.Command, which int) Format {
	if cmd.Objects[which] == 0 {
		return FormatNone
	}
	r := c.use(&cmd.Objects[which])
	if cmd.Args[0] == 0 && cmd.Args[1] == 0 {
		cmd.Args[0], cmd.Args[1] = uint32(r.texture.Width), uint32(r.texture.Height)
	}
	c.require(r.texture.Usage&UsageTarget != 0, r.label, "an attachment made with UsageTarget")
	c.require(int(cmd.Args[0]) <= r.texture.Width && int(cmd.Args[1]) <= r.texture.Height, r.label, "an attachment as large as its pass")
	return r.texture.Format
}

func (c *checker) draw(cmd *op.Command) {
	if !c.ready(true) {
		return
	}
	label := c.pipeline.Label
	c.require(c.hasVertices || len(c.pipeline.VertexInputs) == 0, label, "VertexBuffer before the draw")
	switch cmd.Kind {
	case op.Draw:
		return
	case op.DrawIndexed:
		c.require(c.indices > 0 && int64(cmd.Args[0])+int64(cmd.Args[2]) <= c.indices, label, "indices within an index buffer")
		return
	case op.DrawIndexedIndirect:
		c.require(c.indices > 0, label, "IndexBuffer before the draw")
	}
	c.span(c.use(&cmd.Objects[0]), cmd.Bytes[0], cmd.Bytes[2], 4)
	if cmd.Objects[1] != 0 {
		c.require(c.device.Has(FeatureIndirectCount), label, "a count buffer only with FeatureIndirectCount")
		c.span(c.use(&cmd.Objects[1]), cmd.Bytes[1], 4, 4)
	}
}
