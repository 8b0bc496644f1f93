package pool

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	players "github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/node"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

const (
	tickInterval = 250 * time.Millisecond
	// A hello that has no answer is repeated ever more rarely, as they all wait for a worker that is not there.
	leastRepeat, mostRepeat = time.Second, 30 * time.Second
	// silenceNotice is when the user is told. Only the end of its connection makes a worker gone.
	silenceNotice   = 3 * time.Second
	mostQuotedRunes = 200
)

// The link's own messages.
type (
	tick       struct{}
	leave      struct{}
	dialFailed struct{ err error }
)

// linkState is what a link publishes.
type linkState struct {
	offer                    messages.Offer
	problem                  string
	roundTrip                time.Duration
	chunksPerSecond          float64
	bytesSent, bytesReceived int64
	chunksOut                int
	// starved says that the worker's threads wait for the network.
	starved bool
}

// link is the actor that stands for one worker.
type link struct {
	linkState
	pool   *Pool
	index  int
	worker *remoteWorker
	pid    *actor.PID
	heard  func()
	left   bool

	// helloAt is when the last hello was sent, and silentSince when the first that has no answer was. Zero is none.
	helloAt, silentSince time.Duration
	instance             uint64
	dialErr              error
	// refused holds the leases whose jobs the worker cannot match, with the block table that each had.
	refused map[*Lease]string
	// jobProblem is the last that the user was told of.
	jobProblem string

	lastJob uint64
	open    map[uint64]*job
	meter   meter
	// recorder has tracks for this many of the worker's threads.
	recorder *trace.Recorder
	tracks   int
}

func newLink(p *Pool, index int) *link {
	w := p.workers[index]
	return &link{
		pool: p, index: index, worker: w, pid: actor.NewPID(w.address, node.WorkerName), heard: sync.OnceFunc(func() { close(w.heard) }),
		refused: map[*Lease]string{}, open: map[uint64]*job{},
	}
}

// Receive implements actor.Actor.
func (l *link) Receive(ctx actor.Context) {
	if l.left {
		return
	}
	now := l.pool.node.Now()
	switch m := ctx.Message().(type) {
	case *job:
		l.send(ctx, m)
	case *wire.Result:
		l.result(m, now)
	case *tick:
		l.tick(ctx, now)
	case *wire.WorkerWelcome:
		l.welcome(ctx, m, now)
	case *dialFailed:
		l.dialFailed(m.err)
	case *actor.Terminated:
		if l.helloAt, l.silentSince = 0, 0; l.offer.Threads > 0 {
			l.offer = messages.Offer{}
			l.complain("has gone, and its jobs are redone")
		}
		l.loseJobs(func(uint64) bool { return true })
	case *leave:
		if l.left = true; l.instance == 0 && l.problem == "" {
			l.pool.Notice(fmt.Sprintf("worker %s had not answered by the end", l.worker.address))
		}
		ctx.Respond(m)
	}
	l.worker.state.Set(&l.linkState)
}

func (l *link) tick(ctx actor.Context, now time.Duration) {
	silence := now - l.silentSince
	if l.silentSince == 0 || now-l.helloAt >= min(max(silence/2, leastRepeat), mostRepeat) {
		l.hello(ctx, now)
	}
	switch {
	case now-l.silentSince < silenceNotice || l.problem != "":
	case l.offer.Threads == 0:
		l.complain(fmt.Sprintf("does not answer: it is frozen, or cannot reach this machine at %s", l.pool.node.Address()))
	case now-l.meter.resultAt >= silenceNotice:
		l.complain("has stopped answering, and its jobs are redone")
	}
	l.chunksPerSecond = l.meter.rate(l.worker.chunks.Load(), now)
	leases, blocks := l.pool.leases.Get(), world.TableID()
	maps.DeleteFunc(l.refused, func(lease *Lease, had string) bool { return had != blocks || !slices.Contains(leases, lease) })
	l.publish()
}

func (l *link) hello(ctx actor.Context, now time.Duration) {
	l.helloAt, l.silentSince = now, cmp.Or(l.silentSince, now)
	if l.offer.Threads == 0 || l.silentSince != now {
		ctx.Watch(l.pid) // A watch ends with its connection.
	}
	ctx.Request(l.pid, &wire.WorkerHello{SentAt: int64(now), LastJob: l.lastJob})
}

func (l *link) welcome(ctx actor.Context, m *wire.WorkerWelcome, now time.Duration) {
	sentAt := time.Duration(m.GetHello().GetSentAt())
	if sentAt <= 0 || sentAt > now || m.GetThreads() == 0 || m.GetThreads() > system.MaxThreads {
		return
	}
	// A worker answers in order, so a job that it neither holds nor has answered was lost with a connection or a restart.
	l.loseJobs(func(id uint64) bool { return id <= m.GetHello().GetLastJob() && !slices.Contains(m.GetHeldJobs(), id) })
	if l.silentSince, l.dialErr = 0, nil; m.GetInstance() != l.instance {
		l.instance, l.offer, l.meter = m.GetInstance(), messages.Offer{}, meter{chunks: l.worker.chunks.Load(), countedAt: now}
		clear(l.refused)
	}
	if m.GetBuild() != l.pool.config.Build {
		l.complain(fmt.Sprintf("has another build: it is %q, and this is %q", players.Clean(m.GetBuild(), mostQuotedRunes), l.pool.config.Build))
		return
	}
	if l.offer.Threads == 0 {
		l.hello(ctx, now) // The first round trip took in the handshakes.
	}
	l.roundTrip, l.offer.Threads = now-sentAt, int(m.GetThreads())
	l.offer.RoundTrip = l.meter.addRoundTrip(sentAt, time.Duration(m.GetClock()), now, len(l.open) <= l.offer.Threads)
	if l.problem != "" && len(l.refused) == 0 {
		l.problem = ""
		l.pool.Notice(fmt.Sprintf("worker %s is ready, with %d threads", l.worker.address, l.offer.Threads))
	}
	l.publish()
	l.heard()
}

func (l *link) dialFailed(err error) {
	switch first := l.dialErr == nil && l.instance == 0; {
	case l.offer.Threads > 0: // Its stream has yet to be seen to end.
	case errors.Is(err, node.ErrWrongKey):
		l.complain("has another key than the one in " + l.pool.config.KeyFile)
	case first:
		l.complain("cannot be reached, and is waited for: " + players.Clean(err.Error(), mostQuotedRunes))
	}
	l.dialErr = err
}

// complain tells the user why the worker is of no use, unless that is known.
func (l *link) complain(problem string) {
	known := problem == l.problem
	l.problem = problem
	if l.publish(); !known {
		l.pool.Notice(fmt.Sprintf("worker %s %s", l.worker.address, problem))
		if l.pool.noneLeft() {
			l.pool.Notice("no worker is left, so this machine does the work")
		}
	}
	l.heard()
}

func (l *link) publish() {
	l.worker.state.Set(&l.linkState)
	for _, lease := range l.pool.leases.Get() {
		if _, refused := l.refused[lease]; refused {
			lease.offer(l.index, messages.Offer{})
		} else {
			lease.offer(l.index, l.offer)
		}
	}
}
