package actors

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
	// flightSpan is how far back a recording goes, if the recorder's ring reaches so far.
	flightSpan  = 10 * time.Second
	flightsKept = 10
	// A storm of crashes is recorded once in this long.
	flightRest = 5 * time.Second
)

// flightLog keeps recordings apart.
type flightLog struct {
	writing sync.Mutex

	mu sync.Mutex
	// restUntil is when each cause may next start a recording, on the recorder's clock.
	restUntil map[string]time.Duration
}

func (l *flightLog) due(cause string, now time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now < l.restUntil[cause] {
		return false
	}
	l.restUntil[cause] = now + flightRest
	return true
}

// SaveFlight writes the last few seconds as a trace in FlightDir, which keeps
// the newest ten, and returns its path. It can take a tenth of a second.
func (o *Observer) SaveFlight() (path string, err error) { return o.saveFlight("request") }

func (o *Observer) saveFlight(cause string) (path string, err error) {
	dir, since := o.config.FlightDir, o.recorder.Now()-flightSpan
	o.flights.writing.Lock()
	defer o.flights.writing.Unlock()
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", traceUnwritable(dir, err, false)
	}
	path = filepath.Join(dir, "flight-"+time.Now().UTC().Format("20060102-150405.000")+"-"+cause+".json")
	file, err := trace.Create(path, o.recorder, since)
	if err == nil {
		err = errors.Join(file.Close(), pruneFlights(dir))
	}
	if err != nil {
		return "", traceUnwritable(path, err, false)
	}
	return path, nil
}

func pruneFlights(dir string) error {
	entries, err := os.ReadDir(dir) // In order of name, and so of age.
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), "flight-") || !strings.HasSuffix(e.Name(), ".json")
	})
	for _, old := range entries[:max(len(entries)-flightsKept, 0)] {
		_ = os.Remove(filepath.Join(dir, old.Name())) // Another run may have got there first.
	}
	return err
}

// noteMishap records what went wrong, and saves the seconds that led to it without holding up the caller.
func (o *Observer) noteMishap(track, cause, text string) {
	o.recorder.Note(track, cause, text)
	if o.config.FlightDir == "" || !o.flights.due(cause, o.recorder.Now()) {
		return
	}
	o.running.Go(func() {
		if path, err := o.saveFlight(cause); err != nil {
			o.config.Log.Warn("the flight recording failed", "reason", err)
		} else {
			o.config.Log.Info("saved a flight recording", "file", path)
		}
	})
}
