package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/world/archive"
	"github.com/yonder/yonder/world/save"
)

type importJob struct {
	*actors.Import
	dir string
}

// sourceNote returns the file that says where an imported world came from.
func sourceNote(dir string) string {
	return filepath.Join(settings.DataDir(), "imports", filepath.Base(dir))
}

// importDir names the world after its source. Importing that source again
// resumes or updates it, and another of the same name gets a world of its own.
func importDir(source, dimension string) string {
	name := archive.TrimEnding(filepath.Base(source))
	if strings.EqualFold(name, "region") || strings.EqualFold(name, "level.dat") {
		name = filepath.Base(filepath.Dir(source))
	}
	if dimension != "" {
		name += " (" + dimension + ")"
	}
	first := filepath.Join(settings.WorldsDir(), name)
	for dir, number := first, 2; ; dir, number = fmt.Sprintf("%s %d", first, number), number+1 {
		noted, _ := os.ReadFile(sourceNote(dir))
		if _, err := os.Lstat(dir); err != nil || string(noted) == source {
			return dir
		}
	}
}

func noteSource(dir, source string) error {
	note := sourceNote(dir)
	if err := os.MkdirAll(filepath.Dir(note), 0o755); err != nil {
		return err
	}
	return os.WriteFile(note, []byte(source), 0o644)
}

// CatchUp imports the save that the first world is to follow, if there is one. With no --world it picks a world as the start screen does.
func CatchUp(ctx context.Context, app *cli.App) error {
	follow := app.Follow
	if follow.Source == "" || app.WorldDir != "" {
		return session.CatchUp(ctx, app)
	}
	source, err := filepath.Abs(settings.ExpandHome(follow.Source))
	if err != nil {
		return err
	}
	app.WorldDir = importDir(source, follow.Dimension)
	// The note comes first, so that an import that is interrupted carries on in the same world.
	if err := noteSource(app.WorldDir, source); err != nil {
		return err
	}
	return session.CatchUp(ctx, app)
}

func (c *client) startImport(r ui.StartImport) error {
	source, err := filepath.Abs(settings.ExpandHome(strings.Trim(strings.TrimSpace(r.Source), `"'`)))
	if err != nil {
		return err
	}
	dir := importDir(source, r.Dimension)
	observer, err := c.app.Observe()
	if err != nil {
		return err
	}
	job, err := actors.StartImport(actors.ImportConfig{
		Source: source, WorldDir: dir, Dimension: r.Dimension, Threads: c.model.Settings.Workers(),
		Observer: observer, Log: c.app.Logger(),
	})
	if err != nil {
		return err
	}
	c.job, c.model.Importing = &importJob{job, dir}, new(ui.ImportProgress)
	return noteSource(dir, source)
}

// followImport shows the import's progress, and opens its world when it is done.
func (c *client) followImport() error {
	job := c.job
	if job == nil {
		return nil
	}
	p := job.Progress()
	*c.model.Importing = ui.ImportProgress{Share: float64(p.Done) / float64(max(p.Total, 1)), Chunks: p.Chunks, Remaining: p.Remaining}
	if !p.Finished {
		return nil
	}
	c.job, c.model.Importing = nil, nil
	report, err := job.Wait()
	if err != nil {
		c.complain(err)
		return nil
	}
	c.tell(importSummary(report))
	return c.openWorld(job.dir, save.Options{})
}

func importSummary(report actors.ImportReport) string {
	text := fmt.Sprintf("Imported %d chunks.", report.Chunks)
	remark := func(count int, what string) {
		if count > 0 {
			text += fmt.Sprintf(" %s: %d.", what, count)
		}
	}
	remark(report.Unchanged, "Unchanged")
	remark(report.Unfinished, "Skipped as unfinished")
	remark(report.Damaged, "Skipped as damaged")
	remark(len(report.SkippedFiles), "Files skipped")
	remark(len(report.UnknownBlocks), "Kinds of block with a stand-in")
	return text
}

func (c *client) stopImport() {
	if c.job == nil {
		return
	}
	c.job.Cancel()
	if _, err := c.job.Wait(); !errors.Is(err, context.Canceled) {
		c.complain(err)
	}
	c.job, c.model.Importing = nil, nil
}
