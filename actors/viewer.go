package actors

import (
	"cmp"
	"context"
	"time"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/viewer"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// The default and the limits of a viewer's upload budget.
const (
	DefaultUploadBudgetBytes = 8 << 20
	MinUploadBudgetBytes     = 1 << 10
	MaxUploadBudgetBytes     = 1 << 30
)

// ViewerConfig describes a Viewer.
type ViewerConfig struct {
	// Render describes the renderer. Its geometry budget is the planner's too.
	Render render.Config
	// Retry says how hard to try for a new device after a loss.
	Retry render.RetryPolicy
	// Distances are needed only to follow a camera.
	Distances lod.Distances
	// FirstView, if it is known, lets chunks be made while the device is opening.
	FirstView *render.View
	// UploadBudgetBytes is the most geometry that one frame carries. Zero means the default.
	UploadBudgetBytes int64
	// Threads is how many workers run at once. Zero means one for each core.
	Threads int
	// NoSIMD makes the meshers use plain Go.
	NoSIMD bool
	// GPUMesher meshes in compute, but for edits and the chunks that overflow it.
	GPUMesher bool
	// Pool, if it is set, shares the making of chunks with remote workers.
	Pool *Pool
}

func (c *ViewerConfig) complete() error {
	c.UploadBudgetBytes = cmp.Or(c.UploadBudgetBytes, c.Render.UploadBudgetBytes, DefaultUploadBudgetBytes)
	c.Render.UploadBudgetBytes = c.UploadBudgetBytes
	c.Render.GeometryBudgetBytes = cmp.Or(c.Render.GeometryBudgetBytes, render.DefaultGeometryBudgetBytes)
	c.Threads = cmp.Or(c.Threads, system.DefaultThreads)
	c.Distances = cmp.Or(c.Distances, lod.Distances{DetailBlocks: lod.MinDetailBlocks, HorizonBlocks: lod.MinHorizonBlocks})
	if c.Render.Instance == nil {
		return system.BadSetting("Render.Instance", "nil", "a backend, from rhi/null or rhi/vulkan")
	}
	return cmp.Or(
		c.Distances.Validate(),
		viewer.CheckView(cmp.Or(c.FirstView, &render.View{})),
		system.CheckRange("upload_budget", c.UploadBudgetBytes, MinUploadBudgetBytes, MaxUploadBudgetBytes),
		system.CheckRange("threads", int64(c.Threads), 1, MaxThreads),
	)
}

// Viewer is one eye on a world, with a renderer of its own. The goroutine that
// starts it is its main thread, and must keep calling Frame, Pump or Serve. Its
// methods belong to that thread unless they say otherwise.
type Viewer struct {
	world *World
	inner *viewer.Viewer
}

// NewViewer opens a renderer and starts one eye's actors. It raises GOMAXPROCS
// to two more than the number of workers, if it is lower.
func (w *World) NewViewer(config ViewerConfig) (*Viewer, error) {
	return w.newViewer(config, time.Now())
}

func (w *World) newViewer(c ViewerConfig, started time.Time) (*Viewer, error) {
	if err := c.complete(); err != nil {
		return nil, err
	}
	select {
	case <-w.host.Group.Closing():
		return nil, ErrShutDown
	default:
	}
	w.observer.WatchRecovery(&c.Render)
	config := viewer.Config{
		Render: c.Render, Retry: c.Retry, Distances: c.Distances, FirstView: c.FirstView, UploadBudgetBytes: c.UploadBudgetBytes,
		Threads: c.Threads, NoSIMD: c.NoSIMD, GPUMesher: c.GPUMesher, Number: int(w.viewers.Add(1)), Started: started, Pool: c.Pool.unwrap(),
	}
	if tracer := w.observer.Tracer(); tracer != nil {
		config.Recorder = tracer.Recorder
	}
	inner, err := viewer.Start(w.host, config)
	if err != nil {
		return nil, err
	}
	w.observer.WatchViewer(w.host, inner)
	w.observer.WatchPool(w.host.Group, config.Pool)
	return &Viewer{w, inner}, nil
}

// World returns the world that the viewer looks at. Any goroutine may call it.
func (v *Viewer) World() *World { return v.world }

// Frame takes in what has arrived, tells the streamer of the view, and draws it.
// It fills in the view's horizon and nearby chunks if they are not set, and
// refuses a view that is not finite or lies far outside the world.
//
// The renderer's errors come back unchanged. A lost device is recovered over the
// following frames, and is an error only when the config's Retry gives up.
func (v *Viewer) Frame(view render.View) error { return v.inner.Frame(view) }

// Pump is a Frame that draws nothing, followed by a wait of up to 2 ms for more
// to arrive. It streams as fast as the workers can, however slow drawing is.
func (v *Viewer) Pump(view render.View) error { return v.inner.Pump(view) }

// WaitCovered pumps until the whole horizon of the view is drawn at some level,
// and the ground underfoot is fine enough for a picture with no hole.
func (v *Viewer) WaitCovered(ctx context.Context, view render.View) error {
	return v.inner.WaitCovered(ctx, view)
}

// WaitSettled pumps until every chunk that the view wants is drawn at its level.
func (v *Viewer) WaitSettled(ctx context.Context, view render.View) error {
	return v.inner.WaitSettled(ctx, view)
}

// Serve pumps with no camera, for Clients, until the context ends.
func (v *Viewer) Serve(ctx context.Context) error { return v.inner.Serve(ctx) }

// Configure changes the distances from the next frame on. Only what changes level is remade.
func (v *Viewer) Configure(distances lod.Distances) error { return v.inner.Configure(distances) }

// Nearby returns the level-0 chunks round the eye as they are drawn, air included.
// Frame changes them. Physics is better served by an Area, which needs no device.
func (v *Viewer) Nearby() *world.Nearby { return v.inner.Nearby() }

// Explain returns a chunk's history, and why it is or is not on screen. Any goroutine may call it.
func (v *Viewer) Explain(ctx context.Context, key world.ChunkKey) (*messages.Story, error) {
	return v.inner.Explain(ctx, key)
}

// Chunks returns the state of every wanted chunk, apart from finished ones with
// no mesh. Any goroutine may call it.
func (v *Viewer) Chunks(ctx context.Context) ([]messages.ChunkState, error) {
	return v.inner.Chunks(ctx)
}

// Close cancels the Clients' open requests, stops the viewer's actors and closes
// its renderer. It leaves the world and the backend open.
func (v *Viewer) Close() error {
	v.world.observer.UnwatchViewer(v.inner)
	return v.inner.Close()
}
