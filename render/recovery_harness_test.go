package render

import (
	"errors"
	"image"
	"sync"
	"testing"
	"time"

	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/mesh"
)

// survivor drives a renderer as the render actor does: it uploads its one chunk
// again for each generation. When the test ends, nothing may be left or wrong.
type survivor struct {
	*testing.T
	*Renderer
	retrier  Retrier
	uploaded uint64 // The generation that has the chunk.
}

func reportTo(t *testing.T) rhi.Options {
	return rhi.Options{Report: func(message string) { t.Error("validation:", message) }}
}

func nullWindow(t *testing.T, adapters func() []string) *rhi.Instance {
	instance, err := null.Open(null.Options{Options: reportTo(t), Windowed: true, Adapters: adapters})
	gputest.Must(t, err)
	return instance
}

func smallConfig(config Config) Config {
	config.Width, config.Height, config.UploadBudgetBytes, config.GeometryBudgetBytes = 96, 54, 64<<10, MinGeometryBudgetBytes
	return config
}

func newSurvivor(t *testing.T, config Config) *survivor {
	if config.Instance == nil {
		config.Instance = nullWindow(t, nil)
	}
	r, err := New(smallConfig(config))
	gputest.Must(t, err)
	t.Cleanup(func() {
		gputest.Must(t, r.Close())
		expectNothingLeft(t, config.Instance)
		config.Instance.Close()
	})
	return &survivor{T: t, Renderer: r, retrier: Retrier{Policy: RetryPolicy{FirstDelay: time.Microsecond}}}
}

func expectNothingLeft(t *testing.T, instance *rhi.Instance) {
	t.Helper()
	stats := instance.Stats()
	if instance.Windowed() {
		stats.IdleWaits = 0 // A lost surface makes one.
	}
	if stats != (rhi.InstanceStats{}) {
		t.Errorf("want no leak, idle wait or validation error, got %+v", stats)
	}
}

var terraces = sync.OnceValue(func() *world.Mesh {
	var b world.Builder
	b.Reset()
	blocks := []world.Block{world.MustBlock("stone"), world.MustBlock("oak_leaves"), world.MustBlock("water")}
	for x := range world.ChunkSize {
		for z := range world.ChunkSize {
			b.Run(x, z, 0, 1+(x/4+z/3)%6, blocks[(x/8+z/8)%len(blocks)].Cell())
		}
	}
	return mesh.New(mesh.Options{}).Mesh(terracesKey, b.Build())
})

var (
	terracesKey  = world.ChunkKey{Y: 3}
	terracesView = View{Eye: world.Point{Block: world.Pos{X: 16, Y: 110, Z: 44}}, Pitch: -0.4, HorizonBlocks: 4096, TimeOfDay: 10 * time.Hour}
)

// step is one turn of a client's loop.
func (s *survivor) step() error {
	if !s.Lost() && s.uploaded != s.Generation() {
		switch err := s.Upload(terracesKey, terraces(), 0, len(terraces().Quads)); {
		case err == nil:
			s.Publish(terracesKey)
			s.Show(terracesKey, 0, 0)
			s.uploaded = s.Generation()
		case !errors.Is(err, ErrDeviceLost) && !errors.Is(err, ErrNoRoom):
			return err
		}
	}
	return s.retrier.Frame(s.Renderer, terracesView)
}

// stepUntil returns the first error, or nil once done.
func (s *survivor) stepUntil(done func() bool) error {
	s.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !done(); {
		if err := s.step(); err != nil {
			return err
		}
		if time.Now().After(deadline) {
			s.Fatalf("hung, with %+v", s.Recovery())
		}
	}
	return nil
}

// picture draws on until every fault has fired, and then takes a still.
func (s *survivor) picture() *image.RGBA {
	s.Helper()
	for {
		gputest.Must(s.T, s.stepUntil(func() bool { return !s.FaultsPending() && s.uploaded == s.Generation() }))
		s.ResetHistory()
		generation, until := s.Generation(), s.Stats().Frames+3
		gputest.Must(s.T, s.stepUntil(func() bool { return s.Stats().Frames == until }))
		picture, err := s.Capture()
		if !errors.Is(err, ErrDeviceLost) && rhi.CodeOf(err) != rhi.CodeOutOfMemory && s.Generation() == generation {
			gputest.Must(s.T, err)
			return picture
		}
	}
}

// attempt makes one attempt and waits for its end.
func (s *survivor) attempt() error {
	s.Helper()
	gputest.Must(s.T, s.Recover())
	return s.AwaitRecovery(5 * time.Minute)
}

func (s *survivor) expectCode(err error, want RecoveryCode) RecoveryDetail {
	s.Helper()
	e, ok := errors.AsType[*RecoveryError](err)
	if !ok || e.Code != want || e.Expected == "" || e.Hint == "" {
		s.Fatalf("want %s with advice, got %#v", want, err)
	}
	return e.Detail
}

// trap is a fault hook that a test can change while a candidate is using it.
type trap struct {
	mu   sync.Mutex
	hook func(rhi.Call) rhi.Code
}

func (t *trap) set(hook func(rhi.Call) rhi.Code) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hook = hook
}

// failing fails every call of one kind.
func (t *trap) failing(call rhi.Call, code rhi.Code) {
	t.set(func(c rhi.Call) rhi.Code {
		if c == call {
			return code
		}
		return ""
	})
}

// blocking holds up calls of one kind until release is called. entered is closed by the first.
func (t *trap) blocking(call rhi.Call) (entered <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(arrived) })
	t.set(func(c rhi.Call) rhi.Code {
		if c == call {
			arrive()
			<-released
		}
		return ""
	})
	return arrived, func() { close(released) }
}

func (t *trap) faults() Faults {
	return Faults{anyCall: func(call rhi.Call) rhi.Code {
		t.mu.Lock()
		hook := t.hook
		t.mu.Unlock()
		if hook == nil {
			return ""
		}
		return hook(call)
	}}
}
