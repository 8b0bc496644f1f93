//go:build !server

package main

import (
	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/client"
)

func newPlayCommand(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{Use: "play", Short: "Open the client in a world: your default one, or --world", Args: cobra.NoArgs}
	openClient(app, cmd)
	return cmd
}

// openClient makes a command open the client. Bare "yonder" shows the start screen, unless a flag says where to be.
func openClient(app *cli.App, cmd *cobra.Command) {
	var options client.Options
	options.View.AddFlags(cmd.Flags())
	app.Follow.AddFlags(cmd.Flags())
	app.Workers.AddFlags(cmd.Flags())
	cmd.Flags().BoolVar(&options.Verbose, "verbose", false, "log each action, each change of screen, and each time that streaming settles")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options.StartScreen = !cmd.HasParent() && app.WorldDir == "" && app.Join == "" && !app.SeedGiven() && app.Terrain == "" && options.View.Pos == nil && app.Follow.Source == ""
		if err := client.CatchUp(cmd.Context(), app); err != nil {
			return err
		}
		return client.Run(cmd.Context(), app, options)
	}
}
