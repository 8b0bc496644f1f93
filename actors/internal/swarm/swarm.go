// Package swarm floods a server with bots. Each is a real connection that flies, watches and edits.
package swarm

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/world"
)

const (
	// Bots connect this many at a time.
	connectingBots = 32
	// After the last edit, this long is left for the last answers.
	drainTime = 20 * time.Second
	// Latencies are counted in steps of this, up to as many as there are buckets.
	bucketWidth, buckets = 100 * time.Microsecond, 100_000
)

// Config describes a run.
type Config struct {
	Invite   link.Invite
	Players  int
	Duration time.Duration
}

// Result is what came of it.
type Result struct {
	// Stored holds the block of each edit that the server called durable.
	Stored map[world.Pos]string
	// Edits counts those sent, Refused those that the server turned down, and Sightings each time that another bot saw one.
	Edits, Refused, Sightings int64
	P50, P99, Max             time.Duration
	BytesReceived, BytesSent  int64
}

// run is what the bots share.
type run struct {
	Config
	names wire.Names
	// edits holds an *edit by its position. No two have one place.
	edits                    sync.Map
	sent, refused, sightings atomic.Int64
	latencies                [buckets]atomic.Int64
	longest                  atomic.Int64
}

type edit struct {
	by     *bot
	state  string
	sentAt time.Time
	stored atomic.Bool
}

// Run connects the bots, lets them play, and waits for the server to store what they did. Any bot's failure ends it.
func Run(ctx context.Context, config Config) (*Result, error) {
	r, bots := &run{Config: config}, make([]*bot, config.Players)
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var reading sync.WaitGroup
	each := func(atOnce int, do func(i int) error) {
		var group sync.WaitGroup
		turns := make(chan struct{}, atOnce)
		for i := range bots {
			turns <- struct{}{}
			group.Go(func() {
				if err := do(i); err != nil {
					fail(err)
				}
				<-turns
			})
		}
		group.Wait()
	}
	each(connectingBots, func(i int) (err error) {
		if bots[i], err = r.connect(ctx, i); err == nil {
			reading.Go(func() { fail(bots[i].read()) })
		}
		return err
	})
	if ctx.Err() == nil {
		end := time.Now().Add(config.Duration)
		each(len(bots), func(i int) error { return bots[i].play(ctx, end) })
	}
	err := context.Cause(ctx)
	result := r.result()
	each(len(bots), func(i int) error {
		if b := bots[i]; b != nil {
			b.connection.Leave()
			b.socket.Release()
		}
		return nil
	})
	reading.Wait()
	for _, b := range slices.DeleteFunc(bots, func(b *bot) bool { return b == nil }) {
		received, sent := b.socket.Bytes()
		result.BytesReceived, result.BytesSent = result.BytesReceived+received, result.BytesSent+sent
	}
	return result, err
}

func (r *run) sight(latency time.Duration) {
	r.sightings.Add(1)
	r.latencies[min(latency/bucketWidth, buckets-1)].Add(1)
	for most := r.longest.Load(); int64(latency) > most && !r.longest.CompareAndSwap(most, int64(latency)); {
		most = r.longest.Load()
	}
}

func (r *run) quantile(share float64) time.Duration {
	wanted, longest := int64(math.Ceil(share*float64(r.sightings.Load()))), time.Duration(r.longest.Load())
	for i := range buckets - 1 {
		if wanted -= r.latencies[i].Load(); wanted <= 0 {
			return min(time.Duration(i+1)*bucketWidth, longest)
		}
	}
	return longest
}

func (r *run) result() *Result {
	result := &Result{
		Stored: map[world.Pos]string{}, Edits: r.sent.Load(), Refused: r.refused.Load(), Sightings: r.sightings.Load(),
		P50: r.quantile(0.5), P99: r.quantile(0.99), Max: r.quantile(1),
	}
	for pos, value := range r.edits.Range {
		if e := value.(*edit); e.stored.Load() {
			result.Stored[pos.(world.Pos)] = e.state
		}
	}
	return result
}
