package gpu

import (
	"cmp"

	"github.com/yonder/yonder/render/internal/spirv"
	"github.com/yonder/yonder/rhi"
)

// Buffer is a buffer that a scope owns.
type Buffer struct {
	usage
	scope     *Scope
	handle    rhi.Buffer
	sizeBytes int64
}

// Buffer makes a buffer in device memory. Its first contents are undefined.
func (s *Scope) Buffer(label string, sizeBytes int64) *Buffer {
	return s.buffer(rhi.BufferDesc{Label: label, SizeBytes: sizeBytes})
}

// BufferOf makes a buffer in device memory that holds data from the next frame on.
func (s *Scope) BufferOf(label string, data []byte) *Buffer {
	b := s.Buffer(label, int64(len(data)))
	s.frame.Write(b, 0, data)
	return b
}

func (s *Scope) buffer(desc rhi.BufferDesc) (b *Buffer) {
	s.mustAllocate(func() (err error) {
		b, err = s.TryBuffer(desc)
		return err
	})
	return b
}

// TryBuffer makes a buffer that the caller can do without: a failure is not sticky.
func (s *Scope) TryBuffer(desc rhi.BufferDesc) (*Buffer, error) {
	handle, err := s.device.NewBuffer(desc)
	if err == nil {
		s.adopt(handle, desc.SizeBytes)
	}
	return &Buffer{scope: s, handle: handle, sizeBytes: desc.SizeBytes}, err
}

// FitBuffer makes *b a buffer of the given size, and reports whether it had to replace it.
func (s *Scope) FitBuffer(b **Buffer, label string, sizeBytes int64) bool {
	if (*b).SizeBytes() == sizeBytes {
		return false
	}
	(*b).Retire()
	*b = s.Buffer(label, sizeBytes)
	return true
}

// SizeBytes returns the buffer's size, or 0 for nil.
func (b *Buffer) SizeBytes() int64 {
	if b == nil {
		return 0
	}
	return b.sizeBytes
}

// Retire frees the buffer once the frames that may use it have finished. It ignores nil.
func (b *Buffer) Retire() {
	if b != nil {
		b.scope.retire(b.handle)
		b.handle = rhi.Buffer{}
	}
}

// Whole binds all of the buffer.
func (b *Buffer) Whole() Binding { return b.Range(0, b.sizeBytes) }

// Range binds part of the buffer, from a multiple of rhi.BindingAlignBytes.
func (b *Buffer) Range(offsetBytes, sizeBytes int64) Binding {
	return Binding{
		raw: b.handle.Range(offsetBytes, sizeBytes), usage: &b.usage, scope: b.scope, kind: spirv.StorageBuffer,
		sizeBytes: cmp.Or(sizeBytes, b.sizeBytes-offsetBytes),
	}
}

// Mapped returns the memory of an upload or readback buffer.
func (b *Buffer) Mapped() []byte { return b.scope.device.Mapped(b.handle) }

// Texture is a texture that a scope owns.
type Texture struct {
	usage
	scope  *Scope
	handle rhi.Texture
	desc   rhi.TextureDesc
}

// Texture makes a texture. Its first contents are undefined.
func (s *Scope) Texture(desc rhi.TextureDesc) (t *Texture) {
	s.mustAllocate(func() (err error) {
		t, err = s.TryTexture(desc)
		return err
	})
	return t
}

// TryTexture makes a texture that the caller can do without: a failure is not sticky.
func (s *Scope) TryTexture(desc rhi.TextureDesc) (*Texture, error) {
	handle, err := s.device.NewTexture(desc)
	if err == nil {
		filled, _ := s.device.Describe(handle)
		s.adopt(handle, filled.SizeBytes())
	}
	return &Texture{scope: s, handle: handle, desc: desc}, err
}

// FitTexture makes *t match desc, and reports whether it had to replace it.
// A pass that calls it every frame for its targets follows any resize.
func (s *Scope) FitTexture(t **Texture, desc rhi.TextureDesc) bool {
	if *t != nil && (*t).desc == desc {
		return false
	}
	(*t).Retire()
	*t = s.Texture(desc)
	return true
}

// Desc returns the descriptor that the texture was made from.
func (t *Texture) Desc() rhi.TextureDesc { return t.desc }

// Retire frees the texture once the frames that may use it have finished. It ignores nil.
func (t *Texture) Retire() {
	if t != nil {
		t.scope.retire(t.handle)
		t.handle = rhi.Texture{}
	}
}

// Sampled binds every mip level for sampling.
func (t *Texture) Sampled(s rhi.Sampler) Binding {
	return Binding{raw: t.handle.Sampled(s), usage: &t.usage, scope: t.scope, kind: spirv.SampledTexture}
}

// SampledMip binds one mip level for sampling.
func (t *Texture) SampledMip(s rhi.Sampler, mip int) Binding {
	return Binding{raw: t.handle.SampledMip(s, mip), usage: &t.usage, scope: t.scope, kind: spirv.SampledTexture}
}

// Storage binds one mip level for loads and stores.
func (t *Texture) Storage(mip int) Binding {
	return Binding{raw: t.handle.Storage(mip), usage: &t.usage, scope: t.scope, kind: spirv.StorageTexture}
}

// Sampler makes a sampler that lasts as long as the scope.
func (s *Scope) Sampler(desc rhi.SamplerDesc) (sampler rhi.Sampler) {
	s.mustAllocate(func() (err error) {
		if sampler, err = s.device.NewSampler(desc); err == nil {
			s.adopt(sampler, 0)
		}
		return err
	})
	return sampler
}

// Binding is what a shader is given at one binding number. The zero value fills a gap.
type Binding struct {
	raw    rhi.Binding
	usage  *usage
	shared bool

	// What a receipt holds against the shader.
	scope     *Scope
	kind      spirv.Kind
	sizeBytes int64
	constants bool
}

// Shared says that this write commutes with other shared writes, as atomics and
// writes to separate ranges do, so that no barrier is needed between them.
func (b Binding) Shared() Binding {
	b.shared = true
	return b
}
