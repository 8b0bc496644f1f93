package flood

import (
	"context"
	"sync"
	"time"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh"
)

// direct generates and meshes the chunk of every request with no actor, queue
// or upload, and returns how many it made a second.
func (f *Flood) direct(ctx context.Context, threads int, noSIMD bool) (float64, error) {
	const batchChunks = 32
	batches := make(chan []world.ChunkKey, 2*threads)
	start := time.Now()
	var workers sync.WaitGroup
	for range threads {
		workers.Go(func() {
			generator, mesher := f.land.terrain.NewWorker(), mesh.New(mesh.Options{NoSIMD: noSIMD})
			for keys := range batches {
				for _, key := range keys {
					mesher.Mesh(key, generator.Generate(key))
				}
			}
		})
	}
	for client := range f.Clients {
		script := f.newScript(client)
		for left := f.shareOf(client); left > 0 && ctx.Err() == nil; left -= batchChunks {
			keys := make([]world.ChunkKey, min(left, batchChunks))
			for i := range keys {
				keys[i] = script.next().key
			}
			batches <- keys
		}
	}
	close(batches)
	workers.Wait()
	return float64(f.Requests) / time.Since(start).Seconds(), ctx.Err()
}
