package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

func newPictureCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "picture FILE.png", Short: "Print the command that takes a picture again", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			command, err := photo.Read(args[0])
			if err != nil {
				return &problem.Error{
					Code: "no-command", Message: "cannot read its command", Cause: errors.Unwrap(err), Path: args[0], BadInput: true,
					Expected: "a PNG that Yonder wrote", Hint: "use the original: editors and websites often strip the command",
				}
			}
			return app.Print(map[string]string{"command": command}, func(w io.Writer) { fmt.Fprintln(w, command) })
		},
	}
}
