package observe

import (
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/render"
)

// WatchRecovery passes the renderer's news to the observer as well as to the caller.
func (o *Observer) WatchRecovery(config *render.Config) {
	if o == nil {
		return
	}
	callers := config.OnRecovery
	config.OnRecovery = func(event render.RecoveryEvent) {
		if o.noteRecovery(&event); callers != nil {
			callers(event)
		}
	}
}

func (o *Observer) noteRecovery(event *render.RecoveryEvent) {
	const track = "recovery"
	r := o.recorder
	end := r.Now()
	for i := len(event.Phases) - 1; i >= 0; i-- {
		start := end - time.Duration(event.Phases[i].ElapsedMS*float64(time.Millisecond))
		r.Add(trace.Event{
			Timing: trace.Timing{Kind: trace.KindSpan, Start: start, End: end}, Track: r.Name(track), Name: r.Name(string(event.Phases[i].Phase)),
		}, nil)
		end = start
	}
	if event.Kind == render.EventLost {
		o.noteFailure(track, "device-lost", event.String())
	} else {
		r.Note(track, string(event.Kind), event.String())
	}
}
