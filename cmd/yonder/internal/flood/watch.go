package flood

import (
	"runtime/metrics"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
)

const watchInterval = 50 * time.Millisecond

// watcher draws the progress bar, and samples what the flood holds.
type watcher struct {
	peakChunks      int
	peakMemoryBytes uint64
	memory          []MemoryUse
	stopping, done  chan struct{}
}

func (f *Flood) watch(app *cli.App, viewers []*actors.Viewer, tally *tally) *watcher {
	w := &watcher{stopping: make(chan struct{}), done: make(chan struct{})}
	bar := progressbar.NewOptions(f.Requests,
		progressbar.OptionSetWriter(app.Stderr), progressbar.OptionSetVisibility(app.Interactive()),
		progressbar.OptionSetDescription(f.Pattern), progressbar.OptionShowCount(), progressbar.OptionShowIts(),
		progressbar.OptionSetItsString("answers"), progressbar.OptionClearOnFinish())
	go func() {
		defer close(w.done)
		ticker := time.NewTicker(watchInterval)
		defer ticker.Stop()
		for running := true; running; {
			select {
			case <-ticker.C:
			case <-w.stopping:
				running = false
			}
			w.sample(viewers)
			_ = bar.Set64(tally.answered.Load()) // A bar that cannot be drawn is no reason to stop.
		}
		_ = bar.Clear()
	}()
	return w
}

func (w *watcher) stop() {
	close(w.stopping)
	<-w.done
}

func (w *watcher) sample(viewers []*actors.Viewer) {
	chunks := 0
	for _, v := range viewers {
		for _, level := range v.Status().Levels {
			for _, count := range level.States {
				chunks += count
			}
		}
	}
	w.peakChunks, w.peakMemoryBytes = max(w.peakChunks, chunks), max(w.peakMemoryBytes, memoryBytes())
	for i, use := range viewers[0].World().Memory() {
		if i == len(w.memory) {
			w.memory = append(w.memory, MemoryUse{Name: use.Name, LimitBytes: use.LimitBytes})
		}
		w.memory[i].PeakBytes = max(w.memory[i].PeakBytes, use.UsedBytes)
	}
}

// memoryBytes returns what the Go runtime has from the system and has not given back.
func memoryBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}
