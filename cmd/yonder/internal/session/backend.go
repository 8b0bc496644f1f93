// Package session starts the engine from the command line's flags and the
// settings: the backend, the world and the actors. It opens no window.
package session

import (
	"image"
	"path/filepath"
	"time"
	"unsafe"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/rhi/vulkan"
)

// nullFrameCap paces the null backend, which has no GPU to do it and would take a core from the workers.
const nullFrameCap = 240

// Backend is an open graphics backend with a usable adapter.
type Backend struct {
	*rhi.Instance
	// preferred is the adapter that the settings were chosen for, and adapter the one that draws.
	preferred, adapter     rhi.Adapter
	autoPreset, autoReason string
	null                   bool
}

// OpenInstance opens the backend that the flags name, usable or not. window may be nil.
func OpenInstance(app *cli.App, window unsafe.Pointer) (*rhi.Instance, error) {
	options := rhi.Options{Mask: app.Masked, Report: func(message string) { app.Logf("validation: %s", message) }}
	if app.Backend == "null" {
		return null.Open(null.Options{Options: options})
	}
	return vulkan.Open(vulkan.Options{
		Options: options, Validate: app.Validate, Window: window, PipelineCacheDir: filepath.Join(settings.CacheDir(), "pipelines"),
	})
}

// OpenBackend is OpenInstance, and fails if no adapter has all that Yonder needs.
func OpenBackend(app *cli.App, window unsafe.Pointer) (*Backend, error) {
	instance, err := OpenInstance(app, window)
	if err != nil {
		return nil, err
	}
	adapter, err := instance.BestAdapter()
	if err != nil {
		instance.Close()
		return nil, err
	}
	return &Backend{Instance: instance, preferred: adapter, adapter: adapter, null: app.Backend == "null"}, nil
}

// Resolve finds the GPU that the choices name, and lays them over the preset that suits it at a size.
func (b *Backend) Resolve(choices settings.Choices, size image.Point) (settings.Settings, error) {
	adapter, err := render.ChooseAdapter(b.Instance, choices.Resolve(settings.Low).GPU)
	if err != nil {
		return settings.Settings{}, err
	}
	b.preferred, b.adapter = adapter, adapter
	b.autoPreset, b.autoReason = settings.PresetFor(adapter, size)
	return choices.Resolve(b.autoPreset), nil
}

// Fit returns the size to draw at for a window, which scales a smaller picture up.
func (b *Backend) Fit(window image.Point) image.Point { return render.FitPicture(window, b.adapter) }

// FrameCap returns the most frames to draw in a second, or zero for no limit.
func (b *Backend) FrameCap(s settings.Settings) int {
	if b.null && s.FrameCap == 0 {
		return nullFrameCap
	}
	return s.FrameCap
}

// Pacer holds frames to a rate. The zero value is ready.
type Pacer struct{ next time.Time }

// Wait sleeps until the next frame is due. Late frames are not made up for.
func (p *Pacer) Wait(framesPerSecond int) {
	if framesPerSecond == 0 {
		return
	}
	p.next = p.next.Add(time.Second / time.Duration(framesPerSecond))
	if now := time.Now(); p.next.Before(now) {
		p.next = now
	}
	time.Sleep(time.Until(p.next))
}
