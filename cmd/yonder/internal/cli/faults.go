package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world/save"
)

const (
	maxFaultCount   = 1_000_000_000
	maxFaultDelayMS = 60_000
)

// faultTargets is every actor and pool. The first four are stages, each of which takes in all the actors that do its kind of work.
var faultTargets = []string{
	"generate", "mesh", "cache", "upload", "streamer", "coordinator", "render", "client", "questions", "watcher",
	"editor", "writer", "reader", "index-reader", "map-reader", "cache-writer", "importer", "import", "import-writer",
}

var (
	plainFaults = []string{"device-lost", "out-of-memory", "surface-lost", "recover", "hang", "disk-full", "leak-credit"}
	// actorFaults each come before a target. One that begins with another comes first.
	actorFaults = []string{"panic-in-", "panic-", "slow-"}
)

// fault is one --fault KIND@N. N counts operations from 1, or milliseconds for the slow kinds.
type fault struct {
	kind, target string
	n            int
	fired        *atomic.Bool
}

// Faults holds each --fault, and learns which of them happen.
type Faults struct {
	list  []fault
	saves []*save.Save // Those that disk-full was given to.
}

// with returns the faults with one more, which is written KIND@N.
func (f *Faults) with(text string) (Faults, error) {
	name, digits, _ := strings.Cut(strings.ToLower(text), "@")
	added := fault{kind: name, fired: new(atomic.Bool)}
	if i := slices.IndexFunc(actorFaults, func(kind string) bool { return strings.HasPrefix(name, kind) }); i >= 0 {
		added.kind, added.target = actorFaults[i], name[len(actorFaults[i]):]
	}
	if !slices.Contains(plainFaults, name) && !slices.Contains(faultTargets, added.target) {
		expected := fmt.Sprintf("KIND@N, where KIND is one of %s, or else panic-, panic-in- or slow- and one of %s",
			strings.Join(plainFaults, ", "), strings.Join(faultTargets, ", "))
		return *f, problem.BadFlag("--fault", text, expected, "try --fault device-lost@10 or --fault slow-mesh@20")
	}
	most, unit := maxFaultCount, "a count"
	if added.kind == "slow-" {
		most, unit = maxFaultDelayMS, "milliseconds"
	}
	var err error
	if added.n, err = strconv.Atoi(digits); err != nil || added.n < 1 || added.n > most {
		return *f, problem.BadFlag("--fault", text, fmt.Sprintf("%s@N, where N is %s from 1 to %d", name, unit, most), "try --fault "+name+"@10")
	}
	return Faults{list: append(f.list, added)}, nil
}

// OfActors returns the faults that the actors inject.
func (f *Faults) OfActors() (faults []actors.Fault) {
	stages := map[string]actors.Stage{"generate": actors.StageGenerate, "mesh": actors.StageMesh, "cache": actors.StageCache, "upload": actors.StageUpload}
	for _, given := range f.list {
		made := actors.Fault{Stage: stages[given.target], Fired: given.fired}
		if made.Stage == 0 {
			made.Actor = given.target
		}
		switch given.kind {
		case "panic-", "panic-in-":
			made.PanicAt, made.Inside = int64(given.n), given.kind == "panic-in-"
		case "slow-":
			made.Delay = time.Duration(given.n) * time.Millisecond
		case "leak-credit":
			made.Stage, made.LeakAt = actors.StageUpload, int64(given.n)
		default:
			continue
		}
		faults = append(faults, made)
	}
	return faults
}

func (f *Faults) numbers(kind string) (numbers []int) {
	for _, given := range f.list {
		if given.kind == kind {
			numbers = append(numbers, given.n)
		}
	}
	return numbers
}

// OfRenderer returns the faults that the renderer injects.
func (f *Faults) OfRenderer() render.Faults {
	return render.Faults{
		DeviceLost: f.numbers("device-lost"), OutOfMemory: f.numbers("out-of-memory"), SurfaceLost: f.numbers("surface-lost"),
		Recover: f.numbers("recover"), Hang: f.numbers("hang"), OnFire: f.noteFired,
	}
}

func (f *Faults) noteFired(kind string, n int) {
	for _, given := range f.list {
		if given.kind == kind && given.n == n {
			given.fired.Store(true)
		}
	}
}

// OfDisk returns the commits that find the disk full.
func (f *Faults) OfDisk() []int { return f.numbers("disk-full") }

// FailCommits gives a save the faults of the disk.
func (f *Faults) FailCommits(s *save.Save) {
	if numbers := f.OfDisk(); numbers != nil {
		s.FailCommits(numbers)
		f.saves = append(f.saves, s)
	}
}

// Unfired lists the faults that have not happened, as they were typed. Call it once the saves are at rest.
func (f *Faults) Unfired() (unfired []string) {
	for _, given := range f.list {
		reached := func(s *save.Save) bool { return given.kind == "disk-full" && s.Commits() >= given.n }
		if !given.fired.Load() && !slices.ContainsFunc(f.saves, reached) {
			unfired = append(unfired, fmt.Sprintf("%s%s@%d", given.kind, given.target, given.n))
		}
	}
	return unfired
}
