package actors

import (
	"context"
	"log/slog"

	"github.com/yonder/yonder/actors/internal/node"
	"github.com/yonder/yonder/actors/internal/observe"
	"github.com/yonder/yonder/actors/internal/pool"
	"github.com/yonder/yonder/actors/internal/worker"
	"github.com/yonder/yonder/world"
)

// WorkerError is a key file or an address that a Worker or a Pool cannot use.
type WorkerError = node.Error

// WorkerConfig describes a Worker. docs/workers.md has its limits.
type WorkerConfig struct {
	// KeyFile holds the key that all the machines share. It is made if there is none.
	KeyFile string
	// Listen is HOST:PORT. With no host it is loopback, and port 0 picks one, as does the empty string.
	Listen string
	// Advertise is the address by which others reach the worker, if that is not Listen.
	Advertise string
	// Threads is how many jobs run at once. Zero means one for each core.
	Threads int
	// NoSIMD makes the meshers and the built-in terrains use plain Go.
	NoSIMD bool
	// Terrain, if it is set, returns the program's own terrain of an identity, or nil. The built-in ones
	// are always served. Several goroutines may call it. Register the program's blocks before the start.
	Terrain func(world.TerrainID) world.Terrain
	// Build must equal that of the Pool. Empty means the version of Yonder that Go has recorded in the program.
	Build string
	// Faults of the generate stage apply to the threads.
	Faults []Fault
	// Log hears of a new key, of restarts and of answers that cannot be sent. Nil discards them.
	Log *slog.Logger
	// Observer, if it is set, records the threads.
	Observer *Observer
}

// Worker lends this machine's cores to the Pools that have its key. Any goroutine may use it.
type Worker struct {
	inner    *worker.Worker
	observer *observe.Observer
}

// StartWorker returns once the worker can be reached. It raises GOMAXPROCS to two more than its threads, if it is lower.
func StartWorker(c WorkerConfig) (*Worker, error) {
	observer := c.Observer.unwrap()
	inner, err := worker.Start(worker.Config{
		KeyFile: c.KeyFile, Listen: c.Listen, Advertise: c.Advertise, Build: c.Build, Threads: c.Threads, NoSIMD: c.NoSIMD,
		Terrain: c.Terrain, Faults: innerFaults(c.Faults), Log: c.Log, Tracer: observer.Tracer(),
	})
	if err != nil {
		return nil, err
	}
	observer.WatchGroup(inner.Group)
	return &Worker{inner, observer}, nil
}

// Address returns the HOST:PORT by which the worker is reached.
func (w *Worker) Address() string { return w.inner.Address() }

// Close leaves at once. The jobs in hand are redone by those who sent them.
func (w *Worker) Close() {
	w.observer.Unwatch(w.inner.Group)
	w.inner.Close()
}

// PoolConfig describes a Pool.
type PoolConfig struct {
	// Workers holds the HOST:PORT of each, up to 256.
	Workers []string
	// KeyFile is a copy of the workers'.
	KeyFile string
	// Listen is where the workers send their answers, as in WorkerConfig. Advertise is the address
	// by which they reach that. On every interface it is by default the one that they see calls come from.
	Listen, Advertise string
	// Build is as in WorkerConfig.
	Build string
	// OnNotice, if it is set, gets a line for the user when a worker goes, comes back or cannot be used. It must not block.
	OnNotice func(text string)
}

// WorkerStatus is how one remote worker stands: its Address, the Chunks of its that were used and those Retried
// elsewhere, its Threads, ChunksPerSecond, RoundTripMS, BytesSent and BytesReceived, and any Problem that keeps it from use.
type WorkerStatus = pool.Status

// Pool is remote workers, for the config of any number of viewers and imports. They may
// be late, leave, hang or come back, and the results stay the same. Any goroutine may use it.
type Pool struct{ inner *pool.Pool }

// OpenPool starts to listen, and to look for the workers. It waits for none of them.
func OpenPool(config PoolConfig) (*Pool, error) {
	inner, err := pool.Open(pool.Config(config))
	if err != nil {
		return nil, err
	}
	return &Pool{inner}, nil
}

// unwrap returns nil for nil.
func (p *Pool) unwrap() *pool.Pool {
	if p == nil {
		return nil
	}
	return p.inner
}

// Await returns once each worker has answered or is known not to, or when the context ends.
func (p *Pool) Await(ctx context.Context) { p.inner.Await(ctx) }

// Status describes each worker, in the order that they were named.
func (p *Pool) Status() []WorkerStatus { return p.inner.Status() }

// Close lets the workers go. Close the viewers, and wait for the imports, first.
func (p *Pool) Close() { p.inner.Close() }
