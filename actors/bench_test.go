package actors

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render"
)

// benchmarkColdStart times the preset high, at the given horizon, from nothing to settled.
func benchmarkColdStart(b *testing.B, horizonBlocks, threads int) {
	view := spawnView()
	var cover, settled time.Duration
	var last Status
	for b.Loop() {
		e := startEngine(b, Config{
			Render:    render.Config{GeometryBudgetBytes: 512 << 20},
			Distances: lod.Distances{DetailBlocks: highDistances.DetailBlocks, HorizonBlocks: horizonBlocks},
			Threads:   threads, FirstView: &view,
		})
		last = settle(b, e, view)
		cover, settled = cover+last.CoverTime, settled+last.SettleTime
		must(b, e.Shutdown())
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(cover.Seconds()*1000/float64(b.N), "cover-ms")
	b.ReportMetric(settled.Seconds()*1000/float64(b.N), "settle-ms")
	b.ReportMetric(float64(last.Generated), "chunks")
	b.ReportMetric(float64(last.DetailBlocks), "detail")
	b.ReportMetric(float64(last.residentBytes()>>20), "geometry-MiB")
	b.ReportMetric(float64(memory.Sys>>20), "process-MiB")
}

func BenchmarkColdStart(b *testing.B) { benchmarkColdStart(b, highDistances.HorizonBlocks, 0) }

func BenchmarkHorizon(b *testing.B) {
	for _, horizon := range []int{4096, 16_384, 65_536, 262_144, lod.MaxHorizonBlocks} {
		b.Run(fmt.Sprint(horizon), func(b *testing.B) { benchmarkColdStart(b, horizon, 0) })
	}
}

func BenchmarkWorkers(b *testing.B) {
	for threads := 1; threads <= system.DefaultThreads; threads *= 2 {
		b.Run(fmt.Sprint(threads), func(b *testing.B) { benchmarkColdStart(b, highDistances.HorizonBlocks, threads) })
	}
}
