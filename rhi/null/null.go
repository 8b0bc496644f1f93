// Package null is a backend that draws nothing, so that streaming can be
// tested and measured without a GPU. It is strict where a real GPU would
// silently corrupt a picture: its fences finish late, and it reports mapped
// memory that is rewritten while a submission that reads it is in flight. Use
// after free, overruns and leaks are reported by package rhi on every backend.
//
// Device memory and textures take no host memory, and readback buffers stay zero.
package null

import (
	"sync/atomic"

	"github.com/yonder/yonder/rhi"
)

// Options configure the backend.
type Options struct {
	rhi.Options
	Windowed    bool  // Pretend to have a window, which allows one surface.
	MemoryBytes int64 // A device runs out of memory past this. Zero means 8 GiB.
	// Adapters, if set, is asked for the names of the GPUs that are present.
	Adapters func() []string
	// Describe, if set, may change each adapter's kind, memory and the like.
	Describe func(*rhi.Adapter)
	// Opened, if set, is called each time that the backend is opened or renewed.
	Opened func()
}

// Open opens the backend.
func Open(options Options) (*rhi.Instance, error) {
	if options.MemoryBytes == 0 {
		options.MemoryBytes = 8 << 30
	}
	if options.Adapters == nil {
		options.Adapters = func() []string { return []string{"null"} }
	}
	windowTaken := new(atomic.Bool)
	return rhi.NewInstance(options.Options, options.Windowed, func(report func(string)) (rhi.Driver, error) {
		if options.Opened != nil {
			options.Opened()
		}
		return &driver{options: options, report: report, windowTaken: windowTaken}, nil
	})
}

type driver struct {
	options     Options
	report      func(string)
	windowTaken *atomic.Bool
}

// limits are lavapipe's, the tightest among the real drivers.
var limits = rhi.Limits{
	StorageRangeBytes: 128 << 20,
	UniformRangeBytes: 64 << 10,
	TextureSize:       16384,
	TextureSize3D:     2048,
	TextureLayers:     2048,
	Workgroups:        [3]int{65535, 65535, 65535},
}

func (d *driver) Adapters() ([]rhi.Adapter, error) {
	var adapters []rhi.Adapter
	for id, name := range d.options.Adapters() {
		adapters = append(adapters, rhi.Adapter{
			ID: id, Name: name, Driver: "draws nothing", Kind: rhi.AdapterSoftware,
			MemoryBytes: d.options.MemoryBytes, Features: rhi.AllFeatures, Limits: limits,
		})
		if d.options.Describe != nil {
			d.options.Describe(&adapters[id])
		}
	}
	if adapters == nil {
		return nil, &rhi.Error{Code: rhi.CodeUnsupported, Expected: "a GPU", Got: "no GPU was found", Hint: "name one in Options.Adapters"}
	}
	return adapters, nil
}

func (d *driver) NewDevice(rhi.Adapter) (rhi.DriverDevice, error) { return newDevice(d), nil }

func (d *driver) Close() {}
