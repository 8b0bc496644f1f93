package render

import (
	"cmp"
	"fmt"
	"time"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
)

// Phase is one step of building a device's state.
type Phase string

// The phases, in order.
const (
	PhaseRelease   Phase = "release"   // The lost device is destroyed, which frees the window.
	PhaseAdapter   Phase = "adapter"   // A GPU is chosen.
	PhaseDevice    Phase = "device"    // It is opened.
	PhaseSurface   Phase = "surface"   // It is joined to the window.
	PhasePipelines Phase = "pipelines" // All that the lost device had are compiled.
	PhaseRoots     Phase = "roots"     // Each owner remakes its resources from CPU data.
	PhaseVerify    Phase = "verify"    // A frame is drawn, unseen, and waited for.
)

// The bounds are far above what a working driver needs.
var phases = map[Phase]struct {
	bound        time.Duration
	resourceKind string
}{
	PhaseRelease:   {20 * time.Second, "device"},
	PhaseAdapter:   {10 * time.Second, "adapter"},
	PhaseDevice:    {10 * time.Second, "device"},
	PhaseSurface:   {10 * time.Second, "surface"},
	PhasePipelines: {60 * time.Second, "pipeline"},
	PhaseRoots:     {60 * time.Second, "pipeline"},
	PhaseVerify:    {60 * time.Second, "submission"},
}

// PhaseTime is how long a phase took.
type PhaseTime struct {
	Phase     Phase   `json:"phase"`
	ElapsedMS float64 `json:"elapsed_ms"`
}

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

// candidate builds a deviceState apart from any other. Start-up and recovery
// both use one. It shares nothing that changes with its Renderer, so it can
// run on any goroutine.
type candidate struct {
	config     Config
	generation uint64
	faults     *faultPlan
	view       View // To verify with.
	gpus       gpuRecord
	// These come from a loss, and are zero at start-up.
	pipelines      []gpu.Declaration
	lost           rhi.Adapter
	returnTo       gpuKey
	refuseSoftware bool
	renew          bool // The instance is opened afresh, in case the GPU itself was lost.
	injectFailure  bool // An injected fault is to fail it.

	gpu   listedGPU
	state *deviceState
	progress
	times []PhaseTime
}

// progress is how far a candidate has come.
type progress struct {
	phase   Phase
	since   time.Time
	owner   string
	roots   []string
	receipt ScopeReceipt
}

type step struct {
	phase Phase
	run   func() error
}

func (c *candidate) steps() []step {
	return []step{
		{PhaseAdapter, c.chooseAdapter}, {PhaseDevice, c.openDevice}, {PhaseSurface, c.openSurface},
		{PhasePipelines, c.compilePipelines}, {PhaseRoots, c.rebuildRoots}, {PhaseVerify, c.verify},
	}
}

// run takes the steps in turn, for as long as they succeed and proceed allows.
func (c *candidate) run(steps []step, proceed func(progress) error) error {
	for _, s := range steps {
		c.phase, c.since, c.owner = s.phase, time.Now(), "device"
		c.countResources()
		err := proceed(c.progress)
		if err == nil {
			err = s.run()
		}
		if c.times = append(c.times, PhaseTime{s.phase, millisecondsSince(c.since)}); err != nil {
			return err
		}
	}
	return nil
}

func (c *candidate) chooseAdapter() (err error) {
	if c.renew {
		c.config.Instance.Renew()
	}
	if c.gpu, err = c.gpus.choose(c.config.Instance, c.returnTo, c.refuseSoftware); err != nil {
		return err
	}
	if c.gpu.software() && c.lost.Kind != rhi.AdapterSoftware {
		// A GPU's effects would take minutes, and the program is about to lower them.
		c.pipelines, c.view.SkipDraw = nil, true
	}
	if c.generation > 1 {
		return nil
	}
	return checkPicture(c.config.Width, c.config.Height, c.gpu.Adapter)
}

func (c *candidate) openDevice() error {
	device, err := c.config.Instance.NewDevice(c.faults.deviceDesc(c.gpu.Adapter, c.config.HangBound))
	if err == nil {
		c.state = &deviceState{device: device}
	}
	return err
}

func (c *candidate) openSurface() error {
	if !c.config.Instance.Windowed() {
		return nil
	}
	return c.state.device.OpenSurface()
}

func (c *candidate) compilePipelines() error {
	c.state.scope = gpu.NewScope(c.state.device, c.generation, stagingBytes(c.config.UploadBudgetBytes))
	c.state.scope.Declare(c.pipelines)
	return c.state.scope.Prepare()
}

func (c *candidate) rebuildRoots() error {
	for _, root := range roots {
		c.owner = root.owner
		if root.build(c.state, &c.config); c.state.scope.Err() != nil {
			return c.state.scope.Err()
		}
		c.roots = append(c.roots, root.owner)
	}
	c.owner = "device"
	return c.state.scope.Prepare()
}

// verify sends the roots' data to the device and, after a loss, draws the last
// view of the empty world, which also remakes the targets and the sky's lighting.
func (c *candidate) verify() error {
	if c.injectFailure {
		c.state.device.Lose()
	}
	_, err := c.state.frame(&c.config, &c.view)
	if err = cmp.Or(err, c.state.scope.Frame().Finish()); err == nil {
		c.state.forgetPicture()
		if c.state.windowed = c.config.Instance.Windowed(); c.state.windowed {
			c.state.scope.Frame().SetPatience(windowPatience)
		}
	}
	return err
}

func (c *candidate) countResources() {
	if c.state != nil && c.state.scope != nil {
		c.receipt.Created, c.receipt.Released = c.state.scope.Counts()
	}
}

// discard frees whatever has been built.
func (c *candidate) discard() error {
	if c.state == nil {
		return nil
	}
	defer c.countResources()
	return c.state.close()
}

// guarded turns an owner's panic into an error, so that a program which cannot draw can still save.
func guarded(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	return work()
}
