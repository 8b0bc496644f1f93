package actors

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/swarm"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/world"
)

// BotReport is what came of RunBots.
type BotReport struct {
	// Edits counts those sent. Those Lost were not refused, and yet are not in the world.
	Edits, Refused, Lost int64
	// Sightings counts each time that a bot saw another's edit, and the rest is how long after it was sent.
	Sightings                 int64
	SeenP50, SeenP99, SeenMax time.Duration
	BytesReceived, BytesSent  int64
}

// RunBots floods a server with players for a time. Each is a real connection that moves ten times a second,
// watches as a viewer does, and places a block once a second. Half are in one crowd. Their blocks stay.
func RunBots(ctx context.Context, invite string, players int, duration time.Duration) (report BotReport, err error) {
	parsed, err := link.ParseInvite(invite)
	if err = cmp.Or(err, system.CheckRange("the number of players", int64(players), 1, link.MaxPlayers)); err != nil {
		return report, err
	}
	r, err := swarm.Run(ctx, swarm.Config{Invite: parsed, Players: players, Duration: duration})
	if err != nil {
		return report, err
	}
	report = BotReport{r.Edits, r.Refused, r.Edits - r.Refused, r.Sightings, r.P50, r.P99, r.Max, r.BytesReceived, r.BytesSent}
	checker, err := Join(ctx, JoinConfig{Invite: invite, Name: "bot-checker", Patience: time.Minute})
	if err != nil {
		return report, err
	}
	places := slices.SortedFunc(maps.Keys(r.Stored), func(a, b world.Pos) int { return cmp.Or(cmp.Compare(a.X>>8, b.X>>8), cmp.Compare(a.Z, b.Z)) })
	states, err := checker.World().States(ctx, places...)
	for i, state := range states {
		if state == r.Stored[places[i]] {
			report.Lost--
		}
	}
	return report, cmp.Or(err, checker.Close())
}
