package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/headless"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/scenario"
)

func newScenarioCommand(app *cli.App, s scenario.Scenario) *cobra.Command {
	benchmark := headless.Benchmark{Scenario: s, Duration: 10 * time.Second}
	cmd := &cobra.Command{
		Use: s.Name, Short: s.Summary, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := benchmark.Fly(cmd.Context(), app)
			if err != nil {
				return err
			}
			return app.Print(report, report.WriteText)
		},
	}
	benchmark.View.AddFlags(cmd.Flags())
	app.Workers.AddFlags(cmd.Flags())
	cli.Var(cmd.Flags(), &benchmark.Duration, "duration", parseRunTime, "how long to fly, as a `TIME` (default 10s)")
	cmd.Flags().StringVar(&benchmark.CaptureDir, "capture", "", "write each timed frame to `DIR` as a numbered PNG")
	return cmd
}

func parseRunTime(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 || duration > 24*time.Hour {
		return 0, problem.BadFlag("--duration", text, "a time with its unit, above zero and up to 24h", "try --duration 10s")
	}
	return duration, nil
}
