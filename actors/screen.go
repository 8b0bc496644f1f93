package actors

import (
	"image"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
)

// Screen is what a program may ask of a viewer's renderer between frames. The
// render actor keeps the rest, so only it uploads, draws, recovers and closes.
// It belongs to the main thread. render.Renderer explains its methods.
type Screen interface {
	Configure(settings render.Settings)
	Resize(width, height int) error
	ResetHistory()
	Finish() error
	Capture() (*image.RGBA, error)
	CaptureLater(done func(*image.RGBA, error))

	MeasureCells() (render.CellPixels, error)

	Adapter() rhi.Adapter
	Stats() render.Stats
	Timings() []render.Timing
	Recovery() render.RecoveryReport
	Lost() bool
	Generation() uint64
	FaultsPending() bool
	LoseDevice(generation uint64)

	// sealed lets the interface grow, as no other package can implement it.
	sealed()
}

type screen struct{ *render.Renderer }

func (screen) sealed() {}

// Screen returns the viewer's picture, for its size, settings, captures and counters.
func (v *Viewer) Screen() Screen { return screen{v.inner.Renderer()} }
