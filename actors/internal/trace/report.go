package trace

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Report is a diagnosis of some stretch of time.
type Report struct {
	Seconds    float64         `json:"seconds"`
	Bottleneck Bottleneck      `json:"bottleneck"`
	Stages     []StageReport   `json:"stages"`   // Busiest first.
	Messages   []MessageReport `json:"messages"` // Most time in all first.
	Frames     int64           `json:"frames"`
	FrameMS    Spread          `json:"frame_ms"`
	GPUMS      Spread          `json:"gpu_ms"`
	// Passes holds each GPU pass's median time.
	Passes map[string]float64 `json:"passes"`
}

// Bottleneck is what holds the pipeline back.
type Bottleneck struct {
	// Stage is a stage's name, "upload_budget", "gpu_memory" or "none".
	Stage  string `json:"stage"`
	Reason string `json:"reason"`
	Advice string `json:"advice,omitempty"`
}

// StageReport describes one actor, or one pool of them.
type StageReport struct {
	Name   string `json:"name"`
	Actors int    `json:"actors"`
	// Busy is the share of its actors' time that went on messages.
	Busy        float64 `json:"busy"`
	PerSecond   float64 `json:"messages_per_s"`
	MaxDepth    int64   `json:"max_depth"`
	Restarts    int64   `json:"restarts"`
	DeadLetters int64   `json:"dead_letters"`
}

// MessageReport describes one type of message between two stages.
type MessageReport struct {
	Type       string  `json:"type"`
	From       string  `json:"from"`
	To         string  `json:"to"`
	Count      int64   `json:"count"`
	Chunks     int64   `json:"chunks"`
	TotalMS    float64 `json:"total_ms"`
	WaitMS     Spread  `json:"wait_ms"`
	HandlingMS Spread  `json:"handling_ms"`
}

// Report diagnoses what the given actors did over a span of time.
func (t *Tally) Report(actors []string, span time.Duration) Report {
	seconds := max(span, time.Microsecond).Seconds()
	r := Report{
		Seconds: span.Seconds(), Stages: []StageReport{}, Messages: []MessageReport{}, Passes: map[string]float64{},
		Frames: t.Frames.Count, FrameMS: t.Frames.spread(), GPUMS: t.GPUFrames.spread(),
	}
	sizes := map[string]int{}
	for _, actor := range actors {
		sizes[StageOf(actor)]++
	}
	for name, size := range sizes {
		load := cmp.Or(t.Stages[name], &Load{})
		r.Stages = append(r.Stages, StageReport{
			Name: name, Actors: size, Busy: min(load.Busy.Seconds()/seconds/float64(size), 1), PerSecond: float64(load.Messages) / seconds,
			MaxDepth: load.MaxDepth, Restarts: load.Crashes, DeadLetters: load.DeadLetters,
		})
	}
	slices.SortFunc(r.Stages, func(a, b StageReport) int { return cmp.Or(cmp.Compare(b.Busy, a.Busy), cmp.Compare(a.Name, b.Name)) })
	for route, traffic := range t.Routes {
		r.Messages = append(r.Messages, MessageReport{
			Type: route.Type, From: route.From, To: route.To, Count: traffic.Wait.Count, Chunks: traffic.Chunks,
			TotalMS: Millis(traffic.Handling.Sum), WaitMS: traffic.Wait.spread(), HandlingMS: traffic.Handling.spread(),
		})
	}
	slices.SortFunc(r.Messages, func(a, b MessageReport) int {
		return cmp.Or(cmp.Compare(b.TotalMS, a.TotalMS), cmp.Compare(a.Type, b.Type), cmp.Compare(a.From, b.From))
	})
	for name, times := range t.Passes {
		r.Passes[name] = Millis(times.Quantile(0.5))
	}
	r.Bottleneck = t.diagnose(&r)
	return r
}

// saturated is how busy a stage must be to count as the limit. Hand-overs keep even the slowest below 1.
const saturated = 0.7

