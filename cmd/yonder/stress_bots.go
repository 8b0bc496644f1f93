package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
)

// The bots share one heap, as real players do not, so each of its collections would count as the server's delay.
const botGarbagePercent = 300

// botFlood is `stress --players`: many players against a server.
type botFlood struct {
	players  int
	duration time.Duration
}

func (b *botFlood) addFlags(flags *pflag.FlagSet) {
	b.duration = 10 * time.Second
	cli.CountVar(flags, &b.players, "players", 1, 4096, "with --join, connect `N` bots that fly, watch and edit; their blocks stay")
	cli.Var(flags, &b.duration, "duration", parseRunTime, "how long the bots play, as a `TIME` (default 10s)")
}

type botReport struct {
	Players      int               `json:"players"`
	Edits        int64             `json:"edits"`
	EditsRefused int64             `json:"edits_refused"`
	EditsLost    int64             `json:"edits_lost"`
	Sightings    int64             `json:"sightings"`
	EditSeenMS   meter.Percentiles `json:"edit_seen_ms"`
	Network      session.Network   `json:"network"`
}

func (b *botFlood) run(ctx context.Context, app *cli.App) error {
	if b.players == 0 {
		return cli.MissingFlag("--players", "how many bots are to play for that long", "add --players N")
	} else if app.Join == "" {
		return cli.MissingFlag("--join", "a builder's invite to the server that the bots are to join", "start one with `yonder serve`, and add --join INVITE")
	}
	defer cli.SetDefaultGCPercent(botGarbagePercent)()
	found, err := actors.RunBots(ctx, app.Join, b.players, b.duration)
	if err != nil {
		return err
	}
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	r := botReport{
		b.players, found.Edits, found.Refused, found.Lost, found.Sightings,
		meter.Percentiles{P50: ms(found.SeenP50), P99: ms(found.SeenP99), Max: ms(found.SeenMax)},
		session.Network{BytesReceived: found.BytesReceived, BytesSent: found.BytesSent},
	}
	if err := app.Print(r, r.writeText); err != nil || r.EditsLost == 0 {
		return err
	}
	return &problem.Error{
		Code: "edits-lost", Message: fmt.Sprintf("%d edits were neither refused nor found in the world", r.EditsLost),
		Expected: "every edit stored", Hint: "see the server's log; another player may also have built over them",
	}
}

func (r botReport) writeText(w io.Writer) {
	fmt.Fprintf(w, "players  %d\nedits    %d, of which %d refused and %d lost\n", r.Players, r.Edits, r.EditsRefused, r.EditsLost)
	fmt.Fprintf(w, "seen     %d times: p50 %.1f ms, p99 %.1f ms, max %.1f ms\n", r.Sightings, r.EditSeenMS.P50, r.EditSeenMS.P99, r.EditSeenMS.Max)
	fmt.Fprintf(w, "network  %s received, %s sent\n", humanize.IBytes(uint64(r.Network.BytesReceived)), humanize.IBytes(uint64(r.Network.BytesSent)))
}
