// Package actors runs Yonder's pipeline as Proto.Actor actors: the streamer,
// the coordinator, cache I/O, the generate and mesh pools, upload and render.
// They are thin shells round plain types, and this is the only package that
// imports Proto.Actor.
//
// Start is the one way in. The goroutine that calls it is the main thread: it
// owns the renderer, and must keep calling Frame, Pump or Serve.
package actors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/yonder/yonder/actors/internal/coord"
	"github.com/yonder/yonder/actors/internal/packer"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

const (
	// A drawn frame spends this long on the render actor's mail, or this share of
	// the last frame's time if frames are slow anyway.
	drainBudget     = 1500 * time.Microsecond
	slowFrameShare  = 8
	mostDrainBudget = 50 * time.Millisecond
	// pumpInterval lets mail gather between frames that draw nothing.
	pumpInterval = 2 * time.Millisecond
	// The main thread and the small actors get Go processors of their own, so
	// that the kernel runs them at once however busy the workers are.
	spareProcessors = 2
)

// Engine is a running pipeline. Its methods belong to the main thread unless they say otherwise.
type Engine struct {
	config  Config
	started time.Time
	system  *system

	main, streamer, coordinator, uploader, render *station
	generators, meshers                           []*station
	storage                                       *storage
	clients                                       clientList
	inspection                                    inspection

	mailbox   frameMailbox
	probe     *frameProbe
	stage     *renderActor
	follower  follower
	lastFrame time.Time
	wake      chan struct{}
	pumpWait  *time.Timer
	shutDown  bool

	view     viewStatus
	lastView published[viewStatus]
	tally    published[coord.Tally]
}

// Start opens the renderer and starts the actors. It raises GOMAXPROCS to two
// more than the number of workers, if it is lower.
func Start(config Config) (*Engine, error) {
	started := time.Now()
	if err := config.complete(); err != nil {
		return nil, err
	}
	config.Observer.watchRecovery(&config.Render)
	planner, err := lod.NewPlanner(config.Distances, config.Render.GeometryBudgetBytes)
	if err != nil {
		return nil, err
	}
	if want := config.Threads + spareProcessors; runtime.GOMAXPROCS(0) < want {
		runtime.GOMAXPROCS(want)
	}
	e := &Engine{
		config: config, started: started, system: newSystem(config.Log, config.Faults, config.Observer),
		follower: follower{distances: config.Distances},
		wake:     make(chan struct{}, 1), pumpWait: time.NewTimer(pumpInterval),
	}
	e.stage = newRenderActor(e)
	e.spawnAll(planner)
	if err := e.startStorage(config); err != nil {
		e.stopPipeline()
		e.stopRender()
		return nil, err
	}
	if err := e.openDevice(); err != nil {
		e.stopPipeline()
		defer e.stopRender()
		return nil, errors.Join(err, e.stopStorage())
	}
	e.probe = config.Observer.watchEngine(e)
	return e, nil
}

// openDevice takes a good part of a second on a GPU, which the workers need not wait for.
func (e *Engine) openDevice() error {
	e.main.send(e.coordinator, &messages.Device{})
	if view := e.config.FirstView; view != nil {
		e.main.send(e.streamer, e.follower.follow(view, time.Now(), 0, false))
	}
	renderer, err := render.New(e.config.Render)
	if err != nil {
		return err
	}
	e.stage.renderer, e.stage.rendererGeneration = renderer, renderer.Generation()
	e.main.send(e.coordinator, &messages.Device{Ready: true})
	return nil
}

// Mailbox bounds, which follow from the senders' credits. docs/architecture.md derives them.
const (
	workerBound   = 1
	streamerBound = cameraCredits + 3
	uploaderBound = coord.UploadCredits + packer.BatchCredits
	renderBound   = packer.BatchCredits + 1 + storageBound
	// storageBound is the share of a mailbox that is kept for news of edits.
	storageBound = 2*editCredits + 64
)

func (e *Engine) coordinatorBound() int {
	const plansAndSmallNews = 2*streamerBound + coord.UploadCredits + packer.BatchCredits
	return plansAndSmallNews + e.config.Threads + coord.LoadCredits + coord.CountCredits + storageBound
}

func (e *Engine) spawnAll(planner *lod.Planner) {
	s := e.system
	e.main = s.outside("main")
	e.streamer = s.spawn(stationSpec{name: "streamer", bound: streamerBound, onPanic: failEngine, make: func(self *station) receiver {
		return &streamerActor{engine: e, self: self, planner: planner, sceneCredit: true}
	}})
	e.coordinator = s.spawn(stationSpec{name: "coordinator", bound: e.coordinatorBound(), onPanic: failEngine, make: e.newCoordinator()})
	s.lostWork = e.coordinator
	e.generators = e.spawnPool(StageGenerate, e.newGenerateActor)
	e.meshers = e.spawnPool(StageMesh, e.newMeshActor)
	e.uploader = s.spawn(stationSpec{name: "upload", stage: StageUpload, bound: uploaderBound, make: e.newUploader()})
	e.render = s.spawn(stationSpec{
		name: "render", bound: renderBound, onPanic: failEngine, mailbox: &e.mailbox,
		make: func(*station) receiver { return e.stage },
	})
	e.startInspection()
}

