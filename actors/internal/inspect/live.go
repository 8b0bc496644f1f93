package inspect

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/render"
)

const (
	// Rates and percentiles cover the last few periods, the open one included.
	period      = time.Second
	periodCount = 4
	chartFrames = 240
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
	mailboxes    mailboxes
	types        map[string]bool // Of every message so far.
}

type tallySince struct {
	*trace.Tally
	since time.Duration
}

func newLive(recorder *trace.Recorder) *live {
	return &live{
		recorder: recorder, reader: recorder.NewReader(), earlier: trace.NewTally(), mailboxes: mailboxes{}, types: map[string]bool{},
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
			case trace.KindMessage, trace.KindCrash:
				l.mailboxes.addMessage(r)
				l.types[r.Name] = true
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

// sampleDepths sees the mail of an actor that takes none, of which no event would tell.
func (l *live) sampleDepths(actors []Actor) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.mailboxes.addDepths(actors, l.recorder.Now())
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
	// Events counts those that the figures cover. As "before", it makes the tail show the same moment.
	Events    uint64                   `json:"events"`
	Mailboxes map[string]mailboxReport `json:"mailboxes"`
	// StepSeconds is the time that each point of a mailbox's depths covers.
	StepSeconds float64  `json:"step_seconds"`
	Types       []string `json:"types"`
}

func (l *live) state(now Snapshot) state {
	recent, span := l.sum(false)
	var names []string
	for _, actor := range now.Actors {
		names = append(names, actor.Name)
		recent.AddInHand(actor.Name, min(actor.InHand, span))
	}
	report := recent.Report(names, span)
	if device := now.Recovery.State; device == render.StateLost || device == render.StateRecovering {
		// The window still holds what chunks waited for before the loss.
		report.Bottleneck = trace.DeviceLost("The GPU is lost, and nothing can be uploaded or drawn until it is back.")
	}
	l.sampleDepths(now.Actors)
	l.mu.Lock()
	defer l.mu.Unlock()
	at := l.recorder.Now()
	return state{
		Snapshot: now, Report: report, Seconds: at.Seconds(), DroppedEvents: l.reader.Dropped, Events: l.reader.Next(),
		Notes: slices.Clone(l.notes), FrameMS: slices.Clone(l.frames), GPUMS: slices.Clone(l.gpus),
		Mailboxes: l.mailboxes.report(now.Actors, at), StepSeconds: depthStep.Seconds(), Types: slices.Sorted(maps.Keys(l.types)),
	}
}
