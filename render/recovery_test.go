package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/vulkan"
)

// The run starts up, draws, resizes, loses its surface and its device, recovers
// and takes pictures, so a fault at each call in turn also falls inside every
// phase of a recovery.
func TestAFaultAtEveryCallInTurnSoak(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	effects := LowEffects()
	if os.Getenv("YONDER_SOAK") == "1" {
		effects = HighEffects()
	}
	for _, code := range []rhi.Code{rhi.CodeDeviceLost, rhi.CodeOutOfMemory} {
		for n, fired := int64(1), true; fired && !t.Failed(); n++ {
			var calls atomic.Int64
			t.Run(fmt.Sprintf("%s@%d", code, n), func(t *testing.T) {
				surviveRun(t, Config{Settings: Settings{Effects: effects, Culling: CullingGPU}, Faults: Faults{
					DeviceLost: []int{4}, SurfaceLost: []int{2},
					anyCall: func(rhi.Call) rhi.Code {
						if calls.Add(1) == n {
							return code
						}
						return ""
					},
				}})
			})
			fired = calls.Load() >= n
		}
	}
}

func surviveRun(t *testing.T, config Config) {
	config.Instance = nullWindow(t, nil)
	defer expectNothingLeft(t, config.Instance)
	r, err := New(smallConfig(config))
	if endsDevice(rhi.CodeOf(err)) {
		return // Start-up makes one attempt.
	}
	gputest.Must(t, err)
	s := &survivor{T: t, Renderer: r, retrier: Retrier{Policy: RetryPolicy{FirstDelay: time.Microsecond}}}
	gputest.Must(t, s.step())
	gputest.Must(t, s.Resize(40, 30))
	if picture := s.picture(); picture.Rect.Dx() != 40 {
		t.Errorf("the picture is %v", picture.Rect)
	}
	if report := s.Recovery(); report.Losses == 0 || report.Recovered != report.Losses || report.Generation != uint64(1+report.Losses) {
		t.Errorf("the run ended with %+v", report)
	}
	gputest.Must(t, s.Close())
}

func TestAFailureInEachPhaseIsDescribedAndDiscardedWhole(t *testing.T) {
	allRoots := []string{"terrain", "shading", "overlay", "materials"}
	for _, c := range []struct {
		phase       Phase
		call        rhi.Call
		owner, kind string
		roots       []string
	}{
		{PhaseAdapter, "", "device", "adapter", nil},
		{PhaseDevice, rhi.CallNewDevice, "device", "device", nil},
		{PhaseSurface, rhi.CallOpenSurface, "device", "surface", nil},
		{PhasePipelines, rhi.CallNewPipeline, "device", "pipeline", nil},
		{PhaseRoots, rhi.CallNewSampler, "shading", "sampler", allRoots[:1]},
		{PhaseVerify, rhi.CallSubmit, "device", "submission", allRoots},
	} {
		t.Run(string(c.phase), func(t *testing.T) {
			var faults trap
			gpus := []string{"first"}
			s := newSurvivor(t, Config{Instance: nullWindow(t, func() []string { return gpus }), Faults: faults.faults()})
			s.picture()
			s.LoseDevice(1)
			if faults.failing(c.call, rhi.CodeBackend); c.phase == PhaseAdapter {
				gpus = nil
			}
			d := s.expectCode(s.attempt(), CodeRecoverFailed)
			if d.Phase != c.phase || d.Owner != c.owner || d.ResourceKind != c.kind || !slices.Equal(d.RootsRebuilt, c.roots) ||
				d.OldGeneration != 1 || d.CandidateGeneration != 2 || d.Attempt != 1 || d.ElapsedMS <= 0 || d.CauseCode == "" ||
				!d.Retryable || d.Guidance != GuidanceRetry || d.Outcome != OutcomeDiscarded || len(d.CleanupFailures) > 0 {
				t.Errorf("the detail is %+v", d)
			}
			if scoped := c.call == rhi.CallNewPipeline || c.roots != nil; d.Receipt.Released != d.Receipt.Created || scoped != (d.Receipt.Created > 0) {
				t.Errorf("the receipt is %+v", d.Receipt)
			}
			expectNothingLeft(t, s.config.Instance)
			if s.Generation() != 1 || s.Recovery().State != StateLost {
				t.Errorf("a failed candidate left %+v", s.Recovery())
			}

			faults.set(nil)
			gpus = []string{"second"}
			gputest.Must(t, s.attempt())
			if s.picture(); s.Generation() != 2 || s.Stats().Adapter.Name != "second" || len(s.Recovery().Failures) != 1 {
				t.Errorf("recovered on %s with %+v", s.Stats().Adapter.Name, s.Recovery())
			}
		})
	}
}

var callOfPhase = map[Phase]rhi.Call{
	PhaseDevice: rhi.CallNewDevice, PhaseSurface: rhi.CallOpenSurface,
	PhasePipelines: rhi.CallNewPipeline, PhaseRoots: rhi.CallNewSampler, PhaseVerify: rhi.CallSubmit,
}

