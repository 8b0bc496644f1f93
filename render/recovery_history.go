package render

import (
	"fmt"
	"slices"
	"time"
)

// EventKind is the closed set of things that recovery records.
type EventKind string

// The kinds of event.
const (
	EventLost      EventKind = "lost"
	EventFailed    EventKind = "failed" // An attempt failed.
	EventRecovered EventKind = "recovered"
	EventStale     EventKind = "stale"   // A loss was reported of a device that had already gone.
	EventSurface   EventKind = "surface" // The window's surface was lost and replaced, on the same device.
	EventMoved     EventKind = "moved"   // Another GPU draws in place of the preferred one.
)

// RecoveryEvent is one entry of a renderer's history.
type RecoveryEvent struct {
	Kind       EventKind `json:"kind"`
	At         time.Time `json:"at"` // When it ended.
	Generation uint64    `json:"generation"`
	// ElapsedMS is the length of a failed attempt, or the time from a loss to its recovery.
	ElapsedMS       float64     `json:"elapsed_ms,omitempty"`
	Phases          []PhaseTime `json:"phases,omitempty"` // Of the attempt, which they end.
	Adapter         string      `json:"adapter,omitempty"`
	Cause           string      `json:"cause,omitempty"`
	CleanupFailures []string    `json:"cleanup_failures,omitempty"`
}

// String is a line for a log.
func (e RecoveryEvent) String() string {
	switch e.Kind {
	case EventMoved:
		return fmt.Sprintf("%s, so %s does", e.Cause, e.Adapter)
	case EventLost:
		if e.Adapter != "" {
			return e.Cause + ", so drawing moves back to it"
		}
		return "the GPU was lost, and is being recovered: " + e.Cause
	case EventFailed:
		return e.Cause
	case EventRecovered:
		return fmt.Sprintf("the GPU is back after %.0f ms: %s, generation %d", e.ElapsedMS, e.Adapter, e.Generation)
	case EventStale:
		return fmt.Sprintf("a late loss of GPU generation %d was ignored", e.Generation)
	}
	return "the window's surface was lost and has been replaced"
}

// RecoveryFailure is a failed attempt's error, in the form that errors take in JSON.
type RecoveryFailure struct {
	Code     RecoveryCode   `json:"code"`
	Expected string         `json:"expected"`
	Hint     string         `json:"hint"`
	Detail   RecoveryDetail `json:"detail"`
}

// RecoveryState says whether a renderer has a device.
type RecoveryState string

// The states.
const (
	StateHealthy    RecoveryState = "healthy"
	StateLost       RecoveryState = "lost" // No attempt is running.
	StateRecovering RecoveryState = "recovering"
	StateClosed     RecoveryState = "closed"
)

// RecoveryReport is a renderer's state and history. Its lists hold the last 64 entries.
type RecoveryReport struct {
	State           RecoveryState     `json:"state"`
	Phase           Phase             `json:"phase,omitempty"` // Of the running attempt.
	Generation      uint64            `json:"generation"`
	Losses          int               `json:"losses"`
	Recovered       int               `json:"recovered"`
	StaleLossEvents int               `json:"stale_loss_events"`
	SurfaceLosses   int               `json:"surface_losses"`
	MaxMS           float64           `json:"max_ms"` // The longest time from a loss to a new device.
	Failures        []RecoveryFailure `json:"failures"`
	History         []RecoveryEvent   `json:"history"`
}

const historyLength = 64

// Recovery returns the state and history. It allocates nothing, and what it
// returns never changes, so it may be handed to another goroutine.
func (r *Renderer) Recovery() RecoveryReport {
	report := r.recovery
	report.Generation = r.generation
	switch {
	case r.active != nil:
		report.State = StateHealthy
	case r.loss == nil:
		report.State = StateClosed
	case r.loss.running == nil:
		report.State = StateLost
	default:
		report.State, report.Phase = StateRecovering, r.loss.running.progress.Load().phase
	}
	return report
}

// remember returns a new list, since earlier reports share the old one.
func remember[T any](list []T, entry T) []T {
	return append(slices.Clip(list[max(len(list)+1-historyLength, 0):]), entry)
}

func (r *Renderer) note(event RecoveryEvent) {
	event.At = time.Now()
	report := &r.recovery
	switch event.Kind {
	case EventLost:
		report.Losses++
	case EventRecovered:
		report.Recovered++
		report.MaxMS = max(report.MaxMS, event.ElapsedMS)
	case EventStale:
		report.StaleLossEvents++
	case EventSurface:
		report.SurfaceLosses++
	}
	report.History = remember(report.History, event)
	if r.config.OnRecovery != nil {
		r.config.OnRecovery(event)
	}
}

func (r *Renderer) noteFailure(e *RecoveryError, times []PhaseTime) error {
	r.recovery.Failures = remember(r.recovery.Failures, RecoveryFailure{e.Code, e.Expected, e.Hint, e.Detail})
	r.note(RecoveryEvent{
		Kind: EventFailed, Generation: e.Detail.CandidateGeneration, ElapsedMS: e.Detail.ElapsedMS, Phases: times,
		Cause: e.Error(), CleanupFailures: e.Detail.CleanupFailures,
	})
	return e
}
