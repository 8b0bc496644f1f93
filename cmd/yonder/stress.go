package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/flood"
)

func newStressCommand(app *cli.App) *cobra.Command {
	f := flood.Flood{Requests: 10_000, Pattern: flood.Distinct, Clients: 4, Window: actors.DefaultWindow}
	var bots botFlood
	cmd := &cobra.Command{
		Use: "stress", Short: "Flood the actors with chunk requests, and check every answer", Args: cobra.NoArgs,
		Example: "  yonder stress --requests 100000 --compare-direct\n" +
			"  yonder stress --pattern cancel --fault slow-mesh@20 --inspect :6060",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if bots.players > 0 || cmd.Flags().Changed("duration") {
				return bots.run(cmd.Context(), app)
			}
			report, err := f.Run(cmd.Context(), app)
			if err != nil {
				return err
			}
			if err := app.Print(report, report.WriteText); err != nil {
				return err
			}
			return report.Verdict()
		},
	}
	flags := cmd.Flags()
	bots.addFlags(flags)
	app.Workers.AddFlags(flags)
	cli.CountVar(flags, &f.Requests, "requests", 1, 1_000_000_000, "send `N` requests in all (default 10000)")
	cli.CountVar(flags, &f.Clients, "clients", 1, 256, "share them between `N` clients (default 4)")
	cli.CountVar(flags, &f.Window, "window", 1, actors.MaxWindow, fmt.Sprintf("let each client have `N` requests open (default %d)", f.Window))
	cli.CountVar(flags, &f.Rate, "rate", 0, 1_000_000_000, "send at most `N` requests a second in all; 0 is no limit")
	cli.ChoiceVar(flags, &f.Pattern, "pattern", "what the clients ask for", flood.Patterns...)
	flags.BoolVar(&f.NoWait, "no-wait", false, "reject a request when its client's window is full, instead of slowing the client")
	flags.BoolVar(&f.CompareDirect, "compare-direct", false, "also make the same chunks in a plain loop, on as many threads")
	cmd.MarkFlagsMutuallyExclusive("players", "worker")
	return cmd
}
