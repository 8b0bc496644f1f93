package gpu

import (
	"slices"

	"github.com/yonder/yonder/rhi"
)

// stagingAlignBytes suits a copy of any texel format.
const stagingAlignBytes = 16

// ring hands out the room in the persistently mapped upload buffer. Positions
// rise for ever; an offset is a position modulo the capacity.
type ring struct {
	capacity   int64
	head, tail int64
	marks      []mark
}

// mark says that the ring is free up to a position once a submission has finished.
type mark struct {
	serial rhi.Serial
	head   int64
}

func alignUp(n, to int64) int64 { return (n + to - 1) / to * to }

func (r *ring) take(sizeBytes int64) (offsetBytes int64, ok bool) {
	start := alignUp(r.head, stagingAlignBytes)
	if start%r.capacity+sizeBytes > r.capacity {
		start = alignUp(start, r.capacity)
	}
	if start+sizeBytes-r.tail > r.capacity {
		return 0, false
	}
	r.head = start + sizeBytes
	return start % r.capacity, true
}

func (r *ring) submitted(serial rhi.Serial) { r.marks = append(r.marks, mark{serial, r.head}) }

func (r *ring) release(completed rhi.Serial) {
	done := 0
	for ; done < len(r.marks) && r.marks[done].serial <= completed; done++ {
		r.tail = r.marks[done].head
	}
	r.marks = slices.Delete(r.marks, 0, done)
}

// stage copies data to upload memory that lasts until the frame has finished.
// What the ring cannot hold gets a buffer of its own, so the frame never waits.
func (f *Frame) stage(data []byte) (rhi.Buffer, int64) {
	if offset, ok := f.ring.take(int64(len(data))); ok && f.stagingMemory != nil {
		copy(f.stagingMemory[offset:], data)
		return f.staging.handle, offset
	}
	overflow := f.scope.buffer(rhi.BufferDesc{Label: "staging overflow", SizeBytes: int64(len(data)), Memory: rhi.MemoryUpload})
	defer overflow.Retire()
	copy(overflow.Mapped(), data)
	return overflow.handle, 0
}

// Write copies data into a buffer.
func (f *Frame) Write(dst *Buffer, offsetBytes int64, data []byte) {
	f.order(use{&dst.usage, writes})
	f.copyIn(dst, offsetBytes, data)
}

// WriteApart is Write for ranges that overlap no other that WriteApart has been
// given since the buffer was last read. They need no barriers between them.
func (f *Frame) WriteApart(dst *Buffer, offsetBytes int64, data []byte) {
	f.order(use{&dst.usage, shares})
	f.copyIn(dst, offsetBytes, data)
}

func (f *Frame) copyIn(dst *Buffer, offsetBytes int64, data []byte) {
	if len(data) > 0 {
		src, srcOffset := f.stage(data)
		f.commands.CopyBuffer(dst.handle, offsetBytes, src, srcOffset, int64(len(data)))
	}
}

// WriteTexture copies tightly packed texels into a region. As with WriteApart,
// the regions written between two reads must not overlap.
func (f *Frame) WriteTexture(dst *Texture, region rhi.Region, texels []byte) {
	f.order(use{&dst.usage, shares})
	src, offset := f.stage(texels)
	f.commands.CopyToTexture(dst.handle, region, src, offset)
}

const constantsBytes = 1 << 20

// Constants puts data in device memory for this frame, as a read-only storage or
// uniform buffer. A frame has 1 MiB of them.
func (f *Frame) Constants(data []byte) Binding {
	offset, sizeBytes := f.constantsUsed, alignUp(int64(len(data)), stagingAlignBytes)
	f.constantsUsed = alignUp(offset+sizeBytes, rhi.BindingAlignBytes)
	// No earlier command can have touched this range, so only later ones must wait.
	f.constants.epochs[shares] = f.epoch
	f.copyIn(f.constants, offset, data)
	binding := f.constants.Range(offset, sizeBytes)
	binding.constants = true
	return binding
}
