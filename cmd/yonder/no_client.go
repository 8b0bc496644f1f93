//go:build server

// The server's build has no window and no menus, and so needs none of their libraries.

package main

import (
	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/headless"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

var errNoClient = &problem.Error{
	Code: "no-client", Message: "this is the server's build, which has no window or menus",
	Expected: "a command that needs neither; yonder --help lists them", Hint: "to play, install the package yonder in place of yonder-server",
}

func newPlayCommand(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{Use: "play", Hidden: true, FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true}}
	openClient(app, cmd)
	return cmd
}

func openClient(_ *cli.App, cmd *cobra.Command) {
	cmd.Long = "Yonder is a voxel world that reaches to a far horizon.\nThis is the server's build, which has no client."
	cmd.RunE = func(*cobra.Command, []string) error { return errNoClient }
}

func addTimingOverlay(*cli.App, *headless.Shot) (done func(), err error) { return nil, errNoClient }
