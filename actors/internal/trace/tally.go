package trace

import (
	"strings"
	"time"
)

// The counters that a diagnosis reads. ChunkCounter has a series for each state of a chunk.
const (
	ChunkCounter   = "chunks"
	RefusalCounter = "meshes refused"
)

// Route is one type of message between two stages.
type Route struct{ From, To, Type string }

// Traffic is what has gone along a Route.
type Traffic struct {
	Chunks         int64
	Wait, Handling Histogram
}

// Load is what one stage has done.
type Load struct {
	Busy                           time.Duration
	Messages, Crashes, DeadLetters int64
	MaxDepth                       int64
}

// Tally adds up records, whether they come from a Recorder or from a file.
type Tally struct {
	Routes            map[Route]*Traffic
	Stages            map[string]*Load
	Passes            map[string]*Histogram
	Frames, GPUFrames Histogram

	chunks   int64            // Mentions of a chunk, in any message.
	backlog  map[string]int64 // For each state, the sum of its samples.
	refusals int64
}

// NewTally returns an empty tally.
func NewTally() *Tally {
	return &Tally{Routes: map[Route]*Traffic{}, Stages: map[string]*Load{}, Passes: map[string]*Histogram{}, backlog: map[string]int64{}}
}

// StageOf returns the name that the actors of a pool share: "mesh" for "mesh-3".
func StageOf(actor string) string {
	if last := len(actor) - 1; last > 0 && actor[last] >= '0' && actor[last] <= '9' {
		if dash := strings.LastIndexByte(actor, '-'); dash > 0 {
			return actor[:dash]
		}
	}
	return actor
}

func entry[K comparable, V any](m map[K]*V, key K) *V {
	v := m[key]
	if v == nil {
		v = new(V)
		m[key] = v
	}
	return v
}

// Add counts one record.
func (t *Tally) Add(r *Record) {
	took := r.End - r.Start
	switch r.Kind {
	case KindMessage, KindCrash:
		stage := StageOf(r.Track)
		load, traffic := entry(t.Stages, stage), entry(t.Routes, Route{StageOf(r.From), stage, r.Name})
		load.Busy, load.Messages, load.MaxDepth = load.Busy+took, load.Messages+1, max(load.MaxDepth, r.Value+1)
		if r.Kind == KindCrash {
			load.Crashes++
		}
		traffic.Chunks, t.chunks = traffic.Chunks+int64(r.Chunks), t.chunks+int64(r.Chunks)
		traffic.Wait.Add(r.Waited)
		traffic.Handling.Add(took)
	case KindDeadLetter:
		entry(t.Stages, StageOf(r.Track)).DeadLetters++
	case KindFrame:
		t.Frames.Add(took)
	case KindGPUFrame:
		t.GPUFrames.Add(took)
	case KindGPUPass:
		entry(t.Passes, r.Name).Add(took)
	case KindCounter:
		switch r.Track {
		case ChunkCounter:
			t.backlog[r.Name] += r.Value
		case RefusalCounter:
			t.refusals += r.Value
		}
	}
}

// Merge adds another tally to t.
func (t *Tally) Merge(other *Tally) {
	for route, from := range other.Routes {
		to := entry(t.Routes, route)
		to.Chunks += from.Chunks
		to.Wait.merge(&from.Wait)
		to.Handling.merge(&from.Handling)
	}
	for stage, from := range other.Stages {
		to := entry(t.Stages, stage)
		*to = Load{
			Busy: to.Busy + from.Busy, Messages: to.Messages + from.Messages, MaxDepth: max(to.MaxDepth, from.MaxDepth),
			Crashes: to.Crashes + from.Crashes, DeadLetters: to.DeadLetters + from.DeadLetters,
		}
	}
	for name, from := range other.Passes {
		entry(t.Passes, name).merge(from)
	}
	for state, sum := range other.backlog {
		t.backlog[state] += sum
	}
	t.Frames.merge(&other.Frames)
	t.GPUFrames.merge(&other.GPUFrames)
	t.chunks, t.refusals = t.chunks+other.chunks, t.refusals+other.refusals
}

// AddInHand counts the time that an actor has spent on a message that it has
// not finished, so that one that hangs shows as busy.
func (t *Tally) AddInHand(actor string, soFar time.Duration) {
	entry(t.Stages, StageOf(actor)).Busy += soFar
}
