package actors

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/save"
)

func openSave(t testing.TB, dir string) *save.Save {
	s, err := save.Open(dir, save.Options{Create: true, DefaultSeed: 12345})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// wantEdit fails unless the disk has an edit at pos, or none if state is empty.
func wantEdit(t *testing.T, s *save.Save, pos world.Pos, state string) {
	t.Helper()
	grid, err := s.Read(save.Key{ChunkKey: pos.Chunk(0), Layer: save.Edits})
	must(t, err)
	if got := grid.At(pos.Cell(0)).State; got == nil && state != "" || got != nil && got.Text != state {
		t.Fatalf("the save has %v at %v; want %q", got, pos, state)
	}
}

func blockNear(e *Engine, pos world.Pos) string {
	cell, _ := e.Nearby().Cell(pos)
	return cell.Block().State()
}

func mustEdit(t testing.TB, e *Engine, pos world.Pos, state string) {
	t.Helper()
	if !e.Edit(pos, state) {
		t.Fatalf("the edit at %v was refused", pos)
	}
}

func pumpUntil(t testing.TB, e *Engine, view render.View, done func() bool) {
	t.Helper()
	must(t, e.inner.PumpUntil(patience(t), view, done))
}

func TestTenThousandDirtyChunksReachTheDisk(t *testing.T) {
	const chunks = 10_000
	place := func(i int) world.Pos {
		return world.Pos{X: int32(i % 25 * 32), Y: int32(i / 625 * 32), Z: int32(i / 25 % 25 * 32)}
	}
	s := openSave(t, t.TempDir())
	s.FailCommits([]int{1}) // Everything is then still dirty when the shutdown begins.
	e := startEngine(t, Config{Storage: StorageConfig{Save: s}})
	for i := range chunks {
		mustEdit(t, e, place(i), "gold_block")
	}
	for _, player := range []save.Player{{Slot: 1}, {Slot: 3}, {Yaw: math.NaN()}} {
		e.SavePlayer(player)
	}
	must(t, e.Shutdown())
	if e.Edit(place(0), "sand") {
		t.Fatal("an edit was accepted that nothing will save")
	}
	census, err := s.Census()
	must(t, err)
	if player, _ := s.Player(); census.EditedChunks != chunks || player.Slot != 3 {
		t.Fatalf("got %+v and %+v", census, player)
	}
	wantEdit(t, s, place(chunks-1), "gold_block")
}

func TestAnEditShowsOnBothSidesOfABorderInOneFrame(t *testing.T) {
	e, view := startEngine(t, Config{}), spawnView()
	settle(t, e, view)
	key := view.Eye.Block.Chunk(0)
	corner, across := key.Origin(), world.ChunkKey{X: key.X - 1, Y: key.Y - 1, Z: key.Z - 1}
	for _, state := range []string{"gold_block", "glass", "air", "stone"} {
		mustEdit(t, e, corner, state)
		pumpUntil(t, e, view, func() bool {
			own, apron := e.Nearby().Chunk(key).At(0, 0, 0), e.Nearby().Chunk(across).At(32, 32, 32)
			if own != apron {
				t.Fatalf("one side has %v while the other has %v", own.Block(), apron.Block())
			}
			return own.Block().Name() == state
		})
	}
}

func TestEditsSurvivePanicsAndSlowReads(t *testing.T) {
	faults := []Fault{{Stage: StageCache, Delay: time.Millisecond}}
	for n := range int64(60) {
		faults = append(faults, Fault{Stage: StageCache, PanicAt: 1 + 7*n, Inside: n%2 == 0})
	}
	s, view, random := openSave(t, t.TempDir()), spawnView(), rand.New(rand.NewPCG(1, 2))
	// With so little memory every load is a read, and so races with the edits.
	e := startEngine(t, Config{Storage: StorageConfig{Save: s, MemoryBytes: 1}, Faults: faults})
	want := map[world.Pos]string{}
	for range 120 {
		pos := view.Eye.Block.Add(world.Pos{X: random.Int32N(5) * 8, Y: random.Int32N(2), Z: random.Int32N(5) * 8})
		want[pos] = []string{"air", "gold_block", "glass"}[random.IntN(3)]
		mustEdit(t, e, pos, want[pos])
		must(t, e.Pump(view))
	}
	status := settle(t, e, view)
	must(t, e.Shutdown())
	for pos, state := range want {
		if wantEdit(t, s, pos, state); blockNear(e, pos) != state {
			t.Fatalf("%v shows %s; want %s", pos, blockNear(e, pos), state)
		}
	}
	if status.Restarts < 30 {
		t.Fatalf("only %d panics fired", status.Restarts)
	}
}

func TestAFullDiskWarnsAndIsRetried(t *testing.T) {
	s, view := openSave(t, t.TempDir()), spawnView()
	s.FailCommits([]int{1, 3, 4, 5, 6, 7, 8})
	e, pos := startEngine(t, Config{Storage: StorageConfig{Save: s}}), view.Eye.Block
	mustEdit(t, e, pos, "glass")
	pumpUntil(t, e, view, func() bool { return strings.Contains(e.SaveStatus().Warning, "disk is full") })
	pumpUntil(t, e, view, func() bool { return e.SaveStatus() == SaveStatus{} })
	wantEdit(t, s, pos, "glass")

	mustEdit(t, e, pos, "sand")
	if err := e.Shutdown(); !save.HasCode(err, save.CodeDiskFull) {
		t.Fatalf("a shutdown that could not save gave %v", err)
	}
	wantEdit(t, s, pos, "glass")
}

func TestADamagedChunkIsReportedAndTheRestPlays(t *testing.T) {
	s, view := openSave(t, t.TempDir()), spawnView()
	inside, beside := view.Eye.Block, view.Eye.Block.Add(world.Pos{X: 32})
	damaged := save.Key{ChunkKey: inside.Chunk(0), Layer: save.Edits}
	must(t, s.Commit(&save.Batch{Records: []save.Record{{Key: damaged, Data: []byte("damage")}}}))
	e := startEngine(t, Config{Storage: StorageConfig{Save: s}})
	pumpUntil(t, e, view, func() bool { return strings.Contains(e.SaveStatus().Warning, damaged.Origin().String()) })
	settle(t, e, view)
	mustEdit(t, e, inside, "glass")
	mustEdit(t, e, beside, "glass")
	must(t, e.Shutdown())
	if _, err := s.Read(damaged); !save.HasCode(err, save.CodeDamagedChunk) {
		t.Fatalf("the damaged chunk was overwritten: %v", err)
	}
	wantEdit(t, s, beside, "glass")
}

func TestUndoRestoresAnImportedBlockAfterAnImportWithPanics(t *testing.T) {
	const log = "oak_log[axis=x]"
	dir, chunks := t.TempDir(), mc.World{}
	for x := -1; x <= 0; x++ {
		chunks.Put(x, 0, mc.Flat.Chunk(x, 0, 0, 0, func(int, int, int) string { return log }))
	}
	job, err := StartImport(ImportConfig{
		Source: chunks.Write(t, t.TempDir()), WorldDir: dir,
		Faults: []Fault{{Stage: StageGenerate, PanicAt: 2}, {Stage: StageCache, PanicAt: 1}},
	})
	must(t, err)
	report, err := job.Wait()
	must(t, err)
	if p := job.Progress(); report.Counts != (anvil.Counts{Chunks: 2}) || !p.Finished || p.Done != p.Total {
		t.Fatalf("got %+v, at %+v", report, p)
	}
	s, pos := openSave(t, dir), world.Pos{X: -1, Y: 15}
	e, view := startEngine(t, Config{Storage: StorageConfig{Save: s}}), viewFrom(pos)
	for _, step := range []struct {
		do   func() bool
		want string
	}{{func() bool { return e.Edit(pos, "glass") }, "glass"}, {e.Undo, log}, {e.Redo, "glass"}, {e.Undo, log}} {
		step.do()
		if settle(t, e, view); blockNear(e, pos) != step.want {
			t.Fatalf("got %s; want %s", blockNear(e, pos), step.want)
		}
	}
	tops, err := e.SavedTops(1, -1, 0)
	must(t, errors.Join(err, e.Shutdown()))
	if wantEdit(t, s, pos, ""); tops[31].Y != 16 || tops[0].Cell != 0 {
		t.Fatalf("from above the land is %+v, and beside it %+v", tops[31], tops[0])
	}
	if _, err := e.SavedTops(1, -1, 0); !errors.Is(err, ErrShutDown) {
		t.Fatalf("after the shutdown the save was read, with %v", err)
	}
}

func TestSoakTheDiskCacheKeepsToItsCapInALongFlight(t *testing.T) {
	distances, flightBlocks, capBytes := tinyDistances, int32(1000), int64(cache.MinDiskBytes)
	if soaking {
		distances, flightBlocks, capBytes = highDistances, 100_000, 100<<20
	}
	saveDir, cacheDir := t.TempDir(), t.TempDir()
	e := startEngine(t, Config{
		Distances: distances, Render: render.Config{GeometryBudgetBytes: 512 << 20},
		Storage: StorageConfig{Save: openSave(t, saveDir), CacheDir: cacheDir, CacheBytes: capBytes},
	})
	newSaveBytes, mostBytes := folderBytes(t, saveDir), int64(0)
	ground, at := testTerrain().NewWorker(), testTerrain().Spawn().Feet
	for end := at.X + flightBlocks; at.X < end; at.X += 250 {
		at.Y, _ = ground.Surface(at.X, at.Z, 0)
		settle(t, e, viewFrom(at))
		mostBytes = max(mostBytes, folderBytes(t, cacheDir))
	}
	must(t, e.Shutdown())
	// What is worth caching depends on timings, so only the long flight is sure to fill the cache.
	if mostBytes > capBytes || mostBytes == 0 || soaking && mostBytes < capBytes*9/10 {
		t.Errorf("the cache reached %d bytes, with a cap of %d", mostBytes, capBytes)
	}
	if saveBytes := folderBytes(t, saveDir); saveBytes != newSaveBytes {
		t.Errorf("with no edit the save went from %d bytes to %d", newSaveBytes, saveBytes)
	}
}

func folderBytes(t *testing.T, dir string) (total int64) {
	t.Helper()
	files, err := os.ReadDir(dir)
	must(t, err)
	for _, file := range files {
		info, err := file.Info()
		must(t, err)
		total += info.Size()
	}
	return total
}

const framePeriod = time.Second / 60

// playOneFrame draws a frame and waits out the rest of it, as vsync would.
func playOneFrame(b *testing.B, e *Engine, view render.View) (busy time.Duration) {
	start := time.Now()
	must(b, e.Frame(view))
	busy = time.Since(start)
	time.Sleep(framePeriod - busy)
	return busy
}

func startPlaying(b *testing.B, faults ...Fault) (*Engine, render.View) {
	e, view := startEngine(b, Config{
		Render: render.Config{Width: 1920, Height: 1080, GeometryBudgetBytes: 512 << 20}, Distances: highDistances, Faults: faults,
		Storage: StorageConfig{Save: openSave(b, b.TempDir())},
	}), spawnView()
	settle(b, e, view)
	return e, view
}

// BenchmarkEdit follows edits at 60 frames a second, on the preset high.
func BenchmarkEdit(b *testing.B) {
	e, view := startPlaying(b)
	var frames []int
	var everyLevel, durable []time.Duration
	for i := 0; b.Loop(); i++ {
		pos, state := view.Eye.Block.Chunk(0).Origin().Add(world.Pos{X: int32(i % 32)}), []string{"gold_block", "glass"}[i/32%2]
		start, count := time.Now(), 0
		var saved time.Duration
		mustEdit(b, e, pos, state)
		for shown := false; !shown || !e.Status().Settled || saved == 0; {
			if playOneFrame(b, e, view); !shown {
				shown, count = blockNear(e, pos) == state, count+1
			}
			if saved == 0 && e.SaveStatus().Unsaved == 0 {
				saved = time.Since(start)
			}
		}
		frames, everyLevel, durable = append(frames, count), append(everyLevel, time.Since(start)), append(durable, saved)
	}
	slices.Sort(frames)
	b.ReportMetric(float64(frames[len(frames)/2]), "median-frames-to-level-0")
	b.ReportMetric(float64(slices.Max(frames)), "max-frames-to-level-0")
	b.ReportMetric(slices.Max(everyLevel).Seconds()*1000, "max-ms-to-every-level")
	b.ReportMetric(slices.Max(durable).Seconds()*1000, "max-ms-to-durable")
}

// BenchmarkSlowDisk times the main thread's frames while a player builds, with
// and without 500 ms added to all that the editor and the writer do.
func BenchmarkSlowDisk(b *testing.B) {
	for _, delay := range []time.Duration{0, 500 * time.Millisecond} {
		b.Run(delay.String(), func(b *testing.B) {
			e, view := startPlaying(b, Fault{Actor: "editor", Delay: delay}, Fault{Actor: "writer", Delay: delay})
			var times []time.Duration
			for i := 0; b.Loop(); i++ {
				if i%10 == 0 {
					mustEdit(b, e, view.Eye.Block.Add(world.Pos{X: int32(i / 10), Y: 3}), "glass")
				}
				times = append(times, playOneFrame(b, e, view))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-frame-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-frame-ms")
		})
	}
}
