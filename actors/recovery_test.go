package actors

import (
	"runtime"
	"testing"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
)

func liveHeapBytes() int64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties the pools.
	runtime.ReadMemStats(&memory)
	return int64(memory.HeapAlloc)
}

// The losses fall at every stage of streaming, and each has an edit made while there is no device.
func TestLossesInARowKeepMemoryFlatAndLoseNoEditSoak(t *testing.T) {
	losses := 12
	if soaking {
		losses = 100
	}
	saved, err := save.Open(t.TempDir(), save.Options{Create: true, DefaultSeed: 12345, GeneratorVersion: gen.LatestVersion})
	must(t, err)
	t.Cleanup(func() { must(t, saved.Close()) })
	e := startEngine(t, Config{
		Render: render.Config{Width: 32, Height: 32}, UploadBudgetBytes: 256 << 10,
		// A cache that is still filling would pass for a leak, and each worker has its own, of columns.
		Threads: 1, Storage: StorageConfig{Save: saved, MemoryBytes: 1 << 20},
	})
	view, renderer := spawnView(), e.Renderer()
	place := func(n int) world.Pos {
		eye := view.Eye.Block
		return world.Pos{X: eye.X + int32(n%10), Y: eye.Y + 5, Z: eye.Z + int32(n/10)}
	}

	var early int64
	for n := range losses {
		for range 3 + 7*(n%4) {
			must(t, e.Pump(view))
		}
		renderer.LoseDevice(renderer.Generation())
		if !e.Edit(place(n), "gold_block") {
			t.Fatal("an edit was refused while the device was lost")
		}
		for renderer.Lost() {
			if must(t, e.Pump(view)); e.Status().Covered && renderer.Lost() {
				t.Fatal("the horizon counts as drawn with no device")
			}
		}
		if n == 3 {
			settle(t, e, view)
			early = liveHeapBytes()
		}
	}
	status := settle(t, e, view)
	grown := liveHeapBytes() - early
	t.Logf("the heap grew by %d bytes", grown)
	if grown > 2<<20 {
		t.Errorf("the heap leaks: it began at %d bytes", early)
	}
	var onDevice int64
	for _, bytes := range renderer.Stats().Memory.LevelBytes {
		onDevice += bytes
	}
	if report := renderer.Recovery(); report.Recovered != losses || onDevice < status.residentBytes() || onDevice == 0 {
		t.Errorf("%d of %d bytes are on the device after %d recoveries", onDevice, status.residentBytes(), report.Recovered)
	}

	if status.CoverAfterLoss <= 0 {
		t.Error("the time to cover the horizon again was not measured")
	}

	must(t, e.Shutdown())
	e = startEngine(t, Config{Storage: StorageConfig{Save: saved}})
	settle(t, e, view)
	for n := range losses {
		if cell, _ := e.Nearby().Cell(place(n)); cell.Block().Name() != "gold_block" {
			t.Errorf("the edit made during loss %d is %s after a restart", n, cell.Block().Name())
		}
	}
}

// BenchmarkRecovery times the streaming that follows a loss at the preset high, with no driver.
func BenchmarkRecovery(b *testing.B) {
	e := startEngine(b, Config{Render: render.Config{GeometryBudgetBytes: 512 << 20}, Distances: highDistances})
	view := spawnView()
	settle(b, e, view)
	for b.Loop() {
		e.Renderer().LoseDevice(e.Renderer().Generation())
		settle(b, e, view)
	}
	b.ReportMetric(e.Status().CoverAfterLoss.Seconds()*1000, "worst-cover-ms")
}
