package actors

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/viewer"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/world"
)

// onScreen returns the chunks that the renderer has been told to draw.
func onScreen(e *Engine) map[world.ChunkKey]viewer.Shown {
	drawn := e.inner.Scene()
	maps.DeleteFunc(drawn, func(_ world.ChunkKey, s viewer.Shown) bool { return !s.Drawn })
	return drawn
}

func handledBy(e *Engine, actor string) int64 {
	boxes := e.Mailboxes()
	return boxes[slices.IndexFunc(boxes, func(m MailboxStatus) bool { return m.Name == actor })].Handled
}

// checkFrame fails if any chunk is drawn inside another, or if the engine
// claims cover while some ground within reach of the eye is not drawn.
func checkFrame(t *testing.T, e *Engine, eye world.Point, reachBlocks float64, random *rand.Rand) {
	t.Helper()
	drawn, columns := onScreen(e), map[world.ChunkKey]bool{}
	for key := range drawn {
		columns[world.ChunkKey{X: key.X, Z: key.Z, Level: key.Level}] = true
		for over := key.Parent(); over.Level <= world.MaxLevel; over = over.Parent() {
			if _, shown := drawn[over]; shown {
				t.Fatalf("%v is drawn inside %v", key, over)
			}
		}
	}
	if !e.Status().Covered {
		return
	}
samples:
	for range 50 {
		distance, angle := math.Pow(reachBlocks, random.Float64()), 2*math.Pi*random.Float64()
		place := eye.Add(mgl64.Vec3{math.Cos(angle), 0, math.Sin(angle)}.Mul(distance)).Block
		for level := range world.MaxLevel + 1 {
			if key := place.Chunk(level); columns[world.ChunkKey{X: key.X, Z: key.Z, Level: key.Level}] {
				continue samples
			}
		}
		t.Fatalf("from %v, nothing is drawn at %v", eye.Block, place)
	}
}

func checkBudgets(t *testing.T, e *Engine) {
	t.Helper()
	stats, budget := e.Renderer().Stats(), e.Status().UploadBudgetBytes
	if stats.MaxFrameUploadBytes > budget || stats.Memory.GeometryPeakBytes > stats.Memory.GeometryBudgetBytes || stats.IdleWaits != 0 {
		t.Errorf("a frame carried %d bytes of %d, with %d idle waits and %+v", stats.MaxFrameUploadBytes, budget, stats.IdleWaits, stats.Memory)
	}
}

func TestSettledViewIsTheSameWhateverTheThreadsBudgetAndPanics(t *testing.T) {
	view := spawnView()
	plain := startEngine(t, Config{Threads: 1})
	status := settle(t, plain, view)
	want := onScreen(plain)
	if !status.Covered || status.CoverTime <= 0 || status.CoverTime > status.SettleTime || status.Pending != 0 || len(want) < 50 {
		t.Fatalf("%d chunks are drawn, with %+v", len(want), status)
	}
	if _, loaded := plain.Nearby().Cell(view.Eye.Block); !loaded || plain.Nearby().Len() != 7*7*7 {
		t.Errorf("%d chunks are nearby", plain.Nearby().Len())
	}

	var faults []Fault
	for stage := StageGenerate; stage < StageUpload+1; stage++ {
		faults = append(faults, Fault{Stage: stage, PanicAt: 1}, Fault{Stage: stage, PanicAt: 5})
	}
	// Most meshes are larger than this budget, the very first among them.
	troubled := startEngine(t, Config{Threads: 4, FirstView: &view, UploadBudgetBytes: 4 << 10, Faults: faults})
	again := settle(t, troubled, view)
	checkBudgets(t, troubled)
	if !maps.Equal(onScreen(troubled), want) || again.residentBytes() != status.residentBytes() || again.Restarts != int64(len(faults)) {
		t.Errorf("%d chunks are drawn, not %d, after %d restarts", len(onScreen(troubled)), len(want), again.Restarts)
	}
	if got := troubled.Renderer().Stats().Memory.LevelBytes; got[0] != again.Levels[0].ResidentMeshBytes {
		t.Errorf("the renderer holds %v bytes by level, and the coordinator counts %+v", got, again.Levels)
	}
}

