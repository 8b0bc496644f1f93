package trace

import (
	"slices"
	"strings"
	"time"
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
	// measured is the length of the sampled messages, and awake the part of it that was not spent asleep.
	measured, awake time.Duration
}

// Tally adds up records, whether they come from a Recorder or from a file.
type Tally struct {
	Routes            map[Route]*Traffic
	Stages            map[string]*Load
	Passes            map[string]*Histogram
	Frames, GPUFrames Histogram

	chunks   int64 // Mentions of a chunk, in any message.
	waits    [causeCount]sampled
	pace     sampled
	cores    coreTime
	refusals int64
}

// sampled adds up the samples of a counter that were above zero.
type sampled struct{ sum, samples int64 }

func (s *sampled) add(more sampled) { s.sum, s.samples = s.sum+more.sum, s.samples+more.samples }

// NewTally returns an empty tally.
func NewTally() *Tally {
	return &Tally{Routes: map[Route]*Traffic{}, Stages: map[string]*Load{}, Passes: map[string]*Histogram{}}
}

// StageOf returns the name that the actors of a pool share: "mesh" for "mesh-3", and "mesh@2" for "mesh-3@2".
func StageOf(actor string) string {
	name, viewer := splitViewer(actor)
	if last := len(name) - 1; last > 0 && name[last] >= '0' && name[last] <= '9' {
		if dash := strings.LastIndexByte(name, '-'); dash > 0 {
			return name[:dash] + viewer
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
		t.addCounter(r)
	}
}

func (t *Tally) addCounter(r *Record) {
	const largest = 1 << 40 // Keeps the sums of a damaged trace from overflowing.
	value := min(r.Value, largest)
	if value <= 0 {
		return
	}
	switch r.Track {
	case WaitCounter:
		if cause := slices.Index(causeNames[:], r.Name); cause >= 0 {
			t.waits[cause].add(sampled{value, 1})
		}
	case paceCounter:
		t.pace.add(sampled{value, 1})
	case RefusalCounter:
		t.refusals += value
	case measuredCounter:
		entry(t.Stages, StageOf(r.Name)).measured += time.Duration(value) * time.Microsecond
	case awakeCounter:
		entry(t.Stages, StageOf(r.Name)).awake += time.Duration(value) * time.Microsecond
	case coreCounter:
		switch spent := time.Duration(value) * time.Microsecond; r.Name {
		case coreRunning:
			t.cores.running += spent
		case coreWaiting:
			t.cores.waiting += spent
		case coreAvailable:
			t.cores.available += spent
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
			measured: to.measured + from.measured, awake: to.awake + from.awake,
		}
	}
	for name, from := range other.Passes {
		entry(t.Passes, name).merge(from)
	}
	for cause, from := range other.waits {
		t.waits[cause].add(from)
	}
	t.pace.add(other.pace)
	t.cores.add(other.cores)
	t.Frames.merge(&other.Frames)
	t.GPUFrames.merge(&other.GPUFrames)
	t.chunks, t.refusals = t.chunks+other.chunks, t.refusals+other.refusals
}

// AddInHand counts the time that an actor has spent on a message that it has
// not finished, so that one that hangs shows as busy.
func (t *Tally) AddInHand(actor string, soFar time.Duration) {
	entry(t.Stages, StageOf(actor)).Busy += soFar
}
