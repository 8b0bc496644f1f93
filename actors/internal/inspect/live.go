package inspect

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/world"
)

const (
	// Rates and percentiles cover the last few periods, the open one included.
	period      = time.Second
	periodCount = 4
	chartFrames = 240
	tailLength  = 100
)

// live keeps the figures up to date as events are recorded.
type live struct {
	recorder *trace.Recorder

	mu           sync.Mutex
	reader       *trace.Reader
	periods      []tallySince // Oldest first.
	earlier      *trace.Tally // All that came before them.
	notes        []trace.Note
	frames, gpus []float64
}

type tallySince struct {
	*trace.Tally
	since time.Duration
}

func newLive(recorder *trace.Recorder) *live {
	return &live{
		recorder: recorder, reader: recorder.NewReader(), earlier: trace.NewTally(),
		periods: []tallySince{{trace.NewTally(), recorder.Now()}},
	}
}

func lastFrames(times []float64, r *trace.Record) []float64 {
	return append(times[max(len(times)+1-chartFrames, 0):], trace.Millis(r.End-r.Start))
}

func (l *live) catchUp() {
	l.mu.Lock()
	defer l.mu.Unlock()
	open := l.periods[len(l.periods)-1]
	l.reader.Drain(func(records []trace.Record) {
		for i := range records {
			r := &records[i]
			open.Add(r)
			switch l.notes = trace.AddNote(l.notes, r); r.Kind {
			case trace.KindFrame:
				l.frames = lastFrames(l.frames, r)
			case trace.KindGPUFrame:
				l.gpus = lastFrames(l.gpus, r)
			}
		}
	})
	if now := l.recorder.Now(); now-open.since >= period {
		if l.periods = append(l.periods, tallySince{trace.NewTally(), now}); len(l.periods) > periodCount {
			l.earlier.Merge(l.periods[0].Tally)
			l.periods = l.periods[1:]
		}
	}
}

// sum adds up the recent periods, and with all set everything before them too.
func (l *live) sum(all bool) (sum *trace.Tally, span time.Duration) {
	l.catchUp()
	l.mu.Lock()
	defer l.mu.Unlock()
	sum = trace.NewTally()
	if all {
		sum.Merge(l.earlier)
	}
	for _, p := range l.periods {
		sum.Merge(p.Tally)
	}
	return sum, l.recorder.Now() - l.periods[0].since
}

// state is what the page shows, apart from the map and the tail.
type state struct {
	Snapshot
	Report        trace.Report `json:"report"`
	Seconds       float64      `json:"seconds"`
	Notes         []trace.Note `json:"notes"`
	FrameMS       []float64    `json:"frame_ms"`
	GPUMS         []float64    `json:"gpu_ms"`
	DroppedEvents int64        `json:"dropped_events"`
}

func (l *live) state(now Snapshot) state {
	recent, span := l.sum(false)
	var names []string
	for _, actor := range now.Actors {
		names = append(names, actor.Name)
		recent.AddInHand(actor.Name, min(actor.InHand, span))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return state{
		Snapshot: now, Report: recent.Report(names, span), Seconds: l.recorder.Now().Seconds(), DroppedEvents: l.reader.Dropped,
		Notes: slices.Clone(l.notes), FrameMS: slices.Clone(l.frames), GPUMS: slices.Clone(l.gpus),
	}
}

// filter picks messages for the tail. An empty field picks all.
type filter struct {
	actor, messageType string
	chunk              *world.ChunkKey
}

func (f *filter) picks(r *trace.Record) bool {
	named := func(actor string) bool { return actor == f.actor || trace.StageOf(actor) == f.actor }
	return (r.Kind <= trace.KindDeadLetter || r.Kind == trace.KindFrame && f.chunk != nil) &&
		(f.actor == "" || named(r.Track) || named(r.From)) &&
		(f.messageType == "" || strings.EqualFold(r.Name, f.messageType)) &&
		(f.chunk == nil || slices.Contains(r.Keys, *f.chunk))
}

// tailLine is one message of the tail.
type tailLine struct {
	Seconds    float64 `json:"seconds"`
	Kind       string  `json:"kind"`
	From       string  `json:"from"`
	To         string  `json:"to"`
	Type       string  `json:"type"`
	Chunk      string  `json:"chunk"`
	Chunks     int     `json:"chunks"`
	WaitMS     float64 `json:"wait_ms"`
	HandlingMS float64 `json:"handling_ms"`
}

// tail returns the latest messages that the recorder holds and the filter picks, newest first.
func (l *live) tail(f filter) []tailLine {
	lines := []tailLine{}
	l.recorder.Backward(func(r *trace.Record) bool {
		if !f.picks(r) {
			return true
		}
		line := tailLine{
			Seconds: r.Start.Seconds(), Kind: r.Kind.String(), From: r.From, To: r.Track, Type: r.Name, Chunks: r.Chunks,
			WaitMS: trace.Millis(r.Waited), HandlingMS: trace.Millis(r.End - r.Start),
		}
		if f.chunk != nil {
			line.Chunk = f.chunk.String()
		} else if len(r.Keys) > 0 {
			line.Chunk = r.Keys[0].String()
		}
		lines = append(lines, line)
		return len(lines) < tailLength
	})
	return lines
}