func TestMemoryLimitDropsDetailAndKeepsCover(t *testing.T) {
	var first map[world.ChunkKey]viewer.Shown
	var firstStatus Status
	for _, threads := range []int{1, 4} {
		e := startEngine(t, Config{Threads: threads, Distances: highDistances, Render: render.Config{GeometryBudgetBytes: 3 << 20}})
		status := settle(t, e, spawnView())
		checkBudgets(t, e)
		checkFrame(t, e, spawnView().Eye, float64(highDistances.HorizonBlocks), rand.New(rand.NewPCG(1, 1)))
		if !status.Covered || status.DetailBlocks >= highDistances.DetailBlocks || status.residentBytes() < 1<<20 {
			t.Fatalf("%d bytes are resident, with %+v", status.residentBytes(), status)
		}
		if first == nil {
			first, firstStatus = onScreen(e), status
			continue
		}
		// The gaps in a pool this small depend on the order of arrival, and a mesh that fits none costs more detail.
		forced := status.DetailBlocks != firstStatus.DetailBlocks && status.Refused+firstStatus.Refused > 0
		if !forced && !maps.Equal(first, onScreen(e)) {
			t.Errorf("%d threads draw %d chunks, and one draws %d", threads, len(onScreen(e)), len(first))
		}
	}
}

func TestDriverOutOfMemoryDropsDetailAndKeepsCover(t *testing.T) {
	config := Config{Distances: highDistances, Render: render.Config{GeometryBudgetBytes: 16 << 20}}
	const roomBytes = 6 << 20
	fixed := startEngine(t, config).Renderer().Stats().Memory
	e := startEngineOn(t, null.Options{MemoryBytes: fixed.OtherBytes + fixed.StagingBytes + roomBytes}, config)
	status := settle(t, e, spawnView())
	checkFrame(t, e, spawnView().Eye, float64(highDistances.HorizonBlocks), rand.New(rand.NewPCG(1, 1)))
	if held := status.residentBytes(); !status.Covered || status.Refused == 0 || held > roomBytes || held < roomBytes/4 {
		t.Errorf("%d bytes are resident, with %+v", held, status)
	}

	// With no room for one page there can be no picture, and waiting must not be for ever.
	config.Render.GeometryBudgetBytes = 512 << 20
	full := startEngineOn(t, null.Options{MemoryBytes: fixed.OtherBytes + fixed.StagingBytes + roomBytes}, config)
	if failure, ok := errors.AsType[*lod.PlanError](full.WaitSettled(patience(t), spawnView())); !ok || failure.Code != lod.CodeDeviceFull {
		t.Errorf("got %v", failure)
	}
}

func TestSettingsRemeshOnlyWhatChangesLevel(t *testing.T) {
	e, view := startEngine(t, Config{}), spawnView()
	before := settle(t, e, view)
	must(t, e.Configure(lod.Distances{DetailBlocks: tinyDistances.DetailBlocks, HorizonBlocks: 4 * tinyDistances.HorizonBlocks}))
	random := rand.New(rand.NewPCG(1, 1))
	for ctx := patience(t); !e.Status().Settled; must(t, ctx.Err()) {
		must(t, e.Pump(view))
		checkFrame(t, e, view.Eye, float64(tinyDistances.HorizonBlocks), random)
	}
	wider := e.Status()
	if remeshed := wider.Meshed - before.Meshed; remeshed == 0 || wider.Levels[0] != before.Levels[0] || remeshed > before.Meshed {
		t.Errorf("a wider horizon meshed %d chunks on top of %d", remeshed, before.Meshed)
	}
	if err := e.Configure(lod.Distances{DetailBlocks: 64, HorizonBlocks: 1 << 21}); err == nil {
		t.Error("a horizon beyond the limit was accepted")
	}

	onDevice := e.Renderer().Stats().Memory.LevelBytes
	for _, effects := range []render.Effects{render.HighEffects(), render.LowEffects()} {
		e.Renderer().Configure(render.Settings{Effects: effects})
		must(t, e.Frame(view))
		checkFrame(t, e, view.Eye, float64(tinyDistances.HorizonBlocks), random)
		if shaded := settle(t, e, view); shaded.Meshed != wider.Meshed || e.Renderer().Stats().Memory.LevelBytes != onDevice {
			t.Errorf("a change of shading remeshed %d chunks, or changed what is resident", shaded.Meshed-wider.Meshed)
		}
	}

	// Turning on the spot, once settled, costs the actors nothing at all.
	handled := handledBy(e, "streamer")
	for range 10 {
		view.Yaw++
		must(t, e.Frame(view))
	}
	if allocations := testing.AllocsPerRun(20, func() { _ = e.Frame(view) }); allocations > 0 || handledBy(e, "streamer") > handled+1 {
		t.Errorf("steady frames made %v allocations each, and %d messages", allocations, handledBy(e, "streamer")-handled)
	}
}

