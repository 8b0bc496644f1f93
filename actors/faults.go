package actors

import (
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors/internal/system"
)

// Stage is a part of the pipeline that faults can be injected into.
type Stage uint8

// The stages. The zero value is none of them.
const (
	StageGenerate = Stage(system.StageGenerate)
	StageMesh     = Stage(system.StageMesh)
	StageCache    = Stage(system.StageCache)
	StageUpload   = Stage(system.StageUpload)
)

func (s Stage) String() string { return system.Stage(s).String() }

// Fault makes some actors misbehave, to show how the rest copes.
type Fault struct {
	Stage Stage
	// PanicAt, if it is not zero, makes the stage panic on its Nth message, counted from 1.
	PanicAt int64
	// Delay holds up each of the stage's messages, by a minute at most.
	Delay time.Duration
	// Inside makes the panic come inside the handler, once it has done all that it can do again, and not before it.
	Inside bool
	// Actor, in place of Stage, names any actor or pool as the inspector does: "coordinator", "reader", "mesh-0" or "render@2".
	Actor string
	// LeakAt, if it is not zero, makes the upload stage keep the Nth credit that it should give back.
	LeakAt int64
	// Fired, if it is set, is made true once the fault has happened.
	Fired *atomic.Bool
}

func innerFaults(faults []Fault) (inner []system.Fault) {
	for _, f := range faults {
		inner = append(inner, system.Fault{
			Stage: system.Stage(f.Stage), PanicAt: f.PanicAt, Delay: f.Delay, Inside: f.Inside, Actor: f.Actor, LeakAt: f.LeakAt, Fired: f.Fired,
		})
	}
	return inner
}
