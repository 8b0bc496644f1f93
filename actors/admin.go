package actors

import (
	"context"
	"encoding/json"
	"math"
	"time"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/anvil"
	"github.com/yonder/yonder/world/save"
)

// The methods of this file are the owner's. A player is named by their name or their ID.

func (l *Link) command(ctx context.Context, c *wire.Command) (*wire.Report, error) {
	c.Player = link.Clean(c.Player, link.MaxChatRunes)
	response, err := l.guest.Ask(ctx, &wire.Request{What: &wire.Request_Command{Command: c}}, false)
	return response.GetReport(), err
}

// Invite returns the invite of a role. With renew it first makes a new one: the old stops working, though those who are here stay.
func (l *Link) Invite(ctx context.Context, role Role, renew bool) (string, error) {
	c := &wire.Command{Verb: "invite", Role: uint32(role)}
	if renew {
		c.Verb = "renew"
	}
	report, err := l.command(ctx, c)
	return link.Clean(report.GetInvite(), 2*link.MaxChatRunes), err
}

// KnownPlayer is someone who has joined a server.
type KnownPlayer struct {
	Name   string `json:"name"`
	ID     string `json:"id"`
	Online bool   `json:"online"`
	Banned bool   `json:"banned"`
	// Role and RoundTripMS are set for one who is online.
	Role        string  `json:"role,omitempty"`
	RoundTripMS float64 `json:"round_trip_ms,omitempty"`
}

// KnownPlayers lists everyone who has joined, those who are here first.
func (l *Link) KnownPlayers(ctx context.Context) ([]KnownPlayer, error) {
	report, err := l.command(ctx, &wire.Command{Verb: "players"})
	list := make([]KnownPlayer, len(report.GetPlayers()))
	for i, p := range report.GetPlayers() {
		list[i] = KnownPlayer{Name: link.Clean(p.Name, link.MaxNameRunes), ID: link.Clean(p.Id, link.MaxNameRunes), Online: p.Online, Banned: p.Banned}
		if p.Online && p.RoundTripMillis >= 0 {
			list[i].Role, list[i].RoundTripMS = Role(p.Role).String(), min(p.RoundTripMillis, math.MaxInt32)
		}
	}
	return list, err
}

// Kick sends a player away. They may come back.
func (l *Link) Kick(ctx context.Context, player string) error {
	_, err := l.command(ctx, &wire.Command{Verb: "kick", Player: player})
	return err
}

// Ban sends a player away and refuses their key from then on, or lifts that.
func (l *Link) Ban(ctx context.Context, player string, banned bool) error {
	c := &wire.Command{Verb: "unban", Player: player}
	if banned {
		c.Verb = "ban"
	}
	_, err := l.command(ctx, c)
	return err
}

// LogEntry is one step of a world's history.
type LogEntry struct {
	Time   time.Time `json:"time"`
	Author string    `json:"author"`
	// Action is "edit", "undo", "redo" or "rollback".
	Action string `json:"action"`
	Blocks uint64 `json:"blocks"`
	// State is what most of them became. It is empty if their edits were taken away.
	State string `json:"state"`
	// From and To are the corners of the box that holds them.
	From [3]int32 `json:"from"`
	To   [3]int32 `json:"to"`
}

// Log returns the newest steps since a time, oldest first: one player's, or with no name everyone's.
func (l *Link) Log(ctx context.Context, player string, since time.Time, limit int) ([]LogEntry, error) {
	report, err := l.command(ctx, &wire.Command{Verb: "log", Player: player, SinceUnixMillis: since.UnixMilli(), Limit: uint32(limit)})
	log := make([]LogEntry, len(report.GetLog()))
	for i, e := range report.GetLog() {
		var box [6]int32
		copy(box[:], e.Box)
		log[i] = LogEntry{
			Time: time.UnixMilli(e.UnixMillis), Author: link.Clean(e.Author, 2*link.MaxNameRunes), Action: messages.Action(e.Action).String(),
			Blocks: e.Blocks, State: link.Clean(e.State, save.MaxStateBytes), From: [3]int32(box[:3]), To: [3]int32(box[3:]),
		}
	}
	return log, err
}

// Rollback takes back all that a player has done since a time, but for blocks that others have
// changed since. It is a step of the owner's, who can undo it. It returns how many blocks changed.
func (l *Link) Rollback(ctx context.Context, player string, since time.Time) (blocks uint64, err error) {
	report, err := l.command(ctx, &wire.Command{Verb: "rollback", Player: player, SinceUnixMillis: since.UnixMilli()})
	return report.GetBlocks(), err
}

// Import sends one dimension of a Minecraft save to the server, which brings what has changed into its running world.
// That world must have been imported from the same save. With everything, unchanged chunks are read again too.
func (l *Link) Import(ctx context.Context, source, dimension string, everything bool) (report ImportReport, err error) {
	opened, err := anvil.Open(source, dimension)
	if err != nil {
		return report, err
	}
	defer opened.Close()
	request := &wire.Request{What: &wire.Request_Import{Import: &wire.Import{Dimension: opened.Dimension, Everything: everything}}}
	response, err := l.guest.Upload(ctx, request, opened.Pack)
	if err != nil {
		return report, err
	}
	if json.Unmarshal(response.ImportReport, &report) != nil {
		return report, link.Explain(wire.ErrMalformed)
	}
	for i, name := range report.UnknownBlocks {
		report.UnknownBlocks[i] = link.Clean(name, save.MaxStateBytes)
	}
	for i := range report.DamagedChunks {
		d := &report.DamagedChunks[i]
		d.File, d.Reason = link.Clean(d.File, link.MaxChatRunes), link.Clean(d.Reason, link.MaxChatRunes)
	}
	// The server can skip only what was skipped here too.
	report.Dimension, report.SkippedFiles = opened.Dimension, append([]anvil.SkippedFile{}, opened.Skipped...)
	return report, nil
}
