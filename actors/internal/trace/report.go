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
	Waits      []WaitReport    `json:"waits"`    // Most chunks first.
	Stages     []StageReport   `json:"stages"`   // Busiest first.
	Messages   []MessageReport `json:"messages"` // Most time in all first.
	Frames     int64           `json:"frames"`
	FrameMS    Spread          `json:"frame_ms"`
	GPUMS      Spread          `json:"gpu_ms"`
	// Passes holds each GPU pass's median time.
	Passes map[string]float64 `json:"passes"`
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
		Waits: t.waitReports(span), Frames: t.Frames.Count, FrameMS: t.Frames.spread(), GPUMS: t.GPUFrames.spread(),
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

func formatMillis(ms float64) string {
	switch {
	case ms >= 1000:
		return fmt.Sprintf("%.1f s", ms/1000)
	case ms >= 0.9995:
		return fmt.Sprintf("%.1f ms", ms)
	}
	return fmt.Sprintf("%.3g µs", ms*1000)
}
