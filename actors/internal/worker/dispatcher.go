package worker

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/messages"
)

// Clients hold credits, which keep a few jobs a thread here. These limits are for very many clients at once.
const (
	mostWaitingJobs        = 4096
	mostWaitingThreadBytes = 64 << 20
)

// leave makes the dispatcher ignore all else from then on.
type leave struct{}

// client is a remote actor that sends jobs.
type client struct {
	pid  *actor.PID
	held []uint64
	gone bool
}

// task is a job that has been taken in.
type task struct {
	client    *client
	job       *wire.Job
	sizeBytes int
	arrivedAt time.Duration
}

// dispatcher is the actor that clients reach. It deals their jobs to the threads in the order that they came.
type dispatcher struct {
	worker   *Worker
	outside  *system.Address
	instance uint64
	left     bool

	clients      map[string]*client
	waiting      []*task
	waitingBytes int
	running      []*task // By thread.
	idle         []int
}

// Receive implements actor.Actor.
func (d *dispatcher) Receive(ctx actor.Context) {
	if d.left {
		return
	}
	switch m := ctx.Message().(type) {
	case *wire.WorkerHello:
		if c := d.clientOf(ctx); c != nil {
			// Each time, as a watch is lost with its connection, and can be lost on the way to one that is ending.
			ctx.Watch(c.pid)
			config := &d.worker.config
			ctx.Send(c.pid, &wire.WorkerWelcome{
				Hello: m, Build: config.Build, Instance: d.instance, Threads: uint32(config.Threads), Clock: int64(d.worker.node.Now()), HeldJobs: slices.Clone(c.held),
			})
		}
	case *wire.Job:
		if c := d.clientOf(ctx); c != nil {
			d.take(ctx, &task{c, m, proto.Size(m), d.worker.node.Now()})
		}
	case *jobDone:
		d.finish(ctx, m.thread, m.result)
	case *messages.Crashed:
		d.finish(ctx, m.Lost.(*doJob).thread, failed(wire.JobFailure_JOB, "it panicked: "+m.Reason))
	case *actor.Terminated:
		d.forget(m.Who)
	case *leave:
		d.left = true
		ctx.Respond(m)
		return
	}
	for len(d.waiting) > 0 && len(d.idle) > 0 {
		t, thread := d.waiting[0], d.idle[len(d.idle)-1]
		d.waiting, d.waitingBytes, d.idle = slices.Delete(d.waiting, 0, 1), d.waitingBytes-t.sizeBytes, d.idle[:len(d.idle)-1]
		d.running[thread] = t
		d.outside.Post(d.worker.threads[thread], &doJob{thread, t.job, d.worker.node.Now()})
	}
}

func nameOf(pid *actor.PID) string { return pid.GetAddress() + "/" + pid.GetId() }

// clientOf returns nil for a message with no sender.
func (d *dispatcher) clientOf(ctx actor.Context) *client {
	pid := ctx.Sender()
	if pid == nil {
		return nil
	}
	c := d.clients[nameOf(pid)]
	if c == nil {
		c = &client{pid: pid}
		d.clients[nameOf(pid)] = c
		ctx.Watch(pid)
	}
	return c
}

func (d *dispatcher) take(ctx actor.Context, t *task) {
	if len(d.waiting) >= mostWaitingJobs || d.waitingBytes+t.sizeBytes > mostWaitingThreadBytes*len(d.running) {
		result := failed(wire.JobFailure_JOB, "its queue is full")
		result.Id = t.job.GetId()
		ctx.Send(t.client.pid, result)
		return
	}
	t.client.held = append(t.client.held, t.job.GetId())
	d.waiting, d.waitingBytes = append(d.waiting, t), d.waitingBytes+t.sizeBytes
}

func (d *dispatcher) finish(ctx actor.Context, thread int, result *wire.Result) {
	t := d.running[thread]
	d.running[thread], d.idle = nil, append(d.idle, thread)
	result.Id, result.Thread, result.ArrivedAt = t.job.GetId(), uint32(thread), int64(t.arrivedAt)
	if c := t.client; !c.gone {
		c.held = slices.DeleteFunc(c.held, func(id uint64) bool { return id == result.Id })
		ctx.Send(c.pid, result)
	}
}

// forget drops the jobs of a client that has gone.
func (d *dispatcher) forget(pid *actor.PID) {
	c := d.clients[nameOf(pid)]
	if c == nil {
		return
	}
	c.gone = true
	delete(d.clients, nameOf(pid))
	d.waiting = slices.DeleteFunc(d.waiting, func(t *task) bool {
		if t.client == c {
			d.waitingBytes -= t.sizeBytes
		}
		return t.client == c
	})
}
