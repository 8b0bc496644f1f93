package host

import (
	"maps"
	"slices"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// subscribers is who hears of changes. A slow one costs an entry for each chunk
// that has changed, however often, and holds up nobody else.
type subscribers map[*system.Address]*subscription

type subscription struct {
	messages.Subscribe
	hasCredit bool
	changed   map[world.ChunkKey]patch.Ref
	dropped   []save.RegionKey
	land      land.Change
	finished  uint64 // As the subscriber last heard it.
}

func (all subscribers) add(from *system.Address, m *messages.Subscribe) {
	if all[from] == nil {
		all[from] = &subscription{hasCredit: true, changed: map[world.ChunkKey]patch.Ref{}}
	}
	all[from].Subscribe = *m
}

func (all subscribers) credit(from *system.Address) {
	if s := all[from]; s != nil {
		s.hasCredit = true
	}
}

func (all subscribers) note(delta patch.Delta) {
	for _, s := range all {
		if s.Viewer {
			for _, key := range delta.Stale {
				s.changed[key] = patch.Ref{}
			}
			continue
		}
		for _, ref := range delta.Changed {
			if s.Box != nil && (ref.Key.Level > 0 || !s.Box.Meets(boxOf(ref.Key))) {
				continue
			}
			if !s.WithGrids {
				ref.Unsaved = nil
			}
			s.changed[ref.Key] = ref
		}
	}
}

func boxOf(key world.ChunkKey) patch.Box {
	last := key.SpanBlocks() - 1
	return patch.Box{Min: key.Origin(), Max: key.Origin().Add(world.Pos{X: last, Y: last, Z: last})}
}

// noteDropped has the viewers load again what they hold of some regions. It returns those that others still watch.
func (all subscribers) noteDropped(regions []save.RegionKey) (watched []save.RegionKey) {
	for _, s := range all {
		if s.Viewer {
			s.dropped = append(s.dropped, regions...)
		} else if s.Box != nil {
			watched = append(watched, RegionsOf(*s.Box)...)
		}
	}
	return watched
}

func (all subscribers) send(self *system.Address, finished uint64) {
	for to, s := range all {
		if !s.hasCredit || len(s.changed)+len(s.dropped)+len(s.land.Chunks) == 0 && (!s.Viewer && !s.WithGrids || s.finished == finished) {
			continue
		}
		if s.Viewer {
			self.Send(to, &messages.Invalidate{Chunks: slices.Collect(maps.Keys(s.changed)), Regions: s.dropped, Finished: finished})
		} else {
			self.Send(to, &messages.Changed{Chunks: slices.Collect(maps.Values(s.changed)), Land: s.land, Finished: finished})
		}
		s.hasCredit, s.changed, s.dropped, s.land, s.finished = false, map[world.ChunkKey]patch.Ref{}, nil, land.Change{}, finished
	}
}
