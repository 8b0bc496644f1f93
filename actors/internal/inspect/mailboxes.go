package inspect

import (
	"maps"
	"slices"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
)

const (
	// A mailbox's chart has a point for each step: the deepest that it was in that time.
	depthStep  = 250 * time.Millisecond
	depthSteps = 120
	// busySteps is about as long as the window of the other figures.
	busySteps = 14
)

// mailboxes holds each actor's recent past. A mailbox fills and empties
// between any two looks at it, so its peaks come from the messages themselves.
type mailboxes map[string]*mailboxHistory

type mailboxHistory [depthSteps]mailboxStep

type mailboxStep struct {
	number int64 // Of the step that this slot holds now.
	depth  int
	busy   time.Duration
}

func (m mailboxes) step(actor string, number int64) *mailboxStep {
	if m[actor] == nil {
		m[actor] = new(mailboxHistory)
	}
	slot := &m[actor][(number%depthSteps+depthSteps)%depthSteps]
	if slot.number < number {
		*slot = mailboxStep{number: number}
	} else if slot.number > number {
		return &mailboxStep{} // It is older than the chart.
	}
	return slot
}

func stepAt(at time.Duration) int64 { return int64(at / depthStep) }

func (m mailboxes) addMessage(r *trace.Record) {
	first, last := stepAt(r.Start), stepAt(r.End)
	taken := m.step(r.Track, first)
	taken.depth = max(taken.depth, int(r.Value)+1)
	for number := max(first, last-busySteps); number <= last; number++ {
		from := time.Duration(number) * depthStep
		m.step(r.Track, number).busy += min(r.End, from+depthStep) - max(r.Start, from)
	}
}

// addDepths notes how deep each mailbox is now, and forgets the actors that have stopped.
func (m mailboxes) addDepths(actors []Actor, now time.Duration) {
	running := make(map[string]bool, len(actors))
	for _, a := range actors {
		step := m.step(a.Name, stepAt(now))
		step.depth, running[a.Name] = max(step.depth, a.Depth), true
	}
	maps.DeleteFunc(m, func(actor string, _ *mailboxHistory) bool { return !running[actor] })
}

// mailboxReport is one actor's recent past.
type mailboxReport struct {
	Depths []int   `json:"depths"` // Oldest first.
	Peak   int     `json:"peak"`   // Of those.
	Busy   float64 `json:"busy"`
}

func (m mailboxes) report(actors []Actor, now time.Duration) map[string]mailboxReport {
	reports := make(map[string]mailboxReport, len(actors))
	last := stepAt(now)
	firstBusy := max(last-busySteps+1, 0)
	span := max(now-time.Duration(firstBusy)*depthStep, time.Microsecond)
	for _, a := range actors {
		depths, busy := make([]int, depthSteps), a.InHand
		for i := range depths {
			number := last - depthSteps + 1 + int64(i)
			step := m.step(a.Name, number)
			if depths[i] = step.depth; number >= firstBusy {
				busy += step.busy
			}
		}
		reports[a.Name] = mailboxReport{depths, slices.Max(depths), min(busy.Seconds()/span.Seconds(), 1)}
	}
	return reports
}
