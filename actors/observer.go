package actors

import (
	"encoding/json"
	"log/slog"

	"github.com/yonder/yonder/actors/internal/observe"
	"github.com/yonder/yonder/actors/internal/trace"
)

// ObserverConfig describes an Observer. With the zero value it only records.
type ObserverConfig struct {
	// TraceFile, if it is set, gets a trace that Perfetto opens.
	TraceFile string
	// InspectAddress, if it is set, serves the live inspector: PORT, :PORT or
	// HOST:PORT. With no host it is loopback.
	InspectAddress string
	// InspectRemote allows an address that other machines can reach. That needs InspectToken too.
	InspectRemote bool
	// InspectToken, if it is set, must come with every request.
	InspectToken string
	// FlightDir is the folder for the traces that SaveFlight, a crash or a lost device writes. Without it none is written.
	FlightDir string
	// Log hears of the recordings that a crash or a lost device causes. Nil discards that.
	Log *slog.Logger
}

// Observer records every message, frame and GPU pass of the worlds that are
// given it, one after another. It always holds the last few seconds, and can
// also write a trace and serve the inspector. Any goroutine may use it.
type Observer struct{ inner *observe.Observer }

// Observe starts an observer, for a config's Observer. Close it after the last world has closed.
func Observe(config ObserverConfig) (*Observer, error) {
	inner, err := observe.Start(observe.Config(config))
	if err != nil {
		return nil, observerError(err)
	}
	return &Observer{inner}, nil
}

// unwrap returns nil for nil.
func (o *Observer) unwrap() *observe.Observer {
	if o == nil {
		return nil
	}
	return o.inner
}

// InspectorURL returns the address of the inspector's page, or "" if there is none.
func (o *Observer) InspectorURL() string { return o.inner.InspectorURL() }

// SaveFlight writes the last few seconds as a trace in FlightDir, which keeps
// the newest ten, and returns its path. It can take a tenth of a second.
func (o *Observer) SaveFlight() (path string, err error) {
	path, err = o.inner.SaveRecording()
	return path, observerError(err)
}

// Close finishes the traces, and stops the inspector.
func (o *Observer) Close() error { return observerError(o.inner.Close()) }

// TraceSummary is the diagnosis of a trace. It prints as tables, and marshals as docs/tracing.md describes.
type TraceSummary struct{ summary *trace.Summary }

// SummariseTrace reads a trace, in bounded memory.
func SummariseTrace(path string) (*TraceSummary, error) {
	summary, err := observe.Summarise(path)
	if err != nil {
		return nil, observerError(err)
	}
	return &TraceSummary{summary}, nil
}

func (s *TraceSummary) String() string { return s.summary.String() }

// MarshalJSON implements json.Marshaler.
func (s *TraceSummary) MarshalJSON() ([]byte, error) { return json.Marshal(s.summary) }
