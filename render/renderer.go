// Package render draws the world on an rhi.Device: it owns the passes, the
// pools of quads, staging, deletion queues and recovery. It imports rhi, world and lod.
//
// A Renderer belongs to one goroutine, which must be the main thread if there
// is a window. All calls between two frames take effect in the same picture.
package render

import (
	"cmp"
	"time"

	"github.com/yonder/yonder/render/internal/shade"
	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// Renderer is the one owner of a device.
type Renderer struct {
	config Config
	// active is nil while the device is lost, and once the renderer is closed.
	active     *deviceState
	adapter    rhi.Adapter
	generation uint64
	loss       *loss
	recovery   RecoveryReport
	faults     *faultPlan
	gpus       gpuRecord
	probe      *probe
	captures   []capture

	frames, deviceFrames int64
	lastView             View

	frameUploadBytes, maxFrameUploadBytes int64
	peakGeometryBytes                     int64
}

// New opens the device that Config.GPU names, or else the best that works, and prepares it to draw.
func New(config Config) (*Renderer, error) {
	config.GeometryBudgetBytes = cmp.Or(config.GeometryBudgetBytes, DefaultGeometryBudgetBytes)
	config.UploadBudgetBytes = cmp.Or(max(config.UploadBudgetBytes, 0), defaultUploadBudgetBytes)
	if err := config.check(); err != nil {
		return nil, err
	}
	r := &Renderer{
		config: config, faults: &faultPlan{Faults: config.Faults}, lastView: View{SkipDraw: true},
		recovery: RecoveryReport{Failures: []RecoveryFailure{}, History: []RecoveryEvent{}},
	}
	// These are painted while the device opens.
	go config.Textures.set()
	shade.PaintPatterns()
	if err := r.start(); err != nil {
		return nil, err
	}
	return r, nil
}

// Close waits for the frames in flight, abandons any recovery, and frees the device.
func (r *Renderer) Close() error {
	r.deliverCaptures(true)
	if r.active != nil {
		_ = r.Finish() // A GPU that hangs is lost by this, and is then closed with a bound.
	}
	if r.loss != nil {
		return r.closeLost()
	}
	var err error
	r.onDevice(func(d *deviceState) { r.active, err = nil, r.awaitJob(r.releaseDevice(d)) })
	return err
}

// onDevice does nothing while there is no device.
func (r *Renderer) onDevice(work func(*deviceState)) {
	if r.active != nil {
		work(r.active)
	}
}

// tryOnDevice is onDevice for work that can fail, and so find the device lost.
func (r *Renderer) tryOnDevice(work func(*deviceState) error) error {
	if r.active == nil {
		return r.errNoDevice()
	}
	return r.watch(work(r.active))
}

// Generation counts the devices that the renderer has had, from 1. Chunks
// belong to the generation that they were uploaded in.
func (r *Renderer) Generation() uint64 { return r.generation }

// Adapter describes the GPU that draws, or that last did.
func (r *Renderer) Adapter() rhi.Adapter { return r.adapter }

// Configure changes the settings from the next frame on.
func (r *Renderer) Configure(s Settings) {
	r.config.Settings = s
	r.onDevice(func(d *deviceState) { d.configure(&r.config) })
}

// Resize sets the picture's size. While either side is 0 nothing is drawn.
func (r *Renderer) Resize(width, height int) error {
	err := checkPicture(width, height, r.adapter)
	if err == nil {
		r.config.Width, r.config.Height = width, height
	}
	return err
}

// ResetHistory makes the next picture independent of all before it.
func (r *Renderer) ResetHistory() { r.onDevice(func(d *deviceState) { d.shader.Reset() }) }

// Upload copies quadCount of a mesh's quads, from firstQuad on, to the device.
// The first part takes the room for the whole mesh, and may fail with ErrNoRoom
// or ErrRoomPending. Nothing of it is drawn until Publish. A part that lies
// outside the mesh gives a *LimitError.
//
// For a mesh with a Source the parts are words of that. An uncounted one takes no
// room and is not published: Counted answers it.
func (r *Renderer) Upload(key world.ChunkKey, mesh *world.Mesh, firstQuad, quadCount int) error {
	err := r.tryOnDevice(func(d *deviceState) error {
		if err := checkUpload(key, mesh, firstQuad, quadCount); err != nil {
			return err
		}
		return d.terrain.Upload(key, mesh, firstQuad, quadCount)
	})
	if err == nil {
		r.frameUploadBytes += int64(quadCount) * 8
		r.maxFrameUploadBytes = max(r.maxFrameUploadBytes, r.frameUploadBytes)
	}
	return err
}

func (r *Renderer) changeChunk(key world.ChunkKey, change func(*terrain.Terrain, world.ChunkKey)) {
	r.onDevice(func(d *deviceState) {
		change(d.terrain, key)
		d.shader.ChunkChanged(key)
	})
}

// Publish makes the key's wholly uploaded mesh resident, in place of any earlier one.
func (r *Renderer) Publish(key world.ChunkKey) {
	r.changeChunk(key, (*terrain.Terrain).Publish)
}

// Show draws a chunk whenever it is resident. seams are the sides where it
// meets another level, and plugs the open sides where it meets a buried chunk
// that is not shown. Calling it again changes the sides.
func (r *Renderer) Show(key world.ChunkKey, seams, plugs world.Sides) {
	r.changeChunk(key, func(t *terrain.Terrain, key world.ChunkKey) { t.Show(key, seams, plugs) })
}

// Hide stops drawing a chunk, and keeps it resident.
func (r *Renderer) Hide(key world.ChunkKey) { r.changeChunk(key, (*terrain.Terrain).Hide) }

// Release forgets a chunk and any unfinished upload of it. Its room is free
// once the frames in flight have finished.
func (r *Renderer) Release(key world.ChunkKey) {
	r.changeChunk(key, (*terrain.Terrain).Release)
}

// A window's frame waits this long for an earlier one, and after that in slices.
const windowPatience, windowWaitSlice = 500 * time.Millisecond, 15 * time.Millisecond

// Frame submits the uploads since the last frame, draws the view and presents
// it. It waits only if two earlier frames are still unfinished, or for vsync.
// With a window, a GPU that falls half a second behind makes it return without
// drawing until that has caught up, so that the caller can answer events.
// See Lost and Retrier for what follows the loss of the device. A view with a value
// that cannot be drawn is refused, and the renderer goes on as before.
func (r *Renderer) Frame(view View) error {
	if err := view.check(r.adapter); err != nil {
		return err
	}
	r.frameUploadBytes = 0
	r.lastView = view
	r.lastView.Nearby, r.lastView.Overlay, r.lastView.Models = nil, nil, nil // A candidate may not read what the caller goes on changing.
	defer r.deliverCaptures(false)
	return r.tryOnDevice(func(d *deviceState) error {
		if f := d.scope.Frame(); f.Behind() {
			return f.CatchUp(windowWaitSlice)
		}
		if r.faults.hangsNextFrame() {
			d.device.Hang()
		}
		r.deviceFrames++
		r.faults.inFrame.Store(true)
		drawn, err := d.frame(&r.config, &view)
		r.faults.inFrame.Store(false)
		if drawn {
			r.frames, d.surfaceLosses = r.frames+1, 0
		}
		if rhi.CodeOf(err) != rhi.CodeSurfaceLost {
			return err
		}
		if d.replaceSurface(err); d.scope.Err() == nil {
			r.note(RecoveryEvent{Kind: EventSurface, Generation: r.generation, Cause: err.Error()})
		}
		return d.scope.Err()
	})
}

// Finish waits on the last frame's fence, so that Stats and Timings describe it.
func (r *Renderer) Finish() error {
	return r.tryOnDevice(func(d *deviceState) error { return d.scope.Frame().Finish() })
}
