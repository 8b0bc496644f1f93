package flood

import (
	"context"
	"time"

	"github.com/yonder/yonder/actors"
)

// sender is one client, acting out its script.
type sender struct {
	flood    *Flood
	viewer   *actors.Viewer
	client   *actors.Client
	script   *script
	requests int
	tally    *tally
	// openEdits holds up to a window of them.
	openEdits chan openEdit
}

func (f *Flood) newSender(index int, v *actors.Viewer, tally *tally) (*sender, error) {
	client, err := v.NewClient(actors.ClientConfig{
		Window: f.Window, NoWait: f.NoWait, OnAnswer: func(a actors.Answer) { tally.answer(index, a) },
	})
	return &sender{f, v, client, f.newScript(index), f.shareOf(index), tally, make(chan openEdit, f.Window)}, err
}

func (s *sender) run(ctx context.Context) error {
	defer close(s.openEdits)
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
			if err := s.edit(ctx, *w.edit); err != nil {
				return err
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
