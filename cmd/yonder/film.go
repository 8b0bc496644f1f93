package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/headless"
	"github.com/yonder/yonder/cmd/yonder/internal/scenario"
)

func newFilmCommand(app *cli.App) *cobra.Command {
	var film headless.Film
	cmd := &cobra.Command{
		Use:   "film PATH.toml --out FILE.mp4|DIR",
		Short: "Render a camera path as a video, or as a folder of PNGs",
		Long: "Render a camera path as a video, through ffmpeg, or as a folder of PNGs.\n" +
			"Every frame is settled before it is drawn. Run it again to resume.",
		Example: "  yonder film dawn.toml --saved Home --out dawn.mp4 --size 1920x1080",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if film.Out == "" {
				return cli.MissingFlag("--out", "the video or the folder to write", "add --out film.mp4")
			}
			path, err := headless.LoadPath(app, args[0])
			if err != nil {
				return err
			}
			report, err := film.Render(cmd.Context(), app, path)
			if err != nil {
				return err
			}
			return app.Print(report, func(w io.Writer) {
				fmt.Fprintf(w, "Wrote %s, of %d frames", film.Out, report.Film.Frames)
				if report.Film.Kept > 0 {
					fmt.Fprintf(w, "; %d were kept from before (--again renders them all)", report.Film.Kept)
				}
				fmt.Fprintln(w)
			})
		},
	}
	film.AddFlags(cmd.Flags())
	cmd.Flags().StringVar(&film.Out, "out", "", "the video to write, or the folder for its frames, as a `PATH`")
	return cmd
}

func newBenchPathCommand(app *cli.App) *cobra.Command {
	var benchmark headless.Benchmark
	cmd := &cobra.Command{
		Use: "path PATH.toml", Short: "Time a flight along a camera path, at its own speed", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := headless.LoadPath(app, args[0])
			if err != nil {
				return err
			}
			benchmark.Scenario, benchmark.Duration, benchmark.View.Pos = scenario.Along(path), path.Duration(), &path[0].Camera.Pos
			report, err := benchmark.Fly(cmd.Context(), app)
			if err != nil {
				return err
			}
			return app.Print(report, report.WriteText)
		},
	}
	benchmark.View.AddSizeFlag(cmd.Flags())
	cmd.Flags().StringVar(&benchmark.CaptureDir, "capture", "", "write each timed frame to `DIR` as a numbered PNG")
	return cmd
}