func TestAHungOrQuitPhaseIsAbandonedWithoutALeak(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	for phase, call := range callOfPhase {
		hang := func(t *testing.T) (*survivor, func()) {
			var faults trap
			s := newSurvivor(t, Config{Faults: faults.faults()})
			s.picture()
			s.LoseDevice(1)
			entered, release := faults.blocking(call)
			gputest.Must(t, s.Recover())
			<-entered
			s.expectCode(s.Recover(), CodeRecoverInProgress)
			s.expectCode(s.AwaitRecovery(0), CodeRecoverInProgress)
			if report := s.Recovery(); report.State != StateRecovering || report.Phase != phase {
				t.Errorf("the report is %+v", report)
			}
			return s, release
		}
		t.Run("hang in "+string(phase), func(t *testing.T) {
			s, release := hang(t)
			s.config.PhaseBound = time.Millisecond
			if d := s.expectCode(s.AwaitRecovery(time.Minute), CodeRecoverTimedOut); d.Phase != phase || d.Outcome != OutcomeAbandoned {
				t.Errorf("the detail is %+v", d)
			}
			if d := s.expectCode(s.attempt(), CodeRecoverTimedOut); d.Phase != PhaseRelease || d.Attempt != 2 {
				t.Errorf("behind a hung attempt, the detail is %+v", d)
			}
			s.config.PhaseBound = 0
			release()
			gputest.Must(t, s.attempt())
			s.picture()
		})
		t.Run("quit in "+string(phase), func(t *testing.T) {
			s, release := hang(t)
			abandoned := s.loss.running.abandoned
			go func() {
				<-abandoned
				release()
			}()
			gputest.Must(t, s.Close())
			s.expectCode(s.Frame(terracesView), CodeRendererClosed)
			s.expectCode(s.Recover(), CodeRendererClosed)
		})
	}
}

func TestAnOwnersFaultIsNotRetried(t *testing.T) {
	var faults trap
	s := newSurvivor(t, Config{Faults: faults.faults()})
	s.LoseDevice(1)
	faults.set(func(call rhi.Call) rhi.Code {
		if call == rhi.CallNewSampler {
			panic("a broken owner")
		}
		return ""
	})
	d := s.expectCode(s.stepUntil(func() bool { return !s.Lost() }), CodeRecoverFailed)
	if d.Guidance != GuidanceRepairOwner || d.Retryable || d.Attempt != 1 || d.Owner != "shading" {
		t.Errorf("the detail is %+v", d)
	}
}

func TestAGPUThatWillNotOpenIsPassedOver(t *testing.T) {
	var faults trap
	s := newSurvivor(t, Config{Instance: nullWindow(t, func() []string { return []string{"first", "second"} }), Faults: faults.faults()})
	s.LoseDevice(1)
	faults.failing(rhi.CallNewDevice, rhi.CodeDeviceLost)
	s.expectCode(s.attempt(), CodeRecoverFailed)
	s.expectCode(s.attempt(), CodeRecoverFailed)
	faults.set(nil)
	if gputest.Must(t, s.attempt()); s.Stats().Adapter.Name != "second" {
		t.Errorf("recovered on %s", s.Stats().Adapter.Name)
	}
}

func TestTheRetrierBacksOffAndGivesUp(t *testing.T) {
	s := newSurvivor(t, Config{Faults: Faults{DeviceLost: []int{1}, Recover: []int{1, 2, 3, 4}}})
	const delay = 10 * time.Millisecond
	s.retrier.Policy = RetryPolicy{Attempts: 3, FirstDelay: delay}
	d := s.expectCode(s.stepUntil(func() bool { return false }), CodeRecoverExhausted)
	if d.Attempt != 3 || d.Retryable || d.Guidance != GuidanceRebuildRenderer || d.CauseCode != string(rhi.CodeDeviceLost) {
		t.Errorf("the detail is %+v", d)
	}
	s.expectCode(s.step(), CodeRecoverExhausted)
	history := s.Recovery().History
	if len(history) != 4 || history[2].At.Sub(history[1].At) < delay || history[3].At.Sub(history[2].At) < 2*delay {
		t.Errorf("the history is %+v", history)
	}
}

func TestADeviceThatKeepsDyingIsGivenUp(t *testing.T) {
	t.Run("at once", func(t *testing.T) {
		s := newSurvivor(t, Config{Faults: Faults{DeviceLost: []int{1, 2, 3, 10, 11, 12, 13, 14}}})
		s.retrier.Policy.StillbornDevices = 3
		if s.expectCode(s.stepUntil(func() bool { return false }), CodeDeviceUnstable); s.Recovery().Losses != 8 {
			t.Errorf("gave up with %+v", s.Recovery())
		}
	})
	t.Run("after a while", func(t *testing.T) {
		var faults trap
		var presents int
		faults.set(func(call rhi.Call) rhi.Code {
			if call == rhi.CallPresent {
				if presents++; presents%5 == 0 {
					return rhi.CodeDeviceLost
				}
			}
			return ""
		})
		s := newSurvivor(t, Config{Faults: faults.faults()})
		if s.expectCode(s.stepUntil(func() bool { return false }), CodeDeviceUnstable); s.Recovery().Losses != 11 {
			t.Errorf("gave up with %+v", s.Recovery())
		}
	})
}

