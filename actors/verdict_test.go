package actors

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world/terrain"
)

// Each cause is made for real. On a loaded machine the workers may be the limit
// at first, so a run goes on until its cause has been the longest wait.
func TestVerdictsOfRealRuns(t *testing.T) {
	const slow = 200 * time.Millisecond
	slowed := func(actor string) Config { return Config{Faults: []Fault{{Actor: actor, Delay: slow}}} }
	for name, c := range map[string]struct {
		want     string
		config   Config
		frameCap int
		period   time.Duration // Of the frames. With an hour there is never another.
	}{
		"a frame cap":        {"frame_cap", Config{UploadBudgetBytes: 256 << 20}, 4, 250 * time.Millisecond},
		"a sleeping loop":    {"frame_loop", Config{}, 0, 300 * time.Millisecond},
		"a stalled loop":     {"frame_loop", Config{}, 60, time.Hour},
		"a small budget":     {"upload_budget", Config{UploadBudgetBytes: MinUploadBudgetBytes}, 0, 100 * time.Millisecond},
		"a slow mesher":      {"mesh", slowed("mesh"), 0, time.Millisecond},
		"a slow cache":       {"cache", slowed("cache"), 0, time.Millisecond},
		"a slow packer":      {"upload", slowed("upload"), 0, time.Millisecond},
		"a slow coordinator": {"coordinator", slowed("coordinator"), 0, time.Millisecond},
		"a slow main thread": {"render", slowed("render"), 0, time.Millisecond},
		"a lost device": {"device", Config{
			Render: render.Config{Faults: render.Faults{DeviceLost: []int{1}, Recover: []int{1, 2, 3, 4, 5}}},
		}, 0, time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "trace.json")
			c.config.Observer, c.config.Threads = startObserver(t, ObserverConfig{TraceFile: path}), 1
			c.config.Render.Width, c.config.Render.Height = 64, 36
			if c.want != "upload_budget" { // Flat land is quick to make, but has few quads.
				c.config.Terrain = terrain.Flat()
			}
			e, view := startEngine(t, c.config), spawnView()
			e.NoteFrameCap(c.frameCap)
			ctx, found := context.WithCancel(patience(t))
			verdict := make(chan string)
			go func() { verdict <- awaitVerdict(ctx, path, c.want, found) }()
			for ticks := time.NewTicker(c.period); ctx.Err() == nil; {
				if c.want == "frame_loop" && c.frameCap == 0 { // It sleeps ever longer, until it is slower than the workers of any machine.
					c.period += c.period / 8
					ticks.Reset(c.period)
				}
				if err := e.Frame(view); err != nil {
					t.Error(err)
					found()
				}
				if e.Status().Pending == 0 {
					view.Eye.Block.X += 4096
				}
				select {
				case <-ticks.C:
				case <-ctx.Done():
				}
			}
			if got := <-verdict; got != c.want {
				t.Errorf("the verdict is %s", got)
			}
		})
	}
}

// awaitVerdict reads a growing trace each second, and returns its last verdict.
func awaitVerdict(ctx context.Context, path, want string, found func()) (got string) {
	for got != want && ctx.Err() == nil {
		time.Sleep(time.Second)
		if s, err := SummariseTrace(path); err == nil { // It may be read in the middle of a write.
			got = s.summary.Bottleneck.Stage
		}
	}
	found()
	return got
}
