package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Bottleneck is what holds the pipeline back.
type Bottleneck struct {
	// Stage is a stage's name, or "upload_budget", "frame_cap", "frame_loop", "device", "gpu_memory", "memory", "network" or "none".
	Stage  string `json:"stage"`
	Reason string `json:"reason"`
	Advice string `json:"advice,omitempty"`
	// Starved says that the stage is slow because it gets too little of a core.
	Starved bool `json:"starved,omitempty"`
}

// WaitReport is what chunks waited for one Cause.
type WaitReport struct {
	For string `json:"for"`
	// Chunks is how many waited on average, and TimeShare how much of the time any did.
	Chunks    float64 `json:"chunks"`
	TimeShare float64 `json:"time_share"`

	cause Cause
}

const (
	// saturated is how busy a stage must be to count as the limit. Hand-overs keep even the slowest below 1.
	saturated = 0.7
	// lasting is the share of the time for which chunks must wait for a setting or the main thread, so that one hitch is no verdict.
	lasting = 0.2
)

// stagesOf lists the stages that a chunk is with while it waits for a cause.
func stagesOf(cause Cause) []string {
	switch cause {
	case Cache:
		return []string{"cache", "reader"}
	case Workers:
		return []string{"generate", "mesh"}
	case Device, GPUMemory, Network:
		return nil
	}
	return []string{"upload", "render"}
}

func (t *Tally) waitReports(span time.Duration) []WaitReport {
	reports := []WaitReport{}
	perSample := float64(SampleInterval) / float64(max(span, SampleInterval))
	for cause, w := range t.waits {
		if w.samples > 0 {
			reports = append(reports, WaitReport{causeNames[cause], float64(w.sum) * perSample, min(float64(w.samples)*perSample, 1), Cause(cause)})
		}
	}
	slices.SortStableFunc(reports, func(a, b WaitReport) int { return cmp.Compare(b.Chunks, a.Chunks) })
	return reports
}

// diagnose starts from what most chunks waited for. If that had time to spare,
// they were held up on the way to it or back, by a stage that had none.
func (t *Tally) diagnose(r *Report) Bottleneck {
	if len(r.Waits) > 0 {
		if b, isLimit := t.blame(r, r.Waits[0]); isLimit {
			return b
		}
	}
	busiest, pressure := r.mostPressed(func(string) bool { return true })
	if pressure >= saturated {
		return t.blameStage(r, busiest, pressure)
	}
	for _, w := range r.Waits {
		if b, isLimit := t.blame(r, w); isLimit {
			return b
		}
		// Work that never runs out is the limit, though slow hand-overs keep its actors from looking busy.
		if w.cause <= Workers && w.TimeShare >= saturated {
			if s, pressure := r.mostPressed(func(stage string) bool { return slices.Contains(stagesOf(w.cause), stage) }); pressure > 0 {
				return t.blameStage(r, s, pressure)
			}
		}
	}
	switch {
	case t.refusals > 0:
		return Bottleneck{Stage: "gpu_memory", Reason: fmt.Sprintf("%d meshes found no room on the device.", t.refusals), Advice: gpuMemoryAdvice}
	case t.chunks == 0 && len(r.Waits) == 0:
		return Bottleneck{Stage: "none", Reason: "The pipeline is idle: no chunk is on its way.", Advice: "Move the camera, or run yonder stress, to give it work."}
	}
	return Bottleneck{
		Stage: "none", Advice: "There is room to raise detail, or to ask for more at once.",
		Reason: fmt.Sprintf("The pipeline keeps up with what is asked of it: the busiest stage is %s, at %.0f%%.", busiest.Name, 100*busiest.Busy),
	}
}

// blame returns the verdict for a cause, and whether it really is a limit.
func (t *Tally) blame(r *Report, w WaitReport) (b Bottleneck, isLimit bool) {
	if s, pressure := r.mostPressed(func(stage string) bool { return slices.Contains(stagesOf(w.cause), stage) }); pressure >= saturated {
		return t.blameStage(r, s, pressure), true
	}
	if w.cause <= NextFrame || w.TimeShare < lasting {
		return b, false
	}
	paceMS := float64(t.pace.sum) / float64(max(t.pace.samples, 1)) / 1000
	chunks, pace := fmt.Sprintf("On average %s waited", formatChunks(w.Chunks)), formatMillis(paceMS)
	switch b.Stage = w.For; w.cause {
	case UploadBudget:
		b.Reason = fmt.Sprintf("%s for room in a frame: frames come every %s, and carry all that upload_budget lets them.", chunks, pace)
		b.Advice = "Raise upload_budget, or make frames come faster."
	case FrameCap:
		b.Reason = fmt.Sprintf("%s for a frame, and the cap lets one come only every %s.", chunks, pace)
		b.Advice = "Raise frame_cap, or set it to 0."
	case Drawing:
		b.Stage, b.Reason = "frame_loop", fmt.Sprintf("%s for a frame, and drawing one takes %s.", chunks, pace)
		b.Advice = "The main thread is held inside Frame: see where in /debug/pprof/, or lower the preset."
		if r.GPUMS.P50 > paceMS/2 {
			b.Reason += fmt.Sprintf(" The GPU needs %s of that.", formatMillis(r.GPUMS.P50))
			b.Advice = "Lower the preset or the size of the picture."
		} else {
			t.checkCores(&b, time.Duration(w.TimeShare*r.Seconds*float64(time.Second)))
		}
	case MainLoop:
		b.Stage, b.Reason = "frame_loop", fmt.Sprintf("%s for a frame, and the program asks for one only every %s.", chunks, pace)
		b.Advice = "Move slow work off the main thread, or call Pump while it waits."
	case Device:
		b = DeviceLost(chunks + " for the GPU, which was lost.")
	case Network:
		b.Reason = chunks + " for the link to a remote worker, whose threads stand idle meanwhile."
		b.Advice = "Give the workers a wider or a shorter link, or ask for more chunks at once. More workers on the same link will not help."
	case GPUMemory:
		b.Reason, b.Advice = chunks+" for room on the device.", gpuMemoryAdvice
	default:
		b.Reason, b.Advice = chunks+" because cells and finished meshes filled their share of the memory budget.", "Raise memory, or lower detail."
	}
	return b, true
}

