package actors

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/inspect"
	"github.com/yonder/yonder/actors/internal/trace"
)

// flushInterval is short enough that the fastest flood does not lap the recorder's ring.
const flushInterval = 40 * time.Millisecond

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
	// FlightDir is the folder for flight recordings. Without it none is written.
	FlightDir string
	// Log hears of the recordings that a crash or a lost device causes. Nil discards that.
	Log *slog.Logger
}

// Observer records every message, frame and GPU pass of the engines that are
// given it, one after another. It always holds the last few seconds, and can
// also write a trace and serve the inspector. Any goroutine may use it.
type Observer struct {
	config    ObserverConfig
	recorder  *trace.Recorder
	file      *trace.File
	inspector *inspect.Server
	watched   atomic.Pointer[watched]
	flights   flightLog

	stop    context.CancelFunc
	running sync.WaitGroup
	close   func() error
}

// Observe starts an observer, for Config.Observer. Close it after the last engine has shut down.
func Observe(config ObserverConfig) (o *Observer, err error) {
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	o = &Observer{config: config, recorder: trace.NewRecorder(), flights: flightLog{restUntil: map[string]time.Duration{}}}
	// The listener goes first, so that a port in use does not cost the user their last trace.
	if config.InspectAddress != "" {
		access := inspect.Access{Address: config.InspectAddress, Remote: config.InspectRemote, Token: config.InspectToken}
		if o.inspector, err = inspect.Listen(access, o.recorder, source{o}); err != nil {
			return nil, inspectorRefused(config.InspectAddress, err)
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	o.stop, o.close = stop, sync.OnceValue(o.finish)
	if config.TraceFile != "" {
		if o.file, err = trace.Create(config.TraceFile, o.recorder, 0); err != nil {
			return nil, errors.Join(traceUnwritable(config.TraceFile, err, true), o.Close())
		}
		o.running.Go(func() { trace.Every(ctx, flushInterval, o.file.Flush) })
	}
	return o, nil
}

// InspectorURL returns the address of the inspector's page, or "" if there is none.
func (o *Observer) InspectorURL() string {
	if o.inspector == nil {
		return ""
	}
	return o.inspector.URL
}

// Close finishes the trace and any flight recording, and stops the inspector.
func (o *Observer) Close() error { return o.close() }

func (o *Observer) finish() (err error) {
	o.stop()
	o.running.Wait()
	if o.inspector != nil {
		err = o.inspector.Close()
	}
	if o.file == nil {
		return err
	}
	if failure := o.file.Close(); failure != nil {
		return errors.Join(traceUnwritable(o.config.TraceFile, failure, false), err)
	}
	if dropped := o.file.Dropped(); dropped.Events > 0 {
		o.config.Log.Warn("the trace is incomplete", "file", o.config.TraceFile, "left out", dropped)
	}
	return err
}

// TraceSummary is the diagnosis of a trace. It prints as tables, and marshals as docs/tracing.md describes.
type TraceSummary struct{ summary *trace.Summary }

// SummariseTrace reads a trace or a flight recording, in bounded memory.
func SummariseTrace(path string) (*TraceSummary, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, traceInvalid(path, errors.Unwrap(err))
	}
	defer file.Close()
	summary, err := trace.Summarise(file)
	if err != nil {
		return nil, traceInvalid(path, err)
	}
	return &TraceSummary{summary}, nil
}

func (s *TraceSummary) String() string { return s.summary.String() }

// MarshalJSON implements json.Marshaler.
func (s *TraceSummary) MarshalJSON() ([]byte, error) { return json.Marshal(s.summary) }