var adviceFor = map[string]string{
	"generate":    "Raise threads if there are cores to spare, or lower detail.",
	"mesh":        "Raise threads if there are cores to spare, or lower detail.",
	"cache":       "Loads wait for the cache actor, which should never wait for a disk.",
	"reader":      "The disk is slow to read: move the world and the cache to a faster one.",
	"writer":      "The disk is slow to write: edits wait in memory meanwhile.",
	"coordinator": "Every chunk passes through this one actor, so more workers will not help.",
	"streamer":    "Planning is the limit: lower detail or horizon.",
	"upload":      "Finished meshes wait for this one actor to pack them.",
	"render":      "The main thread spends its time on uploads: lower upload_budget.",
	"client":      "The clients are slow to take their answers.",
}

func (t *Tally) diagnose(r *Report) Bottleneck {
	busiest, pressure := r.mostPressed()
	switch {
	case t.refusals > 0:
		return Bottleneck{"gpu_memory", fmt.Sprintf("%d meshes found no room on the device.", t.refusals), "Raise gpu_memory, or lower detail."}
	case pressure >= saturated:
		return Bottleneck{busiest.Name, r.explain(busiest, pressure), adviceFor[busiest.Name]}
	case t.chunks == 0:
		return Bottleneck{Stage: "none", Reason: "The pipeline is idle: no chunk is on its way."}
	case r.Frames > 0 && t.backlog["mesh_ready"]+t.backlog["uploading"] > t.backlog["generating"]+t.backlog["generated"]+t.backlog["meshing"]:
		reason := fmt.Sprintf("No actor is saturated, and finished meshes wait for frames, which take %s each.", formatMillis(r.FrameMS.P50))
		return Bottleneck{"upload_budget", reason, "Raise upload_budget, or make frames faster."}
	}
	return Bottleneck{Stage: "none", Reason: fmt.Sprintf("The pipeline keeps up with what is asked of it: the busiest stage is %s, at %.0f%%.", busiest.Name, 100*busiest.Busy)}
}

// sharesThreads reports whether a stage is one of the two pools that spend the same credits.
func sharesThreads(stage string) bool { return stage == "generate" || stage == "mesh" }

// mostPressed returns the stage with the least room to spare. The two pools run
// out together, and the one that takes more of their time answers for both.
func (r *Report) mostPressed() (busiest StageReport, pressure float64) {
	var pools float64
	for _, s := range r.Stages {
		if sharesThreads(s.Name) {
			pools += s.Busy
		}
	}
	for i, s := range r.Stages {
		own := s.Busy
		if sharesThreads(s.Name) {
			own = min(pools, 1)
		}
		if i == 0 || own > pressure {
			busiest, pressure = s, own
		}
	}
	return busiest, pressure
}

func (r *Report) explain(s StageReport, pressure float64) string {
	reason := fmt.Sprintf("The %s stage is busy %.0f%% of the time.", s.Name, 100*s.Busy)
	if sharesThreads(s.Name) {
		reason = fmt.Sprintf("The worker threads are busy %.0f%% of the time, and the %s stage takes %.0f%% of that.", 100*pressure, s.Name, 100*s.Busy/pressure)
	}
	if i := slices.IndexFunc(r.Messages, func(m MessageReport) bool { return m.To == s.Name }); i >= 0 {
		m := r.Messages[i]
		reason += fmt.Sprintf(" Its %s messages take %s on average, and wait %s at the median.",
			m.Type, formatMillis(m.TotalMS/float64(m.Count)), formatMillis(m.WaitMS.P50))
	}
	return reason
}

func formatMillis(ms float64) string {
	switch {
	case ms >= 1000:
		return fmt.Sprintf("%.1f s", ms/1000)
	case ms >= 0.9995:
		return fmt.Sprintf("%.1f ms", ms)
	}
	return fmt.Sprintf("%.3g µs", ms*1000)
}
