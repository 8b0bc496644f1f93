package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yonder/yonder/actors/internal/history"
	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

const (
	defaultLogSteps, mostLogSteps = 100, 10_000
	mostListedPlayers             = 20_000
)

func refused(format string, args ...any) error {
	return &link.Error{Code: link.CommandRefused, Cause: fmt.Sprintf(format, args...)}
}

// command does what the owner asks.
func (s *Server) command(ctx context.Context, from *peer, c *wire.Command) (_ *wire.Report, err error) {
	if from.role != link.Owner {
		return nil, refused("only the owner may do that, and this invite is a %v's", from.role)
	}
	role, since := link.Role(min(c.GetRole(), uint32(link.Owner))), time.UnixMilli(c.GetSinceUnixMillis())
	id, known := s.access.find(c.GetPlayer())
	if author, local := strings.CutPrefix(c.GetPlayer(), "("); local && !known { // As the log shows one who is no player.
		id, known = strings.TrimSuffix(author, ")"), c.Verb == "log" || c.Verb == "rollback"
	}
	if needsPlayer := slices.Contains([]string{"kick", "ban", "unban", "rollback"}, c.GetVerb()); !known && (needsPlayer || c.GetPlayer() != "") {
		return nil, refused("no player is called %q", link.Clean(c.GetPlayer(), link.MaxNameRunes))
	}
	report := &wire.Report{}
	switch c.GetVerb() {
	case "renew":
		err = s.access.change(func(r *record) { r.Secrets[role] = link.NewSecret() })
		fallthrough
	case "invite":
		report.Invite = s.Invite(role).String()
	case "players":
		report.Players = s.listPlayers(from)
	case "kick":
		if !s.expel(id, from, &link.Error{Code: link.Kicked, Cause: "the owner has sent you away"}) {
			err = refused("%s is not here", s.access.nameOf(id))
		}
	case "ban", "unban":
		if err = s.access.change(func(r *record) { r.Players[id].Banned = c.Verb == "ban" }); c.Verb == "ban" {
			s.expel(id, from, errBanned)
		}
	case "log":
		report.Log, err = s.log(id, since, min(cmp.Or(int(c.Limit), defaultLogSteps), mostLogSteps))
	case "rollback":
		report.Blocks, err = s.rollback(ctx, from, id, since)
	default:
		err = refused("the server has no command %q", link.Clean(c.GetVerb(), link.MaxNameRunes))
	}
	return report, err
}

func (s *Server) expel(id string, by *peer, why *link.Error) (found bool) {
	for _, p := range s.roster.Get() {
		if p.id == id && p != by {
			found = true
			link.Close(p.conn, why.Code, why.Cause)
		}
	}
	return found
}

// listPlayers puts those who are here first. The connection that asks does not count as being here.
func (s *Server) listPlayers(asking *peer) []*wire.KnownPlayer {
	here := map[string]*peer{}
	for _, p := range s.roster.Get() {
		if p != asking || p.avatar {
			here[p.id] = p
		}
	}
	list := s.access.players()
	for _, player := range list {
		if p := here[player.Id]; p != nil {
			player.Online, player.Role, player.RoundTripMillis = true, uint32(p.role), p.conn.ConnectionStats().SmoothedRTT.Seconds()*1000
		}
	}
	order := func(p *wire.KnownPlayer) int { return slices.Index([]bool{p.Online, p.Banned, true}, true) }
	slices.SortFunc(list, func(a, b *wire.KnownPlayer) int { return cmp.Or(order(a)-order(b), cmp.Compare(a.Name, b.Name)) })
	return list[:min(len(list), mostListedPlayers)]
}

// log returns the newest steps that are on the disk, oldest first.
func (s *Server) log(id string, since time.Time, limit int) (log []*wire.LogEntry, err error) {
	query := save.StepQuery{Since: since, Limit: limit}
	if id != "" {
		query.Author = &id
	}
	steps, err := s.host.Save().Steps(query)
	for _, step := range slices.Backward(steps) {
		summary, damage := history.Summarise(&step)
		low, high := summary.Box.Min, summary.Box.Max
		log, err = append(log, &wire.LogEntry{
			UnixMillis: step.Time.UnixMilli(), Author: strings.ToValidUTF8(s.access.nameOf(step.Author), "?"), Action: uint32(summary.Action),
			Blocks: uint64(summary.Blocks), State: summary.State, Box: []int32{low.X, low.Y, low.Z, high.X, high.Y, high.Z},
		}), cmp.Or(err, damage)
	}
	return log, err
}

// rollback is a step of the owner's, who can undo it. It returns once that is durable.
func (s *Server) rollback(ctx context.Context, owner *peer, id string, since time.Time) (blocks uint64, err error) {
	pending := s.host.NewPending()
	if _, err := s.host.Apply(&messages.Apply{Author: owner.id, Action: messages.ActionRollback, Target: id, Since: since}, pending); err != nil {
		return 0, refused("%v", err)
	}
	number, err := pending.Applied(ctx)
	if refusal, ok := errors.AsType[*host.Refusal](err); ok {
		return 0, refused("%v; roll back a shorter time first", refusal)
	}
	if err = cmp.Or(err, pending.Durable(ctx)); err != nil || number == 0 {
		return 0, err
	}
	steps, err := s.host.Save().Steps(save.StepQuery{From: number, To: number})
	for _, step := range steps {
		summary, damage := history.Summarise(&step)
		blocks, err = uint64(summary.Blocks), damage
	}
	return blocks, err
}
