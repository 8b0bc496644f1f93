package actors

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/terrain"
)

func startObserver(t testing.TB, config ObserverConfig) *Observer {
	o, err := Observe(config)
	must(t, err)
	t.Cleanup(func() { must(t, o.Close()) })
	return o
}

type traceEvent struct {
	Ph, Cat, Name string
	Tid, ID       int
	Ts, Dur       float64
	Args          struct{ Name string }
}

// readTrace returns a trace's events, and the name of each track.
func readTrace(t *testing.T, path string) (events []traceEvent, tracks map[int]string) {
	text, err := os.ReadFile(path)
	must(t, err)
	var file struct{ TraceEvents []traceEvent }
	must(t, json.Unmarshal(text, &file))
	tracks = map[int]string{}
	for _, e := range file.TraceEvents {
		if e.Name == "thread_name" {
			tracks[e.Tid] = e.Args.Name
		}
	}
	return file.TraceEvents, tracks
}

var smallPicture = render.Config{Width: 64, Height: 36}

func TestTraceFollowsChunksFromPlanToFrame(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	o := startObserver(t, ObserverConfig{TraceFile: path})
	e := startEngine(t, Config{Observer: o, Render: smallPicture})
	settle(t, e, spawnView())
	for range 8 {
		must(t, e.Frame(spawnView()))
	}
	must(t, e.Shutdown())
	must(t, o.Close())

	events, tracks := readTrace(t, path)
	slices.SortStableFunc(events, func(a, b traceEvent) int { return int((a.Ts - b.Ts) * 1000) })
	counts, journeys, enclosing := map[string]int{}, map[int]string{}, map[int]traceEvent{}
	for _, event := range events {
		counts[event.Cat]++
		if last := enclosing[event.Tid]; event.Cat == "chunk" {
			if event.Ts > last.Ts+last.Dur {
				t.Fatalf("%+v lies in no slice of %s", event, tracks[event.Tid])
			}
			journeys[event.ID] += event.Ph + ":" + last.Name + " "
		} else if event.Ph == "X" {
			enclosing[event.Tid] = event
		}
	}
	drawn := 0
	for _, journey := range journeys {
		if strings.HasPrefix(journey, "s:Plan t:Load ") && strings.Contains(journey, "t:Mesh t:MeshDone ") && strings.HasSuffix(journey, "f:frame ") {
			drawn++
		}
	}
	if drawn == 0 || counts["frame"] != 8 || counts["pass"] == 0 || counts["mailbox"] == 0 || counts["counter"] == 0 {
		t.Errorf("%d chunks were followed to a frame, and the events are %v", drawn, counts)
	}
}

func TestMishapsAreRecorded(t *testing.T) {
	for cause, config := range map[string]Config{
		"crash":       {Faults: []Fault{{Stage: StageMesh, PanicAt: 1}, {Stage: StageMesh, PanicAt: 2}}},
		"device-lost": {Render: render.Config{Faults: render.Faults{DeviceLost: []int{1}}}},
	} {
		dir := t.TempDir()
		config.Observer, config.Render.Width, config.Render.Height = startObserver(t, ObserverConfig{FlightDir: dir}), 64, 36
		e := startEngine(t, config)
		must(t, e.Frame(spawnView()))
		settle(t, e, spawnView())
		must(t, config.Observer.Close())
		files, err := filepath.Glob(filepath.Join(dir, "flight-*-"+cause+".json"))
		if err != nil || len(files) == 0 {
			t.Fatalf("a %s left no recording", cause)
		}
		summary, err := SummariseTrace(files[0])
		if must(t, err); !strings.Contains(summary.String(), map[string]string{"crash": "panic-mesh@", "device-lost": "GPU was lost"}[cause]) {
			t.Errorf("the recording of a %s says:\n%v", cause, summary)
		}
	}
}

