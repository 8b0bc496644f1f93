package trace

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"time"
)

// situation is a second of a run in which nothing changes.
type situation struct {
	busy   map[string]float64 // The share of the time, by actor.
	waits  Waits
	meshes int // These wait for whatever the frame loop says.
	loop   FrameLoop
	gpu    time.Duration
	cores  coreTime
	asleep string // An actor that sleeps through its messages.
}

var quickFrames = FrameLoop{Interval: 16 * ms, Work: 2 * ms, Age: 8 * ms}

func (s situation) record(r *Recorder) {
	for _, actor := range strings.Fields("generate-0 generate-1 mesh-0 mesh-1 reader-0 upload render cache coordinator streamer writer generate-0@2 mesh-0@2") {
		r.AddActor(actor)
	}
	s.waits[s.loop.Cause()] += s.meshes
	sampler := Sampler{Recorder: r}
	for now := SampleInterval; now <= time.Second; now += SampleInterval {
		for actor, share := range s.busy {
			handled(r, actor, "Work", Timing{Start: now - time.Duration(share*float64(SampleInterval)), End: now}, keysFrom(0, 1)...)
		}
		sampler.cores = coreMeter{} // The test's own use of the cores is beside the point.
		sampler.Add(now, s.waits, s.loop.Pace())
	}
	r.Add(Event{Timing: Timing{Kind: KindGPUFrame, Start: ms, End: ms + s.gpu}, Track: r.Name("GPU")}, nil)
	if s.asleep != "" {
		r.Count(time.Second, measuredCounter, s.asleep, 100_000)
		r.Count(time.Second, awakeCounter, s.asleep, 9000)
	}
	for series, spent := range map[string]time.Duration{coreRunning: s.cores.running, coreWaiting: s.cores.waiting, coreAvailable: s.cores.available} {
		r.Count(time.Second, coreCounter, series, spent.Microseconds())
	}
}

