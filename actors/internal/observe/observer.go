// Package observe watches running actors: it keeps their latest messages, writes
// traces and recordings, and answers the inspector.
package observe

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/yonder/yonder/actors/internal/inspect"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/trace"
)

// flushInterval is short enough that the fastest flood does not lap the recorder's ring.
const flushInterval = 40 * time.Millisecond

// Config describes an Observer. The package actors explains its fields.
type Config struct {
	TraceFile      string
	InspectAddress string
	InspectRemote  bool
	InspectToken   string
	FlightDir      string
	Log            *slog.Logger
}

// Observer records every message, frame and GPU pass of the worlds that are
// given it, one after another. It always holds the last few seconds, and can
// also write a trace and serve the inspector. Any goroutine may use it.
type Observer struct {
	config     Config
	recorder   *trace.Recorder
	file       *trace.File
	inspector  *inspect.Server
	watching   sync.Mutex
	watched    watched
	recordings recordingLog

	stop    context.CancelFunc
	running sync.WaitGroup
	close   func() error
}

// Start starts an observer.
func Start(config Config) (o *Observer, err error) {
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	o = &Observer{config: config, recorder: trace.NewRecorder(), recordings: recordingLog{restUntil: map[string]time.Duration{}}}
	// The listener goes first, so that a port in use does not cost the user their last trace.
	if config.InspectAddress != "" {
		access := inspect.Access{Address: config.InspectAddress, Remote: config.InspectRemote, Token: config.InspectToken}
		if o.inspector, err = inspect.Listen(access, o.recorder, o); err != nil {
			return nil, inspectorRefused(config.InspectAddress, err)
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	o.stop, o.close = stop, sync.OnceValue(o.finish)
	sampler := &trace.Sampler{Recorder: o.recorder}
	o.running.Go(func() { trace.Every(ctx, trace.SampleInterval, func() { o.sampleWaits(sampler) }) })
	if config.TraceFile != "" {
		if o.file, err = trace.Create(config.TraceFile, o.recorder, 0); err != nil {
			return nil, errors.Join(traceUnwritable(config.TraceFile, err, true), o.Close())
		}
		o.running.Go(func() { trace.Every(ctx, flushInterval, o.file.Flush) })
	}
	return o, nil
}

// sampleWaits records what the chunks of all the viewers wait for.
func (o *Observer) sampleWaits(sampler *trace.Sampler) {
	var waits trace.Waits
	var slowestPace time.Duration
	now, w, threads := o.recorder.Now(), o.current(), 0
	for _, v := range w.viewers {
		slowestPace, threads = max(slowestPace, v.AddWaits(&waits, now)), threads+v.Config().Threads
	}
	if w.pool != nil {
		w.pool.ShiftWaits(&waits, threads)
	}
	sampler.Add(now, waits, slowestPace)
}

// InspectorURL returns the address of the inspector's page, or "" if there is none.
func (o *Observer) InspectorURL() string {
	if o.inspector == nil {
		return ""
	}
	return o.inspector.URL
}

// Close finishes the trace and any recording, and stops the inspector.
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

// Tracer returns where a system records its messages. A nil observer has none.
func (o *Observer) Tracer() *system.Tracer {
	if o == nil {
		return nil
	}
	return &system.Tracer{Recorder: o.recorder, OnCrash: func(actor, text string) { o.noteFailure(actor, "crash", text) }}
}

// Summarise reads a trace or a recording, in bounded memory.
func Summarise(path string) (*trace.Summary, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, traceInvalid(path, errors.Unwrap(err))
	}
	defer file.Close()
	summary, err := trace.Summarise(file)
	if err != nil {
		return nil, traceInvalid(path, err)
	}
	return summary, nil
}
