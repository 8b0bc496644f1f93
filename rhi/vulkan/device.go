package vulkan

// #include "backend.h"
import "C"

import (
	"fmt"
	"time"
	"unsafe"

	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/internal/op"
)

// These fail to compile if the C mirror of package op drifts from it.
var (
	_ = [1]int{}[unsafe.Sizeof(op.Command{})-C.sizeof_yv_command]
	_ = [1]int{}[unsafe.Sizeof(op.Binding{})-C.sizeof_yv_binding]
	_ = [1]int{}[op.Present-C.OP_PRESENT]
	_ = [1]int{}[op.MaxInFlight-C.YV_IN_FLIGHT]
	_ = [1]int{}[rhi.MaxBindings-C.YV_BINDINGS]
	_ = [1]int{}[rhi.MaxTimestamps-C.YV_TIMESTAMPS]
)

type device struct {
	c        *C.yv_device
	validate bool
	cache    pipelineCache

	ticks     [rhi.MaxTimestamps]C.uint64_t
	lastTick  C.uint64_t
	tickCount int64 // Since the first timestamp read.
}

func (d *driver) NewDevice(adapter rhi.Adapter) (rhi.DriverDevice, error) {
	if adapter.ID >= len(d.adapters) {
		return nil, rhi.NewError(rhi.CodeDeviceLost, adapter.Name+" gone")
	}
	dev := &device{c: allocate[C.yv_device](), validate: d.options.Validate}
	dev.c.instance, dev.c.adapter = d.c, d.adapters[adapter.ID]
	// A feature that is hidden stays off, so that validation reports any use of it.
	if !adapter.Features.Has(rhi.FeatureInt64 | rhi.FeatureAtomics64) {
		enabled := &dev.c.adapter
		enabled.features12.shaderBufferInt64Atomics, enabled.features12.shaderSharedInt64Atomics = 0, 0
		enabled.features.features.shaderInt64 = 0
	}
	properties := &dev.c.adapter.properties
	dev.cache = pipelineCache{dir: d.options.PipelineCacheDir, name: fmt.Sprintf("%04x-%04x", properties.vendorID, properties.deviceID)}
	saved := dev.cache.load()
	if err := check(C.yv_new_device(dev.c, pointer(saved), C.size_t(len(saved))), "opening "+adapter.Name); err != nil {
		C.free(unsafe.Pointer(dev.c))
		return nil, err
	}
	return dev, nil
}

func pointer[T any](values []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(values)) }

func (d *device) Submit(_ rhi.Serial, list *op.List) error {
	result := C.yv_submit(d.c, (*C.yv_command)(pointer(list.Commands)), C.size_t(len(list.Commands)),
		(*C.yv_binding)(pointer(list.Bindings)), C.size_t(len(list.Bindings)), (*C.uint8_t)(pointer(list.Push)), C.uint32_t(list.Timestamps))
	// A half-made submission leaves layouts and semaphores in no known state, which only a new device mends.
	if err := checkAs(rhi.CodeDeviceLost, result.work, "submitting"); err != nil {
		return err
	}
	return checkAs(rhi.CodeSurfaceLost, result.present, "presenting")
}

func (d *device) Completed() (rhi.Serial, error) {
	err := check(C.yv_poll(d.c), "polling a fence")
	return rhi.Serial(d.c.completed), err
}

func (d *device) Wait(serial rhi.Serial) error {
	return check(C.yv_wait(d.c, C.uint64_t(serial), C.uint64_t(op.WaitSlice)), "waiting for a fence")
}

func (d *device) Timestamps(serial rhi.Serial, into []time.Duration) error {
	if err := check(C.yv_timestamps(d.c, C.uint64_t(serial), &d.ticks[0], C.uint32_t(len(into))), "reading timestamps"); err != nil {
		return err
	}
	if d.lastTick == 0 {
		d.lastTick = d.ticks[0]
	}
	// Summing signed steps survives a counter that wraps, and keeps the count small enough for a float.
	unusedBits := 64 - d.c.adapter.timestamp_bits
	for i, tick := range d.ticks[:len(into)] {
		d.tickCount += int64(tick-d.lastTick) << unusedBits >> unusedBits
		d.lastTick = tick
		into[i] = time.Duration(float64(d.tickCount) * float64(d.c.adapter.properties.limits.timestampPeriod))
	}
	return nil
}

func (d *device) OpenSurface() error {
	return check(C.yv_open_surface(d.c), "opening the window's surface")
}
func (d *device) CloseSurface() { C.yv_close_surface(d.c) }

func (d *device) SetVSync(on bool) {
	if surface := &d.c.surface; bool(surface.no_vsync) == on {
		surface.no_vsync, surface.outdated = C.bool(!on), true
	}
}

func (d *device) Close() {
	var size C.size_t
	if d.cache.dir != "" && C.yv_cache_data(d.c, nil, &size) == C.VK_SUCCESS {
		if data := make([]byte, size); C.yv_cache_data(d.c, pointer(data), &size) == C.VK_SUCCESS {
			d.cache.store(data[:size])
		}
	}
	C.yv_destroy_device(d.c)
	C.free(unsafe.Pointer(d.c))
}
