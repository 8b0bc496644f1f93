package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/headless"
)

func newShotCommand(app *cli.App) *cobra.Command {
	var shot headless.Shot
	var overlay bool
	cmd := &cobra.Command{
		Use:     "shot --out FILE.png",
		Short:   "Stream until the view is settled, and write its picture",
		Example: "  yonder shot --out dusk.png --preset high --time 18:00",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if shot.Out == "" {
				return cli.MissingFlag("--out", "the PNG file to write", "add --out view.png")
			}
			if overlay {
				done, err := addTimingOverlay(app, &shot)
				if err != nil {
					return err
				}
				defer done()
			}
			report, err := shot.Take(cmd.Context(), app)
			if err != nil {
				return err
			}
			return app.Print(report, func(w io.Writer) {
				report.WriteText(w)
				_, _ = io.WriteString(w, "Wrote "+shot.Out+"\n")
			})
		},
	}
	shot.AddFlags(cmd.Flags())
	app.Workers.AddFlags(cmd.Flags())
	cmd.Flags().StringVar(&shot.Out, "out", "", "the PNG `FILE` to write")
	cmd.Flags().BoolVar(&overlay, "overlay", false, "draw the timing overlay")
	return cmd
}
