package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/render"
)

const (
	maxFaultCount   = 1_000_000_000
	maxFaultDelayMS = 60_000
)

var faultKinds = []string{
	"device-lost", "out-of-memory", "surface-lost", "recover", "hang", "disk-full",
	"panic-generate", "panic-mesh", "panic-cache", "panic-upload",
	"panic-in-generate", "panic-in-mesh", "panic-in-cache", "panic-in-upload",
	"slow-generate", "slow-mesh", "slow-cache", "slow-upload",
}

// Faults holds each --fault KIND@N: for a kind, its values of N in the order given.
// N counts operations from 1, or milliseconds for the slow kinds.
type Faults map[string][]int

// with returns the faults with one more, which is written KIND@N.
func (f *Faults) with(text string) (Faults, error) {
	kind, digits, _ := strings.Cut(strings.ToLower(text), "@")
	if !slices.Contains(faultKinds, kind) {
		return nil, problem.BadFlag("--fault", text, "KIND@N, where KIND is one of "+strings.Join(faultKinds, ", "), "try --fault device-lost@10")
	}
	most, unit := maxFaultCount, "a count"
	if strings.HasPrefix(kind, "slow-") {
		most, unit = maxFaultDelayMS, "milliseconds"
	}
	n, err := strconv.Atoi(digits)
	if err != nil || n < 1 || n > most {
		return nil, problem.BadFlag("--fault", text, fmt.Sprintf("%s@N, where N is %s from 1 to %d", kind, unit, most), "try --fault "+kind+"@10")
	}
	if *f == nil {
		*f = Faults{}
	}
	(*f)[kind] = append((*f)[kind], n)
	return *f, nil
}

// OfActors returns the faults that the actors inject.
func (f Faults) OfActors() (faults []actors.Fault) {
	for _, stage := range []actors.Stage{actors.StageGenerate, actors.StageMesh, actors.StageCache, actors.StageUpload} {
		for _, n := range f["panic-"+stage.String()] {
			faults = append(faults, actors.Fault{Stage: stage, PanicAt: int64(n)})
		}
		for _, n := range f["panic-in-"+stage.String()] {
			faults = append(faults, actors.Fault{Stage: stage, PanicAt: int64(n), Inside: true})
		}
		for _, n := range f["slow-"+stage.String()] {
			faults = append(faults, actors.Fault{Stage: stage, Delay: time.Duration(n) * time.Millisecond})
		}
	}
	return faults
}

// OfRenderer returns the faults that the renderer injects.
func (f Faults) OfRenderer() render.Faults {
	return render.Faults{DeviceLost: f["device-lost"], OutOfMemory: f["out-of-memory"], SurfaceLost: f["surface-lost"], Recover: f["recover"], Hang: f["hang"]}
}

// OfDisk returns the commits that find the disk full.
func (f Faults) OfDisk() []int { return f["disk-full"] }
