package guest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	// When a client watches all that it may, it gives up this many of the oldest regions at once.
	dropRegions = link.MaxRegions / 16
	// mostHeldBytes bounds the edits that a server can make a client hold.
	mostHeldBytes = 2 << 30
)

// mirror is the server's edits in the regions that are watched, and what is shown
// of them: those with the player's own batches laid over them, until the server's include these.
type mirror struct {
	regions map[save.RegionKey]*mirroredRegion
	order   []save.RegionKey // Oldest first.
	shown   patch.Layers
	// revision is above that of the edits of a save.
	revision  uint64
	heldBytes int64
}

type mirroredRegion struct {
	grids patch.Layers // Nil until the server has sent them all, the first time.
	// arriving gathers them meanwhile. It is nil once they are whole, and changes then apply.
	arriving patch.Layers
}

func newMirror() *mirror {
	return &mirror{regions: map[save.RegionKey]*mirroredRegion{}, shown: patch.Layers{}, revision: 1}
}

// watch adds regions. It returns those that are new, and those that had to make room for them.
func (m *mirror) watch(keys []save.RegionKey) (added, dropped []save.RegionKey) {
	if len(m.order)+len(keys) > link.MaxRegions {
		m.order = slices.DeleteFunc(m.order, func(key save.RegionKey) bool {
			if len(dropped) >= dropRegions+len(keys) || m.regions[key].grids == nil {
				return false
			}
			dropped = append(dropped, key)
			return true
		})
	}
	for _, key := range keys {
		if m.regions[key] == nil {
			m.regions[key], m.order, added = &mirroredRegion{arriving: patch.Layers{}}, append(m.order, key), append(added, key)
		}
	}
	return added, dropped
}

// drop forgets regions, and returns the chunks that had edits.
func (m *mirror) drop(keys []save.RegionKey) (chunks []world.ChunkKey) {
	for _, key := range keys {
		chunks = slices.AppendSeq(chunks, maps.Keys(m.regions[key].grids))
		m.release(m.regions[key].grids)
		m.release(m.regions[key].arriving)
		delete(m.regions, key)
	}
	return chunks
}

// restart prepares for a new connection, which sends every region again. What is held is shown until then.
func (m *mirror) restart() []save.RegionKey {
	for _, r := range m.regions {
		m.release(r.arriving)
		r.arriving = patch.Layers{}
	}
	return m.order
}

func (m *mirror) release(grids patch.Layers) {
	for _, grid := range grids {
		m.heldBytes -= grid.SizeBytes()
	}
}

func (m *mirror) put(grids patch.Layers, key world.ChunkKey, grid *save.Grid) {
	if old := grids[key]; old != nil {
		m.heldBytes -= old.SizeBytes()
	}
	grids[key], m.heldBytes = grid, m.heldBytes+grid.SizeBytes()
}

// take takes in news. It returns the chunks that may have changed, and the regions that are whole for the first time.
func (m *mirror) take(n *News) (changed []world.ChunkKey, listed []save.RegionKey) {
	for key, grid := range n.Chunks {
		if r := m.regions[save.RegionOf(key)]; r != nil && r.arriving != nil {
			m.put(r.arriving, key, grid)
		}
	}
	for _, key := range n.Complete {
		r := m.regions[key]
		if r == nil || r.arriving == nil {
			continue
		}
		if r.grids == nil {
			listed = append(listed, key)
		}
		changed = slices.AppendSeq(slices.AppendSeq(changed, maps.Keys(r.grids)), maps.Keys(r.arriving))
		m.release(r.grids)
		r.grids, r.arriving = r.arriving, nil
	}
	done := overlays{}
	for key, layer := range n.Changes {
		if r := m.regions[save.RegionOf(key)]; r != nil && r.arriving == nil {
			m.put(r.grids, key, done.of(cmp.Or(r.grids[key], save.EmptyGrid()), layer))
			changed = append(changed, key)
		}
	}
	return changed, listed
}

// overlays lays layers over grids, each pair once, as a fill repeats the same few.
type overlays map[[2]*save.Grid]*save.Grid

func (done overlays) of(grid, layer *save.Grid) *save.Grid {
	pair := [2]*save.Grid{grid, layer}
	if done[pair] == nil {
		lit := *patch.Overlay(grid, layer)
		if lit.Lamps = grid.Lamps; layer.Lamps != nil {
			lit.Lamps = layer.Lamps
		}
		done[pair] = &lit
	}
	return done[pair]
}

// show works out some chunks again, with the player's own layers over them in order, and returns how they differ from what was shown.
func (m *mirror) show(keys []world.ChunkKey, own []patch.Layers) (delta patch.Delta) {
	m.revision++
	done := overlays{}
	for _, key := range keys {
		var grid *save.Grid
		if r := m.regions[save.RegionOf(key)]; r != nil && r.grids != nil {
			grid = r.grids[key]
			for _, layers := range own {
				if layers[key] != nil {
					grid = done.of(cmp.Or(grid, save.EmptyGrid()), layers[key])
				}
			}
		}
		old, ref := m.shown[key], patch.Ref{Key: key, Revision: m.revision, Unsaved: cmp.Or(grid, save.EmptyGrid())}
		switch {
		case old == grid:
		case old == nil && grid.Empty(): // Nothing of it shows, but a viewer must now look for finer chunks within it.
			delta.Changed, delta.Stale = append(delta.Changed, ref), append(delta.Stale, key)
		default:
			delta.Add(ref, cmp.Or(old, save.EmptyGrid()))
		}
		if m.shown[key] = grid; grid == nil {
			delete(m.shown, key)
		}
	}
	return delta
}
