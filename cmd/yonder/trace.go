package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
)

func newTraceCommand(app *cli.App) *cobra.Command {
	group := cli.Group("trace", "Explain a trace")
	group.AddCommand(&cobra.Command{
		Use:   "summary F.json",
		Short: "Name the bottleneck in a trace",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			summary, err := actors.SummariseTrace(args[0])
			if err != nil {
				return err
			}
			return app.Print(summary, func(w io.Writer) { fmt.Fprint(w, summary) })
		},
	})
	return group
}
