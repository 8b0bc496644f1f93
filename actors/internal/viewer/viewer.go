// Package viewer runs one eye's actors, which take the chunks of a world to a
// screen: the streamer, the coordinator, the generate and mesh pools, upload and
// render. It learns of the world only by loading from its cache, and watching it.
//
// The goroutine that calls Start is the main thread. The render actor runs on
// it, so it must keep calling Frame, Pump or Serve.
package viewer

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/coord"
	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/pool"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// The main thread and the small actors get Go processors of their own, so that
// the kernel runs them at once however busy the workers are.
const spareProcessors = 2

// Config describes a Viewer. The package actors checks it, and explains its fields.
type Config struct {
	Render            render.Config
	Retry             render.RetryPolicy
	Distances         lod.Distances
	FirstView         *render.View
	UploadBudgetBytes int64
	Threads           int
	NoSIMD, GPUMesher bool
	Pool              *pool.Pool // May be nil.
	// Number counts the world's viewers from 1.
	Number   int
	Recorder *trace.Recorder // May be nil.
	// Started is what the viewer's times count from.
	Started time.Time
}

// Viewer is a running pipeline. Its methods belong to the main thread unless they say otherwise.
type Viewer struct {
	config  Config
	started time.Time
	host    *host.Host
	group   *system.Group

	main, streamer, coordinator, uploader, render *system.Address
	generators, meshers                           []*system.Address
	lease                                         *pool.Lease // Nil without remote workers.
	clients                                       clientList
	questions                                     questions

	mailbox   system.FrameMailbox
	probe     *frameProbe
	stage     *renderActor
	follower  follower
	lastFrame time.Time
	wake      chan struct{}
	pumpWait  *time.Timer
	closed    bool
	leaveHost func()

	view          Progress
	progress      system.Published[Progress]
	tally         system.Published[coord.Tally]
	spentBatches  atomic.Int64
	finishedEdits atomic.Uint64 // How many of the world's batches the coordinator has heard the last of.
}

// Start opens the renderer and starts the actors. It raises GOMAXPROCS to two
// more than the number of workers, if it is lower.
func Start(h *host.Host, config Config) (*Viewer, error) {
	planner, err := lod.NewPlanner(config.Distances, config.Render.GeometryBudgetBytes)
	if err = cmp.Or(err, h.OpenCaches()); err != nil {
		return nil, err
	}
	if want := config.Threads + spareProcessors; runtime.GOMAXPROCS(0) < want {
		runtime.GOMAXPROCS(want)
	}
	v := &Viewer{
		config: config, started: config.Started, host: h, group: h.Group.NewGroup(config.Number),
		follower: follower{distances: config.Distances}, clients: clientList{clients: map[int]*Client{}},
		wake: make(chan struct{}, 1), pumpWait: time.NewTimer(pumpInterval),
	}
	v.stage = newRenderActor(v)
	v.lease = v.leaseWorkers()
	v.spawnAll(planner)
	if err := v.openDevice(); err != nil {
		v.stop()
		return nil, err
	}
	v.probe = newFrameProbe(v)
	return v, nil
}

func (v *Viewer) spawnAll(planner *lod.Planner) {
	g := v.group
	v.main = g.Outside("main")
	v.streamer = g.Spawn(system.Spec{Name: "streamer", Credits: streamerCredits, OnPanic: system.FailGroup, New: func(self *system.Address) system.Receiver {
		return (&streamerActor{viewer: v, self: self, planner: planner, sceneCredit: true}).receive
	}})
	v.coordinator = g.Spawn(system.Spec{
		Name: "coordinator", Credits: append(coordinatorCredits(v.config.Threads), v.lease.Credits()...), Bound: deviceNews,
		OnPanic: system.FailGroup, New: v.newCoordinator(),
	})
	v.generators = v.spawnPool(system.StageGenerate, v.newGenerateActor)
	v.meshers = v.spawnPool(system.StageMesh, v.newMeshActor)
	v.uploader = g.Spawn(system.Spec{Name: "upload", Stage: system.StageUpload, Credits: uploaderCredits, New: v.newUploader()})
	v.render = g.Spawn(system.Spec{
		Name: "render", Credits: renderCredits, OnPanic: system.FailGroup, Mailbox: &v.mailbox,
		New: func(*system.Address) system.Receiver { return v.stage.receive },
	})
	v.startQuestions()
	if v.lease != nil {
		v.lease.Start(v.coordinator)
	}
	v.leaveHost = v.host.AddViewer(v)
	v.coordinator.Post(v.host.Cache, &messages.Subscribe{Viewer: true})
}

// openDevice takes a good part of a second on a GPU, which the workers need not wait for.
func (v *Viewer) openDevice() error {
	v.main.Send(v.coordinator, &messages.Device{})
	if view := v.config.FirstView; view != nil {
		v.main.Send(v.streamer, v.follower.follow(nil, view, time.Now(), 0, false))
	}
	renderer, err := render.New(v.config.Render)
	if err != nil {
		return err
	}
	v.stage.renderer, v.stage.rendererGeneration = renderer, renderer.Generation()
	v.main.Send(v.coordinator, &messages.Device{Ready: true})
	return nil
}

// Renderer returns the render actor's renderer, for use on the main thread between frames.
func (v *Viewer) Renderer() *render.Renderer { return v.stage.renderer }

// Nearby returns the level-0 chunks round the eye, as they are drawn. Frame changes them.
func (v *Viewer) Nearby() *world.Nearby { return &v.stage.nearby }

// Config returns what the viewer was started with. Any goroutine may call it.
func (v *Viewer) Config() *Config { return &v.config }

// Restarts counts the panics of the viewer's actors. Any goroutine may call it.
func (v *Viewer) Restarts() int64 { return v.group.Restarts() }

// Close cancels the Clients' open requests, stops the actors and closes the renderer.
func (v *Viewer) Close() error {
	if v.closed {
		return nil
	}
	v.closed = true
	v.stop()
	return v.stage.renderer.Close()
}

func (v *Viewer) stop() {
	v.group.BeginClose()
	v.lease.Close()
	system.Stop(slices.Concat([]*system.Address{v.streamer, v.coordinator, v.uploader, v.questions.address}, v.generators, v.meshers)...)
	v.coordinator.Post(v.host.Cache, &messages.Unsubscribe{})
	v.leaveHost()
	v.clients.closeAll()
	v.render.BeginStop()
	v.stage.forgetDevice() // What is left in the mailbox is of no use now.
	v.mailbox.Drain(math.MaxInt64)
	system.Stop(v.render)
}
