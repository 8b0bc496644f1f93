package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/world/anvil"
	"github.com/yonder/yonder/world/surround"
)

func newImportCommand(app *cli.App) *cobra.Command {
	var config actors.ImportConfig
	cmd := &cobra.Command{
		Use:   "import SOURCE --world DIR",
		Short: "Import a Minecraft Java world",
		Long: "Import a Minecraft Java world, from 1.2 onwards.\n" +
			"SOURCE is a save folder, its region folder, one .mca file, a zip or a tarball. It is only read.\n" +
			"Run it again to resume, or to bring in what has changed; your edits are kept.",
		Example: "  yonder import ~/.minecraft/saves/Survival --world survival --surround natural\n  yonder play --world survival",
		Args:    cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&config.Dimension, "dimension", "", "overworld (the default), nether, end, or a data pack's `NAMESPACE:NAME`")
	flags.BoolVar(&config.OverwriteEdits, "overwrite-edits", false, "take away your edits wherever the source has land")
	flags.BoolVar(&config.Everything, "everything", false, "read every chunk again, changed or not; this mends damaged land")
	flags.StringVar(&config.Surround, "surround", "", cli.SurroundUsage)
	flags.BoolVar(&config.Follow, "follow", false, "keep running, and bring in what the game changes, until Ctrl-C")
	app.Workers.AddFlags(flags)
	cmd.MarkFlagsMutuallyExclusive("follow", "everything")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if app.Join != "" {
			config.Source = args[0]
			return importToServer(cmd.Context(), app, config)
		}
		if err := app.RequireWorld(); err != nil {
			return err
		}
		if app.SeedGiven() {
			return problem.BadFlag("--seed", fmt.Sprint(app.Seed), "no seed, as an imported world's surroundings pick their own", "leave out --seed")
		}
		config.Source, config.WorldDir = args[0], app.WorldDir
		started := time.Now()
		report, err := session.Import(cmd.Context(), app, config)
		if err != nil {
			return err
		}
		workers := app.Workers.Report()
		return app.Print(struct {
			actors.ImportReport
			Workers cli.WorkerReport `json:"workers,omitempty"`
		}{report, workers}, func(w io.Writer) {
			session.DescribeImport(w, report, time.Since(started))
			workers.WriteText(w, "worker ")
			if report.Surround == surround.None && config.Surround == "" && report.Dimension == anvil.Overworld {
				fmt.Fprintln(w, "to set it in a landscape, add --surround natural")
			}
			fmt.Fprintf(w, "to see it: yonder play --world %q\n", config.WorldDir)
		})
	}
	return cmd
}

// importToServer sends a save to the server of an owner's invite.
func importToServer(ctx context.Context, app *cli.App, config actors.ImportConfig) error {
	if app.Workers.Pool() != nil {
		return problem.BadFlag("--join", "with --worker", "no workers, as the server does the import", "leave out --worker, or import with --world on the server's machine")
	}
	if config.Surround != "" || config.OverwriteEdits {
		return problem.BadFlag("--join", "with --surround or --overwrite-edits", "neither, as they cannot change a world that is being played",
			"stop the server, and import on its machine with --world")
	}
	if config.Follow {
		return problem.BadFlag("--join", "with --follow", "no --follow, as the save is sent once", "leave out --follow, or use `yonder serve --follow` on the server's machine")
	}
	return asOwner(ctx, app, func(link *actors.Link) error {
		app.Logf("sending %s to the server", config.Source)
		started := time.Now()
		report, err := link.Import(ctx, config.Source, config.Dimension, config.Everything)
		if err != nil {
			return err
		}
		for _, skipped := range report.SkippedFiles {
			app.Logf("%v", skipped)
		}
		for _, damage := range report.DamagedChunks {
			app.Logf("%v", damage)
		}
		return app.Print(report, func(w io.Writer) { session.DescribeImport(w, report, time.Since(started)) })
	})
}