func TestTableOfCauses(t *testing.T) {
	type shares = map[string]float64
	light, generating := shares{"generate-0": 0.2, "upload": 0.01}, shares{"generate-0": 0.9, "generate-1": 0.8, "mesh-0": 0.2}
	for _, c := range []struct {
		name, want, says string
		situation
	}{
		{"at rest", "none", "idle", situation{}},
		{"quick frames keep up", "none", "keeps up", situation{busy: light, meshes: 30, loop: quickFrames}},
		{"slow frames with nothing to carry", "none", "keeps up", situation{busy: light, loop: FrameLoop{Interval: 300 * ms}}},
		{"generation", "generate", "Raise threads", situation{busy: generating, waits: Waits{Workers: 900}, meshes: 20, loop: quickFrames}},
		{"meshing", "mesh", "Raise threads", situation{busy: shares{"generate-0": 0.6, "mesh-0": 0.6, "mesh-1": 0.7, "coordinator": 0.75}, waits: Waits{Workers: 900}}},
		{"a second viewer's meshing", "mesh@2", "Raise threads", situation{busy: shares{"generate-0": 0.9, "mesh-0@2": 0.95}, waits: Waits{Workers: 900}}},
		{"generation, whatever the frames do", "generate", "threads", situation{busy: generating, waits: Waits{Workers: 900}, meshes: 90, loop: FrameLoop{Interval: 100 * ms, Cap: 10}}},
		{"generation, though the writer is busier", "generate", "threads", situation{busy: shares{"generate-0": 0.8, "generate-1": 0.8, "writer": 1}, waits: Waits{Workers: 900}}},
		{"workers with slow hand-overs", "generate", "worker threads are busy 5", situation{busy: shares{"generate-0": 0.5, "generate-1": 0.5}, waits: Waits{Workers: 900}}},
		{"the cache", "cache", "Lower detail", situation{busy: shares{"cache": 0.95}, waits: Waits{Cache: 500, Workers: 3}}},
		{"the disk", "reader", "faster disk", situation{busy: shares{"reader-0": 0.95, "cache": 0.1}, waits: Waits{Cache: 500}}},
		{"packing", "upload", "Lower detail", situation{busy: shares{"upload": 0.99, "generate-0": 0.8}, meshes: 500, loop: quickFrames}},
		{"uploading", "render", "Lower upload_budget", situation{busy: shares{"render": 0.9}, meshes: 500, loop: FrameLoop{Interval: 100 * ms, Work: 99 * ms}}},
		{"answers that wait for the coordinator", "coordinator", "one actor", situation{busy: shares{"coordinator": 0.98, "generate-0": 0.1}, waits: Waits{Workers: 900}}},
		{"planning", "streamer", "horizon", situation{busy: shares{"streamer": 0.9}}},
		{"saving", "writer", "faster disk", situation{busy: shares{"writer": 0.9}}},
		{"full frames", "upload_budget", "Raise upload_budget", situation{busy: light, meshes: 500, loop: FrameLoop{Interval: 16 * ms, BudgetFull: true}}},
		{"a cap of 2", "frame_cap", "500.0 ms", situation{busy: light, waits: Waits{Workers: 40}, meshes: 500, loop: FrameLoop{Interval: 500 * ms, Work: ms, Cap: 2}}},
		{"a cap of 10 on a busy machine", "frame_cap", "frame_cap", situation{busy: light, meshes: 90, loop: FrameLoop{Interval: 120 * ms, Work: 70 * ms, Cap: 10}}},
		{"a loop that sleeps", "frame_loop", "asks for one only every 300.0 ms", situation{busy: light, meshes: 500, loop: FrameLoop{Interval: 300 * ms, Work: ms, Cap: 240}}},
		{"a loop that stopped after a full frame", "frame_loop", "9.0 s", situation{meshes: 500, loop: FrameLoop{Interval: 16 * ms, Age: 9 * time.Second, BudgetFull: true}}},
		{"one frame that does not end", "frame_loop", "inside Frame", situation{meshes: 500, loop: FrameLoop{Interval: 16 * ms, Age: 9 * time.Second, InFrame: true}}},
		{"a slow GPU", "frame_loop", "The GPU needs", situation{busy: light, meshes: 500, loop: FrameLoop{Interval: 200 * ms, Work: 199 * ms}, gpu: 190 * ms}},
		{"a lost GPU", "device", "doctor", situation{busy: generating, waits: Waits{Device: 900}}},
		{"a full device", "gpu_memory", "Raise gpu_memory", situation{busy: light, waits: Waits{GPUMemory: 50}}},
		{"a full budget", "memory", "Raise memory", situation{busy: light, waits: Waits{Memory: 700}, meshes: 30, loop: quickFrames}},
		{"other programs", "generate", "starved", situation{busy: generating, waits: Waits{Workers: 900}, cores: coreTime{700 * ms, 1200 * ms, 2000 * ms}}},
		{"a sleeping stage among starved ones", "generate", "asleep", situation{busy: generating, waits: Waits{Workers: 900}, cores: coreTime{700 * ms, 1200 * ms, 2000 * ms}, asleep: "generate-1"}},
		{"more threads than cores", "generate", "Raise threads", situation{busy: generating, waits: Waits{Workers: 900}, cores: coreTime{1950 * ms, 1500 * ms, 2000 * ms}}},
		{"a sleeping stage on a busy machine", "generate", "Raise threads", situation{busy: generating, waits: Waits{Workers: 900}, cores: coreTime{50 * ms, 100 * ms, 2000 * ms}}},
	} {
		r := NewRecorder()
		f, path := newFile(t, r)
		c.record(r)
		f.Flush()
		live, part := NewTally(), NewTally()
		r.NewReader().Drain(func(records []Record) {
			for i := range records {
				part.Add(&records[i])
			}
		})
		live.Merge(part)
		for source, got := range map[string]Bottleneck{"live": live.Report(r.Actors(), time.Second).Bottleneck, "in a trace": summarised(t, path).Bottleneck} {
			if got.Stage != c.want || got.Advice == "" || !strings.Contains(got.Reason+got.Advice, c.says) || got.Starved != (c.says == "starved") {
				t.Errorf("%s, %s: got %+v, want %s and %q", c.name, source, got, c.want, c.says)
			}
		}
	}
}

func TestAnActorThatHangsIsBusy(t *testing.T) {
	hung := NewTally()
	hung.AddInHand("upload", time.Second)
	if got := hung.Report([]string{"upload", "cache"}, time.Second).Bottleneck; got.Stage != "upload" {
		t.Errorf("the verdict is %+v", got)
	}
}

func TestOneHitchIsNoVerdict(t *testing.T) {
	tally := NewTally()
	tally.Add(&Record{Timing: Timing{Kind: KindCounter, Value: 400}, Track: WaitCounter, Name: MainLoop.String()})
	if got := tally.Report([]string{"upload"}, 3*time.Second).Bottleneck; got.Stage != "none" {
		t.Errorf("the verdict is %+v", got)
	}
}

func TestASleepIsToldFromWork(t *testing.T) {
	r, tally := NewRecorder(), NewTally()
	end := r.MeasureMessage("reader-0")
	time.Sleep(300 * ms)
	end()
	end = r.MeasureMessage("mesh-0")
	for start := time.Now(); time.Since(start) < 100*ms; {
	}
	end()
	r.Backward(math.MaxUint64, func(record *Record) bool { tally.Add(record); return true })
	reader, mesh := entry(tally.Stages, "reader"), entry(tally.Stages, "mesh")
	if runtime.GOOS == "linux" && (reader.measured-reader.awake < 150*ms || mesh.awake == 0) {
		t.Errorf("a sleep is %+v, and work %+v", reader, mesh)
	}
}
