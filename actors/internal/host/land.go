package host

import (
	"cmp"
	"context"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

// Surroundings returns the terrain round imported land, or nil if there is none.
func (h *Host) Surroundings() world.Terrain {
	if h.OpenCaches() != nil || h.loader.Ground() == nil || h.loader.Ground().Surroundings == nil {
		return nil
	}
	return h.loader.Ground().Surroundings
}

// Tops is SavedTops over the terrain or the surroundings, for the map of one who cannot make those.
func (h *Host) Tops(ctx context.Context, column save.ColumnKey) (*cache.Tops, error) {
	tops, err := h.SavedTops(ctx, column)
	beneath := h.Terrain
	if beneath == nil {
		beneath = h.Surroundings()
	}
	if err != nil || beneath == nil {
		return tops, err
	}
	return read(ctx, h, "Tops", func(*scratch) (*cache.Tops, error) {
		all, surface, level := cmp.Or(tops, new(cache.Tops)), terrain.NewSurface(beneath), int(column.Level)
		for i, top := range all {
			x, z := column.X*world.ChunkSize+int32(i%world.ChunkSize), column.Z*world.ChunkSize+int32(i/world.ChunkSize)
			if spot := surface.At(x<<level, z<<level, level); top.Cell == 0 || spot.Cell != 0 && spot.Y > top.Y {
				all[i] = cache.Top{Y: spot.Y, Cell: spot.Cell}
			}
		}
		return all, nil
	})
}

// ClaimImport reports whether the caller may import into the running world, which only one may at a time.
func (h *Host) ClaimImport() bool { return h.importing.CompareAndSwap(false, true) }

// EndImport gives up that claim.
func (h *Host) EndImport() { h.importing.Store(false) }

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
