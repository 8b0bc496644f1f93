package trace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

	// Every ending is padded to one length, so that the one that tells of a full disk fits where the last one was.
	endingBytes      = 400
	longestCutReason = 40 // Escaped, each byte may take six.
)

// Dropped says what a trace leaves out.
type Dropped struct {
	// Events came faster than they could be written, or after the file was full.
	Events int64 `json:"events"`
	// Keys are chunks missing from the slices that were about them.
	Keys int64 `json:"chunk_names"`
	// Flows are requests for chunks that have slices but no arrows.
	Flows int64 `json:"flows"`
	// CutShort says why the file ends before the run did, if it does.
	CutShort string `json:"cut_short,omitempty"`
}

type otherData struct {
	Format  string  `json:"format"`
	Dropped Dropped `json:"dropped"`
}

// output is the part of an os.File that a trace needs.
type output interface {
	io.WriterAt
	io.Closer
	Truncate(sizeBytes int64) error
}

// File is a trace being written. Each flush ends it properly and the next
// writes over that ending, so that it opens even while it grows or after a kill.
// It belongs to one goroutine.
type File struct {
	file     output
	recorder *Recorder
	reader   *Reader
	encoder  *encoder
	since    time.Duration
	// limitBytes bounds sizeBytes, which leaves out the ending.
	sizeBytes, limitBytes int64
	// unwritten counts the events in the encoder, and overflow those that the file will never hold.
	unwritten, overflow int64
	err                 error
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
		f.unwritten += int64(len(records))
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
	d := Dropped{Events: f.reader.Dropped + f.overflow, Keys: f.reader.DroppedKeys, Flows: f.encoder.flows.unfollowed}
	if f.err != nil {
		reason := cmp.Or(errors.Unwrap(f.err), f.err).Error() // Without the path.
		d.CutShort = reason[:min(len(reason), longestCutReason)]
	} else if f.overflow > 0 {
		d.CutShort = "the file reached its largest size"
	}
	return d
}

func (f *File) appendEnding(text []byte) []byte {
	other, _ := json.Marshal(otherData{Format, f.Dropped()}) // It holds only numbers and strings.
	return fmt.Appendf(text, "\n],\"otherData\":%s%*s}\n", other, endingBytes-len(other), "")
}

func (f *File) write() {
	e := f.encoder
	defer func() { e.out, f.unwritten = e.out[:0], 0 }()
	if f.err == nil {
		eventBytes := len(e.out)
		e.out = f.appendEnding(e.out)
		if _, f.err = f.file.WriteAt(e.out, f.sizeBytes); f.err == nil {
			f.sizeBytes += int64(eventBytes)
			return
		}
	}
	// The disk may be full, but the room that the last ending took is still there.
	f.overflow += f.unwritten
	ending := f.appendEnding(nil)
	if _, err := f.file.WriteAt(ending, f.sizeBytes); err == nil {
		_ = f.file.Truncate(f.sizeBytes + int64(len(ending))) // The first error is the one to report.
	}
}

// Close flushes the trace, and returns the first error that writing it met.
func (f *File) Close() error {
	f.Flush()
	return errors.Join(f.err, f.file.Close())
}
