package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

func newImportCommand(app *cli.App) *cobra.Command {
	var config actors.ImportConfig
	cmd := &cobra.Command{
		Use:   "import SOURCE --world DIR",
		Short: "Import a Minecraft Java world",
		Long: "Import a Minecraft Java world, from 1.2 onwards.\n" +
			"SOURCE is a save folder, its region folder, one .mca file, a zip or a tarball. It is only read.\n" +
			"Run it again to resume, or to bring in what has changed; your edits are kept.",
		Example: "  yonder import ~/.minecraft/saves/Survival --world survival\n  yonder play --world survival",
		Args:    cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&config.Dimension, "dimension", "", "overworld (the default), nether, end, or a data pack's `NAMESPACE:NAME`")
	flags.BoolVar(&config.OverwriteEdits, "overwrite-edits", false, "take away your edits wherever the source has land")
	flags.BoolVar(&config.Everything, "everything", false, "read every chunk again, changed or not; this mends damaged land")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := app.RequireWorld(); err != nil {
			return err
		}
		if app.SeedGiven() {
			return problem.BadFlag("--seed", fmt.Sprint(app.Seed), "no seed, as an imported world has no generated terrain", "leave out --seed")
		}
		if config.Observer, err = app.Observe(); err != nil {
			return err
		}
		config.Source, config.WorldDir, config.Threads = args[0], app.WorldDir, app.Settings().Workers()
		config.Faults, config.DiskFullAt, config.Log = app.Faults.OfActors(), app.Faults.OfDisk(), app.Logger()
		return runImport(cmd.Context(), app, config)
	}
	return cmd
}

func runImport(ctx context.Context, app *cli.App, config actors.ImportConfig) error {
	started := time.Now()
	job, err := actors.StartImport(config)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, job.Cancel)()
	showImportProgress(app, job)
	report, err := job.Wait()
	if errors.Is(err, context.Canceled) {
		return &problem.Error{Code: "interrupted", Message: fmt.Sprintf("interrupted; %d chunks are saved", report.Chunks+report.Unchanged),
			Expected: "the import to run to its end", Hint: "run the same command again to carry on"}
	} else if err != nil {
		return err
	}
	return app.Print(report, func(w io.Writer) {
		fmt.Fprintf(w, "imported %d chunks of %s in %.1f s: %d unchanged, %d unfinished, %d damaged\n",
			report.Chunks, report.Dimension, time.Since(started).Seconds(), report.Unchanged, report.Unfinished, report.Damaged)
		if len(report.UnknownBlocks) > 0 {
			fmt.Fprintf(w, "drawn with a stand-in: %s\n", strings.Join(report.UnknownBlocks, ", "))
		}
		fmt.Fprintf(w, "to see it: yonder play --world %q\n", config.WorldDir)
	})
}

// showImportProgress draws a bar on a terminal, and elsewhere logs a line now and then, until the import ends.
func showImportProgress(app *cli.App, job *actors.Import) {
	interval := 2 * time.Second
	show := func(p actors.ImportProgress) {
		app.Logf("importing: %d%%, %d chunks, about %v left", 100*p.Done/p.Total, p.Chunks, p.Remaining.Round(time.Second))
	}
	if app.Interactive() {
		bar := progressbar.NewOptions64(job.Progress().Total, progressbar.OptionSetWriter(app.Stderr),
			progressbar.OptionSetPredictTime(true), progressbar.OptionFullWidth())
		defer func() { _ = bar.Clear() }() // A bar that cannot be drawn is no reason to stop.
		interval, show = 100*time.Millisecond, func(p actors.ImportProgress) {
			bar.Describe(fmt.Sprintf("importing, %d chunks", p.Chunks))
			_ = bar.Set64(p.Done)
		}
	}
	for ticks := time.Tick(interval); ; {
		select {
		case <-job.Done():
			return
		case <-ticks:
			show(job.Progress())
		}
	}
}
