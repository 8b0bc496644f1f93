package trace

import (
	"encoding/json"
	"errors"
	"os"
	"time"
)

// MaxFileBytes is where a trace stops growing. Perfetto's viewer opens little more.
const MaxFileBytes = 512 << 20

const (
	// Format marks a trace as Yonder's, in otherData.
	Format = "yonder-trace-1"

	fileHeader = `{"displayTimeUnit":"ms","traceEvents":[` + "\n" +
		`{"ph":"M","pid":1,"name":"process_name","args":{"name":"yonder"}}`
)

// Dropped says what a trace leaves out.
type Dropped struct {
	// Events came faster than they could be written, or after the file was full.
	Events int64 `json:"events"`
	// Keys are chunks missing from the slices that were about them.
	Keys int64 `json:"chunk_names"`
	// Flows are requests for chunks that have slices but no arrows.
	Flows int64 `json:"flows"`
}

type otherData struct {
	Format  string  `json:"format"`
	Dropped Dropped `json:"dropped"`
}

// File is a trace being written. Each flush ends it properly and the next
// writes over that ending, so that it opens even while it grows or after a kill.
// It belongs to one goroutine.
type File struct {
	file     *os.File
	recorder *Recorder
	reader   *Reader
	encoder  *encoder
	since    time.Duration
	// limitBytes bounds sizeBytes, which leaves out the ending.
	sizeBytes, limitBytes int64
	overflow              int64
	err                   error
}

// Create starts a trace of the events that end after since.
func Create(path string, recorder *Recorder, since time.Duration) (*File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return nil, err
	}
	f := &File{file: file, recorder: recorder, reader: recorder.NewReader(), encoder: newEncoder(), since: since, limitBytes: MaxFileBytes}
	f.encoder.raw(fileHeader)
	if f.write(); f.err != nil {
		return nil, errors.Join(f.err, file.Close())
	}
	return f, nil
}

// Flush writes what has been recorded since the last time.
func (f *File) Flush() {
	const writeBytes = 256 << 10
	f.encoder.addActors(f.recorder.Actors())
	changed := len(f.encoder.out) > 0
	f.reader.Drain(func(records []Record) {
		for len(records) > 0 && records[0].End < f.since {
			records = records[1:]
		}
		if changed = true; f.sizeBytes >= f.limitBytes || f.err != nil {
			f.overflow += int64(len(records))
			return
		}
		if f.encoder.addAll(records); len(f.encoder.out) >= writeBytes {
			f.write()
		}
	})
	if changed {
		f.write()
	}
}

// Dropped returns what has been left out so far.
func (f *File) Dropped() Dropped {
	return Dropped{f.reader.Dropped + f.overflow, f.reader.DroppedKeys, f.encoder.flows.unfollowed}
}

func (f *File) write() {
	e, eventBytes := f.encoder, len(f.encoder.out)
	defer func() { e.out = e.out[:0] }()
	if f.err != nil {
		return
	}
	ending, _ := json.Marshal(otherData{Format, f.Dropped()}) // It holds only numbers and a string.
	e.raw("\n],\"otherData\":").raw(string(ending)).raw("}\n")
	if _, f.err = f.file.WriteAt(e.out, f.sizeBytes); f.err == nil {
		f.sizeBytes += int64(eventBytes)
		return
	}
	// The disk may be full, but the room that the last ending took is still there.
	if _, err := f.file.WriteAt(e.out[eventBytes:], f.sizeBytes); err == nil {
		_ = f.file.Truncate(f.sizeBytes + int64(len(e.out)-eventBytes)) // The first error is the one to report.
	}
}

// Close flushes the trace, and returns the first error that writing it met.
func (f *File) Close() error {
	f.Flush()
	return errors.Join(f.err, f.file.Close())
}
