package session

import (
	"context"
	"sync"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
)

const (
	// The first backup waits for the first view to have had the machine.
	firstBackupAfter = 10 * time.Second
	backupInterval   = 15 * time.Minute
	// Leaving does not wait for the backup of a very large world.
	lastBackupWithin = 3 * time.Second
)

// KeepBackups makes automatic backups of the edits while people play, and one more when the world closes.
func (w *World) KeepBackups(app *cli.App) {
	if w.Save == nil || w.Save.ReadOnly() {
		return
	}
	backUp := func(ctx context.Context) {
		if err := w.Save.BackUpEdits(ctx, time.Now()); err != nil && ctx.Err() == nil {
			app.Logf("the automatic backup failed: %v", err)
		}
	}
	playing, stop := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for wait := firstBackupAfter; ; wait = backupInterval {
			select {
			case <-time.After(wait):
				backUp(playing)
			case <-playing.Done():
				return
			}
		}
	}()
	w.endBackups = sync.OnceFunc(func() {
		stop()
		<-stopped
		leaving, cancel := context.WithTimeout(context.Background(), lastBackupWithin)
		defer cancel()
		backUp(leaving)
	})
}
