package rhi

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// NewBuffer makes a buffer.
func (d *Device) NewBuffer(desc BufferDesc) (Buffer, error) {
	if desc.SizeBytes <= 0 || desc.Memory > MemoryReadback {
		return Buffer{}, d.misuse(invalid(desc.Label, "a positive size and a known memory", fmt.Sprintf("%+v", desc)))
	}
	h, err := d.create(CallNewBuffer, resource{label: desc.Label, sizeBytes: desc.SizeBytes}, func(r *resource) (err error) {
		r.object, r.mapped, err = d.driver.NewBuffer(desc)
		return err
	})
	return Buffer{h}, err
}

// Mapped returns the memory of an upload or readback buffer, which needs no
// flush and lasts until Destroy, or nil for any other handle.
func (d *Device) Mapped(b Buffer) []byte {
	if r := d.resources.find(b.h); r != nil {
		return r.mapped
	}
	return nil
}

// BufferBytes returns a buffer's size, or 0 for a stale handle.
func (d *Device) BufferBytes(b Buffer) int64 {
	if r := d.resources.find(b.h); r != nil {
		return r.sizeBytes
	}
	return 0
}

// Supports reports whether textures of a format can be used in all the given ways.
func (d *Device) Supports(format Format, usage Usage) bool {
	return format.known() && d.Has(formats[format].needs) && !d.closed && d.driver.Supports(format, usage)
}

// NewTexture makes a texture.
func (d *Device) NewTexture(desc TextureDesc) (Texture, error) {
	desc.Depth, desc.Mips, desc.Usage = cmp.Or(desc.Depth, 1), cmp.Or(desc.Mips, 1), cmp.Or(desc.Usage, UsageSampled)
	if err := d.checkTexture(desc); err != nil {
		return Texture{}, d.misuse(err)
	}
	h, err := d.create(CallNewTexture, resource{label: desc.Label, sizeBytes: desc.SizeBytes(), texture: &desc}, func(r *resource) (err error) {
		r.object, err = d.driver.NewTexture(desc)
		return err
	})
	return Texture{h}, err
}

func (d *Device) checkTexture(desc TextureDesc) error {
	limits := d.adapter.Limits
	maxSide, maxDepth, longest := limits.TextureSize, 1, max(desc.Width, desc.Height)
	switch desc.Kind {
	case Texture2DArray:
		maxDepth = limits.TextureLayers
	case Texture3D:
		maxSide, maxDepth, longest = limits.TextureSize3D, limits.TextureSize3D, max(longest, desc.Depth)
	}
	size := fmt.Sprintf("%d×%d×%d", desc.Width, desc.Height, desc.Depth)
	switch {
	case d.Err() != nil:
		return d.Err()
	case !desc.Format.known() || desc.Kind > Texture3D || min(desc.Width, desc.Height, desc.Depth) < 1:
		return invalid(desc.Label, "a format, a known kind and a positive size", fmt.Sprintf("%v of %s", desc.Format, size))
	case desc.Mips < 1 || desc.Mips > bits.Len(uint(longest)):
		return invalid(desc.Label, fmt.Sprintf("1 to %d mip levels", bits.Len(uint(longest))), fmt.Sprint(desc.Mips))
	case desc.Usage&UsageTarget != 0 && desc.Kind != Texture2D:
		return invalid(desc.Label, "a target to be a 2D texture", size)
	case max(desc.Width, desc.Height) > maxSide || desc.Depth > maxDepth:
		return &Error{Code: CodeUnsupported, Resource: desc.Label, Got: size + " is too large", Hint: "choose a smaller size",
			Expected: fmt.Sprintf("a texture of at most %d×%d×%d", maxSide, maxSide, maxDepth)}
	case !d.Supports(desc.Format, desc.Usage):
		return &Error{Code: CodeUnsupported, Resource: desc.Label, Got: desc.Format.String() + " is not available", Hint: "choose a plainer format",
			Expected: "a format that " + d.adapter.Name + " can use in that way"}
	}
	return nil
}

// Describe returns a texture's descriptor with its defaults filled in, or false for a stale handle.
func (d *Device) Describe(t Texture) (TextureDesc, bool) {
	if r := d.resources.find(t.h); r != nil {
		return *r.texture, true
	}
	return TextureDesc{}, false
}

// NewSampler makes a sampler.
func (d *Device) NewSampler(desc SamplerDesc) (Sampler, error) {
	if max(desc.Mag, desc.Min, desc.Mip) > Linear || desc.Wrap > Repeat || desc.Anisotropy < 0 || desc.Anisotropy > 16 {
		return Sampler{}, d.misuse(invalid(desc.Label, "known filters and an anisotropy up to 16", fmt.Sprintf("%+v", desc)))
	}
	if !d.Has(FeatureAnisotropy) {
		desc.Anisotropy = 0
	}
	h, err := d.create(CallNewSampler, resource{label: desc.Label}, func(r *resource) (err error) {
		r.object, err = d.driver.NewSampler(desc)
		return err
	})
	return Sampler{h}, err
}

