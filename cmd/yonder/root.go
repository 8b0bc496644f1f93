package main

import (
	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
)

// commandMaker builds one command. Each command's file lists its own maker.
type commandMaker func(*cli.App) *cobra.Command

var (
	commands      []commandMaker // Children of the root.
	benchCommands []commandMaker // Children of bench.
)

func newRootCommand(app *cli.App) *cobra.Command {
	root := &cobra.Command{
		Use:     "yonder",
		Short:   "A voxel world that reaches to a far horizon",
		Long:    "Yonder is a voxel world that reaches to a far horizon.\nWith no command it opens the client.",
		Version: cli.Version(),
	}
	app.AddFlags(root.PersistentFlags())
	openClient(app, root)

	bench := cli.Group("bench", "Time a flight or one kernel")
	for _, newCommand := range benchCommands {
		bench.AddCommand(newCommand(app))
	}
	root.AddCommand(bench)
	for _, newCommand := range commands {
		root.AddCommand(newCommand(app))
	}
	return root
}
