package host

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// Area keeps the chunks of a box loaded and up to date, for an owner that must
// never wait. A goroutine of its own watches and reads the world, as any program could.
type Area struct {
	host    *Host
	watcher *Watcher
	stop    context.CancelFunc
	wake    chan struct{}
	running sync.WaitGroup

	// Only the owner touches these.
	cells     world.Nearby
	predicted []*prediction

	// The owner, the watcher and the reading goroutine hand things to each other through these.
	mu      sync.Mutex
	box     patch.Box
	stale   map[world.ChunkKey]bool
	arrived map[world.ChunkKey]*world.Chunk // Nil for one that has left the box.
	// answered waits for its chunks to be read again, and confirmed for the owner to take those.
	answered, confirmed []*prediction
}

// prediction is the blocks of a batch, which stand in for it until the area's chunks have its answer.
type prediction struct {
	cells     map[world.Pos]world.Cell
	confirmed bool // Only the owner touches it.
}

// Keep starts to load a box.
func (h *Host) Keep(box patch.Box) *Area {
	ctx, stop := context.WithCancel(context.Background())
	a := &Area{
		host: h, stop: stop, wake: make(chan struct{}, 1), box: wholeChunks(box),
		stale: map[world.ChunkKey]bool{}, arrived: map[world.ChunkKey]*world.Chunk{},
	}
	watched := a.box
	a.watcher = h.Watch(messages.Subscribe{Box: &watched}, "area", func(changed []patch.Ref) {
		a.update(func() {
			for _, ref := range changed {
				a.stale[ref.Key] = true
			}
		})
	})
	a.update(func() {})
	a.running.Go(func() { a.load(ctx, watched) })
	return a
}

func wholeChunks(box patch.Box) patch.Box {
	return patch.Box{Min: box.Min.Chunk(0).Origin(), Max: boxOf(box.Max.Chunk(0)).Max}
}

// update changes what the reading goroutine has to do, and wakes it.
func (a *Area) update(change func()) {
	a.mu.Lock()
	change()
	a.mu.Unlock()
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

// Move changes the box. It costs nothing while that reaches into the same chunks.
func (a *Area) Move(box patch.Box) {
	if box = wholeChunks(box); box != a.box { // Only the owner writes it.
		a.update(func() { a.box = box })
	}
}

// Predict makes Cells show some blocks at once, until the chunks have the answer to their batch.
func (a *Area) Predict(cells map[world.Pos]world.Cell, pending *Pending) {
	p := &prediction{cells: cells}
	a.predicted = append(a.predicted, p)
	p.show(&a.cells)
	go func() {
		_, _ = pending.Applied(context.Background()) // Refused or not, the chunks then tell the truth.
		a.update(func() { a.answered = append(a.answered, p) })
	}()
}

func (p *prediction) show(cells *world.Nearby) {
	for pos, cell := range p.cells {
		cells.Foresee(pos, cell)
	}
}

// Cells takes in what has arrived, and returns the chunks.
func (a *Area) Cells() *world.Nearby {
	a.mu.Lock()
	defer a.mu.Unlock()
	for key, chunk := range a.arrived {
		if chunk == nil {
			a.cells.Drop(key)
		} else {
			a.cells.Put(key, chunk)
		}
	}
	if clear(a.arrived); len(a.confirmed) > 0 {
		// They end in order, or an older one would show over the chunks of a newer.
		for _, p := range a.confirmed {
			p.confirmed = true
		}
		for a.confirmed = nil; len(a.predicted) > 0 && a.predicted[0].confirmed; {
			a.predicted = slices.Delete(a.predicted, 0, 1)
		}
		a.cells.ForgetForeseen()
		for _, p := range a.predicted {
			p.show(&a.cells)
		}
	}
	return &a.cells
}

// Close stops the loading.
func (a *Area) Close() {
	a.stop()
	a.running.Wait()
	_ = a.watcher.Close() // Its callback is our own.
}

func (a *Area) load(ctx context.Context, watched patch.Box) {
	held := map[world.ChunkKey]bool{}
	for {
		select {
		case <-a.wake:
		case <-ctx.Done():
			return
		case <-a.host.Group.Closing():
			return
		}
		a.mu.Lock()
		box, stale, answered := a.box, a.stale, a.answered
		a.stale, a.answered = map[world.ChunkKey]bool{}, nil
		a.mu.Unlock()
		if box != watched {
			watched = box
			a.watcher.Move(box)
		}
		for _, p := range answered { // The watcher may not have heard of them yet.
			for pos := range p.cells {
				stale[pos.Chunk(0)] = true
			}
		}
		arrived := a.read(ctx, box, held, stale)
		a.mu.Lock()
		maps.Copy(a.arrived, arrived)
		a.confirmed = append(a.confirmed, answered...)
		a.mu.Unlock()
	}
}

// read returns the chunks of the box that are new or stale, and nil for those held that have left it.
func (a *Area) read(ctx context.Context, box patch.Box, held, stale map[world.ChunkKey]bool) map[world.ChunkKey]*world.Chunk {
	arrived := map[world.ChunkKey]*world.Chunk{}
	for key := range held {
		if !box.Contains(key.Origin()) {
			arrived[key] = nil
			delete(held, key)
		}
	}
	var keys []world.ChunkKey
	for key := range box.Pieces(0) {
		if !held[key] || stale[key] {
			keys, held[key] = append(keys, key), true
		}
	}
	if len(keys) == 0 {
		return arrived
	}
	chunks, _ := a.host.ReadChunks(ctx, keys) // Damage is walked on as it is drawn, and the viewer names it.
	for i, chunk := range chunks {
		arrived[keys[i]] = chunk
	}
	if chunks == nil {
		for _, key := range keys {
			delete(held, key)
		}
	}
	return arrived
}