// NewPipeline compiles a pipeline. It trusts the shaders to match the descriptor.
func (d *Device) NewPipeline(desc PipelineDesc) (Pipeline, error) {
	if err := checkPipeline(desc); err != nil {
		return Pipeline{}, d.misuse(err)
	}
	desc.Bindings = slices.Clone(desc.Bindings)
	h, err := d.create(CallNewPipeline, resource{label: desc.Label, pipeline: &desc}, func(r *resource) (err error) {
		r.object, err = d.driver.NewPipeline(desc)
		return err
	})
	return Pipeline{h}, err
}

const maxVertexInputs = 16

func checkPipeline(desc PipelineDesc) error {
	const spirvMagic, spirvHeaderBytes = 0x07230203, 20
	for _, code := range [][]byte{desc.Compute, desc.Vertex, desc.Fragment} {
		if code != nil && (len(code) < spirvHeaderBytes || len(code)%4 != 0 || binary.LittleEndian.Uint32(code) != spirvMagic) {
			return invalid(desc.Label, "SPIR-V", fmt.Sprintf("%d bytes of something else", len(code)))
		}
	}
	unknownKind := func(k BindingKind) bool { return k > StorageTexture }
	outsideVertex := func(in VertexInput) bool {
		return !in.Format.known() || in.OffsetBytes < 0 || in.OffsetBytes+in.Format.TexelBytes() > desc.VertexStrideBytes
	}
	switch {
	case (desc.Compute == nil) == (desc.Vertex == nil) || desc.Compute != nil && desc.Fragment != nil:
		return invalid(desc.Label, "a compute shader alone, or a vertex shader", "neither or both")
	case len(desc.Bindings) > MaxBindings || slices.ContainsFunc(desc.Bindings, unknownKind):
		return invalid(desc.Label, fmt.Sprintf("at most %d bindings of known kinds", MaxBindings), fmt.Sprint(len(desc.Bindings)))
	case desc.PushBytes < 0 || desc.PushBytes > MaxPushBytes || desc.PushBytes%4 != 0:
		return invalid(desc.Label, fmt.Sprintf("whole words of push constants, at most %d bytes", MaxPushBytes), fmt.Sprint(desc.PushBytes))
	case len(desc.VertexInputs) > maxVertexInputs || slices.ContainsFunc(desc.VertexInputs, outsideVertex):
		return invalid(desc.Label, fmt.Sprintf("at most %d vertex inputs, within the stride", maxVertexInputs), fmt.Sprint(desc.VertexInputs))
	case desc.Colour >= D32 || desc.Depth != FormatNone && desc.Depth != D32:
		return invalid(desc.Label, "a colour format and a depth format", fmt.Sprintf("%v and %v", desc.Colour, desc.Depth))
	case desc.Cull > CullFront || desc.DepthTest > CompareEqual || desc.Blend > BlendAlpha:
		return invalid(desc.Label, "known cull, depth and blend modes", "others")
	}
	return nil
}

func (d *Device) create(call Call, r resource, build func(*resource) error) (handle, error) {
	err := d.enter(call)
	if err == nil {
		err = d.leave(build(&r))
	}
	if shared, failed := errors.AsType[*Error](err); failed {
		own := *shared
		own.Call, own.Resource = call, r.label
		return 0, &own
	}
	d.adding.Lock()
	defer d.adding.Unlock()
	d.count(r, +1)
	return d.resources.add(r), nil
}

func (d *Device) count(r resource, sign int64) {
	d.instance.resources.Add(sign)
	d.stats.Resources += int(sign)
	switch {
	case r.texture != nil:
		d.stats.TextureBytes += sign * r.sizeBytes
	case r.mapped != nil:
		d.stats.MappedBytes += sign * r.sizeBytes
	default:
		d.stats.BufferBytes += sign * r.sizeBytes
	}
}

// Destroy frees a resource, and ignores a zero handle. A second Destroy, or one
// before the last submission that used the resource has completed, is counted
// as a validation error and does no harm.
func (d *Device) Destroy(r Resource) {
	h := r.handle()
	if h == 0 {
		return
	}
	found := d.resources.find(h)
	if found == nil {
		_ = d.misuse(staleError(h))
		return
	}
	if found.lastUse > d.completed && found.lastUse > d.Completed() {
		_ = d.misuse(invalid(found.label, fmt.Sprintf("submission %d to complete before Destroy", found.lastUse), "a use after free"))
	}
	d.release(*found)
}

func (d *Device) release(r resource) {
	d.resources.remove(r.self)
	d.count(r, -1)
	if r.lastUse > d.completed {
		d.doomed = append(d.doomed, r)
	} else {
		d.driver.Destroy(r.object)
	}
}
