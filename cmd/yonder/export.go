package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/blocks"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/export"
	"github.com/yonder/yonder/world/save"
)

type exportReport struct {
	Path string `json:"path"`
	export.Report
}

func newExportCommand(app *cli.App) *cobra.Command {
	const mostShift = world.MaxY - world.MinY
	var shiftY int
	cmd := &cobra.Command{
		Use:   "export DIR --from X,Y,Z --to X,Y,Z",
		Short: "Write a box as a Minecraft Java world",
		Long: "Write a box, with its terrain and its edits, as a Minecraft Java world.\n" +
			"DIR must be new or empty. The game has y from -64 to 319.",
		Example: "  yonder export ~/.minecraft/saves/Castle --world castle --from -256,-64,-256 --to 255,319,255",
		Args:    cobra.ExactArgs(1),
	}
	readBox := boxFlags(cmd)
	cli.CountVar(cmd.Flags(), &shiftY, "shift-y", -mostShift, mostShift, "add `N` to the y of every block")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		box, err := readBox()
		if err != nil {
			return err
		}
		r := exportReport{Path: args[0]}
		err = withBlocks(app, save.Options{ReadOnly: true}, func(w *blocks.World) (err error) {
			opts := export.Options{From: box.Min, To: box.Max, ShiftY: int32(shiftY), Threads: app.Settings().Workers(), Progress: exportProgress(app)}
			if terrain := w.Terrain(); terrain != nil {
				opts.Seed = terrain.ID().Seed
			}
			r.Report, err = export.World(cmd.Context(), r.Path, w, opts)
			return err
		})
		if err != nil {
			return err
		}
		return app.Print(r, func(w io.Writer) {
			fmt.Fprintf(w, "exported %d chunks to %s, for Minecraft %s\n", r.Chunks, r.Path, r.Release)
			printSubstitutes(w, r.Substitutes)
		})
	}
	return cmd
}

func exportProgress(app *cli.App) func(done, total int64) {
	const interval = 2 * time.Second
	last := time.Now()
	return func(done, total int64) {
		if time.Since(last) >= interval && done < total {
			app.Logf("exporting: %d%%, %d chunks", 100*done/total, done)
			last = time.Now()
		}
	}
}
