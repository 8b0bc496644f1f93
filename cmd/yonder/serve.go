package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/world/save"
)

// Go collects garbage when the heap has doubled, and under a crowd each collection delays edits. A ballast that is never
// touched makes collections rarer at a fixed cost, where a higher GOGC would multiply the caches of a large world too.
const ballastBytes = 256 << 20

func newServeCommand(app *cli.App) *cobra.Command {
	var listen, advertise string
	var maxPlayers int
	cmd := &cobra.Command{
		Use: "serve --world DIR", Short: "Share a world with other players, with no GPU or display", Args: cobra.NoArgs,
		Long: "Share a world with other players, with no GPU or display. The world is made if need be.\n" +
			"The first line printed is a builder's invite; `yonder admin invite` gives the others.",
		Example: "  yonder serve --world castle\n  yonder serve --world castle --listen 0.0.0.0 --advertise play.example.org",
	}
	cmd.Flags().StringVar(&listen, "listen", "", "the UDP address, `HOST:PORT`; 0.0.0.0 lets other machines in, and port 0 picks one (default 127.0.0.1:9663)")
	cmd.Flags().StringVar(&advertise, "advertise", "", "the address in invites, `HOST:PORT`, if players reach the server by another")
	cli.CountVar(cmd.Flags(), &maxPlayers, "max-players", 1, 4096, "let in at most `N` connections (default 1100)")
	app.Follow.AddFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := app.RequireWorld(); err != nil {
			return err
		}
		if err := session.CatchUp(cmd.Context(), app); err != nil {
			return err
		}
		w, err := session.OpenToView(app, app.WorldDir, session.SaveOptions(app, save.Options{Create: true}), app.Settings())
		if err != nil {
			return err
		}
		config := w.ServerConfig(app.Settings(), listen)
		config.Advertise, config.MaxPlayers = advertise, maxPlayers
		return errors.Join(serve(cmd.Context(), app, w, config), w.Close())
	}
	return cmd
}

func serve(ctx context.Context, app *cli.App, w *session.World, config actors.ServerConfig) error {
	defer runtime.KeepAlive(make([]byte, ballastBytes))
	server, err := w.Serve(config)
	if err != nil {
		return err
	}
	invite := server.Invite(actors.Builder)
	if err = printInvite(app, invite); err == nil {
		app.Logf("Serving %s. Anyone with that invite can build in it. Ctrl-C saves and stops.", w.Name)
		select {
		case <-ctx.Done():
		case <-server.Failed():
		}
	}
	return errors.Join(err, server.Close())
}

func printInvite(app *cli.App, invite string) error {
	return app.Print(struct {
		Invite string `json:"invite"`
	}{invite}, func(w io.Writer) { fmt.Fprintln(w, invite) })
}
