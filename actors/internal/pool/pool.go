// Package pool reaches remote workers for the viewers and imports of this
// process. One actor for each worker watches it, carries jobs to it, and checks
// what comes back. Which jobs go, and when they are taken back, is for those who send them.
package pool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/yonder/yonder/actors/internal/node"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/trace"
)

// MaxWorkers bounds a pool.
const MaxWorkers = 256

// Config describes a Pool. The package actors explains its fields.
type Config struct {
	Workers                           []string
	KeyFile, Listen, Advertise, Build string
	OnNotice                          func(text string)
}

// Status is how one worker stands. The package actors explains its fields.
type Status struct {
	Address         string  `json:"address"`
	Chunks          int64   `json:"chunks"`
	Retried         int64   `json:"retried"`
	Threads         int     `json:"threads"`
	ChunksPerSecond float64 `json:"chunks_per_s"`
	RoundTripMS     float64 `json:"round_trip_ms"`
	BytesSent       int64   `json:"bytes_sent"`
	BytesReceived   int64   `json:"bytes_received"`
	Problem         string  `json:"problem,omitempty"`
}

// Pool is the remote workers of a process. Any goroutine may use it.
type Pool struct {
	// Close lets the workers go. Close the leases first.
	Close func()

	config  Config
	node    *node.Node
	workers []*remoteWorker
	leases  system.Published[[]*Lease]
	// changing keeps apart those who change the leases, and noticing the calls of OnNotice.
	changing, noticing sync.Mutex
	ticking            sync.WaitGroup
}

// remoteWorker is what any goroutine may know of a worker.
type remoteWorker struct {
	address         string
	link            *actor.PID
	state           system.Published[linkState]
	chunks, retried atomic.Int64
	// heard is closed once it has answered, or is known not to.
	heard chan struct{}
}

// Open starts to listen, and to look for the workers. It waits for none.
func Open(config Config) (*Pool, error) {
	config.Build = cmp.Or(config.Build, node.DefaultBuild())
	p := &Pool{config: config}
	if err := p.addWorkers(); err != nil {
		return nil, err
	}
	key, err := node.ReadKey(config.KeyFile)
	if err != nil {
		return nil, err
	}
	p.node, err = node.Start(node.Config{Key: key, Listen: config.Listen, Advertise: config.Advertise, KeepsDialling: true, OnDialError: p.dialFailed})
	if err != nil {
		return nil, err
	}
	for i, w := range p.workers {
		l := newLink(p, i)
		w.link = p.node.Root.SpawnPrefix(actor.PropsFromProducer(func() actor.Actor { return l }), "link")
	}
	ctx, stop := context.WithCancel(context.Background())
	p.tick()
	p.ticking.Go(func() { trace.Every(ctx, tickInterval, p.tick) })
	p.Close = sync.OnceFunc(func() {
		stop()
		p.ticking.Wait()
		for _, w := range p.workers {
			_ = p.node.Root.RequestFuture(w.link, &leave{}, -1).Wait() // With no timeout it cannot fail.
		}
		p.node.Close()
	})
	return p, nil
}

func (p *Pool) addWorkers() error {
	listen, err := node.ParseListen(p.config.Listen)
	if err = cmp.Or(err, system.CheckRange("the number of workers", int64(len(p.config.Workers)), 1, MaxWorkers)); err != nil {
		return err
	}
	for _, text := range p.config.Workers {
		address, err := node.ParsePeer("a worker's address", text)
		switch {
		case err != nil:
			return err
		case address.IsElsewhere() && listen.IsLoopback() && p.config.Advertise == "":
			return &node.Error{
				Code: node.CodeBadAddress, Cause: fmt.Sprintf("the worker %v cannot send its answers to %s, which only this machine can reach", address, listen.Host),
				Expected: "an address of this machine that the workers can reach", Hint: "add --worker-listen 0.0.0.0:0",
			}
		case p.workerAt(address.String()) == nil: // One that is named twice is still one.
			p.workers = append(p.workers, &remoteWorker{address: address.String(), heard: make(chan struct{})})
		}
	}
	return nil
}

func (p *Pool) workerAt(address string) *remoteWorker {
	if i := slices.IndexFunc(p.workers, func(w *remoteWorker) bool { return w.address == address }); i >= 0 {
		return p.workers[i]
	}
	return nil
}

func (p *Pool) tick() {
	for _, w := range p.workers {
		p.node.Root.Send(w.link, &tick{})
	}
}

func (p *Pool) dialFailed(address string, err error) {
	if w := p.workerAt(address); w != nil {
		p.node.Root.Send(w.link, &dialFailed{err})
	}
}

// Size returns how many workers were named.
func (p *Pool) Size() int { return len(p.workers) }

// Await returns once each worker has answered or is known not to, or when the context ends.
func (p *Pool) Await(ctx context.Context) {
	for _, w := range p.workers {
		select {
		case <-w.heard:
		case <-ctx.Done():
		}
	}
}

// Notice tells the user something about the workers.
func (p *Pool) Notice(text string) {
	if p.config.OnNotice != nil {
		p.noticing.Lock()
		defer p.noticing.Unlock()
		p.config.OnNotice(text)
	}
}

// noneLeft reports whether every worker is known to be of no use.
func (p *Pool) noneLeft() bool {
	return !slices.ContainsFunc(p.workers, func(w *remoteWorker) bool { return w.state.Get().problem == "" })
}

// Status describes each worker, in the order that they were named.
func (p *Pool) Status() []Status {
	list := make([]Status, len(p.workers))
	for i, w := range p.workers {
		s := w.state.Get()
		list[i] = Status{
			Address: w.address, Chunks: w.chunks.Load(), Retried: w.retried.Load(), Threads: s.offer.Threads, ChunksPerSecond: s.chunksPerSecond,
			RoundTripMS: float64(s.roundTrip) / float64(time.Millisecond), BytesSent: s.bytesSent, BytesReceived: s.bytesReceived, Problem: s.problem,
		}
	}
	return list
}

// ShiftWaits blames the network for its part of the chunks that wait for workers: those that
// are out on a link that starves its worker, and that worker's share of the ones still queued.
func (p *Pool) ShiftWaits(waits *trace.Waits, localThreads int) {
	var out, starvedThreads int
	threads := localThreads
	for _, w := range p.workers {
		s := w.state.Get()
		if threads += s.offer.Threads; s.starved && s.chunksOut > 0 {
			out, starvedThreads = out+s.chunksOut, starvedThreads+s.offer.Threads
		}
	}
	if out > 0 {
		waits[trace.Network] = out + max(waits[trace.Workers]-out, 0)*starvedThreads/max(threads, 1)
		waits[trace.Workers] = max(waits[trace.Workers]-waits[trace.Network], 0)
	}
}
