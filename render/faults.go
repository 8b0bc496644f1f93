package render

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/rhi"
)

// Faults lists operations to fail, each kind counted from 1 over the renderer's life.
type Faults struct {
	DeviceLost  []int // Frames submitted on a published device.
	OutOfMemory []int // Allocations of buffers and textures.
	SurfaceLost []int // Presents.
	Hang        []int // Frames, as for DeviceLost. That one and all after it never finish.
	Recover     []int // Attempts, whose candidate is lost while it is verified.
	// OnFire, if it is set, hears of each as it happens, by its kind's name on the command line. Any goroutine may call it.
	OnFire func(kind string, n int)

	// anyCall is asked first, at every call of every device.
	anyCall func(rhi.Call) rhi.Code
	// ofAdapter is anyCall for faults that depend on the GPU's name.
	ofAdapter func(string, rhi.Call) rhi.Code
}

// faultPlan injects Faults at the boundary of the RHI.
type faultPlan struct {
	Faults
	// Candidates allocate on their own goroutine. All else is counted on the renderer's.
	allocations                atomic.Int64
	frames, presents, attempts int
	inFrame                    atomic.Bool
	injectedLoss               bool // The device is lost, or will be, by an injected fault.
}

// deviceDesc describes a device that suffers the faults.
func (p *faultPlan) deviceDesc(adapter rhi.Adapter, hangBound time.Duration) rhi.DeviceDesc {
	desc := rhi.DeviceDesc{Adapter: adapter, Fault: p.inject, HangBound: hangBound}
	if p.ofAdapter != nil {
		desc.Fault = func(call rhi.Call) rhi.Code { return cmp.Or(p.ofAdapter(adapter.Name, call), p.inject(call)) }
	}
	return desc
}

// fires reports whether the Nth operation of a kind is among those that fail.
func (p *faultPlan) fires(kind string, failing []int, n int) bool {
	fires := slices.Contains(failing, n)
	if fires && p.OnFire != nil {
		p.OnFire(kind, n)
	}
	return fires
}

func (p *faultPlan) inject(call rhi.Call) rhi.Code {
	if p.anyCall != nil {
		if code := p.anyCall(call); code != "" {
			return code
		}
	}
	switch call {
	case rhi.CallNewBuffer, rhi.CallNewTexture:
		if p.fires("out-of-memory", p.OutOfMemory, int(p.allocations.Add(1))) {
			return rhi.CodeOutOfMemory
		}
	case rhi.CallPresent:
		if p.presents++; p.fires("surface-lost", p.SurfaceLost, p.presents) {
			return rhi.CodeSurfaceLost
		}
	case rhi.CallSubmit:
		if !p.inFrame.Load() {
			break
		}
		if p.frames++; p.fires("device-lost", p.DeviceLost, p.frames) {
			p.injectedLoss = true
			return rhi.CodeDeviceLost
		}
	}
	return ""
}

func (p *faultPlan) hangsNextFrame() bool {
	hangs := p.fires("hang", p.Hang, p.frames+1)
	p.injectedLoss = p.injectedLoss || hangs
	return hangs
}

func (p *faultPlan) failsAttempt() bool {
	p.attempts++
	return p.fires("recover", p.Recover, p.attempts)
}

// FaultsPending reports whether the renderer is lost, or drawing on would reach
// an injected loss of the device or the surface.
func (r *Renderer) FaultsPending() bool {
	p := r.faults
	if p == nil {
		return false
	}
	beyond := func(count int) func(int) bool { return func(n int) bool { return n > count } }
	return r.Lost() || p.injectedLoss || slices.ContainsFunc(p.Hang, beyond(p.frames)) || slices.ContainsFunc(p.DeviceLost, beyond(p.frames)) ||
		r.config.Instance.Windowed() && slices.ContainsFunc(p.SurfaceLost, beyond(p.presents))
}
