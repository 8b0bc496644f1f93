// Package export writes a box of blocks as a world of Minecraft Java.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/internal/minecraft"
	"github.com/yonder/yonder/world/save"
)

// Source is the world to export. Several goroutines read it at once. An actors.World is one.
type Source interface {
	// ReadBlocks returns the state of each block in a chunk of level 0.
	ReadBlocks(ctx context.Context, key world.ChunkKey) (*save.Grid, error)
	// ReadChunk returns the same chunk's cells, whose tints choose the biomes.
	ReadChunk(ctx context.Context, key world.ChunkKey) (*world.Chunk, error)
}

// Options says what to export.
type Options struct {
	// From and To are opposite corners of the box, and both in it.
	From, To world.Pos
	// ShiftY is added to the y of every block.
	ShiftY int32
	// Seed tells the world from others; the game makes no land from it.
	Seed int64
	// Threads is how many columns of chunks are made at once. Zero means one.
	Threads int
	// Progress, if it is set, hears of the Minecraft chunks written so far.
	Progress func(done, total int64)
}

// Report describes a finished export.
type Report struct {
	// Release is the version of the game that the world is for.
	Release string `json:"minecraft_version"`
	Chunks  int64  `json:"chunks"`
	Regions int    `json:"regions"`
	// Substitutes names, for each block that the game lacks, the one that stands for it.
	Substitutes map[string]string `json:"substitutes"`
}

// Error says why an export was refused. Nothing has then been written.
type Error struct {
	// Code is "already-exists", "out-of-range" or "export-too-large".
	Code     string `json:"-"`
	Cause    string `json:"cause"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
}

func (e *Error) Error() string { return e.Cause }

// Problem describes the error for a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return e.Code, e.Expected, e.Hint, true
}

type exporter struct {
	Options
	source    Source
	low, high world.Pos // The box, as the source has it.
	report    Report
	spawn     world.Pos // In the game.
	leaving   sync.Map  // A *gameState for each *save.State met so far.
}

// World writes a box into a new or empty folder. After an error it leaves nothing there.
func World(ctx context.Context, dir string, source Source, opts Options) (Report, error) {
	a, b := opts.From, opts.To
	e := &exporter{Options: opts, source: source, report: Report{Release: minecraft.Release, Substitutes: map[string]string{}},
		low:  world.Pos{X: min(a.X, b.X), Y: min(a.Y, b.Y), Z: min(a.Z, b.Z)},
		high: world.Pos{X: max(a.X, b.X), Y: max(a.Y, b.Y), Z: max(a.Z, b.Z)}}
	dir, err := filepath.Abs(dir)
	if err = cmp.Or(err, checkVacant(dir), e.checkArea()); err != nil {
		return Report{}, err
	}
	if err := e.fitHeight(ctx); err != nil {
		return Report{}, err
	}
	_, missing := os.Stat(dir)
	regions := filepath.Join(dir, "region")
	if err := cmp.Or(os.MkdirAll(dir, 0o755), os.Mkdir(regions, 0o755)); err != nil {
		return Report{}, err
	}
	if err = e.writeRegions(ctx, regions); err == nil { // The game lists no folder that lacks level.dat, so that comes last.
		err = writeNew(filepath.Join(dir, "level.dat"), e.level(filepath.Base(dir)))
	}
	if err != nil {
		err = errors.Join(err, os.RemoveAll(regions))
		if missing != nil {
			_ = os.Remove(dir) // It fails if other files are there, as it should.
		}
		return Report{}, err
	}
	return e.report, nil
}

func checkVacant(dir string) error {
	refusal := &Error{"already-exists", "", "a new or empty folder, outside any Minecraft world", "name another folder"}
	if stat, err := os.Stat(dir); err == nil && !stat.IsDir() {
		refusal.Cause = dir + " is a file"
		return refusal
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		refusal.Cause = fmt.Sprintf("%s holds %q, and an export writes over nothing", dir, entries[0].Name())
		return refusal
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for outer := dir; outer != filepath.Dir(outer); outer = filepath.Dir(outer) {
		if real, err := filepath.EvalSymlinks(outer); err == nil {
			outer = real
		}
		if _, err := os.Stat(filepath.Join(outer, "level.dat")); err == nil {
			refusal.Cause = fmt.Sprintf("%s is inside the Minecraft world %s", dir, outer)
			return refusal
		}
	}
	return nil
}

// writeNew writes a file that is not there yet, durably or not at all.
func writeNew(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(path) // The first error is the one to report.
	}
	return err
}

// columnsIn returns the columns of the source's chunks between two corners, by their chunk at y = 0.
func columnsIn(low, high world.Pos) (keys []world.ChunkKey) {
	first, last := low.Chunk(0), high.Chunk(0)
	for z := first.Z; z <= last.Z; z++ {
		for x := first.X; x <= last.X; x++ {
			keys = append(keys, world.ChunkKey{X: x, Z: z})
		}
	}
	return keys
}

func (e *exporter) writeRegions(ctx context.Context, dir string) error {
	const shift = regionShift + sectionShift
	for z := e.low.Z >> shift; z <= e.high.Z>>shift; z++ {
		for x := e.low.X >> shift; x <= e.high.X>>shift; x++ {
			chunks, err := e.makeChunks(ctx, columnsIn(
				world.Pos{X: max(x<<shift, e.low.X), Z: max(z<<shift, e.low.Z)},
				world.Pos{X: min((x+1)<<shift-1, e.high.X), Z: min((z+1)<<shift-1, e.high.Z)}))
			if err == nil {
				err = writeRegion(dir, x, z, chunks)
			}
			if err != nil {
				return err
			}
			if e.report.Regions, e.report.Chunks = e.report.Regions+1, e.report.Chunks+int64(len(chunks)); e.Progress != nil {
				e.Progress(e.report.Chunks, e.chunkCount())
			}
		}
	}
	return nil
}

// makeChunks returns the game's chunks for some columns.
func (e *exporter) makeChunks(ctx context.Context, keys []world.ChunkKey) (chunks []packedChunk, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	made, workers := make([][]packedChunk, len(keys)), make([]*column, max(e.Threads, 1))
	var group sync.WaitGroup
	for w := range workers {
		c := newColumn(e)
		workers[w] = c
		group.Go(func() {
			for i := w; i < len(keys) && ctx.Err() == nil; i += len(workers) {
				if err := c.read(ctx, keys[i]); err != nil {
					cancel(err)
					return
				}
				made[i] = c.chunks()
			}
		})
	}
	group.Wait()
	for _, c := range workers {
		maps.Copy(e.report.Substitutes, c.substitutes)
	}
	for _, some := range made {
		chunks = append(chunks, some...)
	}
	return chunks, context.Cause(ctx)
}
