package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/yonder/yonder/rhi"
)

// ChooseAdapter returns the adapter that a renderer with this Config.GPU tries first.
func ChooseAdapter(instance *rhi.Instance, gpu string) (rhi.Adapter, error) {
	adapters, err := instance.Adapters()
	if err != nil {
		return rhi.Adapter{}, err
	}
	at, err := findAdapter(adapters, gpu)
	return adapters[at], err
}

func findAdapter(adapters []rhi.Adapter, gpu string) (int, error) {
	gpu = strings.TrimSpace(gpu)
	// A larger number is part of a name, such as 4070.
	at, err := strconv.Atoi(gpu)
	if err != nil || at < 0 || at >= max(len(adapters), 10) {
		at = slices.IndexFunc(adapters, func(a rhi.Adapter) bool { return strings.Contains(strings.ToLower(a.Name), strings.ToLower(gpu)) })
	}
	if at >= 0 && at < len(adapters) {
		return at, adapters[at].Check()
	}
	unknown := &unknownGPUError{Got: gpu}
	for i, a := range adapters {
		unknown.Devices = append(unknown.Devices, fmt.Sprintf("%d (%s)", i, a.Name))
	}
	return 0, unknown
}

type unknownGPUError struct {
	Got     string   `json:"got"`
	Devices []string `json:"devices"`
}

func (e *unknownGPUError) Error() string { return fmt.Sprintf("there is no GPU %.80q", e.Got) }

// Problem describes the error for a user.
func (e *unknownGPUError) Problem() (code, expected, hint string, badInput bool) {
	return "unknown-gpu", "the index or part of the name of " + strings.Join(e.Devices, " or "), "correct the gpu setting, or leave it out to get the best", true
}

// gpuKey names a GPU from one listing to the next, which its ID does not.
type gpuKey struct {
	name string
	twin int // How many of the same name come before it.
}

// listedGPU is an adapter and its key.
type listedGPU struct {
	rhi.Adapter
	key gpuKey
}

func listGPUs(adapters []rhi.Adapter) []listedGPU {
	gpus, named := make([]listedGPU, len(adapters)), map[string]int{}
	for i, a := range adapters {
		gpus[i] = listedGPU{a, gpuKey{a.Name, named[a.Name]}}
		named[a.Name]++
	}
	return gpus
}

func (g listedGPU) software() bool { return g.Kind == rhi.AdapterSoftware }

// gpuRecord is what a renderer has learnt of the machine's GPUs.
type gpuRecord struct {
	preferred, current gpuKey
	// failedAttempts are counted since the last loss, and failedToPresent over the renderer's life.
	failedAttempts, failedToPresent map[gpuKey]int
	lastFailure                     error
}

// A GPU gives way to the next once this many attempts on it have failed.
const attemptsOnOneGPU = 2

func (g gpuRecord) clone() gpuRecord {
	g.failedAttempts, g.failedToPresent = maps.Clone(g.failedAttempts), maps.Clone(g.failedToPresent)
	return g
}

// ranked lists the usable GPUs, the preferred one first. There is at least one.
func (g gpuRecord) ranked(instance *rhi.Instance) ([]listedGPU, error) {
	adapters, err := instance.Adapters()
	if err != nil {
		return nil, err
	}
	gpus := slices.DeleteFunc(listGPUs(adapters), func(gpu listedGPU) bool { return gpu.Missing != 0 })
	slices.SortStableFunc(gpus, func(a, b listedGPU) int { return cmp.Compare(count(b.key == g.preferred), count(a.key == g.preferred)) })
	return gpus, adapters[0].Check()
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// choose returns the GPU for an attempt. returnTo, unless it is zero, has been seen to work again.
func (g gpuRecord) choose(instance *rhi.Instance, returnTo gpuKey, refuseSoftware bool) (listedGPU, error) {
	gpus, err := g.ranked(instance)
	if err != nil {
		return listedGPU{}, err
	}
	if refuseSoftware {
		if gpus = slices.DeleteFunc(gpus, listedGPU.software); len(gpus) == 0 {
			return listedGPU{}, rhi.NewError(rhi.CodeDeviceLost, g.current.name+" is not among the devices")
		}
	}
	faults := func(gpu listedGPU) int {
		return g.failedAttempts[gpu.key]/attemptsOnOneGPU + g.failedToPresent[gpu.key]*count(gpu.key != returnTo)
	}
	return slices.MinFunc(gpus, func(a, b listedGPU) int { return cmp.Compare(faults(a), faults(b)) }), nil
}

// start opens the first device. If a GPU cannot be opened, or joined to the window, the next is tried.
func (r *Renderer) start() error {
	adapters, err := r.config.Instance.Adapters()
	if err != nil {
		return err
	}
	at, err := findAdapter(adapters, r.config.GPU)
	if err != nil {
		return err
	}
	r.gpus = gpuRecord{preferred: listGPUs(adapters)[at].key, failedAttempts: map[gpuKey]int{}, failedToPresent: map[gpuKey]int{}}
	for range adapters {
		c := &candidate{config: r.config, generation: 1, faults: r.faults, view: r.lastView, gpus: r.gpus}
		err := c.run(c.steps(), func(progress) error { return nil })
		if err == nil {
			r.publish(c)
			r.noteMove(gpuKey{})
			return nil
		}
		_ = r.awaitJob(startJob(c.discard)) // The failure to build is the one to report.
		if c.phase != PhaseDevice && c.phase != PhaseSurface {
			return err
		}
		r.gpus.lastFailure = cmp.Or(r.gpus.lastFailure, err)
		r.gpus.failedAttempts[c.gpu.key] += attemptsOnOneGPU
		r.gpus.failedToPresent[c.gpu.key] += count(c.phase == PhaseSurface)
	}
	return r.gpus.lastFailure
}
