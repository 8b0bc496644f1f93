package flood

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
)

// sender is one client, acting out its script.
type sender struct {
	flood    *Flood
	viewer   *actors.Viewer
	client   *actors.Client
	script   *script
	requests int
	edits    *atomic.Int64
}

func (f *Flood) newSender(index int, s *session.Session, tally *tally) (*sender, error) {
	client, err := s.NewClient(actors.ClientConfig{
		Window: f.Window, NoWait: f.NoWait, OnAnswer: func(a actors.Answer) { tally.answer(index, a) },
	})
	return &sender{f, s.Viewer, client, f.newScript(index, f.generator), f.shareOf(index), &tally.edits}, err
}

func (s *sender) run(ctx context.Context) error {
	start := time.Now()
	var lastID uint64
	for sent := range s.requests {
		if err := s.pace(ctx, start, sent); err != nil {
			return err
		}
		w := s.script.next()
		switch {
		case w.cancelAll:
			s.client.CancelAll()
		case w.cancelAgo > 0 && lastID >= uint64(w.cancelAgo):
			s.client.Cancel(lastID + 1 - uint64(w.cancelAgo))
		case w.edit != nil:
			if _, err := s.viewer.World().Apply(actors.Batch{Author: "stress", Blocks: []actors.BlockEdit{{Pos: *w.edit, State: "gold_block"}}}); err == nil {
				s.edits.Add(1)
			}
		}
		var err error
		if lastID, err = s.client.Request(ctx, w.key); err != nil {
			return err
		}
	}
	return s.client.Wait(ctx)
}

// pace waits until the next request is due.
func (s *sender) pace(ctx context.Context, start time.Time, sent int) error {
	if s.flood.Rate == 0 {
		return ctx.Err()
	}
	due := time.Duration(float64(sent) * float64(s.flood.Clients) / float64(s.flood.Rate) * float64(time.Second))
	if wait := due - time.Since(start); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