func (e *Engine) spawnPool(stage Stage, newWorker func(*station) receiver) []*station {
	pool := make([]*station, e.config.Threads)
	for i := range pool {
		name := fmt.Sprintf("%v-%d", stage, i)
		pool[i] = e.system.spawn(stationSpec{name: name, stage: stage, bound: workerBound, onPanic: returnWork, make: newWorker})
	}
	return pool
}

// Renderer returns the renderer, for its settings, pictures, counters and recovery.
func (e *Engine) Renderer() *render.Renderer { return e.stage.renderer }

// Nearby returns the level-0 chunks round the eye, air included. Frame changes them.
func (e *Engine) Nearby() *world.Nearby { return &e.stage.nearby }

// Configure changes the distances from the next frame on. Only what changes level is remade.
func (e *Engine) Configure(distances lod.Distances) error {
	if err := distances.Validate(); err != nil {
		return err
	}
	e.follower.distances, e.follower.recheck = distances, true
	e.publishView()
	return nil
}

// Frame takes in what has arrived, tells the streamer of the view, and draws it.
// It fills in the view's horizon and nearby chunks if they are not set, and
// refuses a view that is not finite or lies far outside the world.
//
// The renderer's errors come back unchanged. A lost device is recovered over the
// following frames, and is an error only when Config.Retry gives up.
func (e *Engine) Frame(view render.View) error { return e.frame(&view, true) }

func (e *Engine) frame(view *render.View, follow bool) error {
	if e.shutDown {
		return ErrShutDown
	}
	if err := checkView(view); err != nil {
		return err
	}
	e.probe.begin()
	now := time.Now()
	budget := min(max(drainBudget, now.Sub(e.lastFrame)/slowFrameShare), mostDrainBudget)
	e.lastFrame = now
	if view.SkipDraw {
		budget = math.MaxInt64 // Credits bound the mail.
	}
	e.stage.followDevice()
	e.mailbox.drain(budget)
	e.stage.followDevice() // An upload may have found it lost.
	e.stage.returnCredits()
	if follow {
		scene := &e.stage.scene
		if camera := e.follower.follow(view, now, scene.CameraSerial, scene.Settled); camera != nil {
			e.main.send(e.streamer, camera)
		}
	}
	view.HorizonBlocks = cmp.Or(view.HorizonBlocks, float64(e.follower.distances.HorizonBlocks))
	view.Nearby = cmp.Or(view.Nearby, e.Nearby())
	err := e.stage.draw(view)
	e.publishView()
	e.probe.end(view, follow)
	if failure := e.system.failure.Load(); failure != nil {
		return failure
	}
	// Once there has been a picture, a cover that outgrows the budget is no reason to stop.
	if err == nil && e.view.settleTime == 0 {
		return e.stage.scene.Err
	}
	return err
}

// Pump is a Frame that draws nothing, followed by a wait of up to 2 ms for more
// to arrive. It streams as fast as the workers can, however slow drawing is.
func (e *Engine) Pump(view render.View) error { return e.pump(&view, true) }

func (e *Engine) pump(view *render.View, follow bool) error {
	view.SkipDraw = true
	err := e.frame(view, follow)
	e.pumpWait.Reset(pumpInterval)
	select {
	case <-e.wake:
	case <-e.pumpWait.C:
	}
	return err
}

// wakePump ends a Pump's wait, as the upload actor can do no more without a frame.
func (e *Engine) wakePump() {
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

// WaitCovered pumps until the whole horizon of the view is drawn at some level,
// and the ground underfoot is fine enough for a picture with no hole.
func (e *Engine) WaitCovered(ctx context.Context, view render.View) error {
	return e.pumpUntil(ctx, view, func() bool {
		return e.view.covered && e.view.underfoot && e.follower.caughtUp(e.stage.scene.CameraSerial)
	})
}

// WaitSettled pumps until every chunk that the view wants is drawn at its level.
func (e *Engine) WaitSettled(ctx context.Context, view render.View) error {
	return e.pumpUntil(ctx, view, func() bool { return e.view.settled })
}

func (e *Engine) pumpUntil(ctx context.Context, view render.View, done func() bool) error {
	for ctx.Err() == nil {
		if err := e.Pump(view); err != nil || done() {
			return err
		}
	}
	return ctx.Err()
}

// Serve pumps with no camera, for Clients, until the context ends.
func (e *Engine) Serve(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := e.pump(&render.View{}, false); err != nil {
			return err
		}
	}
	return nil
}

// Shutdown makes every edit durable, cancels the Clients' open requests, stops
// the actors and closes the renderer. It leaves the save and the backend open.
func (e *Engine) Shutdown() error {
	if e.shutDown {
		return nil
	}
	e.shutDown = true
	e.config.Observer.unwatch(e.system)
	e.stopPipeline()
	err := e.stopStorage()
	e.stopRender()
	return errors.Join(err, e.stage.renderer.Close())
}

func (e *Engine) stopPipeline() {
	close(e.system.closing)
	pipeline := append([]*station{e.streamer, e.coordinator, e.uploader, e.inspection.station}, e.generators...)
	pipeline = append(pipeline, e.meshers...)
	for _, st := range pipeline {
		st.beginStop()
	}
	for _, st := range pipeline {
		st.awaitStop()
	}
	e.clients.closeAll()
}

func (e *Engine) stopRender() {
	e.render.beginStop()
	e.stage.forgetDevice() // What is left in the mailbox is of no use now.
	e.mailbox.drain(math.MaxInt64)
	e.render.awaitStop()
}
