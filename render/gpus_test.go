package render

import (
	"errors"
	"image"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/null"
)

// laptop is a machine with several GPUs, any of which a test can break.
type laptop struct {
	mu       sync.Mutex
	present  []string
	broken   map[string]rhi.Call
	onOpened func()
}

var kindsByName = map[string]rhi.AdapterKind{"Big 4070": rhi.AdapterDiscrete, "Small": rhi.AdapterIntegrated}

func (l *laptop) change(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

func (l *laptop) config(t *testing.T) Config {
	instance, err := null.Open(null.Options{
		Options: reportTo(t), Windowed: true,
		Adapters: func() (names []string) {
			l.change(func() { names = slices.Clone(l.present) })
			return names
		},
		Describe: func(a *rhi.Adapter) { a.Kind = kindsByName[a.Name] },
		Opened: func() {
			l.change(func() {
				if l.onOpened != nil {
					l.onOpened()
				}
			})
		},
	})
	gputest.Must(t, err)
	return Config{Instance: instance, Faults: Faults{ofAdapter: func(name string, call rhi.Call) (code rhi.Code) {
		l.change(func() {
			if l.broken[name] == call {
				code = map[rhi.Call]rhi.Code{rhi.CallNewDevice: rhi.CodeDeviceLost, rhi.CallOpenSurface: rhi.CodeUnsupported, rhi.CallPresent: rhi.CodeSurfaceLost}[call]
			}
		})
		return code
	}}}
}

func (s *survivor) awaitGPU(name string) {
	s.Helper()
	gputest.Must(s.T, s.stepUntil(func() bool { return !s.Lost() && s.Adapter().Name == name }))
	s.picture()
}

func (s *survivor) told(words string) bool {
	return slices.ContainsFunc(s.Recovery().History, func(e RecoveryEvent) bool { return strings.Contains(e.String(), words) })
}

func TestAGPUIsChosenByIndexOrPartOfItsName(t *testing.T) {
	machine := &laptop{present: []string{"llvmpipe", "Small", "Big 4070"}}
	for gpu, want := range map[string]string{"": "Big 4070", "1": "Small", " LLVM ": "llvmpipe", "4070": "Big 4070", "3": "", "7": "", "Radeon": ""} {
		config := machine.config(t)
		if config.GPU = gpu; want != "" {
			s := newSurvivor(t, config)
			s.LoseDevice(1)
			if s.picture(); s.Adapter().Name != want {
				t.Errorf("%q gave %s", gpu, s.Adapter().Name)
			}
			continue
		}
		_, err := New(config)
		if unknown, ok := errors.AsType[*unknownGPUError](err); !ok || len(unknown.Devices) != 3 {
			t.Errorf("%q gave %v", gpu, err)
		}
	}
}

func TestAGPUThatCannotReachTheWindowGivesWayToTheNext(t *testing.T) {
	for _, call := range []rhi.Call{rhi.CallNewDevice, rhi.CallOpenSurface, rhi.CallPresent} {
		machine := &laptop{present: []string{"llvmpipe", "Small", "Big 4070"}, broken: map[string]rhi.Call{"Big 4070": call}}
		s := newSurvivor(t, machine.config(t))
		s.awaitGPU("Small")
		told, losses := s.told("Big 4070 cannot draw"), s.Recovery().Losses
		gputest.Must(t, s.stepUntil(func() bool { return s.retrier.probes > 3 }))
		if !told || s.Recovery().Losses != losses {
			t.Errorf("failing at %s: %+v", call, s.Recovery())
		}
	}
}

func TestSoftwareIsTheLastResortAndTheGPUIsGoneBackTo(t *testing.T) {
	for name, breakIt := range map[string]func(*laptop){
		"will not open": func(l *laptop) { l.broken["Big 4070"] = rhi.CallNewDevice },
		"not listed":    func(l *laptop) { l.present = l.present[:1] },
	} {
		t.Run(name, func(t *testing.T) {
			machine := &laptop{present: []string{"llvmpipe", "Big 4070"}, broken: map[string]rhi.Call{}}
			s := newSurvivor(t, machine.config(t))
			s.picture()
			machine.change(func() { breakIt(machine) })
			s.LoseDevice(1)
			if s.awaitGPU("llvmpipe"); len(s.Recovery().Failures) != 4 || !s.told("so llvmpipe does") {
				t.Errorf("fell to software with %+v", s.Recovery())
			}
			// As with a physical device that was lost, only a new instance finds it again.
			machine.change(func() {
				machine.onOpened = func() { machine.present, machine.broken = []string{"llvmpipe", "Big 4070"}, nil }
			})
			if s.awaitGPU("Big 4070"); !s.told("moves back") {
				t.Errorf("went back with %+v", s.Recovery())
			}
		})
	}
}

func TestTheSecondAttemptRenewsTheInstance(t *testing.T) {
	machine := &laptop{present: []string{"llvmpipe", "Big 4070"}}
	s := newSurvivor(t, machine.config(t))
	s.picture()
	machine.change(func() {
		machine.broken, machine.onOpened = map[string]rhi.Call{"Big 4070": rhi.CallNewDevice}, func() { machine.broken = nil }
	})
	s.LoseDevice(1)
	if s.picture(); s.Adapter().Name != "Big 4070" || len(s.Recovery().Failures) != 1 {
		t.Errorf("on %s with %+v", s.Adapter().Name, s.Recovery())
	}
}

func TestAHungGPULeavesTheCallerTimeForEventsAndIsThenReplaced(t *testing.T) {
	s := newSurvivor(t, Config{Faults: Faults{Hang: []int{3}}, HangBound: 3 * time.Second})
	var idleTurns int
	gputest.Must(t, s.stepUntil(func() bool {
		idleTurns += count(!s.Lost() && s.active.scope.Frame().Behind())
		return s.Lost()
	}))
	if s.picture(); idleTurns < 2 || s.Generation() != 2 || !s.told("hung") {
		t.Errorf("%d turns during the hang, and then %+v", idleTurns, s.Recovery())
	}
}

func TestCaptureLaterWaitsForNothingAndAlwaysAnswers(t *testing.T) {
	s := newSurvivor(t, Config{})
	s.picture()
	var answers []error
	request := func() {
		s.CaptureLater(func(picture *image.RGBA, err error) {
			if answers = append(answers, err); err == nil && picture.Rect.Dx() != 96 {
				t.Errorf("the picture is %v", picture.Rect)
			}
		})
	}
	request()
	gputest.Must(t, s.stepUntil(func() bool { return len(answers) == 1 }))
	if inFlight := s.active.device.Submitted() - s.active.device.Completed(); inFlight != 2 || s.Stats().IdleWaits != 0 {
		t.Errorf("%d frames were left in flight", inFlight)
	}
	request()
	s.LoseDevice(1)
	s.picture()
	request()
	gputest.Must(t, s.Close())
	if len(answers) != 3 || answers[0] != nil || !errors.Is(answers[1], ErrDeviceLost) || answers[2] != nil {
		t.Errorf("the answers were %v", answers)
	}
}