// DeviceLost returns the verdict while there is no GPU to upload to.
func DeviceLost(reason string) Bottleneck {
	return Bottleneck{Stage: "device", Reason: reason, Advice: "Yonder opens it again by itself. If that keeps failing, run yonder doctor and check the driver."}
}

const gpuMemoryAdvice = "Raise gpu_memory, or lower detail."

var adviceFor = map[string]string{
	"generate":     "Raise threads if there are cores to spare, or lower detail.",
	"mesh":         "Raise threads if there are cores to spare, try mesher=gpu, or lower detail.",
	"cache":        "Every load passes through this one actor. Lower detail or threads so that it gets fewer, or look for its slow call in /debug/pprof/.",
	"reader":       "Move the world and the cache to a faster disk, or raise memory so that less is read twice.",
	"map-reader":   "Only the map waits for it. Zoom the map in, or move the world to a faster disk.",
	"writer":       "Edits wait in memory until they are written. Move the world to a faster disk, or edit less at once.",
	"cache-writer": "No chunk waits for it, but fewer are cached. Move the cache to a faster disk, or set cache_size to 0.",
	"editor":       "Every edit passes through this one actor. Send blocks in batches rather than one by one.",
	"coordinator":  "Every chunk passes through this one actor, so more threads will not help. Lower detail, or send fewer requests and cancels.",
	"streamer":     "Planning is the limit. Lower detail or horizon.",
	"upload":       "One actor packs every mesh. Lower detail so that there are fewer, or raise upload_budget so that fewer go in parts.",
	"render":       "The main thread spends its time on uploads. Lower upload_budget.",
	"client":       "The clients are slow to take their answers. Do less in OnAnswer.",
}

func (t *Tally) blameStage(r *Report, s StageReport, pressure float64) Bottleneck {
	kind, _ := splitViewer(s.Name)
	b := Bottleneck{
		Stage: s.Name, Reason: fmt.Sprintf("The %s stage is busy %.0f%% of the time.", s.Name, 100*s.Busy),
		Advice: cmp.Or(adviceFor[kind], "Give it less to do, or look for its slow call in /debug/pprof/."),
	}
	if _, remote := machineOf(s.Name); remote {
		b.Advice = "Add workers, or give this one more cores."
	}
	if sharesThreads(kind) {
		b.Reason = fmt.Sprintf("The worker threads are busy %.0f%% of the time, and the %s stage takes %.0f%% of that.",
			100*pressure, s.Name, min(100*s.Busy/pressure, 100))
	}
	if i := slices.IndexFunc(r.Messages, func(m MessageReport) bool { return m.To == s.Name }); i >= 0 {
		m := r.Messages[i]
		b.Reason += fmt.Sprintf(" Its %s messages take %s on average.", m.Type, formatMillis(m.TotalMS/float64(m.Count)))
	}
	// The program's other threads may be starved while this stage merely sleeps.
	if load := cmp.Or(t.Stages[s.Name], &Load{}); 2*load.awake < load.measured {
		b.Reason += " For most of that it is asleep, as for a disk or a lock, and needs no core."
	} else if _, remote := machineOf(s.Name); !remote {
		t.checkCores(&b, time.Duration(pressure*float64(s.Actors)*r.Seconds*float64(time.Second)))
	}
	return b
}

// checkCores changes the advice for work that took so long only because it had no core.
func (t *Tally) checkCores(b *Bottleneck, work time.Duration) {
	if c := t.cores; c.starves(work) {
		b.Starved = true
		b.Reason += fmt.Sprintf(" It is starved rather than slow: Yonder got %.0f%% of the cores' time, and its threads spent %.0f%% of theirs waiting for one.",
			100*c.running.Seconds()/c.available.Seconds(), 100*c.waiting.Seconds()/(c.running+c.waiting).Seconds())
		b.Advice = "Stop the other programs that use the cores, or lift the limit on CPU time. More threads will not help."
	}
}

// splitViewer cuts "mesh@2", a stage of a world's second viewer, into "mesh" and "@2".
func splitViewer(name string) (kind, viewer string) {
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		return name[:at], name[at:]
	}
	return name, ""
}

// sharesThreads reports whether a stage is one of a viewer's two pools, which spend the same credits.
func sharesThreads(kind string) bool { return kind == "generate" || kind == "mesh" }

// mostPressed returns the stage with the least room to spare, of the kinds that are picked.
// The two pools run out together, and the one that takes more of their time answers for both.
func (r *Report) mostPressed(picks func(kind string) bool) (busiest StageReport, pressure float64) {
	pools := map[string]float64{}
	for _, s := range r.Stages {
		if kind, viewer := splitViewer(s.Name); sharesThreads(kind) {
			pools[viewer] += s.Busy
		}
	}
	for _, s := range r.Stages {
		own := s.Busy
		kind, viewer := splitViewer(s.Name)
		if sharesThreads(kind) {
			own = min(pools[viewer], 1)
		}
		if picks(kind) && (busiest.Name == "" || own > pressure) {
			busiest, pressure = s, own
		}
	}
	return busiest, pressure
}

func formatChunks(mean float64) string {
	if mean < 1.5 {
		return "1 chunk"
	}
	return fmt.Sprintf("%.0f chunks", mean)
}
