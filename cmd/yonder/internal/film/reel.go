package film

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"sync"

	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

// mostWriting bounds the frames that are being compressed while the next is drawn.
const mostWriting = 8

// Frame is a frame to add to a reel. Without a Picture, the one in the folder is kept.
type Frame struct {
	Picture  *image.RGBA
	Command  string
	Panorama bool
}

// Reel is a film being written: a folder of numbered PNGs, and perhaps the video that they go on to.
// Each PNG records the command that takes it, which is how a later run knows what it can keep.
type Reel struct {
	folder string
	video  *video // May be nil.
	count  int

	// written holds the outcome of each frame's file, in order, for one goroutine to wait on.
	written chan chan error
	failed  chan struct{} // Closed once err is set.
	err     error
	wait    func()
}

// Open starts a reel. out is a video, whose frames are kept beside it until it is whole, or else a folder.
func Open(ctx context.Context, out string, framesPerSecond int) (r *Reel, err error) {
	r = &Reel{folder: out, written: make(chan chan error, mostWriting), failed: make(chan struct{})}
	if IsVideo(out) {
		r.folder = out + ".frames"
		if r.video, err = startVideo(ctx, out, framesPerSecond); err != nil {
			return nil, err
		}
	}
	var collector sync.WaitGroup
	collector.Go(r.collect)
	r.wait = sync.OnceFunc(func() {
		close(r.written)
		collector.Wait()
	})
	if err := os.MkdirAll(r.folder, 0o755); err != nil {
		r.Close()
		return nil, problem.Unwritable(r.folder, errors.Unwrap(err))
	}
	return r, nil
}

func (r *Reel) file(frame int) string { return filepath.Join(r.folder, fmt.Sprintf("%06d.png", frame)) }

// command returns what a frame records, or "" if it is missing or is not Yonder's.
func (r *Reel) command(frame int) string {
	command, _ := photo.Read(r.file(frame))
	return command
}

// Has reports whether the folder holds a frame, as the command takes it.
func (r *Reel) Has(frame int, command string) bool { return r.command(frame) == command }

// Add appends a frame, which is written in the background. It fails once an earlier one has.
func (r *Reel) Add(f Frame) error {
	file, outcome := r.file(r.count), make(chan error, 1)
	select {
	case <-r.failed:
		return r.err
	case r.written <- outcome:
	}
	r.count++
	go func() {
		var err error
		if partial := file + ".partial"; f.Picture != nil {
			if err = photo.Write(partial, f.Picture, f.Command, f.Panorama); err == nil {
				err = os.Rename(partial, file)
			}
			_ = os.Remove(partial) // It is there only after a failure.
		}
		outcome <- err
	}()
	return nil
}

func (r *Reel) collect() {
	frame := 0
	for outcome := range r.written {
		err := <-outcome
		if r.err == nil && err == nil && r.video != nil {
			err = r.video.add(r.file(frame))
		}
		if frame++; r.err == nil && err != nil {
			r.err = err
			close(r.failed)
		}
	}
}

// Finish completes the video and removes its frames. In a folder it removes only those left by a longer film.
func (r *Reel) Finish() error {
	if r.wait(); r.err != nil {
		return r.err
	}
	first := r.count
	if r.video != nil {
		if first, r.err = 0, r.video.finish(); r.err != nil {
			return r.err
		}
	}
	for frame := first; r.command(frame) != ""; frame++ {
		r.err = cmp.Or(r.err, os.Remove(r.file(frame)))
	}
	return r.err
}

// Close waits for the frames being written, and keeps them for a later run. It discards an unfinished video.
func (r *Reel) Close() {
	if r.wait(); r.video != nil {
		r.video.discard()
		_ = os.Remove(r.folder) // This fails unless it is empty.
	}
}