func TestALostSurfaceKeepsTheDeviceUnlessItStaysLost(t *testing.T) {
	var faults trap
	plan := faults.faults()
	plan.SurfaceLost = []int{2, 3}
	s := newSurvivor(t, Config{Faults: plan})
	s.picture()
	if report := s.Recovery(); report.SurfaceLosses != 2 || report.Losses != 0 || report.Generation != 1 {
		t.Errorf("the report is %+v", report)
	}
	if waits := s.Stats().IdleWaits; waits != 1 { // The second surface had shown nothing.
		t.Errorf("%d waits for the whole device were counted", waits)
	}
	faults.failing(rhi.CallPresent, rhi.CodeSurfaceLost)
	gputest.Must(t, s.stepUntil(s.Lost))
}

func TestLateLossesAreCountedAndIgnored(t *testing.T) {
	var kinds []EventKind
	s := newSurvivor(t, Config{OnRecovery: func(e RecoveryEvent) { kinds = append(kinds, e.Kind) }})
	s.expectCode(s.Recover(), CodeRecoverNotNeeded)
	s.LoseDevice(1)
	s.LoseDevice(1)
	gputest.Must(t, s.attempt())
	s.LoseDevice(1)
	if report := s.Recovery(); report.State != StateHealthy || report.StaleLossEvents != 2 || report.Losses != 1 || report.MaxMS <= 0 {
		t.Errorf("the report is %+v", report)
	}
	if want := []EventKind{EventLost, EventStale, EventRecovered, EventStale}; !slices.Equal(kinds, want) {
		t.Errorf("the events were %v, want %v", kinds, want)
	}
}

func TestEveryMethodIsSafeWithoutADevice(t *testing.T) {
	for method := range reflect.TypeFor[*Renderer]().Methods() {
		t.Run(method.Name, func(t *testing.T) {
			s := newSurvivor(t, Config{})
			s.LoseDevice(1)
			args := []reflect.Value{reflect.ValueOf(s.Renderer)}
			for i := 1; i < method.Type.NumIn(); i++ {
				args = append(args, reflect.Zero(method.Type.In(i)))
			}
			for _, result := range method.Func.Call(args) {
				if err, ok := result.Interface().(error); ok && !errors.Is(err, ErrDeviceLost) {
					t.Errorf("want nil or ErrDeviceLost, got %v", err)
				}
			}
		})
	}
}

func TestAFailureMarshalsWithEveryField(t *testing.T) {
	s := newSurvivor(t, Config{Faults: Faults{DeviceLost: []int{1}, Recover: []int{1}}})
	s.picture()
	text, err := json.Marshal(s.Recovery())
	gputest.Must(t, err)
	for _, name := range []string{
		"losses", "recovered", "generation", "stale_loss_events", "max_ms", "failures", "code", "expected", "hint", "detail",
		"phase", "old_generation", "candidate_generation", "attempt", "elapsed_ms", "retryable", "guidance", "owner",
		"resource_kind", "outcome", "roots_rebuilt", "cause", "cleanup_failures", "receipt", "created", "released",
	} {
		if !bytes.Contains(text, fmt.Appendf(nil, "%q:", name)) || bytes.Contains(text, fmt.Appendf(nil, "%q:null", name)) {
			t.Errorf("%s is missing from %s", name, text)
		}
	}
}

func TestLossesChangeNoPixelOnVulkanSoak(t *testing.T) {
	faults := Faults{DeviceLost: []int{2, 3}, Recover: []int{2}}
	settings := Settings{Effects: LowEffects(), Culling: CullingGPU}
	if os.Getenv("YONDER_SOAK") == "1" {
		settings.Effects = HighEffects()
		for n := range 18 {
			faults.DeviceLost = append(faults.DeviceLost, 10+5*n)
		}
	}
	still := func(faults Faults) (*survivor, []byte) {
		instance, err := vulkan.Open(vulkan.Options{Options: reportTo(t), Validate: true})
		gputest.Must(t, err)
		s := newSurvivor(t, Config{Instance: instance, Settings: settings, Faults: faults})
		return s, s.picture().Pix
	}
	healthy, want := still(Faults{})
	recovered, got := still(faults)
	if healthy.Stats().Total.Quads == 0 || recovered.Recovery().Recovered != len(faults.DeviceLost) {
		t.Fatalf("drew %+v, and then %+v", healthy.Stats().Total, recovered.Recovery())
	}
	if !bytes.Equal(got, want) {
		t.Error("the picture after the losses differs")
	}
}
