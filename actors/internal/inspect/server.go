// Package inspect serves the live inspector: its page, the JSON that the page
// polls, Prometheus metrics and pprof. It only ever reads from the program.
package inspect

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/http/pprof"
	"sync"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
)

//go:embed page
var page embed.FS

const (
	// catchUpInterval is short enough that the fastest flood does not lap the recorder's ring.
	catchUpInterval = 50 * time.Millisecond
	questionTimeout = 5 * time.Second
	maxHeaderBytes  = 64 << 10
)

// Server is a running inspector.
type Server struct {
	// URL is the page's address.
	URL string

	source  Source
	live    *live
	moments moments
	http    *http.Server
	stop    context.CancelFunc
	running sync.WaitGroup
}

// Listen starts an inspector.
func Listen(access Access, recorder *trace.Recorder, source Source) (*Server, error) {
	host, port, err := access.resolve()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{URL: "http://" + listener.Addr().String() + "/", source: source, live: newLive(recorder), stop: stop}
	s.http = &http.Server{
		Handler: &guard{s.routes(), host, access.Token}, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: maxHeaderBytes,
	}
	s.running.Go(func() { _ = s.http.Serve(listener) }) // It returns once the server is closed.
	s.running.Go(func() { trace.Every(ctx, catchUpInterval, s.live.catchUp) })
	s.running.Go(func() { trace.Every(ctx, depthStep, func() { s.live.sampleDepths(source.Snapshot().Actors) }) })
	return s, nil
}

// Close drops every connection, and waits for the server's goroutines.
func (s *Server) Close() error {
	s.stop()
	defer s.running.Wait()
	return s.http.Close()
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	files, _ := fs.Sub(page, "page") // The name is a valid one.
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("GET /api/state", answering(func(*http.Request) (state, error) { return s.live.state(s.source.Snapshot()), nil }))
	mux.Handle("GET /api/map", answering(s.columns))
	mux.Handle("GET /api/chunk", answering(s.story))
	mux.Handle("GET /api/tail", answering(s.tail))
	mux.Handle("GET /api/message", answering(s.messageChunks))
	mux.Handle("POST /api/moment", answering(func(*http.Request) (string, error) { return s.moments.keep(s.live.recorder), nil }))
	mux.Handle("GET /metrics", s.metrics())
	// The command line is left out, as it may hold the token.
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/symbol", pprof.Symbol)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}

// answering serves a function's result as JSON, and its error as text.
func answering[T any](answer func(*http.Request) (T, error)) http.Handler {
	return http.TimeoutHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result, err := answer(r)
		if err != nil {
			status := http.StatusBadRequest
			if errors.Is(err, ErrNoWorld) {
				status = http.StatusServiceUnavailable
			} else if errors.Is(err, errMomentGone) || errors.Is(err, errMessageGone) {
				status = http.StatusGone
			}
			http.Error(w, err.Error(), status)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result) // It fails only once the reader has gone.
	}), questionTimeout, "The actors did not answer in time.")
}

func (s *Server) columns(r *http.Request) ([]mapColumn, error) {
	chunks, err := s.source.Chunks(r.Context())
	return columnsOf(chunks), err
}
