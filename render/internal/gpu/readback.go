package gpu

import (
	"slices"

	"github.com/yonder/yonder/rhi"
)

// Readback brings a buffer's contents to the CPU a few frames late, with no wait.
type Readback struct {
	slots [FramesInFlight + 2]struct {
		buffer *Buffer
		serial rhi.Serial
	}
	next int
}

// ReadbackBuffer makes a buffer that the CPU can read, through Mapped, once a copy into it has finished.
func (s *Scope) ReadbackBuffer(label string, sizeBytes int64) *Buffer {
	return s.buffer(rhi.BufferDesc{Label: label, SizeBytes: sizeBytes, Memory: rhi.MemoryReadback})
}

// Readback makes a readback of the given size.
func (s *Scope) Readback(label string, sizeBytes int64) *Readback {
	r := &Readback{}
	for i := range r.slots {
		r.slots[i].buffer = s.ReadbackBuffer(label, sizeBytes)
	}
	return r
}

// Request copies the start of src. It may be called once a frame.
func (r *Readback) Request(f *Frame, src *Buffer) {
	slot := &r.slots[r.next]
	r.next = (r.next + 1) % len(r.slots)
	slot.serial = f.Serial()
	f.Copy(slot.buffer, 0, src, 0, slot.buffer.sizeBytes)
}

// Latest returns the newest copy that has arrived and the serial that made it,
// or nil. The bytes last until the next Submit.
func (r *Readback) Latest(f *Frame) (data []byte, serial rhi.Serial) {
	for _, slot := range r.slots {
		if slot.serial > serial && slot.serial <= f.completed {
			data, serial = slot.buffer.Mapped(), slot.serial
		}
	}
	return data, serial
}

// At returns the copy that a finished serial made, or nil if it has been overwritten.
func (r *Readback) At(serial rhi.Serial) []byte {
	for _, slot := range r.slots {
		if slot.serial == serial {
			return slot.buffer.Mapped()
		}
	}
	return nil
}

// Download is one copy on its way to the CPU.
type Download struct {
	buffer *Buffer
	serial rhi.Serial
}

func (f *Frame) download(sizeBytes int64) Download {
	return Download{f.scope.ReadbackBuffer("capture", sizeBytes), f.Serial()}
}

// DownloadTexture starts to copy a texture's first mip level, as it is at this point of the frame.
func (f *Frame) DownloadTexture(src *Texture) Download {
	d := f.download(int64(src.desc.Width * src.desc.Height * max(src.desc.Depth, 1) * src.desc.Format.TexelBytes()))
	f.order(use{&src.usage, reads})
	f.commands.CopyFromTexture(d.buffer.handle, 0, src.handle, rhi.Region{})
	return d
}

// Arrived reports whether the frame that makes the copy has finished.
func (d Download) Arrived() bool { return d.serial <= d.buffer.scope.frame.completed }

// Take returns the bytes, once. Unless they have Arrived it submits the frame and waits.
func (d Download) Take() ([]byte, error) {
	defer d.buffer.Retire()
	f := d.buffer.scope.Frame()
	if d.serial == f.Serial() {
		if err := f.Submit(); err != nil {
			return nil, err
		}
	}
	if !d.Arrived() {
		if err := f.waitFor(d.serial, forever); err != nil {
			return nil, err
		}
	}
	return slices.Clone(d.buffer.Mapped()), nil
}

// ReadBuffer submits the frame, waits on its fence and returns a buffer's contents.
func (f *Frame) ReadBuffer(src *Buffer) ([]byte, error) {
	d := f.download(src.sizeBytes)
	f.Copy(d.buffer, 0, src, 0, src.sizeBytes)
	return d.Take()
}

// ReadTexture submits the frame, waits on its fence and returns a texture's first mip level.
func (f *Frame) ReadTexture(src *Texture) ([]byte, error) { return f.DownloadTexture(src).Take() }
