package actors

import (
	"cmp"
	"errors"
	"log/slog"
	"time"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

// Config describes an Engine. WorldConfig and ViewerConfig explain its fields.
type Config struct {
	Render render.Config
	Retry  render.RetryPolicy
	// Generator makes the natural terrain, and Terrain any other. With neither, the
	// world has the one that its save names. Either must agree with the save.
	Generator         *gen.Generator
	Storage           StorageConfig
	Distances         lod.Distances
	FirstView         *render.View
	UploadBudgetBytes int64
	Threads           int
	NoSIMD            bool
	GPUMesher         bool
	Faults            []Fault
	Log               *slog.Logger
	Observer          *Observer
	WorldName         string
	Terrain           world.Terrain
	MemoryBudgetBytes int64
	Pool              *Pool
}

// Engine is one world with one viewer. The goroutine that starts it is the viewer's main thread.
type Engine struct {
	*Viewer
	started time.Time
}

// engineAuthor is the author of an Engine's own edits.
const engineAuthor = "engine"

// Start opens a world, and a viewer on it.
func Start(c Config) (*Engine, error) {
	started := time.Now()
	if imported := c.Storage.Save != nil && c.Storage.Save.Info().Imported; c.Terrain == nil && c.Generator != nil && !imported {
		c.Terrain = terrain.Natural(c.Generator)
	}
	w, err := OpenWorld(WorldConfig{
		Terrain: c.Terrain, Storage: c.Storage, Threads: c.Threads, NoSIMD: c.NoSIMD,
		Faults: c.Faults, Log: c.Log, Observer: c.Observer, Name: c.WorldName, MemoryBudgetBytes: c.MemoryBudgetBytes,
	})
	if err != nil {
		return nil, err
	}
	v, err := w.newViewer(ViewerConfig{
		Render: c.Render, Retry: c.Retry, Distances: c.Distances, FirstView: c.FirstView,
		UploadBudgetBytes: c.UploadBudgetBytes, Threads: c.Threads, NoSIMD: c.NoSIMD, GPUMesher: c.GPUMesher, Pool: c.Pool,
	}, started)
	if err != nil {
		return nil, cmp.Or(err, w.Close())
	}
	return &Engine{v, started}, nil
}

// Shutdown makes every edit durable, cancels the Clients' open requests, stops
// the actors and closes the renderer. It leaves the save and the backend open.
func (e *Engine) Shutdown() error {
	select {
	case <-e.world.host.Group.Closing():
		return e.Viewer.Close()
	default:
		return errors.Join(e.Viewer.Close(), e.world.Close())
	}
}

// Close is Shutdown.
func (e *Engine) Close() error { return e.Shutdown() }

// Renderer returns the whole renderer. Screen has all of it that is safe to use beside the render actor.
func (e *Engine) Renderer() *render.Renderer { return e.inner.Renderer() }

// Edit sets a block to a state such as "oak_log[axis=x]" or "air", as one step
// that can be undone. It reports false, and does nothing, if no block can be at
// pos, too many edits are waiting, or Shutdown has begun to save. World.Apply
// tells which. Any goroutine may call it, and the methods below.
func (e *Engine) Edit(pos world.Pos, state string) bool {
	if !pos.Valid() || state == "" || len(state) > save.MaxStateBytes {
		return false
	}
	layers := patch.Layers{}
	layers.Set(patch.Change{Pos: pos, State: save.StateOf(state)})
	return e.apply(messages.ActionEdit, layers)
}

// Undo takes back the last Edit of this run. It reports false if too many edits are waiting.
func (e *Engine) Undo() bool { return e.apply(messages.ActionUndo, nil) }

// Redo makes the last undone Edit again. It reports false if too many edits are waiting.
func (e *Engine) Redo() bool { return e.apply(messages.ActionRedo, nil) }

func (e *Engine) apply(action messages.Action, layers patch.Layers) bool {
	_, err := e.world.apply(&messages.Apply{Author: engineAuthor, Action: action, Layers: layers, Since: e.started})
	return err == nil
}

// SavePlayer is the world's.
func (e *Engine) SavePlayer(player save.Player) { e.world.SavePlayer(player) }

// SaveStatus is the world's.
func (e *Engine) SaveStatus() SaveStatus { return e.world.SaveStatus() }

// CacheStats is the world's.
func (e *Engine) CacheStats() CacheStats { return e.world.CacheStats() }

// Mailboxes is the world's.
func (e *Engine) Mailboxes() []MailboxStatus { return e.world.Mailboxes() }

// SavedTops is the world's.
func (e *Engine) SavedTops(level int, chunkX, chunkZ int32) (*cache.Tops, error) {
	return e.world.SavedTops(level, chunkX, chunkZ)
}
