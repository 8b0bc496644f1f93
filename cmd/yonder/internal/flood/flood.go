// Package flood is the stress command: clients that flood the real actors with
// chunk requests, and the checks on what comes back.
package flood

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/world/save"
)

// The patterns.
const (
	Distinct  = "distinct"  // Every request is for another surface chunk.
	Duplicate = "duplicate" // All clients ask for the same chunks, several times each.
	Cancel    = "cancel"    // Half of the requests are withdrawn a moment later.
	Teleport  = "teleport"  // Clients withdraw everything and jump, and so does a camera.
	Edit      = "edit"      // Clients edit the chunks that they are asking for.
	Levels    = "levels"    // Clients ask for chunks of every level in turn.
	Durable   = "durable"   // Every request comes with an edit, which must reach the disk.
	Viewers   = "viewers"   // Each client has a viewer of its own, and all edit and ask for the same chunks.
)

// Patterns lists them.
var Patterns = []string{Distinct, Duplicate, Cancel, Teleport, Edit, Levels, Durable, Viewers}

const (
	// mostViewers keeps a flood from opening hundreds of devices.
	mostViewers = 16
	// Cells and quads hold no pointers, so collecting them twice as often as Go
	// would costs little, and keeps the peak well below twice what is live.
	garbagePercent = 50
)

// Flood describes one run.
type Flood struct {
	Requests, Clients, Window int
	Rate                      int // Requests a second; zero is no limit.
	Pattern                   string
	NoWait, CompareDirect     bool

	land *land
	seed uint64
}

// checksEdits reports whether the flood looks, at its end, for every block that it has set.
func (f *Flood) checksEdits() bool { return f.Pattern == Durable || f.Pattern == Viewers }

// Run floods a world's viewers and reports what happened. It never changes the user's save.
func (f *Flood) Run(ctx context.Context, app *cli.App) (*Report, error) {
	if f.Pattern == Viewers && f.Clients > mostViewers {
		return nil, problem.BadFlag("--clients", strconv.Itoa(f.Clients), fmt.Sprintf("at most %d, as each opens a viewer", mostViewers), "try --clients 4")
	}
	chosen, dir, options := app.Settings(), app.WorldDir, save.Options{ReadOnly: true}
	if f.Pattern == Durable {
		scratch, remove, err := scratchWorld(app)
		if err != nil {
			return nil, err
		}
		defer remove()
		dir, options, chosen.CacheSizeBytes = scratch, save.Options{Create: true}, 0 // Its chunks would push those of real worlds out of the cache.
	}
	w, err := session.OpenWorld(app, dir, session.SaveOptions(app, options), chosen)
	if err != nil {
		return nil, err
	}
	if f.CompareDirect && w.Imported() {
		err = problem.BadFlag("--world", app.WorldDir, "a generated world, whose chunks a plain loop can make", "leave out --compare-direct")
	}
	var backend *session.Backend
	if err == nil {
		f.land, err = landOf(w)
	}
	if app.Backend = cmp.Or(app.Backend, "null"); err == nil {
		backend, err = session.OpenBackend(app, nil)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	defer backend.Close()
	s, err := session.Start(app, backend, w, chosen, session.Picture{})
	if err != nil {
		return nil, err
	}
	f.seed = uint64(cmp.Or(f.land.terrain.ID().Seed, app.Seed))
	app.Workers.Await(ctx)
	report, err := f.flood(ctx, app, s)
	if err = errors.Join(err, s.Close()); err != nil {
		return nil, err
	}
	if report.UnfiredFaults = append([]string{}, app.Faults.Unfired()...); f.CompareDirect {
		report.DirectPerSecond, err = f.direct(ctx, chosen.Workers(), chosen.NoSIMD())
	}
	return report, err
}

// flood runs the viewers' main threads, and the clients beside them.
func (f *Flood) flood(ctx context.Context, app *cli.App, s *session.Session) (report *Report, err error) {
	defer cli.SetDefaultGCPercent(garbagePercent)()
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	viewers, others := []*actors.Viewer{s.Viewer}, sync.WaitGroup{}
	leaks, failures := make([][]string, f.Clients), make([]error, f.Clients)
	for i := 1; f.Pattern == Viewers && i < f.Clients && running.Err() == nil; i++ {
		opened := make(chan *actors.Viewer, 1)
		others.Go(func() {
			failures[i] = withViewer(app, s, func(v *actors.Viewer) (err error) {
				opened <- v
				leaks[i], err = f.serve(ctx, running, v)
				return err
			})
			stop(failures[i])
		})
		select {
		case v := <-opened:
			viewers = append(viewers, v)
		case <-running.Done():
		}
	}
	others.Go(func() {
		var err error
		report, err = f.send(running, app, viewers, s.World)
		stop(cmp.Or(err, errFinished))
	})
	leaks[0], failures[0] = f.serve(ctx, running, s.Viewer)
	stop(failures[0])
	others.Wait()
	if cause := context.Cause(running); !errors.Is(cause, errFinished) {
		return nil, cause
	}
	report.Violations = append(report.Violations, slices.Concat(leaks...)...)
	return report, errors.Join(failures...)
}

// send deals the clients among the viewers, runs them to their end, and checks what came of it.
func (f *Flood) send(ctx context.Context, app *cli.App, viewers []*actors.Viewer, w *session.World) (*Report, error) {
	tally, senders := newTally(f.Clients), make([]*sender, f.Clients)
	for i := range senders {
		var err error
		if senders[i], err = f.newSender(i, viewers[i%len(viewers)], tally); err != nil {
			return nil, err
		}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watcher, start := f.watch(app, viewers, tally), time.Now()
	var clients sync.WaitGroup
	for _, sender := range senders {
		for _, part := range []func(context.Context) error{sender.run, sender.awaitEdits} {
			clients.Go(func() {
				if err := part(ctx); err != nil {
					stop(err)
				}
			})
		}
	}
	clients.Wait()
	elapsed := time.Since(start)
	if watcher.stop(); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	report := f.report(viewers, tally, watcher, elapsed)
	report.Workers = app.Workers.Report()
	var err error
	if f.Pattern == Durable {
		report.EditsLost, err = editsNotOnDisk(ctx, w.Save.Info().Dir, tally.blocks)
	}
	for i := 0; f.Pattern == Viewers && i < len(viewers) && err == nil; i++ {
		var lost int
		lost, err = editsNotSeen(ctx, viewers[i], tally.blocks)
		report.EditsLost += lost
	}
	report.Violations = f.violations(report, tally.repeated)
	return report, err
}

// shareOf returns how many requests one client sends.
func (f *Flood) shareOf(client int) int { return (f.Requests + f.Clients - 1 - client) / f.Clients }