func TestSoakTeleportsLeaveNoStaleWork(t *testing.T) {
	e, random := startEngine(t, Config{}), rand.New(rand.NewPCG(2, 2))
	teleports := 20
	if soaking {
		teleports = 100
	}
	for range teleports {
		view := viewFrom(world.Pos{X: random.Int32N(world.MaxXZ), Y: 100, Z: -random.Int32N(world.MaxXZ)})
		for range 3 {
			must(t, e.Pump(view))
		}
	}
	view := spawnView()
	status := settle(t, e, view)
	fresh := startEngine(t, Config{})
	if cold := settle(t, fresh, view); status.Levels != cold.Levels || !maps.Equal(onScreen(e), onScreen(fresh)) {
		t.Errorf("after teleports the engine holds\n%v\nand from cold\n%v", status.Levels, cold.Levels)
	}
	if held, wanted := e.Renderer().Stats().Memory.LevelBytes, fresh.Renderer().Stats().Memory.LevelBytes; held != wanted {
		t.Errorf("the device holds %v bytes by level, want %v", held, wanted)
	}
}

func TestSoakFlightIsDrawnByOneLevelInEveryFrame(t *testing.T) {
	e := startEngine(t, Config{Distances: lod.Distances{DetailBlocks: 32, HorizonBlocks: 16_384}, UploadBudgetBytes: 64 << 10})
	random, frames := rand.New(rand.NewPCG(3, 3)), 150
	if soaking {
		frames = 5000
	}
	view := spawnView()
	must(t, e.WaitCovered(patience(t), view))
	for frame := range frames {
		angle := float64(frame) / 100
		view.Eye = view.Eye.Add(mgl64.Vec3{math.Cos(angle), math.Sin(3 * angle), math.Sin(angle)}.Mul(4))
		must(t, e.Pump(view))
		if checkFrame(t, e, view.Eye, 16_000, random); !e.Status().Covered {
			t.Fatalf("frame %d has a hole", frame)
		}
	}
	settle(t, e, view)
	checkBudgets(t, e)
	if _, shown := e.inner.Scene()[view.Eye.Block.Chunk(0)]; !shown {
		t.Errorf("the eye's own chunk is not at level 0, among %d", len(onScreen(e)))
	}
}

// The long form flies for 30 minutes. It flies round one wide circle, as memory
// rightly differs between sea and mountains, and compares like with like.
func TestSoakMemoryIsFlatInALongFlight(t *testing.T) {
	// The short form is too short to fill a cache of the usual size.
	distances, radiusBlocks, laps, lapTime, storage := tinyDistances, 60.0, 3, 300*time.Millisecond, StorageConfig{MemoryBytes: 1 << 20}
	if soaking {
		distances, radiusBlocks, laps, lapTime, storage = highDistances, 9000, 6, 5*time.Minute, StorageConfig{}
	}
	const budgetBytes = 512 << 20
	e := startEngine(t, Config{Distances: distances, Storage: storage, Render: render.Config{GeometryBudgetBytes: budgetBytes}})
	ground, centre := testTerrain().NewWorker(), spawnView().Eye
	viewAt := func(turns float64) render.View {
		eye := centre.Add(mgl64.Vec3{math.Cos(2 * math.Pi * turns), 0, math.Sin(2 * math.Pi * turns)}.Mul(radiusBlocks))
		eye.Block.Y, _ = ground.Surface(eye.Block.X, eye.Block.Z, 0)
		return render.View{Eye: eye.Add(mgl64.Vec3{0, 20, 0})}
	}
	var firstHeap, heap, firstHeld, held int64
	var firstDevice, device render.Memory
	for lap := range laps {
		for start := time.Now(); time.Since(start) < lapTime; {
			must(t, e.Pump(viewAt(time.Since(start).Seconds()/lapTime.Seconds())))
		}
		settle(t, e, viewAt(0))
		for range 400 { // Empty pages are kept for a few seconds' worth of frames.
			must(t, e.Frame(viewAt(0)))
		}
		debug.FreeOSMemory()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		heap, held, device = int64(memory.HeapAlloc), int64(memory.Sys-memory.HeapReleased), e.Renderer().Stats().Memory
		t.Logf("lap %d: %d KiB of heap, %d KiB from the system, %d KiB of meshes in %d KiB of pages",
			lap+1, heap>>10, held>>10, device.UsedBytes>>10, device.GeometryBytes>>10)
		if lap == 0 {
			firstHeap, firstHeld, firstDevice = heap, held, device
		}
	}
	checkBudgets(t, e)
	grew := func(first, last int64) bool { return last > first*105/100 }
	if grew(firstHeap, heap) || grew(firstDevice.UsedBytes, device.UsedBytes) || grew(firstDevice.GeometryBytes, device.GeometryBytes) {
		t.Errorf("the heap went from %d to %d bytes, and the device from %+v to %+v", firstHeap, heap, firstDevice, device)
	}
	// The short form's process is mostly what other tests have left.
	if soaking && grew(firstHeld, held) {
		t.Errorf("the process went from holding %d bytes to %d", firstHeld, held)
	}
}

