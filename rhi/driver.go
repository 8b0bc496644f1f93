package rhi

import (
	"time"

	"github.com/yonder/yonder/rhi/internal/op"
)

// Driver is the seam between this package and the backends beneath it. Its
// methods use internal types, so nothing else can implement it.
type Driver interface {
	Adapters() ([]Adapter, error)
	// NewDevice is given a usable adapter, and enables no more than its Features.
	NewDevice(Adapter) (DriverDevice, error)
	Close()
}

// DriverDevice is a backend's half of a Device. It sees only checked calls,
// with defaults filled in, and returns only *Error.
type DriverDevice interface {
	Supports(Format, Usage) bool
	NewBuffer(BufferDesc) (_ op.Object, mapped []byte, _ error)
	NewTexture(TextureDesc) (op.Object, error)
	NewSampler(SamplerDesc) (op.Object, error)
	NewPipeline(PipelineDesc) (op.Object, error)
	Destroy(op.Object)
	// Submit is called with fewer than op.MaxInFlight submissions unfinished.
	// The work has been submitted if the error is nil or CodeSurfaceLost.
	Submit(Serial, *op.List) error
	Completed() (Serial, error)
	// Wait may return early, after op.WaitSlice. Completed says which it was.
	Wait(Serial) error
	// Timestamps fills into from a completed submission among the last op.MaxInFlight.
	Timestamps(serial Serial, into []time.Duration) error
	OpenSurface() error
	SetVSync(bool)
	CloseSurface()
	Close()
}
