package builder

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/tools"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/rules"
	"github.com/yonder/yonder/world/save"
)

// A world that is too busy for a batch is asked again, after each pause, so many times.
const retryPause, mostRetries = 100 * time.Millisecond, 30

// submit returns once every later read will see what send has asked for. The step is zero if that changed nothing.
func (w *worker) submit(send func() (*actors.Pending, error)) (step uint64, err error) {
	for retries := 0; ; retries++ {
		var pending *actors.Pending
		if pending, err = send(); err == nil {
			step, err = pending.Applied(w.context)
		}
		if refusal, refused := errors.AsType[*actors.Refusal](err); !refused || refusal.Reason != actors.Overload || retries == mostRetries {
			return step, err
		}
		time.Sleep(retryPause)
	}
}

func (w *worker) apply(batch actors.Batch) (step uint64, err error) {
	batch.Author = w.author
	return w.submit(func() (*actors.Pending, error) { return w.world.Apply(batch) })
}

func (w *worker) undo(redo bool) (step uint64, err error) {
	send := w.world.Undo
	if redo {
		send = w.world.Redo
	}
	return w.submit(func() (*actors.Pending, error) { return send(w.author) })
}

func batchOf(changes []rules.Change) (batch actors.Batch) {
	for _, c := range changes {
		batch.Blocks = append(batch.Blocks, actors.BlockEdit(c))
	}
	return batch
}

func batchOfLayers(layers patch.Layers) (batch actors.Batch) {
	for key, grid := range layers {
		batch.Chunks = append(batch.Chunks, actors.ChunkEdit{Key: key, Grid: grid})
	}
	return batch
}

func (w *worker) readChunk(key world.ChunkKey) (*world.Chunk, error) {
	return w.world.ReadChunk(w.context, key)
}

// source asks for a box's chunks all at once, as on imported land each is a round trip to the server.
func (w *worker) source(ctx context.Context) tools.Source {
	const mostAtOnce = 16
	return func(box patch.Box) (map[world.ChunkKey]*save.Grid, error) {
		var mu sync.Mutex
		grids := map[world.ChunkKey]*save.Grid{}
		reads, ctx := errgroup.WithContext(ctx)
		reads.SetLimit(mostAtOnce)
		for key := range box.Pieces(0) {
			reads.Go(func() error {
				grid, err := w.world.ReadBlocks(ctx, key)
				mu.Lock()
				defer mu.Unlock()
				grids[key] = grid
				return err
			})
		}
		return grids, reads.Wait()
	}
}

// exactBlocks reads states for the rules, and each chunk only once.
type exactBlocks struct {
	worker *worker
	grids  map[world.ChunkKey]*save.Grid
	err    error // The first. Nothing is known from then on.
}

func (w *worker) blocks() *exactBlocks {
	return &exactBlocks{worker: w, grids: map[world.ChunkKey]*save.Grid{}}
}

func (b *exactBlocks) at(pos world.Pos) string {
	key := pos.Chunk(0)
	if b.grids[key] == nil && b.err == nil {
		b.grids[key], b.err = b.worker.world.ReadBlocks(b.worker.context, key)
	}
	if b.err != nil {
		return ""
	}
	return b.grids[key].At(pos.Cell(0)).State.Text
}
