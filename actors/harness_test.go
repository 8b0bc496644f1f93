package actors

import (
	"context"
	"os"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	soaking = os.Getenv("YONDER_SOAK") == "1"

	tinyDistances = lod.Distances{DetailBlocks: 32, HorizonBlocks: 1024}
	highDistances = lod.Distances{DetailBlocks: 512, HorizonBlocks: 262_144}
)

var testTerrain = sync.OnceValue(func() *gen.Generator {
	g, err := gen.New(gen.Options{Seed: 12345})
	if err != nil {
		panic(err)
	}
	return g
})

// startEngine starts an engine on the null backend, filling in what config leaves
// out. When the test ends it checks the mailboxes' bounds and the backend's findings.
func startEngine(t testing.TB, config Config) *Engine {
	t.Helper()
	return startEngineOn(t, null.Options{}, config)
}

func startEngineOn(t testing.TB, backend null.Options, config Config) *Engine {
	t.Helper()
	instance, err := null.Open(backend)
	must(t, err)
	config.Render.Instance = instance
	if saved := config.Storage.Save; config.Generator == nil && config.Terrain == nil && (saved == nil || !saved.Info().Imported) {
		config.Generator = testTerrain()
	}
	if config.Distances == (lod.Distances{}) {
		config.Distances = tinyDistances
	}
	e, err := Start(config)
	must(t, err)
	t.Cleanup(func() {
		checkCredits(t, e.World())
		must(t, e.Shutdown())
		if stats := instance.Stats(); stats.ValidationErrors != 0 {
			t.Errorf("the null backend found %d faults", stats.ValidationErrors)
		}
		instance.Close()
	})
	return e
}

func checkCredits(t testing.TB, w *World) {
	for _, c := range w.Credits() {
		if c.MaxDepth > c.Bound {
			t.Errorf("%d %s waited for %s, whose bound for them is %d", c.MaxDepth, c.Name, c.Actor, c.Bound)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// patience bounds a wait that would otherwise hang a broken test.
func patience(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func viewFrom(eye world.Pos) render.View { return render.View{Eye: world.Point{Block: eye}} }

func spawnView() render.View { return viewFrom(testTerrain().Spawn().Eye) }

func settle(t testing.TB, e *Engine, view render.View) Status {
	t.Helper()
	if err := e.WaitSettled(patience(t), view); err != nil {
		t.Fatalf("%v, with %+v", err, e.Status())
	}
	return e.Status()
}

func (s *Status) residentBytes() (total int64) {
	for _, level := range s.Levels {
		total += level.ResidentMeshBytes
	}
	return total
}
