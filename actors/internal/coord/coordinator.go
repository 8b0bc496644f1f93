// Package coord is the coordinator as a plain type: it owns every chunk's
// state, and hands out work by priority against credits. It starts no
// goroutines and reads no clock, so a seeded simulation can drive it.
package coord

import (
	"log/slog"
	"time"

	"github.com/yonder/yonder/actors/internal/budget"
	"github.com/yonder/yonder/actors/internal/credit"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// Role is a kind of actor that the coordinator sends to.
type Role uint8

// The roles. Generators, meshers, clients and remote workers are told apart by an index.
const (
	Streamer Role = iota
	Cache
	Generator
	Mesher
	Uploader
	Client
	Inspector
	Remote
)

// Config describes a Coordinator.
type Config struct {
	// Threads is the size of both pools, and how many workers run at once in all.
	Threads           int
	UploadBudgetBytes int64
	GPUMesher         bool
	// LoadAheadChunks raises how many chunks are loaded ahead of the workers, to hide a round trip.
	LoadAheadChunks int
	// Memory has the shares for cells and meshes on their way. Nil means no limit.
	Memory *budget.Budget
	// CountRemote is nil if there are no remote workers. It hears of a worker's chunks that were used, and that were taken back.
	CountRemote func(worker, used, retried int)
	Send        func(to Role, index int, m messages.Message)
	Log         *slog.Logger
}

// Tally counts what the coordinator holds and has done.
type Tally struct {
	Levels [world.MaxLevel + 1]LevelTally
	// Pending chunks are on their way to being renderable.
	Pending int
	// Generated and Meshed count the chunks that workers have made.
	Generated, Meshed int64
	// Of those meshed, the GPU mesher made these, and sent these back to a worker.
	MeshedOnGPU, Overflowed int64
	// Stale counts results dropped because their chunk was edited or given up.
	Stale int64
	// Shared counts requests for a chunk that was already wanted.
	Shared int64
	// SetAside counts chunks given up on because they kept failing.
	SetAside int64
	// Refused counts meshes that the device had no room for at first.
	Refused int64
	Waits   Waits
	// Spent counts the credits that have yet to come back.
	Spent struct{ Loads, Workers, Uploads int }
}

// LevelTally is the chunks of one level, and the memory that they hold.
type LevelTally struct {
	States [messages.StateCount]int
	// Cells and meshes between stages are on the CPU, and resident meshes on the device.
	CellBytes, WaitingMeshBytes, ResidentMeshBytes int64
}

// Coordinator belongs to one goroutine.
type Coordinator struct {
	Config
	now          time.Duration
	chunks       map[world.ChunkKey]*chunk
	lastRevision uint64
	lastRequest  uint64

	// A chunk that waits does so in one of these, where it can be reordered or dropped.
	toLoad, toGenerate, toMesh, toCount, toUpload queue
	toShare                                       queue        // Those to generate that a remote worker may take.
	groups                                        [2]editGroup // Level 0, and the rest.

	loading                     int // Jobs that cache I/O has not answered.
	idleGenerators, idleMeshers []int
	running                     int
	uploadCredits               int
	mayReport                   bool

	remote credit.Ledger[[]messages.GenerateJob]
	away   int // Chunks that wait for a remote worker.

	generation    uint64
	deviceReady   bool
	refusedFrames int
	mostWorkers   int // Zero means all.

	// What is yet to be sent.
	report   messages.Report
	reported messages.Report // The last one's scalar fields.
	drops    []messages.Drop
	keeps    []messages.KeptChunk
	answers  map[int][]messages.Answer

	tally       Tally
	cellBytes   int64
	chunksIn    [messages.StateCount]int
	meshBytesIn [messages.StateCount]int64
}

// New returns a coordinator that holds no chunk.
func New(cfg Config) *Coordinator {
	co := &Coordinator{
		Config: cfg, chunks: map[world.ChunkKey]*chunk{}, answers: map[int][]messages.Answer{},
		uploadCredits: UploadCredits, mayReport: true, deviceReady: true,
	}
	co.remote.Patience = remotePatience
	for worker := cfg.Threads - 1; worker >= 0; worker-- {
		co.idleGenerators = append(co.idleGenerators, worker)
		co.idleMeshers = append(co.idleMeshers, worker)
	}
	return co
}

// Tally returns the counts, which the next Handle changes.
func (co *Coordinator) Tally() *Tally {
	t := &co.tally
	t.Waits, t.Spent.Loads, t.Spent.Workers, t.Spent.Uploads = co.waits(), co.loading, co.running, UploadCredits-co.uploadCredits
	return t
}

// Handle takes in one message, and sends whatever it makes possible.
func (co *Coordinator) Handle(message messages.Message, now time.Duration) {
	co.now = now
	switch m := message.(type) {
	case *messages.Plan:
		co.plan(m)
	case *messages.Request:
		co.request(m)
	case *messages.Cancel:
		co.cancel(m)
	case *messages.Invalidate:
		co.invalidate(m)
	case *messages.Loaded:
		co.loaded(m)
	case *messages.GenerateDone:
		co.generated(m)
	case *messages.MeshDone:
		co.meshed(m)
	case *messages.Made:
		co.made(m)
	case *messages.Offers:
		co.offers(m)
	case *messages.UploadTaken:
		co.uploadCredits++
	case *messages.Resident:
		co.resident(m)
	case *messages.Crashed:
		co.crashed(m)
	case *messages.Device:
		co.device(m)
	case *messages.Explain:
		co.Send(Streamer, 0, co.story(m))
	case *messages.ListChunks:
		co.Send(Inspector, 0, co.list())
	}
	co.dispatch()
}

// current returns the chunk that a result is for, or nil if the result is stale.
func (co *Coordinator) current(job messages.Job) *chunk {
	if c := co.chunks[job.Key]; c != nil && c.revision == job.Revision {
		return c
	}
	co.tally.Stale++
	return nil
}
