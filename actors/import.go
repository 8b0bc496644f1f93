package actors

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/anvil"
	"github.com/yonder/yonder/world/save"
)

// ImportConfig describes an import of a Minecraft Java world.
type ImportConfig struct {
	// Source is a save folder, its region folder, one region file or a zip.
	Source string
	// Dimension is empty for the one that Source names, or else the overworld.
	Dimension string
	// WorldDir is a new folder, or a world from an earlier import.
	WorldDir string
	// Threads is how many workers run at once. Zero means one for each core.
	Threads int
	// Everything reads again the chunks that have not changed.
	Everything bool
	// OverwriteEdits takes away the player's edits wherever the source has a finished chunk.
	OverwriteEdits bool
	// Faults of the generate stage apply to the workers, and of the cache stage to the writer.
	Faults []Fault
	// DiskFullAt is as for save.Save.FailCommits.
	DiskFullAt []int
	// Log hears of each damaged chunk. Nil discards them.
	Log *slog.Logger
	// Observer, if it is set, records the import.
	Observer *Observer
}

// ImportReport counts Minecraft chunks.
type ImportReport struct {
	// Chunks counts those brought in by this run, and Unchanged those that the world had already.
	anvil.Counts
	Unchanged int `json:"unchanged"`
	// UnknownBlocks names the blocks of Chunks that have no look of their own.
	UnknownBlocks []string `json:"unknown_blocks"`
	// DamagedChunks names the first thousand of Damaged.
	DamagedChunks []anvil.Damage `json:"damaged_chunks"`
	Dimension     string         `json:"dimension"`
}

// ImportProgress says how far an import has got.
type ImportProgress struct {
	// Done and Total are bytes of region files.
	Done, Total int64
	Chunks      int
	// Remaining is an estimate, and zero until there is one.
	Remaining time.Duration
	Finished  bool
}

// Import is a running import. Any goroutine may call its methods.
type Import struct {
	config  ImportConfig
	source  *anvil.Source
	save    *save.Save
	started time.Time

	system                 *system
	main, importer, writer *station
	workers                []*station

	totalBytes        int64
	doneBytes, chunks atomic.Int64
	cancelled         atomic.Bool
	// The importer sends its outcome to ended, and finished closes once all is closed.
	ended    chan error
	finished chan struct{}
	report   ImportReport
	unknown  map[string]bool
	err      error
}

// StartImport checks the source and starts to import it. If it refuses the
// source, no world is created. An import that stops early for any reason leaves
// a whole world, and the next one carries on from there.
func StartImport(config ImportConfig) (*Import, error) {
	config.Threads = cmp.Or(config.Threads, min(cores, MaxThreads))
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	if err := cmp.Or(checkRange("threads", int64(config.Threads), 1, MaxThreads), checkFaults(config.Faults)); err != nil {
		return nil, err
	}
	source, err := anvil.Open(config.Source, config.Dimension)
	if err != nil {
		return nil, err
	}
	job := &Import{
		config: config, source: source, started: time.Now(), ended: make(chan error, 1), finished: make(chan struct{}),
		unknown: map[string]bool{}, report: ImportReport{Dimension: source.Dimension, DamagedChunks: []anvil.Damage{}},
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
	job.main.send(job.importer, &messages.BeginImport{})
	return nil
}

func (job *Import) spawnAll(joiner *land.Joiner) {
	s := newSystem(job.config.Log, job.config.Faults, job.config.Observer)
	job.system, job.main = s, s.outside("main")
	newWorker := func(self *station) receiver {
		builder := land.NewTileBuilder(job.source, job.save, job.config.Everything)
		return receiverFunc(func(m messages.Message) {
			done := &messages.TileBuilt{BuildTile: *m.(*messages.BuildTile)}
			done.Built, done.Err = builder.Build(done.Tile)
			self.send(job.importer, done)
		})
	}
	for i := range min(job.config.Threads, len(job.source.Tiles)) {
		job.workers = append(job.workers, s.spawn(stationSpec{name: fmt.Sprintf("import-%d", i), stage: StageGenerate, bound: workerBound, make: newWorker}))
	}
	job.writer = s.spawn(stationSpec{name: "import-writer", stage: StageCache, bound: 1, make: func(self *station) receiver {
		return receiverFunc(func(m messages.Message) {
			self.send(job.importer, &messages.TilesCommitted{Err: joiner.Commit(m.(*messages.CommitTiles).Tiles)})
		})
	}})
	job.importer = s.spawn(stationSpec{name: "importer", bound: len(job.workers) + 3, onPanic: failEngine, make: func(self *station) receiver {
		return &importerActor{job: job, self: self, tiles: job.source.Tiles, lastCommit: time.Now()}
	}})
}

// supervise waits for the importer, or for an actor to give up, and closes everything.
func (job *Import) supervise() {
	const failureCheck = 200 * time.Millisecond
	for waiting := true; waiting; {
		select {
		case job.err = <-job.ended:
			waiting = false
		case <-time.After(failureCheck):
			if failure := job.system.failure.Load(); failure != nil {
				job.err, waiting = failure, false
			}
		}
	}
	close(job.system.closing)
	for _, st := range append([]*station{job.importer, job.writer}, job.workers...) {
		st.stop()
	}
	job.config.Observer.unwatch(job.system)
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
func (job *Import) Progress() ImportProgress {
	p := ImportProgress{Done: job.doneBytes.Load(), Total: job.totalBytes, Chunks: int(job.chunks.Load())}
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
		job.main.send(job.importer, &messages.CancelImport{})
	}
}

// Wait returns once the import has ended.
func (job *Import) Wait() (ImportReport, error) {
	<-job.finished
	return job.report, job.err
}
