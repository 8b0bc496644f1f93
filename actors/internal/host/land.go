package host

import (
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Surroundings returns the terrain round imported land, or nil if there is none.
func (h *Host) Surroundings() world.Terrain {
	if h.OpenCaches() != nil || h.loader.Ground() == nil || h.loader.Ground().Surroundings == nil {
		return nil
	}
	return h.loader.Ground().Surroundings
}

// LandCommitted takes in tiles that an import has stored in the world's save, and returns once the cache has told its
// subscribers. Call OpenCaches before that import starts, and this from one goroutine at a time.
func (h *Host) LandCommitted(tiles []*land.Built) error {
	ground, change, err := h.loader.Ground().After(h.config.Save, tiles)
	if h.loader.SetGround(ground); len(change.Chunks) == 0 {
		return err
	}
	told := make(chan struct{})
	h.outside.WithReply(func(messages.Message) { close(told) }).Post(h.Cache, &messages.LandChanged{Change: change})
	select {
	case <-told:
		return err
	case <-h.Group.Failed():
		return h.Group.Failure()
	case <-h.Group.Closing():
		return system.ErrShutDown
	}
}

func (a *cacheActor) landChanged(from *system.Address, m *messages.LandChanged) {
	if a.streams {
		a.loader.ForgetGround()
	}
	for _, s := range a.subscribers {
		s.noteLand(m.Change)
	}
	a.self.Send(from, &messages.ChangesTaken{})
}

// mostRewatchedChunks is the largest box whose watcher hears of a change to the surroundings, which alters all of it.
const mostRewatchedChunks = 1 << 12

func (s *subscription) noteLand(change land.Change) {
	switch {
	case s.Viewer:
		for _, key := range change.Chunks {
			s.changed[key] = patch.Ref{}
		}
		s.dropped = union(s.dropped, change.Regions)
	case s.Box == nil:
		s.land = land.Change{Chunks: union(s.land.Chunks, change.Chunks), Regions: union(s.land.Regions, change.Regions)}
	default:
		for _, key := range change.Chunks {
			s.noteWithinBox(key)
		}
		if len(change.Regions) == 0 || s.Box.Chunks() > mostRewatchedChunks {
			return
		}
		regions := setOf(change.Regions)
		for key := range s.Box.Pieces(0) {
			if regions[save.RegionOf(key)] {
				s.noteWithinBox(key)
			}
		}
	}
}

func (s *subscription) noteWithinBox(key world.ChunkKey) {
	if _, noted := s.changed[key]; !noted && key.Level == 0 && !s.WithGrids && s.Box.Meets(boxOf(key)) {
		s.changed[key] = patch.Ref{Key: key}
	}
}

func setOf[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}

// union keeps what waits for a slow subscriber from growing with every change.
func union[T comparable](list, more []T) []T {
	has := setOf(list)
	for _, item := range more {
		if !has[item] {
			list = append(list, item)
		}
	}
	return list
}
