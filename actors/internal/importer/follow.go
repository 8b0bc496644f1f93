package importer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/anvil"
)

// pollInterval is the wait between looks at the source. Asking the system for
// news instead would miss what is written to a network folder or a container's volume.
const pollInterval = time.Second

// follow brings in what changes until the import is cancelled. A fault such as
// a full disk or a missing folder may pass, so it is logged once and waited out.
func (job *Import) follow() error {
	job.following.Store(true)
	var owed []anvil.Tile
	var logged string
	for {
		select {
		case <-job.cancelled:
			return nil
		case <-time.After(pollInterval):
		}
		changed, err := job.watcher.Changed()
		owed = append(slices.DeleteFunc(owed, func(old anvil.Tile) bool {
			return slices.ContainsFunc(changed, func(now anvil.Tile) bool { return now.X == old.X && now.Z == old.Z })
		}), changed...)
		if err == nil && len(owed) > 0 {
			job.main.Post(job.importer, &messages.ImportAgain{Tiles: owed})
			err = job.await()
		}
		switch {
		case job.group.Failure() != nil:
			return job.group.Failure()
		case err == nil || errors.Is(err, context.Canceled):
			owed, logged = nil, ""
		case err.Error() != logged:
			logged = err.Error()
			job.config.Log.Warn("cannot follow the Minecraft save just now, and will keep trying: " + logged)
		}
	}
}