func TestExplainTellsAChunksStory(t *testing.T) {
	e, view := startEngine(t, Config{}), viewFrom(testTerrain().Spawn().Feet)
	settle(t, e, view)
	underfoot := view.Eye.Block.Add(world.Pos{Y: -1}).Chunk(0)
	story, err := e.Explain(patience(t), underfoot)
	must(t, err)
	if !story.Known || len(story.History) < 6 || story.Waiting != "" || story.Plan != "it is drawn whenever it is in view" {
		t.Errorf("got %+v", story)
	}
	chunks, err := e.Chunks(patience(t))
	if must(t, err); len(chunks) < len(onScreen(e)) {
		t.Errorf("%d chunks are listed, and %d drawn", len(chunks), len(onScreen(e)))
	}
	must(t, e.Shutdown())
	if _, err := e.Explain(patience(t), underfoot); !errors.Is(err, ErrShutDown) || !errors.Is(e.Frame(view), ErrShutDown) {
		t.Errorf("after Shutdown: %v", err)
	}
}

func TestAnActorThatCannotBeMendedFailsTheEngine(t *testing.T) {
	var faults []Fault
	for n := range int64(system.MostRedeliveries + 1) {
		faults = append(faults, Fault{Stage: StageUpload, PanicAt: n + 1})
	}
	e := startEngine(t, Config{Faults: faults})
	failure, ok := errors.AsType[*Error](e.WaitSettled(patience(t), spawnView()))
	if !ok || failure.Code != CodeActorFailed || failure.Subject != "upload" || failure.Stack == "" {
		t.Errorf("got %v", failure)
	}
}

func TestBadConfigsAreRefused(t *testing.T) {
	instance := startEngine(t, Config{}).inner.Config().Render.Instance
	for name, config := range map[string]Config{
		"threads": {Threads: -1}, "upload_budget": {UploadBudgetBytes: 8}, "horizon": {Distances: lod.Distances{DetailBlocks: 64}},
		"no stage": {Faults: []Fault{{PanicAt: 1}}}, "message": {Faults: []Fault{{Stage: StageMesh, PanicAt: -1}}},
		"haste": {Faults: []Fault{{Stage: StageCache, Delay: -time.Millisecond}}}, "delay": {Faults: []Fault{{Stage: StageUpload, Delay: time.Hour}}},
	} {
		config.Render.Instance = instance
		_, err := Start(config)
		if problem, ok := err.(interface {
			Problem() (_, _, _ string, _ bool)
		}); !ok { //nolint:errorlint // It is not wrapped.
			t.Errorf("%s: got %v", name, err)
		} else if _, _, _, badInput := problem.Problem(); !badInput {
			t.Errorf("%s: %v is not bad input", name, err)
		}
	}
}

func TestABadViewIsRefusedAndHarmsNoLaterOne(t *testing.T) {
	e := startEngine(t, Config{})
	for _, view := range []render.View{
		{Eye: world.Point{Frac: mgl64.Vec3{math.NaN(), 0, 0}}}, {Yaw: math.Inf(1)}, {Pitch: math.NaN()},
		viewFrom(world.Pos{X: math.MaxInt32}), viewFrom(world.Pos{Z: math.MinInt32}),
	} {
		_, atStart := Start(Config{Render: e.inner.Config().Render, FirstView: &view})
		for _, err := range []error{atStart, e.Frame(view)} {
			if refusal, ok := errors.AsType[*Error](err); !ok || refusal.Code != CodeBadSetting {
				t.Errorf("the view %+v gives %v", view, err)
			}
		}
	}
	settle(t, e, spawnView())
}
