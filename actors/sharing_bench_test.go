package actors

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
)

// poorLink is 8 Mbit/s, with a round trip of 80 ms and 1% loss each way.
var poorLink = linkShape{delay: 40 * time.Millisecond, loss: 0.01, bytesPerSecond: 1e6}

type visit struct {
	covered, underfoot, settled time.Duration
	bytes                       int64
	editTimes                   []time.Duration // Sorted.
}

// visitOver joins at the preset high, and edits ten times a second until the view has settled.
func visitOver(b *testing.B, s *shared, shape linkShape, cacheDir string) (v visit) {
	_, invite := startRelay(b, s.server.Invite(Builder), shape)
	start := time.Now()
	l := join(b, JoinConfig{Invite: invite, World: WorldConfig{Storage: StorageConfig{CacheDir: cacheDir, CacheBytes: 1 << 30}}})
	spawn := l.Welcome().Spawn
	view := viewFrom(spawn.Eye)
	view.LookAlong(world.Point{Block: spawn.Look}.Sub(view.Eye))
	viewer := startViewer(b, l.World(), ViewerConfig{Distances: highDistances, FirstView: &view, Render: render.Config{
		Width: 1920, Height: 1080, GeometryBudgetBytes: 512 << 20, Settings: render.Settings{CellPixels: 1},
	}})
	streaming, stop := context.WithTimeout(b.Context(), 10*time.Minute)
	edited := make(chan []time.Duration)
	go func() {
		var times []time.Duration
		for i := 0; streaming.Err() == nil; i++ {
			time.Sleep(100 * time.Millisecond)
			sent := time.Now()
			pending, err := l.World().Apply(set("", spawn.Eye.Add(world.Pos{Y: 3}), []string{"glass", "air"}[i%2]))
			if err == nil {
				_, err = pending.Applied(b.Context())
			}
			if times = append(times, time.Since(sent)); err != nil {
				b.Error(err)
			}
		}
		edited <- times
	}()
	for !viewer.Status().Covered {
		must(b, viewer.Pump(view))
	}
	v.covered = time.Since(start)
	must(b, viewer.WaitCovered(streaming, view))
	v.underfoot = time.Since(start)
	must(b, viewer.WaitSettled(streaming, view))
	v.settled = time.Since(start)
	v.bytes, _ = l.Bytes()
	stop()
	v.editTimes = slices.Sorted(slices.Values(<-edited))
	must(b, errors.Join(viewer.Close(), l.Close()))
	return v
}

// BenchmarkPoorLink visits an imported world of 50,176 Minecraft chunks twice.
func BenchmarkPoorLink(b *testing.B) {
	source, dir := b.TempDir(), b.TempDir()
	mc.WriteRegions(b, source, mc.Samples(b, "../../shared/anvil"), 49)
	job, err := StartImport(ImportConfig{Source: source, WorldDir: dir})
	must(b, err)
	_, err = job.Wait()
	must(b, err)
	s := serveSave(b, openSave(b, dir), nil)
	for b.Loop() {
		cacheDir := b.TempDir()
		first, second := visitOver(b, s, poorLink, cacheDir), visitOver(b, s, poorLink, cacheDir)
		b.ReportMetric(first.covered.Seconds(), "covered-s")
		b.ReportMetric(first.underfoot.Seconds(), "underfoot-s")
		b.ReportMetric(first.settled.Seconds(), "settled-s")
		b.ReportMetric(float64(first.bytes)/(1<<20), "MiB")
		b.ReportMetric(first.editTimes[len(first.editTimes)*95/100].Seconds()*1000, "edit-p95-ms")
		b.ReportMetric(second.settled.Seconds(), "again-settled-s")
		b.ReportMetric(float64(second.bytes)/float64(first.bytes), "again-share")
	}
}