func TestOnlyTheNewestFlightsAreKept(t *testing.T) {
	const kept = 10
	dir := t.TempDir()
	for _, name := range strings.Split("notes.txt flight-0.json flight-1.json flight-10.json", " ") {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	o := startObserver(t, ObserverConfig{FlightDir: dir})
	for range kept - 1 {
		_, err := o.SaveFlight()
		must(t, err)
		time.Sleep(time.Millisecond) // Names tell milliseconds apart.
	}
	left, err := os.ReadDir(dir)
	if must(t, err); len(left) != kept+1 || left[0].Name() != "flight-10.json" {
		t.Errorf("the folder holds %v", left)
	}
}

func TestSnapshotFollowsTheEngine(t *testing.T) {
	o := startObserver(t, ObserverConfig{})
	e := startEngine(t, Config{Observer: o, WorldName: "Home"})
	settle(t, e, spawnView())
	if now := o.inner.Snapshot(); now.World != "Home" || now.Phase != "settled" || len(now.Levels) == 0 || now.Recovery.State != render.StateHealthy {
		t.Errorf("while it runs: %+v", now)
	}
	must(t, e.Shutdown())
	if now := o.inner.Snapshot(); now.Phase != "no world" || len(now.Actors) > 0 {
		t.Errorf("after it: %+v", now)
	}
}

func TestObservedFrameAllocatesNoMore(t *testing.T) {
	allocations := func(o *Observer) float64 {
		e, view := startEngine(t, Config{Observer: o, Render: smallPicture}), spawnView()
		settle(t, e, view)
		frame := func() { must(t, e.Frame(view)) }
		testing.AllocsPerRun(20, frame)
		return testing.AllocsPerRun(200, frame)
	}
	if plain, observed := allocations(nil), allocations(startObserver(t, ObserverConfig{})); observed > plain {
		t.Errorf("a frame allocates %v times when observed, and else %v", observed, plain)
	}
}

// observerModes are the ways of watching. The first is an embedder's, with no
// observer, and the second the command line's with neither --trace nor --inspect.
var observerModes = []string{"none", "off", "trace", "inspect"}

func observerFor(b *testing.B, mode string) *Observer {
	if mode == "none" {
		return nil
	}
	return startObserver(b, map[string]ObserverConfig{
		"trace": {TraceFile: filepath.Join(b.TempDir(), "trace.json")}, "inspect": {InspectAddress: ":0"},
	}[mode])
}

func timeFlood(b *testing.B, o *Observer, keys []world.ChunkKey) time.Duration {
	e := startEngine(b, Config{Observer: o})
	client, err := e.NewClient(ClientConfig{Window: 2048})
	must(b, err)
	start := time.Now()
	serveDuring(b, e, func(ctx context.Context) error {
		for _, key := range keys {
			if _, err := client.Request(ctx, key); err != nil {
				return err
			}
		}
		return client.Wait(ctx)
	})
	if o != nil {
		must(b, o.Close()) // The last of the trace counts too.
	}
	defer func() { must(b, e.Shutdown()) }()
	return time.Since(start)
}

// BenchmarkTracingCost floods the pipeline with surface chunks in each mode by
// turns, and reports the median of how much longer each takes than the first.
func BenchmarkTracingCost(b *testing.B) {
	const side = 64
	terrain, eye := testTerrain().NewWorker(), testTerrain().Spawn().Eye
	var keys []world.ChunkKey
	for i := range int32(side * side) {
		place := world.Pos{X: eye.X + i%side*world.ChunkSize, Z: eye.Z + i/side*world.ChunkSize}
		place.Y, _ = terrain.Surface(place.X, place.Z, 0)
		keys = append(keys, place.Chunk(0))
	}
	costs := map[string][]float64{}
	for round := 0; b.Loop(); round++ {
		times := map[string]time.Duration{}
		for i := range observerModes {
			mode := observerModes[(i+round)%len(observerModes)]
			times[mode] = timeFlood(b, observerFor(b, mode), keys)
		}
		for _, mode := range observerModes[1:] {
			costs[mode] = append(costs[mode], 100*(times[mode].Seconds()/times["none"].Seconds()-1))
		}
	}
	for mode, percents := range costs {
		slices.Sort(percents)
		b.ReportMetric(percents[len(percents)/2], "%-"+mode)
	}
}

// BenchmarkMessage times one message to an actor that does nothing with it.
func BenchmarkMessage(b *testing.B) {
	for _, mode := range observerModes[:2] {
		b.Run(mode, func(b *testing.B) {
			g := system.New(nil, nil, observerFor(b, mode).unwrap().Tracer()).NewGroup(1)
			sink := g.Spawn(system.Spec{Name: "sink", New: func(*system.Address) system.Receiver { return func(messages.Message) {} }})
			sender, request := g.Outside("main"), &messages.Request{}
			for range b.N {
				sender.Send(sink, request)
			}
			system.Stop(sink)
		})
	}
}

// Nothing says which allocation is a sky's or a probe's, so they are failed in turn, from the last.
func TestSnapshotNamesASkyOrProbeThatFoundNoMemory(t *testing.T) {
	for n, found := 64, false; !found; n -= 2 {
		if n == 0 {
			t.Fatal("no failed allocation was reported")
		}
		o := startObserver(t, ObserverConfig{})
		e := startEngine(t, Config{Observer: o, Terrain: terrain.Void(), Render: render.Config{
			Width: 64, Height: 36, Settings: render.Settings{Effects: render.HighEffects()}, Faults: render.Faults{OutOfMemory: []int{n, n - 1}},
		}})
		settle(t, e, spawnView())
		for range 3 {
			must(t, e.Frame(spawnView()))
		}
		if found = e.Renderer().Stats().Shading.LastFailure != nil; found {
			eventually(t, "the inspector has it", func() bool {
				must(t, e.Frame(spawnView()))
				return strings.Contains(o.inner.Snapshot().ShadingFailure, "could not be allocated")
			})
		}
		must(t, e.Shutdown())
	}
}
