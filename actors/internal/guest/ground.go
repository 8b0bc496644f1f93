package guest

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/actors/internal/work"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// groundCache keeps the server's chunks on the disk. The server is told the hash of
// each that is there, and sends only those that differ. Any goroutine may use it.
type groundCache struct {
	disk    *cache.Disk // May be nil.
	writing sync.Mutex
}

func (c *groundCache) open(config *Config, worldID string) {
	if config.CacheDir == "" || config.CacheBytes < cache.MinDiskBytes {
		return
	}
	var err error
	// With the certificate in its name, no server can read or spoil another's chunks by claiming its world.
	if c.disk, err = cache.OpenDisk(config.CacheDir, config.CacheBytes, save.Info{ID: config.Invite.Certificate + worldID}); err != nil {
		config.Log.Warn("playing without a disk cache", "folder", config.CacheDir, "reason", err)
	}
}

func (c *groundCache) get(key world.ChunkKey) *world.Chunk {
	if c.disk == nil {
		return nil
	}
	return c.disk.Get(key).Chunk
}

func (c *groundCache) put(chunks []cache.Made) {
	if c.disk != nil && len(chunks) > 0 {
		c.writing.Lock()
		defer c.writing.Unlock()
		c.disk.Put(chunks)
	}
}

func (c *groundCache) close() {
	if c.disk != nil {
		c.disk.Close()
	}
}

var builders = sync.Pool{New: func() any { return new(world.Builder) }}

// Ground implements host.Remote.
func (g *Guest) Ground(ctx context.Context, keys []world.ChunkKey, dig []bool) ([]cache.Surveyed, error) {
	found := make([]cache.Surveyed, len(keys))
	var inside []int
	for i, key := range keys {
		if found[i].Survey.Kind = lod.Air; system.CheckKey(key) == nil {
			inside = append(inside, i)
		}
	}
	for part := range slices.Chunk(inside, link.MaxGroundChunks) {
		request, asked := &wire.GroundRequest{}, make([]world.ChunkKey, len(part))
		for j, i := range part {
			asked[j], request.Dig = keys[i], append(request.Dig, dig[i])
			if found[i].Chunk = g.ground.get(keys[i]); found[i].Chunk != nil {
				request.Have = append(append(request.Have, make([]uint64, j-len(request.Have))...), wire.CellsOfChunk(found[i].Chunk).Hash())
			}
		}
		request.Keys = wire.NumbersOf(asked)
		response, err := g.Ask(ctx, &wire.Request{What: &wire.Request_Ground{Ground: request}}, true)
		if err != nil {
			return nil, err
		}
		if len(response.Ground) != len(part) {
			return nil, g.distrust(nil)
		}
		var fresh []cache.Made
		for j, i := range part {
			if found[i], err = groundOf(response.Ground[j], found[i].Chunk, dig[i]); err != nil {
				return nil, g.distrust(err)
			}
			if response.Ground[j].Cells != nil {
				fresh = append(fresh, cache.Made{Key: keys[i], Surveyed: found[i]})
			}
		}
		g.ground.put(fresh)
	}
	return found, nil
}

// groundOf reads one chunk of a response, given the cells that the client had.
func groundOf(w *wire.Ground, had *world.Chunk, dig bool) (found cache.Surveyed, err error) {
	const reach = 1 << 24 // Beyond any bounds, and short of overflowing the planner's sums.
	found.Survey = lod.Survey{
		Kind: lod.Kind(min(w.Kind, uint32(lod.Buried))), Finer: w.Finer, LowY: min(max(w.LowY, -reach), reach), HighY: min(max(w.HighY, -reach), reach),
	}
	if w.Cells != nil {
		b := builders.Get().(*world.Builder)
		defer builders.Put(b)
		found.Chunk, err = w.Cells.Chunk(b)
	} else if w.AsYouHave {
		found.Chunk = had
	}
	if err == nil && found.Chunk == nil && !work.Rejects(found.Survey, dig) {
		err = fmt.Errorf("%w: a chunk came without its cells", wire.ErrMalformed)
	}
	return found, err
}
