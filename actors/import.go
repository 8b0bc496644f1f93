package actors

import (
	"log/slog"

	"github.com/yonder/yonder/actors/internal/importer"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/world"
)

// ImportConfig describes an import of a Minecraft Java world.
type ImportConfig struct {
	// Source is a save folder, its region folder, one region file, a zip or a tarball.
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
	// Surround is what lies beyond the land: "none", "ocean" or "natural". Empty leaves a world as it is, and a new one with none.
	Surround string
	// Follow keeps the import running, to bring in what the game writes, until it is cancelled. It cannot go with Everything.
	Follow bool
	// Faults of the generate stage apply to the workers, and of the cache stage to the writer.
	Faults []Fault
	// DiskFullAt is as for save.Save.FailCommits.
	DiskFullAt []int
	// Log hears of each damaged chunk. Nil discards them.
	Log *slog.Logger
	// Observer, if it is set, records the import.
	Observer *Observer
	// Pool, if it is set, shares the tiles that are new to the world with remote workers.
	// GOMAXPROCS is then raised to two more than Threads, if it is lower.
	Pool *Pool
}

// ImportReport counts the Minecraft chunks that an import met, and names what it skipped.
type ImportReport importer.Report

// ImportProgress says how far an import has got.
type ImportProgress importer.Progress

// Import is a running import. Any goroutine may call its methods.
type Import struct{ job *importer.Import }

// StartImport checks the source and starts to import it. If it refuses the
// source, no world is created. An import that stops early for any reason leaves
// a whole world, and the next one carries on from there.
func StartImport(c ImportConfig) (*Import, error) {
	if c.Follow && c.Everything {
		return nil, system.BadSetting("an import that follows its source", "told to read everything again", "only one of the two")
	}
	return wrapImport(importer.Start(importer.Config{
		Source: c.Source, Dimension: c.Dimension, WorldDir: c.WorldDir, Threads: c.Threads, Everything: c.Everything,
		OverwriteEdits: c.OverwriteEdits, Faults: innerFaults(c.Faults), DiskFullAt: c.DiskFullAt, Log: c.Log, Observer: c.Observer.unwrap(),
		Surround: c.Surround, Follow: c.Follow, Pool: c.Pool.unwrap(),
	}))
}

// Follow brings what the game writes to a Minecraft save into a running world that was imported from it. Viewers
// and watchers see the changes. Cancel the import, and wait for it, before closing the world.
func (w *World) Follow(source string) (*Import, error) {
	s := w.host.Save()
	if s == nil || s.ReadOnly() || !s.Info().Imported {
		return nil, system.BadSetting("the world that is to follow a Minecraft save", "not an imported one that is open for writing", "a world imported from that save")
	}
	if err := w.host.OpenCaches(); err != nil {
		return nil, err
	}
	// Changes come a few chunks at a time, and the cores are the viewers'.
	return wrapImport(importer.Start(importer.Config{
		Source: source, Dimension: s.Info().Dimension, WorldDir: s.Info().Dir, Threads: 1, Follow: true, Log: w.host.Group.Log, Running: w.host,
	}))
}

// Surroundings returns the terrain round imported land, which has a gap for that, or nil if there is none.
func (w *World) Surroundings() world.Terrain { return w.host.Surroundings() }

func wrapImport(job *importer.Import, err error) (*Import, error) {
	if err != nil {
		return nil, err
	}
	return &Import{job}, nil
}

// Progress returns at once.
func (i *Import) Progress() ImportProgress { return ImportProgress(i.job.Progress()) }

// Done is closed once the import has ended and its world is closed.
func (i *Import) Done() <-chan struct{} { return i.job.Done() }

// Cancel asks the import to save what it has read, and stop. Wait then returns context.Canceled, unless it was Following.
func (i *Import) Cancel() { i.job.Cancel() }

// Wait returns once the import has ended.
func (i *Import) Wait() (ImportReport, error) {
	report, err := i.job.Wait()
	return ImportReport(report), err
}
