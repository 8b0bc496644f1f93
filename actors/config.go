package actors

import (
	"cmp"
	"log/slog"
	"runtime"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world/gen"
)

// The default and the limits of Config's sizes.
const (
	DefaultUploadBudgetBytes = 8 << 20
	MinUploadBudgetBytes     = 1 << 10
	MaxUploadBudgetBytes     = 1 << 30
	MaxThreads               = 256
)

// cores is read before Start has had a chance to raise it.
var cores = runtime.GOMAXPROCS(0)

// Config describes an Engine.
type Config struct {
	// Render describes the renderer. Its geometry budget is the planner's too.
	Render render.Config
	// Retry says how hard to try for a new device after a loss.
	Retry render.RetryPolicy
	// Generator makes the terrain. It is nil for an imported world.
	Generator *gen.Generator
	// Storage is the save and the caches. Its zero value is a throwaway world.
	Storage StorageConfig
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
	Faults    []Fault
	// Log hears of restarts and of chunks that are set aside. Nil discards them.
	Log *slog.Logger
	// Observer, if it is set, records the engine, and its inspector shows WorldName.
	Observer  *Observer
	WorldName string
}

func (c *Config) complete() error {
	c.UploadBudgetBytes = cmp.Or(c.UploadBudgetBytes, c.Render.UploadBudgetBytes, DefaultUploadBudgetBytes)
	c.Render.UploadBudgetBytes = c.UploadBudgetBytes
	c.Render.GeometryBudgetBytes = cmp.Or(c.Render.GeometryBudgetBytes, render.DefaultGeometryBudgetBytes)
	c.Threads = cmp.Or(c.Threads, min(cores, MaxThreads))
	c.Distances = cmp.Or(c.Distances, lod.Distances{DetailBlocks: lod.MinDetailBlocks, HorizonBlocks: lod.MinHorizonBlocks})
	if c.Log == nil {
		c.Log = slog.New(slog.DiscardHandler)
	}
	if c.Render.Instance == nil {
		return badSetting("Render.Instance", "nil", "a backend, from rhi/null or rhi/vulkan")
	}
	return cmp.Or(
		c.Distances.Validate(),
		checkFaults(c.Faults),
		checkView(cmp.Or(c.FirstView, &render.View{})),
		checkRange("upload_budget", c.UploadBudgetBytes, MinUploadBudgetBytes, MaxUploadBudgetBytes),
		checkRange("threads", int64(c.Threads), 1, MaxThreads),
	)
}
