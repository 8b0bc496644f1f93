// Package render draws the world on an rhi.Device: it owns the passes, the
// pools of quads, staging, deletion queues and recovery. It imports rhi and world.
//
// A Renderer belongs to one goroutine, which must be the main thread if there
// is a window. All calls between two frames take effect in the same picture.
package render

import (
	"cmp"
	"image"

	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// Renderer is the one owner of a device.
type Renderer struct {
	config Config
	active *deviceState
	frames int64

	frameUploadBytes, maxFrameUploadBytes int64
	peakGeometryBytes                     int64
}

// New opens the best device of the instance and prepares it to draw.
func New(config Config) (*Renderer, error) {
	config.GeometryBudgetBytes = cmp.Or(config.GeometryBudgetBytes, defaultGeometryBudgetBytes)
	config.UploadBudgetBytes = cmp.Or(config.UploadBudgetBytes, defaultUploadBudgetBytes)
	adapter, err := config.Instance.BestAdapter()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(
		checkLimit("the geometry budget in bytes", config.GeometryBudgetBytes, MinGeometryBudgetBytes, MaxGeometryBudgetBytes),
		checkPicture(config.Width, config.Height, adapter),
	); err != nil {
		return nil, err
	}
	device, err := config.Instance.NewDevice(rhi.DeviceDesc{Adapter: adapter})
	if err != nil {
		return nil, err
	}
	state := &deviceState{device: device}
	if err := state.build(&config, 1); err != nil {
		_ = state.close() // The failure to build is the one to report.
		return nil, err
	}
	return &Renderer{config: config, active: state}, nil
}

// Close waits for the frames in flight and frees the device.
func (r *Renderer) Close() error { return r.active.close() }

// Generation counts the devices that the renderer has had, from 1. Chunks
// belong to the generation that they were uploaded in.
func (r *Renderer) Generation() uint64 { return r.active.scope.Generation() }

// Settings returns the current settings.
func (r *Renderer) Settings() Settings { return r.config.Settings }

// Configure changes the settings from the next frame on.
func (r *Renderer) Configure(s Settings) {
	r.config.Settings = s
	r.active.configure(&r.config)
}

// Resize sets the picture's size. While either side is 0 nothing is drawn.
func (r *Renderer) Resize(width, height int) error {
	err := checkPicture(width, height, r.active.device.Adapter())
	if err == nil {
		r.config.Width, r.config.Height = width, height
	}
	return err
}

// ResetHistory makes the next picture independent of all before it.
func (r *Renderer) ResetHistory() { r.active.shading.reset() }

// Upload copies quadCount of a mesh's quads, from firstQuad on, to the device.
// The first part takes the room for the whole mesh, and may fail with ErrNoRoom
// or ErrRoomPending. Nothing of it is drawn until Publish.
func (r *Renderer) Upload(key world.ChunkKey, mesh *world.Mesh, firstQuad, quadCount int) error {
	err := r.active.terrain.Upload(key, mesh, firstQuad, quadCount)
	if err == nil {
		r.frameUploadBytes += int64(quadCount) * 8
		r.maxFrameUploadBytes = max(r.maxFrameUploadBytes, r.frameUploadBytes)
	}
	return err
}

// Publish makes the key's wholly uploaded mesh resident, in place of any earlier one.
func (r *Renderer) Publish(key world.ChunkKey) { r.active.terrain.Publish(key) }

// Show draws a chunk whenever it is resident. seams are the sides where it
// meets another level, and plugs the open sides where it meets a buried chunk
// that is not shown. Calling it again changes the sides.
func (r *Renderer) Show(key world.ChunkKey, seams, plugs world.Sides) {
	r.active.terrain.Show(key, seams, plugs)
}

// Hide stops drawing a chunk, and keeps it resident.
func (r *Renderer) Hide(key world.ChunkKey) { r.active.terrain.Hide(key) }

// Release forgets a chunk and any unfinished upload of it. Its room is free
// once the frames in flight have finished.
func (r *Renderer) Release(key world.ChunkKey) { r.active.terrain.Release(key) }

// Frame submits the uploads since the last frame, draws the view and presents
// it. It waits only if two earlier frames are still unfinished, or for vsync.
func (r *Renderer) Frame(view View) error {
	r.frameUploadBytes = 0
	drawn, err := r.active.frame(&r.config, &view)
	if drawn {
		r.frames++
	}
	return err
}

// Finish waits on the last frame's fence, so that Stats and Timings describe it.
func (r *Renderer) Finish() error { return r.active.scope.Frame().Finish() }

// Capture waits for the last picture that was drawn, and returns it. It is
// empty if there has been none.
func (r *Renderer) Capture() (*image.RGBA, error) { return r.active.capture() }
