// Package worker lends this machine's cores to others. One actor, which they
// reach by its PID, queues their jobs and deals them to a pool of threads.
package worker

import (
	"cmp"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"sync"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/yonder/yonder/actors/internal/node"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// The link gets Go processors of its own, so that jobs come and go however busy the threads are.
const spareProcessors = 2

// Config describes a Worker. The package actors explains its fields.
type Config struct {
	KeyFile, Listen, Advertise, Build string
	Threads                           int
	NoSIMD                            bool
	Terrain                           func(world.TerrainID) world.Terrain
	Faults                            []system.Fault
	Log                               *slog.Logger
	Tracer                            *system.Tracer
}

// Worker is a running worker. Any goroutine may use it.
type Worker struct {
	Group *system.Group
	// Close leaves at once. The jobs in hand are redone by those who sent them.
	Close func()

	config  Config
	node    *node.Node
	pid     *actor.PID
	threads []*system.Address
}

// Start returns once the worker can be reached.
func Start(config Config) (w *Worker, err error) {
	config.Threads, config.Build = cmp.Or(config.Threads, system.DefaultThreads), cmp.Or(config.Build, node.DefaultBuild())
	_, err = node.ParseListen(config.Listen)
	if err = cmp.Or(err, system.CheckRange("threads", int64(config.Threads), 1, system.MaxThreads), system.CheckFaults(config.Faults)); err != nil {
		return nil, err
	}
	w = &Worker{config: config, Group: system.New(config.Log, config.Faults, config.Tracer).NewGroup(1)}
	if made, err := node.MakeKey(config.KeyFile); err != nil {
		return nil, err
	} else if made {
		w.Group.Log.Info("made a new key, which every other machine needs a copy of", "file", config.KeyFile)
	}
	key, err := node.ReadKey(config.KeyFile)
	if err != nil {
		return nil, err
	}
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), config.Threads+spareProcessors))
	if w.node, err = node.Start(node.Config{Key: key, Listen: config.Listen, Advertise: config.Advertise, OnDialError: w.logDialError()}); err != nil {
		return nil, err
	}
	d := &dispatcher{worker: w, instance: rand.Uint64(), clients: map[string]*client{}, running: make([]*task, config.Threads)}
	for i := range config.Threads {
		d.idle, w.threads = append(d.idle, i), append(w.threads, w.Group.Spawn(system.Spec{
			Name: fmt.Sprintf("job-%d", i), Stage: system.StageGenerate, Bound: 1, OnPanic: system.ReturnToSender, New: w.newThread,
		}))
	}
	d.outside = w.Group.Outside(node.WorkerName).WithReply(func(m messages.Message) { w.node.Root.Send(w.pid, m) })
	w.pid, w.Close = w.node.NewLocalPID(node.WorkerName), sync.OnceFunc(w.close)
	_, err = w.node.Root.SpawnNamed(actor.PropsFromProducer(func() actor.Actor { return d }), node.WorkerName)
	return w, err
}

// logDialError names each client that cannot be answered once, though it is tried every few seconds.
func (w *Worker) logDialError() func(string, error) {
	var logged system.Published[string]
	return func(address string, err error) {
		if text := fmt.Sprintf("cannot send answers to %s: %v", address, err); logged.Get() != text {
			logged.Set(&text)
			w.Group.Log.Warn(text)
		}
	}
}

// Address returns the HOST:PORT by which the worker is reached.
func (w *Worker) Address() string { return w.node.Address() }

func (w *Worker) close() {
	w.Group.BeginClose()
	_ = w.node.Root.RequestFuture(w.pid, &leave{}, -1).Wait() // With no timeout it cannot fail.
	w.node.Close()
	system.Stop(w.threads...)
}
