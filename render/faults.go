package render

import (
	"slices"
	"sync/atomic"

	"github.com/yonder/yonder/rhi"
)

// Faults lists operations to fail, each kind counted from 1 over the renderer's life.
type Faults struct {
	DeviceLost  []int // Frames submitted on a published device.
	OutOfMemory []int // Allocations of buffers and textures.
	SurfaceLost []int // Presents.
	Recover     []int // Attempts, whose candidate is lost while it is verified.

	// anyCall is asked first, at every call of every device.
	anyCall func(rhi.Call) rhi.Code
}

// faultPlan injects Faults at the boundary of the RHI.
type faultPlan struct {
	Faults
	// Candidates allocate on their own goroutine. All else is counted on the renderer's.
	allocations                atomic.Int64
	frames, presents, attempts int
	inFrame                    atomic.Bool
	injectedLoss               bool
}

func (p *faultPlan) inject(call rhi.Call) rhi.Code {
	if p.anyCall != nil {
		if code := p.anyCall(call); code != "" {
			return code
		}
	}
	switch call {
	case rhi.CallNewBuffer, rhi.CallNewTexture:
		if slices.Contains(p.OutOfMemory, int(p.allocations.Add(1))) {
			return rhi.CodeOutOfMemory
		}
	case rhi.CallPresent:
		if p.presents++; slices.Contains(p.SurfaceLost, p.presents) {
			return rhi.CodeSurfaceLost
		}
	case rhi.CallSubmit:
		if !p.inFrame.Load() {
			break
		}
		if p.frames++; slices.Contains(p.DeviceLost, p.frames) {
			p.injectedLoss = true
			return rhi.CodeDeviceLost
		}
	}
	return ""
}

func (p *faultPlan) failsAttempt() bool {
	p.attempts++
	return slices.Contains(p.Recover, p.attempts)
}

// FaultsPending reports whether the renderer is lost, or drawing on would reach
// an injected loss of the device or the surface.
func (r *Renderer) FaultsPending() bool {
	p := r.faults
	if p == nil {
		return false
	}
	beyond := func(count int) func(int) bool { return func(n int) bool { return n > count } }
	return r.Lost() || slices.ContainsFunc(p.DeviceLost, beyond(p.frames)) ||
		r.config.Instance.Windowed() && slices.ContainsFunc(p.SurfaceLost, beyond(p.presents))
}
