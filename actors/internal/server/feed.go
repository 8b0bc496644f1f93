package server

import (
	"cmp"
	"slices"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	// regionLoaders is how many reads of the save may run at once, and loadRegions how many regions each has.
	regionLoaders, loadRegions = 4, 16
	// A client is sent a further region only while less than this waits for it.
	regionBacklogBytes = 256 << 10
	// What all the players together may watch.
	mostRegions, mostHeldBytes = 1 << 20, 512 << 20
	// A frame holds about this many runs, which keeps it well within the limit of a message.
	frameRuns = 1 << 17
)

// feed keeps the edits of the regions that players watch, as those players have them. A
// change is worked out and encoded once, however many are sent it. It belongs to the hub.
type feed struct {
	regions   map[save.RegionKey]*region
	toLoad    []*region
	loading   int
	changed   patch.Layers // Since the last tick.
	heldBytes int64
}

type region struct {
	key      save.RegionKey
	loaded   bool
	grids    patch.Layers // Until it is loaded, only those that have changed meanwhile.
	snapshot [][]byte     // The frames of grids, or nil.
	// watchers is true for those that have been sent the region, and so get its changes.
	watchers map[*peer]bool
}

// watching is a peer's side of the feed.
type watching struct {
	regions map[save.RegionKey]*region
	unsent  []*region
}

func newFeed() feed { return feed{regions: map[save.RegionKey]*region{}, changed: patch.Layers{}} }

func (f *feed) hasNews() bool { return len(f.changed) > 0 }

func (f *feed) watch(p *peer, keys []save.RegionKey) *link.Error {
	if p.regions == nil {
		p.regions = map[save.RegionKey]*region{}
	}
	for _, key := range keys {
		r := f.regions[key]
		switch {
		case p.regions[key] != nil:
			continue
		case len(p.regions) >= link.MaxRegions || len(p.unsent) >= 2*link.MaxRegions:
			return errTooManyRegions
		case r == nil && (max(len(f.regions), len(f.toLoad)) >= mostRegions || f.heldBytes > mostHeldBytes):
			return errBusy
		case r == nil:
			r = &region{key: key, grids: patch.Layers{}, watchers: map[*peer]bool{}}
			f.regions[key], f.toLoad = r, append(f.toLoad, r)
		}
		r.watchers[p], p.regions[key], p.unsent = false, r, append(p.unsent, r)
	}
	f.sendRegions(p)
	return nil
}

func (f *feed) unwatch(p *peer, keys []save.RegionKey) {
	for _, key := range keys {
		r := p.regions[key]
		if r == nil {
			continue
		}
		delete(p.regions, key)
		if delete(r.watchers, p); len(r.watchers) == 0 {
			delete(f.regions, key)
			for chunk := range r.grids {
				f.hold(r, chunk, nil)
			}
		}
	}
}

// hold replaces a grid of a region, or with nil removes it.
func (f *feed) hold(r *region, key world.ChunkKey, grid *save.Grid) {
	if old := r.grids[key]; old != nil {
		f.heldBytes -= old.SizeBytes()
	}
	if r.snapshot = nil; grid == nil {
		delete(r.grids, key)
		return
	}
	r.grids[key], f.heldBytes = grid, f.heldBytes+grid.SizeBytes()
}

// nextToLoad spends a credit, if there is one and anything to load.
func (f *feed) nextToLoad() (regions []*region) {
	for ; f.loading < regionLoaders && len(f.toLoad) > 0 && len(regions) < loadRegions; f.toLoad = f.toLoad[1:] {
		if len(f.toLoad[0].watchers) > 0 {
			regions = append(regions, f.toLoad[0])
		}
	}
	if len(regions) > 0 {
		f.loading++
	}
	return regions
}

// loaded takes in what was read. Nil stands for a read that failed, whose watchers must not take the region for empty.
func (f *feed) loaded(regions map[*region]patch.Layers) {
	f.loading--
	waiting := map[*peer]bool{}
	for r, grids := range regions {
		for key, grid := range grids {
			if _, changedSince := r.grids[key]; !changedSince && len(r.watchers) > 0 {
				f.hold(r, key, grid)
			}
		}
		r.loaded = grids != nil
		for p := range r.watchers {
			if waiting[p] = true; !r.loaded {
				p.drop(errBusy)
			}
		}
	}
	for p := range waiting {
		f.sendRegions(p)
	}
}

