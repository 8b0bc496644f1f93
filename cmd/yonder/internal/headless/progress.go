package headless

import (
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
)

// newProgress returns a function that shows the share that is done: as a bar in a terminal, and else as a line every second at most.
func newProgress(app *cli.App) (show func(done float64), end func()) {
	if app.Interactive() {
		const steps = 1000
		bar := progressbar.NewOptions(steps, progressbar.OptionSetWriter(app.Stderr), progressbar.OptionSetDescription("rendering"),
			progressbar.OptionSetPredictTime(true), progressbar.OptionFullWidth())
		// A bar that cannot be drawn is no reason to stop.
		return func(done float64) { _ = bar.Set(int(done * steps)) }, func() { _ = bar.Clear() }
	}
	start := time.Now()
	shown := start
	return func(done float64) {
		if time.Since(shown) >= time.Second && done > 0 {
			shown = time.Now()
			left := time.Duration(float64(shown.Sub(start)) * (1 - done) / done)
			app.Logf(photo.ProgressFormat+", about %v left", int(100*done), left.Round(time.Second))
		}
	}, func() {}
}
