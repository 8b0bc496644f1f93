package actors

import (
	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// MaxAreaChunks is how many chunks an Area may keep: a cube 512 blocks wide.
const MaxAreaChunks = 1 << 12

// maxJoinedWatchBlocks keeps a watch within the regions that a server lets one client have.
const maxJoinedWatchBlocks = 4096

// Watcher tells a program of changes.
type Watcher struct{ inner *host.Watcher }

// Watch calls onChange with the chunks of level 0 that have changed within a box,
// on a goroutine of its own and never twice at a time. Changes that come meanwhile
// are gathered for the next call, so a slow watcher holds up nothing. It may read the world.
func (w *World) Watch(box patch.Box, onChange func(chunks []world.ChunkKey)) (*Watcher, error) {
	box = insideWorld(box)
	if width := max(box.Max.X-box.Min.X, box.Max.Z-box.Min.Z); w.host.Joined() && width >= maxJoinedWatchBlocks {
		return nil, system.CheckRange("the width of a box watched in a joined world", int64(width)+1, 1, maxJoinedWatchBlocks)
	}
	return &Watcher{w.host.Watch(messages.Subscribe{Box: &box}, "onChange", func(changed []patch.Ref) {
		keys := make([]world.ChunkKey, len(changed))
		for i, ref := range changed {
			keys[i] = ref.Key
		}
		onChange(keys)
	})}, nil
}

// Close returns once onChange will not be called again, with its panic if it had one. Do not call it from there.
func (w *Watcher) Close() error { return w.inner.Close() }

func insideWorld(box patch.Box) patch.Box {
	clamp := func(p world.Pos) world.Pos {
		return world.Pos{X: min(max(p.X, -world.MaxXZ), world.MaxXZ), Y: min(max(p.Y, world.MinY), world.MaxY), Z: min(max(p.Z, -world.MaxXZ), world.MaxXZ)}
	}
	return patch.BoxBetween(clamp(box.Min), clamp(box.Max))
}

// Area is a box of the world that is kept loaded and up to date, for physics and
// aiming. It needs no viewer, never waits, and belongs to one goroutine.
type Area struct {
	world *World
	inner *host.Area
}

// Keep starts to load a box.
func (w *World) Keep(box patch.Box) (*Area, error) {
	box = insideWorld(box)
	if err := checkArea(box); err != nil {
		return nil, err
	}
	return &Area{w, w.host.Keep(box)}, nil
}

func checkArea(box patch.Box) error {
	return system.CheckRange("the number of chunks in an area", box.Chunks(), 1, MaxAreaChunks)
}

// Move keeps another box instead. It is cheap enough to call in every frame.
func (a *Area) Move(box patch.Box) error {
	box = insideWorld(box)
	err := checkArea(box)
	if err == nil {
		a.inner.Move(box)
	}
	return err
}

// Cells returns the chunks that have been loaded so far. The next call changes them.
func (a *Area) Cells() *world.Nearby { return a.inner.Cells() }

// Apply is World.Apply, and Cells shows the batch's Blocks at once: the next step
// and the next click meet them. If the batch is refused they are put back.
func (a *Area) Apply(batch Batch) (*Pending, error) {
	pending, err := a.world.Apply(batch)
	if err != nil {
		return nil, err
	}
	cells := make(map[world.Pos]world.Cell, len(batch.Blocks))
	for _, edit := range batch.Blocks {
		cells[edit.Pos] = save.StateOf(edit.State).Cell
	}
	a.inner.Predict(cells, pending.inner)
	return pending, nil
}

// Close lets the chunks go.
func (a *Area) Close() { a.inner.Close() }
