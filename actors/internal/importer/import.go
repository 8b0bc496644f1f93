// Package importer runs the actors that bring a Minecraft world into a save: the
// importer, its workers and its writer.
package importer

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/host"
	"github.com/yonder/yonder/actors/internal/observe"
	"github.com/yonder/yonder/actors/internal/pool"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/anvil"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
)

// Config describes an import. The package actors explains its fields.
type Config struct {
	Source, Dimension, WorldDir, Surround string
	Threads                               int
	Everything, OverwriteEdits, Follow    bool
	Faults                                []system.Fault
	DiskFullAt                            []int
	Log                                   *slog.Logger
	Observer                              *observe.Observer
	Pool                                  *pool.Pool // May be nil.
	// Running is set for an import into a world that is open. Its actors then join that world's.
	Running *host.Host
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
	// SkippedFiles names the files of the save that were not used.
	SkippedFiles []anvil.SkippedFile `json:"skipped_files"`
	// Surround is what the world has beyond its land.
	Surround surround.Kind `json:"surround"`
}

// Progress says how far an import has got.
type Progress struct {
	// Done and Total are bytes of region files.
	Done, Total int64
	Chunks      int
	// Remaining is an estimate, and zero until there is one.
	Remaining time.Duration
	Finished  bool
	// Following is set once an import that follows its source has brought in all that was there at its start.
	Following bool
}

// Import is a running import. Any goroutine may call its methods.
type Import struct {
	config    Config
	source    *anvil.Source
	save      *save.Save
	started   time.Time
	watcher   *anvil.Watcher // Nil unless the import follows its source.
	surround  surround.Kind
	seedNoted bool

	group                  *system.Group
	main, importer, writer *system.Address
	workers                []*system.Address
	// With remote workers, there is a sender for each.
	lease   *pool.Lease
	senders []*system.Address

	totalBytes        int64
	doneBytes, chunks atomic.Int64
	following         atomic.Bool
	cancelled         chan struct{}
	cancel            func()
	// The importer sends the outcome of each pass to ended, and finished closes once all is closed.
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
		cancelled: make(chan struct{}), unknown: map[string]bool{},
		report: Report{Dimension: source.Dimension, DamagedChunks: []anvil.Damage{}, SkippedFiles: append([]anvil.SkippedFile{}, source.Skipped...)},
	}
	job.cancel = sync.OnceFunc(func() {
		close(job.cancelled)
		job.main.Post(job.importer, &messages.CancelImport{})
	})
	if err := job.start(); err != nil {
		source.Close()
		return nil, err
	}
	go job.supervise()
	return job, nil
}

func (job *Import) start() (err error) {
	config := &job.config
	if job.surround, err = surround.Parse(config.Surround, job.source.Dimension); err != nil {
		return err
	}
	if config.Follow {
		job.watcher, err = job.source.Watch()
	}
	if err = cmp.Or(err, job.source.RefuseInside(config.WorldDir), job.source.RefuseEmpty()); err != nil {
		return err
	}
	if err = job.openWorld(); err != nil {
		return err
	}
	joiner, err := land.NewJoiner(job.save, config.OverwriteEdits)
	if err != nil {
		return cmp.Or(err, job.closeWorld())
	}
	for _, skipped := range job.source.Skipped {
		config.Log.Warn(skipped.String())
	}
	for _, tile := range job.source.Tiles {
		job.totalBytes += tile.SizeBytes
	}
	job.spawnAll(joiner)
	if job.lease != nil {
		job.lease.Start(job.importer)
	}
	job.main.Post(job.importer, &messages.BeginImport{})
	return nil
}

func (job *Import) spawnAll(joiner *land.Joiner) {
	var g *system.Group
	if running := job.config.Running; running != nil {
		g = running.Group.NewGroup(1)
	} else {
		g = system.New(job.config.Log, job.config.Faults, job.config.Observer.Tracer()).NewGroup(1)
		job.config.Observer.WatchGroup(g)
	}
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
			tiles := m.(*messages.CommitTiles).Tiles
			err := joiner.Commit(tiles)
			if running := job.config.Running; running != nil && err == nil {
				err = running.LandCommitted(tiles)
			}
			self.Send(job.importer, &messages.TilesCommitted{Err: err})
		}
	}})
	credits := job.spawnSenders()
	job.importer = g.Spawn(system.Spec{
		Name: "importer", Credits: credits, Bound: len(job.workers) + 3, OnPanic: system.FailGroup,
		New: func(self *system.Address) system.Receiver { return newImporterActor(job, self).receive },
	})
}

// await waits for the importer to finish a pass, or for an actor to give up.
func (job *Import) await() error {
	select {
	case err := <-job.ended:
		return err
	case <-job.group.Failed():
		return job.group.Failure()
	}
}

// supervise sees the import to its end, and closes everything.
func (job *Import) supervise() {
	job.err = job.await()
	follows := job.watcher != nil && job.err == nil
	if follows {
		if job.err = job.settle(); job.err == nil {
			job.err = job.follow()
		}
	}
	job.group.BeginClose()
	job.lease.Close()
	system.Stop(slices.Concat([]*system.Address{job.importer, job.writer}, job.workers, job.senders)...)
	if job.config.Running == nil {
		job.config.Observer.Unwatch(job.group)
	}
	if !follows {
		job.err = cmp.Or(job.err, job.settle())
	}
	job.source.Close()
	job.err = cmp.Or(job.err, job.closeWorld())
	job.report.UnknownBlocks = slices.AppendSeq([]string{}, maps.Keys(job.unknown))
	slices.Sort(job.report.UnknownBlocks)
	// Tiles finish in any order.
	slices.SortStableFunc(job.report.DamagedChunks, func(a, b anvil.Damage) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.ChunkZ, b.ChunkZ), cmp.Compare(a.ChunkX, b.ChunkX))
	})
	close(job.finished)
}

// Progress returns at once.
func (job *Import) Progress() Progress {
	p := Progress{Done: job.doneBytes.Load(), Total: job.totalBytes, Chunks: int(job.chunks.Load()), Following: job.following.Load()}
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
func (job *Import) Cancel() { job.cancel() }

// Wait returns once the import has ended.
func (job *Import) Wait() (Report, error) {
	<-job.finished
	return job.report, job.err
}
