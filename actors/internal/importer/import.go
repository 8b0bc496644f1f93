// Package importer runs the actors that bring a Minecraft world into a save: the
// importer, its workers and its writer.
package importer

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/observe"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/anvil"
	"github.com/yonder/yonder/world/save"
)

// Config describes an import. The package actors explains its fields.
type Config struct {
	Source, Dimension, WorldDir string
	Threads                     int
	Everything, OverwriteEdits  bool
	Faults                      []system.Fault
	DiskFullAt                  []int
	Log                         *slog.Logger
	Observer                    *observe.Observer
}

// Report counts Minecraft chunks.
type Report struct {
	// Chunks counts those brought in by this run, and Unchanged those that the world had already.
	anvil.Counts
	Unchanged int `json:"unchanged"`
	// UnknownBlocks names the blocks of Chunks that have no look of their own.
	UnknownBlocks []string `json:"unknown_blocks"`
	// DamagedChunks names the first thousand of Damaged.
	DamagedChunks []anvil.Damage `json:"damaged_chunks"`
	Dimension     string         `json:"dimension"`
}

// Progress says how far an import has got.
type Progress struct {
	// Done and Total are bytes of region files.
	Done, Total int64
	Chunks      int
	// Remaining is an estimate, and zero until there is one.
	Remaining time.Duration
	Finished  bool
}

// Import is a running import. Any goroutine may call its methods.
type Import struct {
	config  Config
	source  *anvil.Source
	save    *save.Save
	started time.Time

	group                  *system.Group
	main, importer, writer *system.Address
	workers                []*system.Address

	totalBytes        int64
	doneBytes, chunks atomic.Int64
	cancelled         atomic.Bool
	// The importer sends its outcome to ended, and finished closes once all is closed.
	ended    chan error
	finished chan struct{}
	report   Report
	unknown  map[string]bool
	err      error
}

// Start checks the source and starts to import it. If it refuses the
// source, no world is created. An import that stops early for any reason leaves
// a whole world, and the next one carries on from there.
func Start(config Config) (*Import, error) {
	config.Threads = cmp.Or(config.Threads, system.DefaultThreads)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	if err := cmp.Or(system.CheckRange("threads", int64(config.Threads), 1, system.MaxThreads), system.CheckFaults(config.Faults)); err != nil {
		return nil, err
	}
	source, err := anvil.Open(config.Source, config.Dimension)
	if err != nil {
		return nil, err
	}
	job := &Import{
		config: config, source: source, started: time.Now(), ended: make(chan error, 1), finished: make(chan struct{}),
		unknown: map[string]bool{}, report: Report{Dimension: source.Dimension, DamagedChunks: []anvil.Damage{}},
	}
	if err := job.start(); err != nil {
		source.Close()
		return nil, err
	}
	go job.supervise()
	return job, nil
}

func (job *Import) start() (err error) {
	config := &job.config
	if err = cmp.Or(job.source.RefuseInside(config.WorldDir), job.source.RefuseEmpty()); err != nil {
		return err
	}
	options := save.Options{Create: true, Dimension: job.source.Dimension, MinecraftSeed: job.source.Seed}
	if job.save, err = save.Open(config.WorldDir, options); err != nil {
		return err
	}
	job.save.FailCommits(config.DiskFullAt)
	joiner, err := land.NewJoiner(job.save, config.OverwriteEdits)
	if err != nil {
		return cmp.Or(err, job.save.Close())
	}
	for _, tile := range job.source.Tiles {
		job.totalBytes += tile.SizeBytes
	}
	job.spawnAll(joiner)
	job.main.Send(job.importer, &messages.BeginImport{})
	return nil
}

func (job *Import) spawnAll(joiner *land.Joiner) {
	g := system.New(job.config.Log, job.config.Faults, job.config.Observer.Tracer()).NewGroup(1)
	job.config.Observer.WatchGroup(g)
	job.group, job.main = g, g.Outside("main")
	newWorker := func(self *system.Address) system.Receiver {
		builder := land.NewTileBuilder(job.source, job.save, job.config.Everything)
		return func(m messages.Message) {
			done := &messages.TileBuilt{BuildTile: *m.(*messages.BuildTile)}
			done.Built, done.Err = builder.Build(done.Tile)
			self.Send(job.importer, done)
		}
	}
	for i := range min(job.config.Threads, len(job.source.Tiles)) {
		job.workers = append(job.workers, g.Spawn(system.Spec{Name: fmt.Sprintf("import-%d", i), Stage: system.StageGenerate, Bound: 1, New: newWorker}))
	}
	job.writer = g.Spawn(system.Spec{Name: "import-writer", Stage: system.StageCache, Bound: 1, New: func(self *system.Address) system.Receiver {
		return func(m messages.Message) {
			self.Send(job.importer, &messages.TilesCommitted{Err: joiner.Commit(m.(*messages.CommitTiles).Tiles)})
		}
	}})
	job.importer = g.Spawn(system.Spec{Name: "importer", Bound: len(job.workers) + 3, OnPanic: system.FailGroup, New: func(self *system.Address) system.Receiver {
		return (&importerActor{job: job, self: self, tiles: job.source.Tiles, lastCommit: time.Now()}).receive
	}})
}

// supervise waits for the importer, or for an actor to give up, and closes everything.
func (job *Import) supervise() {
	select {
	case job.err = <-job.ended:
	case <-job.group.Failed():
		job.err = job.group.Failure()
	}
	job.group.BeginClose()
	system.Stop(append([]*system.Address{job.importer, job.writer}, job.workers...)...)
	job.config.Observer.Unwatch(job.group)
	spawn, err := land.ChooseSpawn(job.save, job.source.Spawn)
	if spawn != nil && *spawn != *job.save.Info().Spawn {
		err = job.save.Commit(&save.Batch{Spawn: spawn})
	}
	job.source.Close()
	job.err = cmp.Or(job.err, err, job.save.Close())
	job.report.UnknownBlocks = slices.AppendSeq([]string{}, maps.Keys(job.unknown))
	slices.Sort(job.report.UnknownBlocks)
	close(job.finished)
}

// Progress returns at once.
func (job *Import) Progress() Progress {
	p := Progress{Done: job.doneBytes.Load(), Total: job.totalBytes, Chunks: int(job.chunks.Load())}
	if p.Done > 0 {
		p.Remaining = time.Duration(float64(time.Since(job.started)) * float64(p.Total-p.Done) / float64(p.Done))
	}
	select {
	case <-job.finished:
		p.Finished = true
	default:
	}
	return p
}

// Done is closed once the import has ended and its world is closed.
func (job *Import) Done() <-chan struct{} { return job.finished }

// Cancel asks the import to save what it has read, and stop. Wait then returns context.Canceled.
func (job *Import) Cancel() {
	if !job.cancelled.Swap(true) {
		job.main.Send(job.importer, &messages.CancelImport{})
	}
}

// Wait returns once the import has ended.
func (job *Import) Wait() (Report, error) {
	<-job.finished
	return job.report, job.err
}
