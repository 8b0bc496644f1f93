package actors

import (
	"fmt"
	"strconv"
	"strings"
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
	// Delay holds up each of the stage's messages.
	Delay time.Duration
}

// ParseFault reads panic-STAGE@N or slow-STAGE@MS. ok is false for any other kind of fault.
func ParseFault(text string) (fault Fault, ok bool, err error) {
	kind, number, _ := strings.Cut(text, "@")
	for stage := StageGenerate; stage < stageLimit; stage++ {
		n, parseErr := strconv.ParseInt(number, 10, 64)
		switch kind {
		case "panic-" + stage.String():
			if parseErr != nil || n < 1 {
				return fault, true, badSetting("fault", text, kind+"@N, with N from 1 up")
			}
			return Fault{Stage: stage, PanicAt: n}, true, nil
		case "slow-" + stage.String():
			if parseErr != nil || n < 1 || n > mostDelay.Milliseconds() {
				return fault, true, badSetting("fault", text, fmt.Sprintf("%s@MS, with MS from 1 to %d", kind, mostDelay.Milliseconds()))
			}
			return Fault{Stage: stage, Delay: time.Duration(n) * time.Millisecond}, true, nil
		}
	}
	return fault, false, nil
}

// faultPlan counts each stage's messages across all of its actors.
type faultPlan struct {
	faults   []Fault
	messages [stageLimit]atomic.Int64
}

func newFaultPlan(faults []Fault) *faultPlan { return &faultPlan{faults: faults} }

// apply runs before a message is handled. A delay ends early at shutdown.
func (p *faultPlan) apply(stage Stage, closing <-chan struct{}) {
	if stage == 0 || len(p.faults) == 0 {
		return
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
		if f.PanicAt == n {
			panic(fmt.Sprintf("injected fault panic-%v@%d", stage, n))
		}
	}
}
