package rhi

import (
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/rhi/internal/op"
)

// Serial numbers a device's submissions from 1. They complete in order.
type Serial uint64

// Device is an open GPU. It belongs to one goroutine at a time, except that
// several may be in NewPipeline together while nothing else is called.
type Device struct {
	instance *Instance
	adapter  Adapter
	backend  *backend
	driver   DriverDevice
	fault    func(Call) Code
	lost     atomic.Pointer[Error]

	adding    sync.Mutex // Held by concurrent NewPipeline calls.
	resources table
	stats     DeviceStats
	// doomed resources were destroyed while the GPU could still be using them.
	doomed []resource

	submitted, completed Serial
	watchdog             watchdog
	stampCounts          [op.MaxInFlight]int
	checker              checker
	surface              surfaceState
	presented            bool // To the current surface.
	closed               bool
}

// DeviceStats are a device's counts.
type DeviceStats struct {
	Resources    int
	BufferBytes  int64 // In device memory.
	MappedBytes  int64 // In upload and readback buffers.
	TextureBytes int64
}

// Stats returns what is alive on the device.
func (d *Device) Stats() DeviceStats { return d.stats }

// Adapter describes the device's GPU.
func (d *Device) Adapter() Adapter { return d.adapter }

// Has reports whether the device has all the features.
func (d *Device) Has(f Feature) bool { return d.adapter.Features.Has(f) }

// Submit checks the list and hands it to the GPU. On CodeSurfaceLost all but
// the Present was submitted and the serial is good; on any other error nothing
// was. It waits only if eight submissions are unfinished, or for vsync.
func (d *Device) Submit(commands *Commands) (Serial, error) {
	if err := d.enter(CallSubmit); err != nil {
		return 0, err
	}
	serial := d.submitted + 1
	list, err := d.checker.resolve(d, &commands.list)
	if err != nil {
		return 0, d.misuse(err)
	}
	if serial > op.MaxInFlight {
		if err := d.Wait(serial - op.MaxInFlight); err != nil {
			return 0, err
		}
	}
	presentErr := d.admitPresent(list)
	if presentErr != nil && CodeOf(presentErr) != CodeSurfaceLost {
		return 0, presentErr
	}
	if err := d.leave(d.driver.Submit(serial, list)); CodeOf(err) == CodeSurfaceLost {
		d.surface, presentErr = surfaceLost, err
	} else if err != nil {
		return 0, err
	}
	d.submitted = serial
	d.presented = d.presented || d.checker.presents && d.surface == surfaceOpen
	d.stampCounts[serial%op.MaxInFlight] = list.Timestamps
	for _, used := range d.checker.used {
		used.lastUse = serial
	}
	return serial, presentErr
}

// Submitted returns the serial of the last submission, or 0.
func (d *Device) Submitted() Serial { return d.submitted }

// Timestamps appends a submission's timestamps, on the GPU's own clock, to
// into. It never waits: it appends nothing unless the submission is among the
// last eight, Completed or Wait has seen it finish, and the device has
// FeatureTimestamps.
func (d *Device) Timestamps(serial Serial, into []time.Duration) []time.Duration {
	count := d.stampCounts[serial%op.MaxInFlight]
	if count == 0 || serial == 0 || serial > d.completed || serial+op.MaxInFlight <= d.submitted || d.enter(CallTimestamps) != nil {
		return into
	}
	grown := append(into, make([]time.Duration, count)...)
	if d.leave(d.driver.Timestamps(serial, grown[len(into):])) != nil {
		return into
	}
	return grown
}

// Close waits for the GPU and frees everything. Resources that were still
// alive are a leak: they are freed too, and named in the error. A closed device
// behaves as a lost one. On a GPU that hangs, Close lasts until its driver gives up.
func (d *Device) Close() error {
	if d.closed {
		return nil
	}
	d.closed = true
	d.lost.CompareAndSwap(nil, NewError(CodeDeviceLost, "a closed device"))
	d.outlastWork()
	var leaked []string
	for _, r := range d.resources.slots {
		if r.self != 0 {
			leaked = append(leaked, r.label)
			d.release(r)
		}
	}
	d.CloseSurface()
	d.driver.Close()
	d.instance.forget(d.backend)
	if leaked != nil {
		return d.misuse(invalid("", "every resource destroyed before its device", "a leak of "+strings.Join(leaked, ", ")))
	}
	return nil
}
