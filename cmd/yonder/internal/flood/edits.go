package flood

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	// overloadPause is the wait before an edit that the world had no room for is offered again.
	overloadPause = 5 * time.Millisecond
	// mostSetbacks is how many failed commits an edit waits through: about ten seconds of them.
	mostSetbacks = 20
)

// openEdit is one that has yet to be answered.
type openEdit struct {
	actors.BlockEdit
	pending *actors.Pending
	sentAt  time.Time
}

// edit applies one, however long the world makes it wait.
func (s *sender) edit(ctx context.Context, edit actors.BlockEdit) error {
	for sentAt, held := time.Now(), false; ctx.Err() == nil; held = true {
		pending, err := s.viewer.World().Apply(actors.Batch{Author: "stress", Blocks: []actors.BlockEdit{edit}})
		if refusal, ok := errors.AsType[*actors.Refusal](err); ok && refusal.Reason == actors.Overload {
			time.Sleep(overloadPause)
			continue
		} else if err != nil {
			return err
		}
		if s.tally.edits.Add(1); held {
			s.tally.editsHeld.Add(1)
		}
		select {
		case s.openEdits <- openEdit{edit, pending, sentAt}:
			return nil
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// awaitEdits takes the answers to the sender's edits, in order, until it has made its last.
func (s *sender) awaitEdits(ctx context.Context) error {
	for edit := range s.openEdits {
		_, err := edit.pending.Applied(ctx)
		if err == nil && s.flood.Pattern == Durable {
			err = edit.pending.Durable(ctx)
			for setbacks := 0; err != nil && setbacks < mostSetbacks; setbacks++ {
				err = edit.pending.Durable(ctx)
			}
		}
		if err != nil {
			return err
		}
		if s.flood.checksEdits() {
			s.tally.noteEdit(edit.BlockEdit, time.Since(edit.sentAt))
		}
	}
	return nil
}

// scratchWorld returns the folder of a world that may be written to: a copy of --world, or a new one.
func scratchWorld(app *cli.App) (dir string, remove func(), err error) {
	parent, err := os.MkdirTemp("", "yonder-stress-")
	if err != nil {
		return "", nil, problem.Unwritable(os.TempDir(), err)
	}
	dir, remove = filepath.Join(parent, "stress"), func() { _ = os.RemoveAll(parent) } // What is left is in the temporary folder.
	if app.WorldDir == "" {
		return dir, remove, nil
	}
	original, err := save.Open(app.WorldDir, session.SaveOptions(app, save.Options{ReadOnly: true}))
	if err == nil {
		err = errors.Join(original.Backup(dir), original.Close())
	}
	if err != nil {
		remove()
	}
	return dir, remove, err
}

// editsNotOnDisk reads a save as another program would while it is still open, so that closing it cannot make up for a false answer.
func editsNotOnDisk(ctx context.Context, dir string, want map[world.Pos]string) (lost int, err error) {
	s, err := save.Open(dir, save.Options{ReadOnly: true})
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	w, err := actors.OpenWorld(actors.WorldConfig{Storage: actors.StorageConfig{Save: s}})
	if err != nil {
		return 0, err
	}
	positions := slices.Collect(maps.Keys(want))
	states, err := w.States(ctx, positions...)
	for i, state := range states {
		if state != want[positions[i]] {
			lost++
		}
	}
	return lost, errors.Join(err, w.Close())
}

// editsNotSeen asks a viewer for every edited chunk, and counts the blocks that it gets wrong. Its main thread must be pumping.
func editsNotSeen(ctx context.Context, v *actors.Viewer, want map[world.Pos]string) (lost int, err error) {
	byChunk := map[world.ChunkKey][]world.Pos{}
	for pos := range want {
		byChunk[pos.Chunk(0)] = append(byChunk[pos.Chunk(0)], pos)
	}
	client, err := v.NewClient(actors.ClientConfig{WithCells: true, OnAnswer: func(a actors.Answer) {
		for _, pos := range byChunk[a.Key] {
			if cell, _ := world.CellForState(want[pos]); a.Cells == nil || a.Cells.At(pos.Cell(0)).Block() != cell.Block() {
				lost++
			}
		}
	}})
	for key := range byChunk {
		if err == nil {
			_, err = client.Request(ctx, key)
		}
	}
	if err == nil {
		err = client.Wait(ctx)
	}
	if err != nil {
		return 0, fmt.Errorf("checking what a viewer sees: %w", err)
	}
	return lost, nil
}
