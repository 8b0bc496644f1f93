package rhi

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Options are what every backend is opened with.
type Options struct {
	// Mask hides features from every adapter, to exercise fallbacks and refusals.
	Mask Feature
	// Report receives each validation error, on any goroutine. It may be nil.
	Report func(message string)
}

// Instance is an open backend. It is safe for concurrent use.
type Instance struct {
	options  Options
	windowed bool

	mu      sync.Mutex             // A recovery may look for an adapter while another is abandoned.
	open    func() (Driver, error) // Nil once the instance is closed.
	current *backend               // Nil from Renew until it is next needed.

	validationErrors, idleWaits, devices, resources atomic.Int64
}

// backend is one opening of a Driver, which lasts as long as its devices.
type backend struct {
	Driver
	devices int
}

// NewInstance is for backends. open is given the function that counts a validation error.
func NewInstance(options Options, windowed bool, open func(report func(string)) (Driver, error)) (*Instance, error) {
	instance := &Instance{options: options, windowed: windowed}
	instance.open = func() (Driver, error) { return open(instance.report) }
	if err := instance.connect(); err != nil {
		return nil, err
	}
	return instance, nil
}

func (i *Instance) connect() error {
	if i.open == nil {
		return invalid("", "an open instance", "a closed one")
	}
	if i.current != nil {
		return nil
	}
	driver, err := i.open()
	if err == nil {
		i.current = &backend{Driver: driver}
	}
	return err
}

// Renew makes the next call of Adapters open the backend afresh. A GPU that was
// itself lost, and not only its device, comes back no other way. Open devices go on working.
func (i *Instance) Renew() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.disconnect()
}

func (i *Instance) disconnect() {
	if i.current != nil && i.current.devices == 0 {
		i.current.Close()
	}
	i.current = nil
}

// forget notes that a device has been closed.
func (i *Instance) forget(b *backend) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if b.devices--; b.devices == 0 && b != i.current {
		b.Close()
	}
	i.devices.Add(-1)
}

func (i *Instance) report(message string) {
	i.validationErrors.Add(1)
	if i.options.Report != nil {
		i.options.Report(message)
	}
}

// Windowed reports whether the instance has a window, so that its devices can open a surface.
func (i *Instance) Windowed() bool { return i.windowed }

// Adapters lists the GPUs, usable ones first and then the fastest kind first.
// The list is never empty.
func (i *Instance) Adapters() ([]Adapter, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if err := i.connect(); err != nil {
		return nil, err
	}
	adapters, err := i.current.Adapters()
	if err != nil {
		return nil, err
	}
	required := RequiredFeatures
	if i.windowed {
		required |= FeaturePresent
	}
	for n := range adapters {
		adapters[n].Features &^= i.options.Mask
		adapters[n].Missing = required &^ adapters[n].Features
	}
	slices.SortStableFunc(adapters, func(a, b Adapter) int {
		return cmp.Or(cmp.Compare(flag(a.Missing != 0), flag(b.Missing != 0)), cmp.Compare(b.Kind, a.Kind))
	})
	return adapters, nil
}

// BestAdapter returns the first of Adapters, or an error naming what it lacks.
func (i *Instance) BestAdapter() (Adapter, error) {
	adapters, err := i.Adapters()
	if err != nil {
		return Adapter{}, err
	}
	return adapters[0], adapters[0].Check()
}

// DeviceDesc describes a device.
type DeviceDesc struct {
	Adapter Adapter // From Adapters. Zero means the best.
	// Fault, if set, is asked before each call that reaches the backend, on the
	// caller's goroutine. Returning a code makes the call fail as a driver's would.
	Fault func(Call) Code
	// HangBound is how long the device may be waited for without finishing anything.
	// Zero means 8 s, or 20 minutes for a software device.
	HangBound time.Duration
}

// NewDevice opens a device. It may take a driver hundreds of milliseconds.
func (i *Instance) NewDevice(desc DeviceDesc) (*Device, error) {
	if desc.Adapter == (Adapter{}) {
		var err error
		if desc.Adapter, err = i.BestAdapter(); err != nil {
			return nil, err
		}
	}
	if err := desc.Adapter.Check(); err != nil {
		return nil, err
	}
	d := &Device{instance: i, adapter: desc.Adapter, fault: desc.Fault, watchdog: watchdog{bound: desc.HangBound}}
	err := d.enter(CallNewDevice)
	if err != nil {
		return nil, err
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if err := i.connect(); err != nil {
		return nil, err
	}
	if d.driver, err = i.current.NewDevice(desc.Adapter); err != nil {
		return nil, err
	}
	d.backend = i.current
	d.backend.devices++
	i.devices.Add(1)
	return d, nil
}

// InstanceStats are counts over all of an instance's devices, past and present.
type InstanceStats struct {
	ValidationErrors int64 // From this package's checks, the null backend and Vulkan's layer.
	IdleWaits        int64 // Calls of WaitIdle, and surfaces replaced after a present.
	Devices          int64 // Still open.
	Resources        int64 // Still alive.
}

// Stats returns the counts. It may be called after Close.
func (i *Instance) Stats() InstanceStats {
	return InstanceStats{i.validationErrors.Load(), i.idleWaits.Load(), i.devices.Load(), i.resources.Load()}
}

// Close closes the backend. With a device still open it only reports the leak,
// since that device may be inside a driver call.
func (i *Instance) Close() {
	if i.devices.Load() > 0 {
		i.report("leak: an instance was closed before its devices")
		return
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.disconnect()
	i.open = nil
}
