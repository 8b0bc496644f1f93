package rhi

import (
	"sync/atomic"

	"github.com/yonder/yonder/rhi/internal/op"
)

// handle is a slot in the low word and a generation in the high word.
type handle uint64

// generations is shared by all devices, so that a handle from one never matches on another.
var generations atomic.Uint32

func (h handle) slot() int         { return int(uint32(h)) }
func (h handle) object() op.Object { return op.Object(h) }

// Buffer names a GPU buffer. The zero value names none.
type Buffer struct{ h handle }

// Texture names a texture. The zero value names none.
type Texture struct{ h handle }

// Sampler names a sampler. The zero value names none.
type Sampler struct{ h handle }

// Pipeline names a compute or graphics pipeline. The zero value names none.
type Pipeline struct{ h handle }

// Resource is a Buffer, Texture, Sampler or Pipeline.
type Resource interface{ handle() handle }

func (b Buffer) handle() handle   { return b.h }
func (t Texture) handle() handle  { return t.h }
func (s Sampler) handle() handle  { return s.h }
func (p Pipeline) handle() handle { return p.h }

// Binding is what a pipeline is given at one binding number. The zero value
// fills a gap.
type Binding struct{ b op.Binding }

// Whole binds all of the buffer.
func (b Buffer) Whole() Binding { return b.Range(0, 0) }

// Range binds part of the buffer. The offset is a multiple of
// BindingAlignBytes, and a size of zero reaches to the end.
func (b Buffer) Range(offsetBytes, sizeBytes int64) Binding {
	return Binding{op.Binding{Buffer: b.h.object(), OffsetBytes: offsetBytes, SizeBytes: sizeBytes}}
}

// Sampled binds every mip level for sampling.
func (t Texture) Sampled(s Sampler) Binding { return t.SampledMip(s, op.AllMips) }

// SampledMip binds one mip level for sampling; the shader sees it as level 0.
func (t Texture) SampledMip(s Sampler, mip int) Binding {
	return Binding{op.Binding{Texture: t.h.object(), Sampler: s.h.object(), Mip: int64(mip)}}
}

// Storage binds one mip level for loads and stores.
func (t Texture) Storage(mip int) Binding { return t.SampledMip(Sampler{}, mip) }

// Buffer returns the bound buffer, or none.
func (b Binding) Buffer() Buffer { return Buffer{handle(b.b.Buffer)} }

// Texture returns the bound texture, or none.
func (b Binding) Texture() Texture { return Texture{handle(b.b.Texture)} }

// resource is what a device knows of one live handle.
type resource struct {
	self      handle
	label     string
	object    op.Object
	sizeBytes int64
	lastUse   Serial
	mapped    []byte
	texture   *TextureDesc
	pipeline  *PipelineDesc
}

// table holds a device's resources by slot.
type table struct {
	slots []resource
	free  []int
}

func (t *table) add(r resource) handle {
	slot := len(t.slots)
	if last := len(t.free) - 1; last >= 0 {
		slot, t.free = t.free[last], t.free[:last]
	} else {
		t.slots = append(t.slots, resource{})
	}
	r.self = handle(generations.Add(1))<<32 | handle(slot)
	t.slots[slot] = r
	return r.self
}

// find returns nil for a stale handle.
func (t *table) find(h handle) *resource {
	if h == 0 || h.slot() >= len(t.slots) || t.slots[h.slot()].self != h {
		return nil
	}
	return &t.slots[h.slot()]
}

func (t *table) remove(h handle) {
	t.slots[h.slot()] = resource{}
	t.free = append(t.free, h.slot())
}

func staleError(h handle) error {
	got := "one that was destroyed or belongs to another device"
	if h == 0 {
		got = "the zero handle"
	}
	return &Error{Code: CodeStaleHandle, Expected: "a live handle", Got: got, Hint: "make the resource again on this device"}
}
