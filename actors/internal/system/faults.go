package system

import (
	"cmp"
	"fmt"
	"math"
	"sync/atomic"
	"time"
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

// Fault makes a stage misbehave, to show how the rest copes.
type Fault struct {
	Stage Stage
	// PanicAt, if it is not zero, makes the stage panic on its Nth message, counted from 1.
	PanicAt int64
	// Inside makes that panic come inside the handler, once it has done all that it can do again, and not before it.
	Inside bool
	// Delay holds up each of the stage's messages, by a minute at most.
	Delay time.Duration
}

// CheckFaults refuses a fault that is out of range.
func CheckFaults(faults []Fault) error {
	for _, f := range faults {
		if err := cmp.Or(
			CheckRange("a fault's stage", int64(f.Stage), int64(StageGenerate), int64(StageUpload)),
			CheckRange("a fault's message", f.PanicAt, 0, math.MaxInt64),
			CheckRange("a fault's delay in milliseconds", f.Delay.Milliseconds(), 0, mostDelay.Milliseconds()),
		); err != nil {
			return err
		}
	}
	return nil
}

// faultPlan counts each stage's messages across all of its actors.
type faultPlan struct {
	faults   []Fault
	messages [stageLimit]atomic.Int64
}

// apply runs before a message is handled. A delay ends early at shutdown.
// It returns the panic that is due inside the handler, if any.
func (p *faultPlan) apply(stage Stage, closing <-chan struct{}) (inside string) {
	if stage == 0 || len(p.faults) == 0 {
		return ""
	}
	n := p.messages[stage].Add(1)
	for _, f := range p.faults {
		if f.Stage != stage {
			continue
		}
		if f.Delay > 0 {
			select {
			case <-time.After(f.Delay):
			case <-closing:
			}
		}
		if f.PanicAt == n && f.Inside {
			inside = fmt.Sprintf("injected fault panic-in-%v@%d", stage, n)
		} else if f.PanicAt == n {
			panic(fmt.Sprintf("injected fault panic-%v@%d", stage, n))
		}
	}
	return inside
}
