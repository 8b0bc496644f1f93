package null

import (
	"fmt"
	"hash/maphash"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/internal/op"
)

// lateBy is how many later submissions it takes to finish one that nobody waits for.
const lateBy = 2

// allocation is a buffer or a texture.
type allocation struct {
	label     string
	sizeBytes int64
	upload    []byte
}

// read is a range of upload memory that a submission reads, and what it held then.
type read struct {
	label string
	bytes []byte
	hash  uint64
}

type device struct {
	driver      *driver
	objects     atomic.Uint64
	allocations map[op.Object]allocation
	usedBytes   int64

	seed                 maphash.Seed
	reads                [op.MaxInFlight][]read
	submitted, completed rhi.Serial
}

func newDevice(d *driver) *device {
	return &device{driver: d, allocations: map[op.Object]allocation{}, seed: maphash.MakeSeed()}
}

func (d *device) Supports(format rhi.Format, usage rhi.Usage) bool {
	return usage&rhi.UsageStorage == 0 || format != rhi.RGBA8SRGB && format != rhi.D32
}

func (d *device) newObject() op.Object { return op.Object(d.objects.Add(1)) }

func (d *device) allocate(label string, sizeBytes int64, memory rhi.Memory) (op.Object, []byte, error) {
	if free := d.driver.options.MemoryBytes - d.usedBytes; sizeBytes > free {
		return 0, nil, rhi.NewError(rhi.CodeOutOfMemory, fmt.Sprintf("%d bytes free for the %d of %s", free, sizeBytes, label))
	}
	var mapped []byte
	if memory != rhi.MemoryDevice {
		mapped = make([]byte, sizeBytes)
	}
	object, a := d.newObject(), allocation{label: label, sizeBytes: sizeBytes}
	if memory == rhi.MemoryUpload {
		a.upload = mapped
	}
	d.allocations[object] = a
	d.usedBytes += sizeBytes
	return object, mapped, nil
}

func (d *device) NewBuffer(desc rhi.BufferDesc) (op.Object, []byte, error) {
	return d.allocate(desc.Label, desc.SizeBytes, desc.Memory)
}

func (d *device) NewTexture(desc rhi.TextureDesc) (op.Object, error) {
	object, _, err := d.allocate(desc.Label, desc.SizeBytes(), rhi.MemoryDevice)
	return object, err
}

func (d *device) NewSampler(rhi.SamplerDesc) (op.Object, error)   { return d.newObject(), nil }
func (d *device) NewPipeline(rhi.PipelineDesc) (op.Object, error) { return d.newObject(), nil }

func (d *device) Destroy(object op.Object) {
	d.usedBytes -= d.allocations[object].sizeBytes
	delete(d.allocations, object)
}

func (d *device) Submit(serial rhi.Serial, list *op.List) error {
	d.submitted = serial
	for i := range list.Commands {
		switch cmd := &list.Commands[i]; cmd.Kind {
		case op.CopyBuffer, op.CopyToTexture:
			d.noteRead(cmd.Objects[1], cmd.Bytes[1], cmd.Bytes[2])
		case op.DrawIndirect, op.DrawIndexedIndirect:
			d.noteRead(cmd.Objects[0], cmd.Bytes[0], cmd.Bytes[2])
		case op.Bind:
			for _, b := range list.Bindings[cmd.Args[0]:][:cmd.Args[1]] {
				d.noteRead(b.Buffer, b.OffsetBytes, b.SizeBytes)
			}
		}
	}
	if serial > lateBy {
		return d.Wait(serial - lateBy)
	}
	return nil
}

func (d *device) noteRead(buffer op.Object, offsetBytes, sizeBytes int64) {
	if a := d.allocations[buffer]; a.upload != nil {
		bytes, reads := a.upload[offsetBytes:][:sizeBytes], &d.reads[d.submitted%op.MaxInFlight]
		*reads = append(*reads, read{a.label, bytes, maphash.Bytes(d.seed, bytes)})
	}
}

func (d *device) Completed() (rhi.Serial, error) { return d.completed, nil }

func (d *device) Wait(serial rhi.Serial) error {
	for d.completed < serial {
		d.completed++
		reads := &d.reads[d.completed%op.MaxInFlight]
		for _, r := range *reads {
			if maphash.Bytes(d.seed, r.bytes) != r.hash {
				d.driver.report(fmt.Sprintf("a range of %s was rewritten while submission %d was reading it", r.label, d.completed))
			}
		}
		clear(*reads)
		*reads = (*reads)[:0]
	}
	return nil
}

// Timestamps are all zero, because nothing takes any time.
func (d *device) Timestamps(_ rhi.Serial, into []time.Duration) error {
	clear(into)
	return nil
}

func (d *device) OpenSurface() error {
	if d.driver.windowTaken.Swap(true) {
		d.driver.report("a second surface was opened on one window")
		return rhi.NewError(rhi.CodeBackend, "a window that already has a surface")
	}
	return nil
}

func (d *device) CloseSurface() { d.driver.windowTaken.Store(false) }
func (d *device) SetVSync(bool) {}
func (d *device) Close()        {}
