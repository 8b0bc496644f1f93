package builder

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/preview"
	"github.com/yonder/yonder/cmd/yonder/internal/tools"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/rules"
)

const (
	maxWaitingJobs = 256
	// A tool's aim is followed at most this often, and its chunks are read again after aimLife, as others may have built there.
	aimPace, aimLife = 15 * time.Millisecond, 2 * time.Second
	// closeTime is how long the last clicks may wait for a server.
	closeTime = 10 * time.Second
)

// Status is what the worker has made so far.
type Status struct {
	// Corners are the selection's, once Selected. The first click sets both.
	Corners  [2]world.Pos
	Selected bool
	// Clipboard and its Ghost are nil until something is copied.
	Clipboard *tools.Clipboard
	Ghost     *preview.Ghost
	// Target is what a tool is aimed at, if it is Aimed at anything.
	Target tools.Target
	Aimed  bool
	// Task is the title of the job in hand, or empty. It has been running since Started, and Progress is from 0 to 1.
	Task     string
	Started  time.Time
	Progress float64
}

// Selection returns the box between the corners.
func (s *Status) Selection() patch.Box { return patch.BoxBetween(s.Corners[0], s.Corners[1]) }

type job struct {
	context context.Context
	title   string
	run     func(context.Context, *worker) error
	failed  func(error) // Runs on the main thread.
}

// worker runs jobs in order. Between them it moves liquids and follows the player's aim.
type worker struct {
	context context.Context
	stop    context.CancelFunc
	jobs    chan job
	rays    chan tools.Ray
	waiting atomic.Int32
	done    chan struct{}

	// Only the worker's goroutine touches these, and only it writes status.
	world   *actors.World
	author  string
	aim     tools.Aim
	lastRay tools.Ray
	aimedAt time.Time
	history

	mu       sync.Mutex
	status   Status
	finished []func()
}

func startWorker(w *actors.World, author string) *worker {
	ctx, stop := context.WithCancel(context.Background())
	k := &worker{context: ctx, stop: stop, world: w, author: author, jobs: make(chan job, maxWaitingJobs), rays: make(chan tools.Ray, 1), done: make(chan struct{})}
	k.aim.Read = k.readChunk
	go k.loop()
	return k
}

func (w *worker) close() {
	close(w.jobs)
	defer time.AfterFunc(closeTime, w.stop).Stop()
	<-w.done
	w.stop()
}

func (w *worker) add(j job) bool {
	w.waiting.Add(1)
	select {
	case w.jobs <- j:
		return true
	default:
		w.waiting.Add(-1)
		return false
	}
}

func (w *worker) idle() bool { return w.waiting.Load() == 0 }

// follow replaces any ray that the worker has yet to take. The zero ray aims at nothing.
func (w *worker) follow(ray tools.Ray) {
	select {
	case <-w.rays:
	default:
	}
	w.rays <- ray
}

func (w *worker) publish(change func(*Status)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.status)
}

// then leaves something for the main thread to do.
func (w *worker) then(do func()) { w.publish(func(*Status) { w.finished = append(w.finished, do) }) }

func (w *worker) collect() (status Status, finished []func()) {
	w.publish(func(s *Status) { status, finished, w.finished = *s, w.finished, nil })
	return status, finished
}

func (w *worker) loop() {
	defer close(w.done)
	var tick, rested <-chan time.Time
	for rays := w.rays; ; {
		if tick == nil && w.flow.Moving() {
			tick = time.After(rules.FlowTick)
		}
		select {
		case j, open := <-w.jobs:
			if !open {
				return
			}
			w.run(j)
		case <-tick:
			tick = nil
			w.tickFlow()
		case ray := <-rays:
			w.track(ray)
			rays, rested = nil, time.After(aimPace)
		case <-rested:
			rays = w.rays
		}
	}
}

func (w *worker) run(j job) {
	defer w.waiting.Add(-1)
	w.publish(func(s *Status) { s.Task, s.Started, s.Progress = j.title, time.Now(), 0 })
	err := j.context.Err()
	if err == nil {
		err = j.run(j.context, w)
	}
	w.publish(func(s *Status) { s.Task = "" })
	if err != nil {
		w.then(func() { j.failed(err) })
	}
}

// track keeps the status's target up to date. A click says why an aim fails, so this need not.
func (w *worker) track(ray tools.Ray) {
	stale := time.Since(w.aimedAt) > aimLife
	if stale {
		w.aim.Forget()
		w.aimedAt = time.Now()
	}
	if ray == w.lastRay && !stale {
		return
	}
	var target tools.Target
	var aimed bool
	if w.lastRay = ray; ray != (tools.Ray{}) {
		target, aimed, _ = w.aim.At(ray)
	}
	w.publish(func(s *Status) { s.Target, s.Aimed = target, aimed })
}

// toolJob returns what an operation runs with.
func (w *worker) toolJob(ctx context.Context) tools.Job {
	return tools.Job{
		Context: ctx, Source: w.source(ctx),
		Progress: func(share float64) { w.publish(func(s *Status) { s.Progress = share }) },
	}
}

// operate works an operation out, and makes it one step.
func (w *worker) operate(ctx context.Context, op tools.Operation) error {
	layers, err := op(w.toolJob(ctx))
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	w.publish(func(s *Status) { s.Progress = 1 })
	changed, err := w.commit(batchOfLayers(layers))
	if !changed && err == nil {
		return hint("That changed nothing.")
	}
	return err
}

// hint is an error that is no fault: it says what the player must do first.
type hint string

func (h hint) Error() string { return string(h) }

func newsOf(err error) News {
	if h, isHint := errors.AsType[hint](err); isHint {
		return News{Text: string(h)}
	}
	if errors.Is(err, context.Canceled) {
		return News{Text: "Cancelled. Nothing was changed."}
	}
	return News{Err: err}
}
