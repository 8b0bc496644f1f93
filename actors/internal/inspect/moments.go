package inspect

import (
	"crypto/rand"
	"errors"
	"math"
	"net/http"
	"strconv"
	"sync"

	"github.com/yonder/yonder/actors/internal/trace"
)

// momentsKept is how many pages can be paused at once. Each takes a copy of the recorder.
const momentsKept = 3

var (
	errMomentGone = errors.New("the paused moment is no longer kept: resume, and pause again")
	errBadEvent   = errors.New("an event is named by a whole number")
)

// moments holds what the recorder held when pages were paused, so that they can go on asking about it.
type moments struct {
	mu    sync.Mutex
	kept  [momentsKept]moment
	count int
}

type moment struct {
	id       string
	recorder *trace.Recorder
}

func (m *moments) keep(recorder *trace.Recorder) (id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// An ID is random so that a page left open cannot take a later run's moment for its own.
	id = rand.Text()
	m.kept[m.count%momentsKept] = moment{id, recorder.Copy()}
	m.count++
	return id
}

func (m *moments) find(id string) (*trace.Recorder, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, kept := range m.kept {
		if kept.id == id {
			return kept.recorder, nil
		}
	}
	return nil, errMomentGone
}

// past is the events that a request asks about.
type past struct {
	recorder *trace.Recorder
	before   uint64
	paused   bool
}

// pastOf reads a request's optional "moment" and "before".
func (s *Server) pastOf(r *http.Request) (p past, err error) {
	p = past{recorder: s.live.recorder, before: math.MaxUint64}
	if text := r.FormValue("before"); text != "" {
		if p.before, err = strconv.ParseUint(text, 10, 64); err != nil {
			return p, errBadEvent
		}
	}
	if id := r.FormValue("moment"); id != "" {
		p.paused = true
		p.recorder, err = s.moments.find(id)
	}
	return p, err
}

func (p past) backward(visit func(*trace.Record) bool) { p.recorder.Backward(p.before, visit) }
