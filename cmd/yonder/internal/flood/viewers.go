package flood

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

const teleportInterval = 100 * time.Millisecond

// errFinished ends the main threads' part of a flood that went to its end.
var errFinished = errors.New("every client has finished")

// serve is a main thread's part, until the running context ends. After a whole flood it lists the credits that did not come back.
func (f *Flood) serve(ctx, running context.Context, v *actors.Viewer) (leaks []string, err error) {
	if f.Pattern == Teleport {
		return nil, f.teleport(running, v) // The camera leaves work behind that would take long to come to rest.
	}
	if err := v.Serve(running); err != nil || !errors.Is(context.Cause(running), errFinished) {
		return nil, err
	}
	leaked, err := v.LeakedCredits(ctx)
	for kind, count := range leaked {
		leaks = append(leaks, fmt.Sprintf("with every mailbox empty, the credits for %s were %d short", kind, count))
	}
	return leaks, err
}

func (f *Flood) teleport(ctx context.Context, v *actors.Viewer) error {
	random, ground := rand.New(rand.NewPCG(f.seed, 0)), f.land.newFinder()
	var view render.View
	for next := time.Now(); ctx.Err() == nil; {
		if now := time.Now(); !now.Before(next) {
			place := ground.chunk(0, random.IntN(tilesInARow*tilesInARow), random.IntN(tileChunks))
			view.Eye, next = world.Point{Block: place.Origin().Add(world.Pos{Y: world.ChunkSize + 1})}, now.Add(teleportInterval)
		}
		if err := v.Pump(view); err != nil {
			return err
		}
	}
	return nil
}

// withViewer opens a further viewer of a session's world, with a device of its own, and makes this goroutine its main thread.
func withViewer(app *cli.App, s *session.Session, use func(*actors.Viewer) error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	backend, err := session.OpenBackend(app, nil)
	if err != nil {
		return err
	}
	defer backend.Close()
	chosen := &s.Settings
	v, err := s.World.NewViewer(actors.ViewerConfig{
		Render:            render.Config{Instance: backend.Instance, GeometryBudgetBytes: chosen.GPUMemoryBytes},
		UploadBudgetBytes: chosen.UploadBudgetBytes, Threads: chosen.Workers(), NoSIMD: chosen.NoSIMD(), GPUMesher: chosen.Mesher == "gpu", Pool: app.Workers.Pool(),
	})
	if err != nil {
		return err
	}
	return errors.Join(use(v), v.Close())
}
