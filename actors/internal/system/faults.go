package system

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
)

// Stage is a part of the pipeline that faults can be injected into.
type Stage uint8

// The stages. The zero value is none of them.
const (
	StageGenerate Stage = iota + 1
	StageMesh
	StageCache
	StageUpload

	stageLimit = iota + 1
)

func (s Stage) String() string {
	return [stageLimit]string{"", "generate", "mesh", "cache", "upload"}[s]
}

const mostDelay = time.Minute

// Fault makes some actors misbehave. The package actors explains its fields.
type Fault struct {
	Stage           Stage
	Actor           string
	PanicAt, LeakAt int64
	Inside          bool
	Delay           time.Duration
	Fired           *atomic.Bool
}

// CheckFaults refuses a fault that is out of range.
func CheckFaults(faults []Fault) error {
	for _, f := range faults {
		least, most := StageGenerate, StageUpload
		if f.Actor != "" {
			least, most = 0, 0
		}
		if err := cmp.Or(
			CheckRange("a fault's stage", int64(f.Stage), int64(least), int64(most)),
			CheckRange("a fault's message", min(f.PanicAt, f.LeakAt), 0, math.MaxInt64),
			CheckRange("a fault's delay in milliseconds", f.Delay.Milliseconds(), 0, mostDelay.Milliseconds()),
		); err != nil {
			return err
		}
	}
	return nil
}

// armedFault counts its messages and credits across all the actors that it reaches.
type armedFault struct {
	Fault
	messages, credits atomic.Int64
}

func arm(faults []Fault) (armed []*armedFault) {
	for _, f := range faults {
		f.Fired = cmp.Or(f.Fired, new(atomic.Bool))
		armed = append(armed, &armedFault{Fault: f})
	}
	return armed
}

// faultsOf returns those that reach an actor. A name with no viewer's number reaches every viewer's.
func (s *System) faultsOf(spec *Spec) (faults []*armedFault) {
	name, _, _ := strings.Cut(spec.Name, "@")
	for _, f := range s.faults {
		switch f.Actor {
		case "":
			if f.Stage == spec.Stage {
				faults = append(faults, f)
			}
		case spec.Name, name, trace.StageOf(spec.Name), trace.StageOf(name):
			faults = append(faults, f)
		}
	}
	return faults
}

// applyFaults runs before a message is handled. A delay ends early at shutdown.
func (a *Address) applyFaults() {
	var before string
	a.panicInside = ""
	for _, f := range a.faults {
		if f.Delay > 0 {
			f.Fired.Store(true)
			select {
			case <-time.After(f.Delay):
			case <-a.group.closing:
			}
		}
		if f.messages.Add(1) != f.PanicAt {
			continue
		}
		f.Fired.Store(true)
		if target := cmp.Or(f.Actor, f.Stage.String()); f.Inside {
			a.panicInside = fmt.Sprintf("injected fault panic-in-%s@%d", target, f.PanicAt)
		} else {
			before = fmt.Sprintf("injected fault panic-%s@%d", target, f.PanicAt)
		}
	}
	if before != "" {
		panic(before)
	}
}

// LeaksCredit reports whether a fault makes the actor keep the credit that it is about to give back.
func (a *Address) LeaksCredit() (leaks bool) {
	for _, f := range a.faults {
		if f.credits.Add(1) == f.LeakAt {
			f.Fired.Store(true)
			leaks = true
		}
	}
	return leaks
}
