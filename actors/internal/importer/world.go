package importer

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
)

// seedNote holds the Minecraft seed of a world that was first imported without one.
const seedNote = "minecraft seed"

// ErrBusy refuses a second import into a running world.
var ErrBusy = errors.New("the world is following or importing a Minecraft save already")

// openWorld opens the save to import into, unless that is a running world's, and refuses another world's.
func (job *Import) openWorld() (err error) {
	config, source := &job.config, job.source
	options := save.Options{Create: true, Dimension: source.Dimension, MinecraftSeed: source.Seed}
	if config.Running != nil {
		options.Create, options.ReadOnly = false, true
	}
	if job.save, err = save.Open(config.WorldDir, options); err != nil {
		return err
	}
	var noted int64
	if job.seedNoted, _ = job.save.Note(seedNote, &noted); job.seedNoted && source.Seed != nil && noted != *source.Seed {
		err = &save.Error{Code: save.CodeMismatch, Dir: job.save.Info().Dir, Cause: "the world was imported from a Minecraft world with another seed",
			Expected: "the same source as before", Hint: "import into a new folder"}
	}
	if config.Running != nil {
		if err, job.save = cmp.Or(err, job.save.Close()), config.Running.Save(); err == nil && !config.Running.ClaimImport() {
			err = ErrBusy
		}
	} else if job.save.FailCommits(config.DiskFullAt); err != nil {
		_ = job.save.Close() // Nothing was written.
	}
	return err
}

func (job *Import) closeWorld() error {
	if job.config.Running != nil {
		job.config.Running.EndImport()
		return nil
	}
	return job.save.Close()
}

// settle stores what depends on all the land: the spawn and the surroundings. The workers and the writer must be idle.
func (job *Import) settle() error {
	if job.config.Running != nil {
		var err error
		job.report.Surround, err = surround.KindOf(job.save)
		return err
	}
	spawn, err := land.ChooseSpawn(job.save, job.source.Spawn)
	if spawn == nil {
		return err
	}
	var batch save.Batch
	if *spawn != *job.save.Info().Spawn {
		batch.Spawn = spawn
	}
	if job.source.Seed != nil && !job.seedNoted {
		seed, _ := json.Marshal(job.source.Seed) // It is a number.
		batch.Notes = map[string]json.RawMessage{seedNote: seed}
	}
	if batch.Spawn != nil || batch.Notes != nil {
		err = job.save.Commit(&batch)
	}
	if err == nil && job.surround != "" {
		err = surround.Choose(job.save, job.surround)
	}
	if err == nil {
		job.report.Surround, err = surround.KindOf(job.save)
	}
	return err
}
