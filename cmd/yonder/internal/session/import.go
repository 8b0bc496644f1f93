package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/world/anvil"
)

// Import runs an import to its end, with the flags' threads and faults, and shows its progress.
func Import(ctx context.Context, app *cli.App, config actors.ImportConfig) (report actors.ImportReport, err error) {
	if config.Observer, err = app.Observe(); err != nil {
		return report, err
	}
	config.Source = settings.ExpandHome(config.Source)
	config.Threads, config.Faults, config.DiskFullAt, config.Log = app.Settings().Workers(), app.Faults.OfActors(), app.Faults.OfDisk(), app.Logger()
	config.Pool = app.Workers.Pool()
	app.Workers.Await(ctx)
	job, err := actors.StartImport(config)
	if err != nil {
		return report, err
	}
	defer context.AfterFunc(ctx, job.Cancel)()
	showImportProgress(app, job)
	if job.Progress().Following {
		logChanges(app, job, config.Source)
	}
	if report, err = job.Wait(); errors.Is(err, context.Canceled) {
		err = &problem.Error{Code: "interrupted", Message: fmt.Sprintf("interrupted; %d chunks are saved", report.Chunks+report.Unchanged),
			Expected: "the import to run to its end", Hint: "run the same command again to carry on"}
	}
	return report, err
}

// DescribeImport writes a report for people.
func DescribeImport(w io.Writer, report actors.ImportReport, took time.Duration) {
	fmt.Fprintf(w, "imported %d chunks of %s in %.1f s: %d unchanged, %d unfinished, %d damaged",
		report.Chunks, report.Dimension, took.Seconds(), report.Unchanged, report.Unfinished, report.Damaged)
	if len(report.SkippedFiles) > 0 {
		fmt.Fprintf(w, "; files skipped: %d", len(report.SkippedFiles))
	}
	fmt.Fprintln(w)
	if len(report.UnknownBlocks) > 0 {
		fmt.Fprintf(w, "not built in, so drawn from a pack, by name or as a stand-in: %s\n", strings.Join(report.UnknownBlocks, ", "))
	}
}

// showImportProgress draws a bar on a terminal, and elsewhere logs a line now and then, until the import ends or starts to follow.
func showImportProgress(app *cli.App, job *actors.Import) {
	const tick, logInterval = 100 * time.Millisecond, 2 * time.Second
	logged := time.Now()
	show := func(p actors.ImportProgress) {
		if time.Since(logged) >= logInterval {
			logged = time.Now()
			app.Logf("importing: %d%%, %d chunks, about %v left", 100*p.Done/p.Total, p.Chunks, p.Remaining.Round(time.Second))
		}
	}
	if app.Interactive() {
		bar := progressbar.NewOptions64(job.Progress().Total, progressbar.OptionSetWriter(app.Stderr),
			progressbar.OptionSetPredictTime(true), progressbar.OptionFullWidth())
		defer func() { _ = bar.Clear() }() // A bar that cannot be drawn is no reason to stop.
		show = func(p actors.ImportProgress) {
			bar.Describe(fmt.Sprintf("importing, %d chunks", p.Chunks))
			_ = bar.Set64(p.Done)
		}
	}
	for ticks := time.Tick(tick); !job.Progress().Following; {
		select {
		case <-job.Done():
			return
		case <-ticks:
			show(job.Progress())
		}
	}
}

// logChanges logs what an import that follows its source brings in, until it ends.
func logChanges(app *cli.App, job *actors.Import, source string) {
	app.Logf("following %s", source)
	for ticks, logged := time.Tick(time.Second), 0; ; {
		if chunks := job.Progress().Chunks; chunks > logged {
			app.Logf("%s: brought in %d chunks", time.Now().Format(time.TimeOnly), chunks-logged)
			logged = chunks
		}
		select {
		case <-job.Done():
			return
		case <-ticks:
		}
	}
}

// CatchUp imports the save of --follow into the world of --world, which is made if need be. OpenWorld
// then keeps that world up to date. Without --follow it does nothing.
func CatchUp(ctx context.Context, app *cli.App) error {
	f := app.Follow
	switch {
	case f.Source == "" && f.Dimension+f.Surround != "":
		return problem.BadFlag("--follow", "", "a Minecraft save, which --dimension and --surround are about", "add --follow SOURCE, or use yonder import")
	case f.Source == "":
		return nil
	case app.SeedGiven() || app.Terrain != "":
		return problem.BadFlag("--follow", f.Source, "no --seed or --terrain, as the land comes from Minecraft", "leave those out; --surround chooses what lies beyond it")
	}
	// An archive is refused now, and not after it has been imported.
	source, err := anvil.Open(settings.ExpandHome(f.Source), f.Dimension)
	if err != nil {
		return err
	}
	defer source.Close()
	if _, err := source.Watch(); err != nil {
		return err
	}
	started := time.Now()
	report, err := Import(ctx, app, actors.ImportConfig{Source: f.Source, WorldDir: app.WorldDir, Dimension: f.Dimension, Surround: f.Surround})
	if err == nil {
		DescribeImport(app.Stderr, report, time.Since(started))
	}
	return err
}

func (w *World) follow(app *cli.App) (err error) {
	if w.following, err = w.Follow(settings.ExpandHome(app.Follow.Source)); err == nil {
		go logChanges(app, w.following, app.Follow.Source)
	}
	return err
}

func (w *World) stopFollowing() error {
	if w.following == nil {
		return nil
	}
	w.following.Cancel()
	if _, err := w.following.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}
