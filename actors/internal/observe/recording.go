package observe

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
)

const (
	// recordingSpan is how far back a recording goes, if the recorder's ring reaches so far.
	recordingSpan  = 10 * time.Second
	recordingsKept = 10
	// A storm of crashes is recorded once in this long.
	recordingRest = 5 * time.Second
)

// recordingLog keeps recordings apart.
type recordingLog struct {
	writing sync.Mutex

	mu sync.Mutex
	// restUntil is when each cause may next start a recording, on the recorder's clock.
	restUntil map[string]time.Duration
}

func (l *recordingLog) due(cause string, now time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now < l.restUntil[cause] {
		return false
	}
	l.restUntil[cause] = now + recordingRest
	return true
}

// SaveRecording writes the last few seconds as a trace in FlightDir, which keeps
// the newest ten, and returns its path. It can take a tenth of a second.
func (o *Observer) SaveRecording() (path string, err error) { return o.saveRecording("request") }

func (o *Observer) saveRecording(cause string) (path string, err error) {
	dir, since := o.config.FlightDir, o.recorder.Now()-recordingSpan
	o.recordings.writing.Lock()
	defer o.recordings.writing.Unlock()
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", traceUnwritable(dir, err, false)
	}
	path = filepath.Join(dir, "flight-"+time.Now().UTC().Format("20060102-150405.000")+"-"+cause+".json")
	file, err := trace.Create(path, o.recorder, since)
	if err == nil {
		err = errors.Join(file.Close(), pruneRecordings(dir))
	}
	if err != nil {
		return "", traceUnwritable(path, err, false)
	}
	return path, nil
}

func pruneRecordings(dir string) error {
	entries, err := os.ReadDir(dir) // In order of name, and so of age.
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), "flight-") || !strings.HasSuffix(e.Name(), ".json")
	})
	for _, old := range entries[:max(len(entries)-recordingsKept, 0)] {
		_ = os.Remove(filepath.Join(dir, old.Name())) // Another run may have got there first.
	}
	return err
}

// noteFailure records what went wrong, and saves the seconds that led to it without holding up the caller.
func (o *Observer) noteFailure(track, cause, text string) {
	o.recorder.Note(track, cause, text)
	if o.config.FlightDir == "" || !o.recordings.due(cause, o.recorder.Now()) {
		return
	}
	o.running.Go(func() {
		if path, err := o.saveRecording(cause); err != nil {
			o.config.Log.Warn("the trace could not be saved", "reason", err)
		} else {
			o.config.Log.Info("saved a trace of the last seconds", "file", path)
		}
	})
}
