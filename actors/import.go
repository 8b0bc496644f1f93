package actors

import (
	"log/slog"

	"github.com/yonder/yonder/actors/internal/importer"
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

// ImportReport counts the Minecraft chunks that an import met, and names what it skipped.
type ImportReport = importer.Report

// ImportProgress says how far an import has got.
type ImportProgress = importer.Progress

// Import is a running import. Any goroutine may call its methods.
type Import struct{ job *importer.Import }

// StartImport checks the source and starts to import it. If it refuses the
// source, no world is created. An import that stops early for any reason leaves
// a whole world, and the next one carries on from there.
func StartImport(c ImportConfig) (*Import, error) {
	job, err := importer.Start(importer.Config{
		Source: c.Source, Dimension: c.Dimension, WorldDir: c.WorldDir, Threads: c.Threads, Everything: c.Everything,
		OverwriteEdits: c.OverwriteEdits, Faults: c.Faults, DiskFullAt: c.DiskFullAt, Log: c.Log, Observer: c.Observer.unwrap(),
	})
	if err != nil {
		return nil, err
	}
	return &Import{job}, nil
}

// Progress returns at once.
func (i *Import) Progress() ImportProgress { return i.job.Progress() }

// Done is closed once the import has ended and its world is closed.
func (i *Import) Done() <-chan struct{} { return i.job.Done() }

// Cancel asks the import to save what it has read, and stop. Wait then returns context.Canceled.
func (i *Import) Cancel() { i.job.Cancel() }

// Wait returns once the import has ended.
func (i *Import) Wait() (ImportReport, error) { return i.job.Wait() }
