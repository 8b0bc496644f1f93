package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/world/archive"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
)

type importJob struct {
	*actors.Import // Nil while the source is being opened.
	dir            string
	asked          time.Time
}

// sourceNote returns the file that says where an imported world came from.
func sourceNote(dir string) string {
	return filepath.Join(settings.DataDir(), "imports", filepath.Base(dir))
}

// importDir names the world after its source. Importing that source again
// resumes or updates it, and another of the same name gets a world of its own.
func importDir(source, dimension string) string {
	for _, dir := range foldersIn(settings.WorldsDir()) { // It may have been renamed.
		// The first release noted no dimension, which only the name then shows.
		if noted, _ := os.ReadFile(sourceNote(dir)); string(noted) == noteOf(source, dimension) && (dimension != "" || !strings.HasSuffix(dir, " (nether)") && !strings.HasSuffix(dir, " (end)")) {
			return dir
		}
	}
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

func noteOf(source, dimension string) string { return strings.TrimSuffix(source+"\n"+dimension, "\n") }

func noteSource(dir, source, dimension string) error {
	note := sourceNote(dir)
	if err := os.MkdirAll(filepath.Dir(note), 0o755); err != nil {
		return err
	}
	return os.WriteFile(note, []byte(noteOf(source, dimension)), 0o644)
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
	if err := noteSource(app.WorldDir, source, follow.Dimension); err != nil {
		return err
	}
	return session.CatchUp(ctx, app)
}

func (c *client) startImport(r ui.StartImport) error {
	if c.job != nil {
		return nil
	}
	source, err := filepath.Abs(settings.ExpandHome(strings.Trim(strings.TrimSpace(r.Source), `"'`)))
	if err != nil {
		return err
	}
	dir := importDir(source, r.Dimension)
	observer, err := c.app.Observe()
	if err != nil {
		return err
	}
	if r.Surround == "" && r.Dimension == "" && !exists(dir) {
		r.Surround = surround.Natural
	}
	config := actors.ImportConfig{
		Pool:   c.app.Workers.Pool(),
		Source: source, WorldDir: dir, Dimension: r.Dimension, Surround: string(r.Surround), Threads: c.model.Settings.Workers(),
		Observer: observer, Log: c.app.Logger(),
	}
	job := &importJob{dir: dir, asked: time.Now()}
	c.job = job
	// Unpacking a tarball can take minutes.
	c.inBackground(func() func() {
		started, err := actors.StartImport(config)
		if refused, _ := errors.AsType[*surround.Error](err); refused != nil { // The path itself has named the Nether or the End.
			config.Surround = ""
			started, err = actors.StartImport(config)
		}
		return func() { c.importStarted(job, started, source, r.Dimension, err) }
	})
	return nil
}

func (c *client) importStarted(job *importJob, started *actors.Import, source, dimension string, err error) {
	if job.Import = started; err == nil {
		err = noteSource(job.dir, source, dimension)
	}
	switch c.complain(err); {
	case c.job != job:
		c.cancelImport(job)
	case started == nil:
		c.job, c.model.Importing = nil, nil
	}
}

// followImport shows the import's progress, and opens its world when it is done.
func (c *client) followImport() error {
	job := c.job
	if job == nil {
		return nil
	}
	if job.Import == nil {
		// A path that is refused at once leaves the form as it was being typed in.
		if time.Since(job.asked) > time.Second {
			c.model.Importing = new(ui.ImportProgress)
		}
		return nil
	}
	p := job.Progress()
	c.model.Importing = &ui.ImportProgress{Share: float64(p.Done) / float64(max(p.Total, 1)), Chunks: p.Chunks, Remaining: p.Remaining}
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
	if c.job != nil {
		c.cancelImport(c.job)
	}
	c.job, c.model.Importing = nil, nil
}

func (c *client) cancelImport(job *importJob) {
	if job.Import == nil {
		return
	}
	job.Cancel()
	if _, err := job.Wait(); !errors.Is(err, context.Canceled) {
		c.complain(err)
	}
}
