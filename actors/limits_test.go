package actors

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/terrain"
)

// requestSurface asks for surface chunks near the spawn at once, and needs no frame to do so.
func requestSurface(t *testing.T, e *Engine, count int32) (client *Client, last world.ChunkKey) {
	client, err := e.NewClient(ClientConfig{Window: int(count)})
	must(t, err)
	ground := terrain.NewSurface(e.World().Terrain())
	for i := range count {
		place := testTerrain().Spawn().Eye.Add(world.Pos{X: i % 32 * world.ChunkSize, Z: i / 32 * world.ChunkSize})
		place.Y = ground.At(place.X, place.Z, 0).Y - 1
		last = place.Chunk(0)
		_, err := client.Request(t.Context(), last)
		must(t, err)
	}
	return client, last
}

// checkMemory returns how much of its share each use takes.
func checkMemory(t *testing.T, w *World) map[string]float64 {
	t.Helper()
	shares, total := map[string]float64{}, int64(0)
	for _, use := range w.Memory() {
		if shares[use.Name], total = float64(use.UsedBytes)/float64(use.LimitBytes), total+use.LimitBytes; use.UsedBytes > use.LimitBytes {
			t.Fatalf("%+v is over its share", use)
		}
	}
	if total != MinMemoryBudgetBytes {
		t.Fatalf("the shares add up to %d", total)
	}
	return shares
}

func TestAStalledFrameLoopStopsWorkWithinTheBudget(t *testing.T) {
	const requests = 800
	e, ctx := startEngine(t, Config{MemoryBudgetBytes: MinMemoryBudgetBytes}), patience(t)
	client, last := requestSurface(t, e, requests)
	for stalled := false; !stalled; time.Sleep(5 * time.Millisecond) {
		story, err := e.Explain(ctx, last)
		if err != nil || ctx.Err() != nil {
			t.Fatalf("%v, with %+v and %+v", err, story, e.Status().Levels[0])
		}
		checkMemory(t, e.World())
		making := e.Status().Levels[0].States
		stalled = strings.Contains(story.Waiting, "memory budget") && making[messages.Generating]+making[messages.Meshing] == 0
	}
	if held, made := checkMemory(t, e.World())["Waiting meshes"], e.Status().Meshed; held < 0.4 || made >= requests {
		t.Errorf("%d chunks were made, whose meshes fill %.2f of their share", made, held)
	}
	serveDuring(t, e, client.Wait)
	if made := e.Status().Meshed; made < requests*9/10 {
		t.Errorf("once frames came, %d chunks were made", made)
	}
}

func TestASlowDiskHoldsEditsBackWithinTheBudget(t *testing.T) {
	s, err := save.Open(t.TempDir(), save.Options{Create: true, Terrain: terrain.Flat().ID()})
	must(t, err)
	defer s.Close()
	w, err := OpenWorld(WorldConfig{
		Storage: StorageConfig{Save: s}, MemoryBudgetBytes: MinMemoryBudgetBytes, Faults: []Fault{{Actor: "writer", Delay: time.Minute}},
	})
	must(t, err)
	var last *Pending
	for x := int32(0); ; x += 64 {
		batch := Batch{Author: "test"}
		for i := range int32(64) {
			batch.Blocks = append(batch.Blocks, BlockEdit{world.Pos{X: (x + i) * world.ChunkSize, Y: 70}, "stone"})
		}
		pending, err := w.Apply(batch)
		if err != nil {
			if held := checkMemory(t, w)["Unsaved edits"]; !strings.Contains(err.Error(), "waiting for the disk") || held < 0.5 {
				t.Errorf("with %.2f of their share used, edits get %v", held, err)
			}
			break
		}
		_, err = pending.Applied(patience(t))
		must(t, err)
		checkMemory(t, w)
		last = pending
	}
	must(t, errors.Join(w.Close(), last.Durable(patience(t))))
}

func TestDetailDropsToFitTheBudget(t *testing.T) {
	wanted := lod.Distances{DetailBlocks: 2048, HorizonBlocks: 4096}
	e := startEngine(t, Config{MemoryBudgetBytes: MinMemoryBudgetBytes, Terrain: terrain.Flat(), Distances: wanted})
	for range 15 { // Each takes a share of the budget, and asks for nothing.
		v, err := e.World().NewViewer(ViewerConfig{Render: e.inner.Config().Render, Threads: 1})
		must(t, err)
		defer v.Close()
	}
	status := settle(t, e, viewFrom(world.Pos{Y: 70}))
	if held := 16 * checkMemory(t, e.World())["Chunk records"]; !status.Covered || status.DetailBlocks >= wanted.DetailBlocks/4 || held < 0.4 || held > 1.1 {
		t.Errorf("detail is %d, and the chunks fill %.2f of the viewer's share", status.DetailBlocks, held)
	}
}

func TestALeakedCreditIsFound(t *testing.T) {
	for leakAt, want := range map[int64]map[string]int{0: {}, 1: {"uploads": 1}} {
		var fired atomic.Bool
		e := startEngine(t, Config{Terrain: terrain.Flat(), Faults: []Fault{{Stage: StageUpload, LeakAt: leakAt, Fired: &fired}}})
		client, _ := requestSurface(t, e, 100)
		serveDuring(t, e, func(ctx context.Context) error { return client.Wait(ctx) })
		if got, err := e.LeakedCredits(patience(t)); !maps.Equal(got, want) || err != nil || fired.Load() != (leakAt > 0) {
			t.Errorf("with a leak at %d, the leaks are %v, %v", leakAt, got, err)
		}
	}
}