// visible returns what a client needs of some chunks of edits. It leaves out those that have none.
func visible(edits patch.Layers) patch.Layers {
	grids := make(patch.Layers, len(edits))
	for key, grid := range edits {
		if !grid.Empty() {
			grids[key] = patch.Visible(grid, key.Level)
		}
	}
	return grids
}

// sendRegions sends a peer the regions that it waits for, as far as they are loaded and it keeps up.
func (f *feed) sendRegions(p *peer) {
	if len(p.unsent) == 0 {
		return
	}
	var empty []save.RegionKey
	sent, backlogBytes := false, p.outbox.Add()
	p.unsent = slices.DeleteFunc(p.unsent, func(r *region) bool {
		if has, watches := r.watchers[p]; has || !watches {
			return true
		}
		if !r.loaded || backlogBytes > regionBacklogBytes {
			return false
		}
		if r.watchers[p], sent = true, true; len(r.grids) == 0 {
			empty = append(empty, r.key)
			return true
		}
		if r.snapshot == nil {
			r.snapshot = framesOf(r.grids, func(part *wire.Grids, last bool) *wire.ToClient {
				if last {
					return &wire.ToClient{Chunks: part, Complete: wire.RegionNumbers(r.key)}
				}
				return &wire.ToClient{Chunks: part}
			})
		}
		backlogBytes = p.outbox.Add(r.snapshot...)
		return true
	})
	if len(empty) > 0 {
		p.tell(&wire.ToClient{Complete: wire.RegionNumbers(empty...)})
	} else if sent {
		p.outbox.Flush()
	}
}

// framesOf encodes grids in as many parts as they need.
func framesOf(grids patch.Layers, message func(part *wire.Grids, last bool) *wire.ToClient) (frames [][]byte) {
	const runsPerLamp = 8
	part, counted, runs := patch.Layers{}, map[*save.Grid]bool{}, 0
	for key, grid := range grids {
		if runs > frameRuns || len(part) == wire.MostChunks {
			frames = append(frames, link.Frame(message(wire.GridsOf(part), false)))
			part, counted, runs = patch.Layers{}, map[*save.Grid]bool{}, 0
		}
		if part[key] = grid; !counted[grid] {
			counted[grid], runs = true, runs+len(grid.Ends)+len(grid.Palette)+runsPerLamp*len(grid.Lamps)
		}
	}
	return append(frames, link.Frame(message(wire.GridsOf(part), true)))
}

func (f *feed) note(changed []patch.Ref) {
	for _, ref := range changed {
		if f.regions[save.RegionOf(ref.Key)] != nil {
			f.changed[ref.Key] = ref.Unsaved
		}
	}
}

// sendChanges queues, for each region's watchers, how it differs from what they have.
func (f *feed) sendChanges() {
	type change struct {
		from, to *save.Grid
		level    int32
	}
	type outcome struct{ grid, layer *save.Grid }
	done, layers := map[change]outcome{}, map[*region]patch.Layers{} // A fill repeats the same few changes.
	for key, grid := range f.changed {
		r := f.regions[save.RegionOf(key)]
		if r == nil {
			continue
		}
		c := change{cmp.Or(r.grids[key], save.EmptyGrid()), grid, key.Level}
		o, known := done[c]
		if !known {
			o.grid = patch.Visible(grid, key.Level)
			o.layer = layerBetween(c.from, o.grid)
			done[c] = o
		}
		// A chunk that comes to hold edits is news even if none of them shows, as finer chunks within it may.
		if r.loaded && (o.layer != save.EmptyGrid() || r.grids[key] == nil) {
			if layers[r] == nil {
				layers[r] = patch.Layers{}
			}
			layers[r][key] = o.layer
		}
		if o.layer != save.EmptyGrid() || r.grids[key] == nil {
			f.hold(r, key, o.grid)
		}
	}
	clear(f.changed)
	for r, changes := range layers {
		frames := framesOf(changes, func(part *wire.Grids, _ bool) *wire.ToClient { return &wire.ToClient{Changes: part} })
		for p, has := range r.watchers {
			if has && r.key.Level == 0 {
				p.queue(frames...)
			} else if has {
				p.queueUnhurried(frames...)
			}
		}
	}
}

// layerBetween returns the least layer that turns one grid into another. It has lamps only if they differ.
func layerBetween(from, to *save.Grid) *save.Grid {
	layer := patch.Diff(from, to)
	if slices.Equal(from.Lamps, to.Lamps) {
		return layer
	}
	lit := *layer
	lit.Lamps = append([]world.Lamp{}, to.Lamps...)
	return &lit
}
