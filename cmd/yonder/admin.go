package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/world/save"
)

// adminAction is one subcommand's work, as the server's owner.
type adminAction func(ctx context.Context, link *actors.Link, args []string) error

func newAdminCommand(app *cli.App) *cobra.Command {
	group := cli.Group("admin", "Run a server: with the owner's --join, or with --world on its own machine")
	add := func(use, short string, args cobra.PositionalArgs, action adminAction) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			return asOwner(cmd.Context(), app, func(link *actors.Link) error { return action(cmd.Context(), link, args) })
		}}
		group.AddCommand(cmd)
		return cmd
	}
	done := func(player, what string, err error) error {
		if err != nil {
			return err
		}
		return app.Print(struct {
			Player string `json:"player"`
		}{player}, func(w io.Writer) { fmt.Fprintf(w, "%s %s\n", what, player) })
	}

	role, renew, roles := "builder", false, []string{actors.Visitor.String(), actors.Builder.String(), actors.Owner.String()}
	flags := add("invite", "Print an invite", cobra.NoArgs, func(ctx context.Context, link *actors.Link, _ []string) error {
		invite, err := link.Invite(ctx, actors.Role(slices.Index(roles, role)), renew)
		if err != nil {
			return err
		}
		return printInvite(app, invite)
	}).Flags()
	cli.ChoiceVar(flags, &role, "role", "whose invite; a builder's by default", roles...)
	flags.BoolVar(&renew, "new", false, "make a new one, so that the old stops working")

	add("players", "List everyone who has joined", cobra.NoArgs, func(ctx context.Context, link *actors.Link, _ []string) error {
		return listPlayers(ctx, app, link)
	})
	add("kick PLAYER", "Send a player away", cobra.ExactArgs(1), func(ctx context.Context, link *actors.Link, args []string) error {
		return done(args[0], "kicked", link.Kick(ctx, args[0]))
	})
	add("ban PLAYER", "Send a player away, and keep them out", cobra.ExactArgs(1), func(ctx context.Context, link *actors.Link, args []string) error {
		return done(args[0], "banned", link.Ban(ctx, args[0], true))
	})
	add("unban PLAYER", "Lift a ban", cobra.ExactArgs(1), func(ctx context.Context, link *actors.Link, args []string) error {
		return done(args[0], "unbanned", link.Ban(ctx, args[0], false))
	})

	var since time.Time
	var limit int
	const sinceUsage = "from this `TIME` on: how long ago, such as 2h, or a date such as \"2026-05-01 14:30\""
	flags = add("log [PLAYER]", "List who changed what", cobra.MaximumNArgs(1), func(ctx context.Context, link *actors.Link, args []string) error {
		log, err := link.Log(ctx, strings.Join(args, ""), since, limit)
		if err != nil {
			return err
		}
		return printLog(app, log)
	}).Flags()
	cli.Var(flags, &since, "since", parseSince, sinceUsage)
	cli.CountVar(flags, &limit, "limit", 1, 10_000, "list the newest `N` steps (default 100)")

	rollback := add("rollback PLAYER --since TIME", "Take back what a player has done, but not what others have built over", cobra.ExactArgs(1),
		func(ctx context.Context, link *actors.Link, args []string) error {
			blocks, err := link.Rollback(ctx, args[0], since)
			if err != nil {
				return err
			}
			return app.Print(struct {
				Blocks uint64 `json:"blocks"`
			}{blocks}, func(w io.Writer) { fmt.Fprintf(w, "put back %d blocks\n", blocks) })
		})
	cli.Var(rollback.Flags(), &since, "since", parseSince, sinceUsage)
	_ = rollback.MarkFlagRequired("since") // It is there.
	return group
}

func parseSince(text string) (time.Time, error) {
	text = strings.TrimSpace(text)
	if ago, err := time.ParseDuration(text); err == nil && ago >= 0 {
		return time.Now().Add(-ago), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, problem.BadFlag("--since", text, `a time ago, such as 90m or 2h, or a date, such as "2026-05-01 14:30"`, "try --since 1h")
}

// asOwner joins the server of --join or --world. If nothing is serving that world it does so itself, for this command alone.
func asOwner(ctx context.Context, app *cli.App, use func(*actors.Link) error) error {
	join := func(invite string) error {
		link, err := session.Connect(ctx, app.Settings(), session.Script(invite))
		if err != nil {
			return err
		}
		return cmp.Or(use(link), link.Close())
	}
	joinLocally := func(whyNot error) error {
		invite, err := actors.OwnersInvite(app.WorldDir)
		if err != nil {
			return cmp.Or(whyNot, err)
		}
		return join(invite)
	}
	if app.Join != "" {
		return join(app.Join)
	} else if app.WorldDir == "" {
		return cli.MissingFlag("--world", "the world's folder, or the owner's invite", "add --world DIR or --join INVITE")
	}
	w, err := session.OpenWorld(app, app.WorldDir, session.SaveOptions(app, save.Options{}), app.Settings())
	if save.HasCode(err, save.CodeInUse) {
		return joinLocally(err)
	} else if err != nil {
		return err
	}
	config := w.ServerConfig(app.Settings(), "127.0.0.1:0")
	config.Private = true
	server, err := w.Serve(config)
	if err == nil {
		err = errors.Join(joinLocally(nil), server.Close())
	}
	return errors.Join(err, w.Close())
}

func listPlayers(ctx context.Context, app *cli.App, link *actors.Link) error {
	players, err := link.KnownPlayers(ctx)
	if err != nil {
		return err
	}
	return app.Print(struct {
		Players []actors.KnownPlayer `json:"players"`
	}{players}, func(out io.Writer) {
		w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		defer w.Flush()
		for _, p := range players {
			state := "away"
			if p.Online {
				state = fmt.Sprintf("here as %s, %.0f ms", p.Role, p.RoundTripMS)
			} else if p.Banned {
				state = "banned"
			}
			fmt.Fprintf(w, "%s\t%s\t%s\n", p.Name, state, p.ID)
		}
	})
}

func printLog(app *cli.App, log []actors.LogEntry) error {
	return app.Print(struct {
		Steps []actors.LogEntry `json:"steps"`
	}{log}, func(out io.Writer) {
		w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		defer w.Flush()
		place := func(p [3]int32) string { return fmt.Sprintf("%d,%d,%d", p[0], p[1], p[2]) }
		for _, e := range log {
			where := "at " + place(e.From)
			if e.From != e.To {
				where = "from " + place(e.From) + " to " + place(e.To)
			}
			fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%s\t%s\n", e.Time.Format(time.DateTime), e.Author, e.Action, e.Blocks, cmp.Or(e.State, "(the terrain)"), where)
		}
	})
}
