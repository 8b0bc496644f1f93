// Package flood is the stress command: clients that flood the real actors with
// chunk requests, and the checks on what comes back.
package flood

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
)

// The patterns.
const (
	Distinct  = "distinct"  // Every request is for another surface chunk.
	Duplicate = "duplicate" // All clients ask for the same chunks, several times each.
	Cancel    = "cancel"    // Half of the requests are withdrawn a moment later.
	Teleport  = "teleport"  // Clients withdraw everything and jump, and so does a camera.
	Edit      = "edit"      // Clients edit the chunks that they are asking for.
)

// Patterns lists them.
var Patterns = []string{Distinct, Duplicate, Cancel, Teleport, Edit}

const (
	teleportInterval = 100 * time.Millisecond
	teleportBlocks   = 1_000_000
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

	generator *gen.Generator
}

// Run floods a viewer and reports what happened. It never changes a save.
func (f *Flood) Run(ctx context.Context, app *cli.App) (*Report, error) {
	chosen := app.Settings()
	w, err := session.OpenWorld(app, app.WorldDir, session.SaveOptions(app, save.Options{ReadOnly: true}), chosen)
	if err != nil {
		return nil, err
	}
	if w.Terrain() == nil || w.Terrain().ID().Name != world.NaturalTerrain {
		return nil, errors.Join(problem.BadFlag("--world", app.WorldDir, "a world of natural terrain, which has endless chunks to ask for", "leave out --world and --terrain"), w.Close())
	}
	if f.generator, err = gen.New(gen.Options{Seed: w.Terrain().ID().Seed, NoSIMD: chosen.NoSIMD()}); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	app.Backend = cmp.Or(app.Backend, "null")
	backend, err := session.OpenBackend(app, nil)
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	defer backend.Close()
	s, err := session.Start(app, backend, w, chosen, session.Picture{})
	if err != nil {
		return nil, err
	}
	f.generator.Spawn() // Its search must not count as the flood's time.
	report, err := f.flood(ctx, app, s)
	if err = errors.Join(err, s.Close()); err == nil && f.CompareDirect {
		report.DirectPerSecond, err = f.direct(ctx, f.generator, chosen.Workers(), chosen.NoSIMD())
	}
	return report, err
}

func (f *Flood) flood(ctx context.Context, app *cli.App, s *session.Session) (*Report, error) {
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(garbagePercent))
	}
	tally := newTally(f.Clients)
	senders := make([]*sender, f.Clients)
	for i := range senders {
		var err error
		if senders[i], err = f.newSender(i, s, tally); err != nil {
			return nil, err
		}
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watcher := f.watch(app, s.Viewer, tally)
	start := time.Now()
	var clients sync.WaitGroup
	for _, sender := range senders {
		clients.Go(func() {
			if err := sender.run(running); err != nil {
				stop(err)
			}
		})
	}
	finished := errors.New("every client has finished")
	go func() {
		clients.Wait()
		stop(finished)
	}()
	err := f.serve(running, s)
	stop(err)
	clients.Wait()
	elapsed := time.Since(start)
	watcher.stop()
	if cause := context.Cause(running); !errors.Is(cause, finished) {
		return nil, cause
	}
	return f.report(s.Viewer, tally, watcher, elapsed), nil
}

// serve is the main thread's part, until the context ends.
func (f *Flood) serve(ctx context.Context, s *session.Session) error {
	if f.Pattern != Teleport {
		return s.Serve(ctx)
	}
	random := rand.New(rand.NewPCG(uint64(f.generator.Seed()), 0))
	ground := f.generator.NewWorker()
	var view render.View
	for next := time.Now(); ctx.Err() == nil; {
		if now := time.Now(); !now.Before(next) {
			x, z := random.Int32N(teleportBlocks), random.Int32N(teleportBlocks)
			y, _ := ground.Surface(x, z, 0)
			view.Eye, next = world.Point{Block: world.Pos{X: x, Y: y + 2, Z: z}}, now.Add(teleportInterval)
		}
		if err := s.Pump(view); err != nil {
			return err
		}
	}
	return nil
}

// shareOf returns how many requests one client sends.
func (f *Flood) shareOf(client int) int { return (f.Requests + f.Clients - 1 - client) / f.Clients }
