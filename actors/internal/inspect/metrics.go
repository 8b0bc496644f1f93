package inspect

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/messages"
)

// collector turns the inspector's own figures into metrics when they are
// scraped, so that the actors pay nothing more for them.
type collector struct{ server *Server }

func (s *Server) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// Describe implements prometheus.Collector. Describing nothing lets the set of actors change.
func (collector) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (c collector) Collect(metrics chan<- prometheus.Metric) {
	out := sink(metrics)
	total, _ := c.server.live.sum(true)
	now := c.server.live.state(c.server.source.Snapshot())
	out.traffic(total)
	for _, a := range now.Actors {
		actor := prometheus.Labels{"actor": a.Name}
		out.gauge("mailbox_depth", "Messages that wait for an actor.", float64(a.Depth), actor)
		out.gauge("mailbox_max_depth", "The most messages that have waited for an actor.", float64(a.MaxDepth), actor)
		out.gauge("mailbox_bound", "The most messages that credits let wait for an actor.", float64(a.Bound), actor)
		for _, c := range a.Credits {
			labels := prometheus.Labels{"actor": a.Name, "credit": c.Name}
			out.gauge("credit_max_depth", "The most messages of one kind of credit that have waited for an actor.", float64(c.MaxDepth), labels)
			out.gauge("credit_bound", "The most that this kind of credit lets wait.", float64(c.Bound), labels)
		}
		out.counter("restarts_total", "Panics of an actor.", float64(a.Restarts), actor)
	}
	for _, level := range now.Levels {
		for state, count := range level.States {
			labels := prometheus.Labels{"level": strconv.Itoa(level.Level), "state": messages.State(state).String()}
			out.gauge("chunks", "Wanted chunks.", float64(count), labels)
		}
	}
	for _, m := range now.Memory {
		use := prometheus.Labels{"use": m.Name}
		if out.gauge("memory_bytes", "Memory in use.", float64(m.UsedBytes), use); m.LimitBytes > 0 {
			out.gauge("memory_limit_bytes", "The budget for that memory.", float64(m.LimitBytes), use)
		}
	}
	for _, w := range now.Report.Waits {
		out.gauge("chunks_waiting", "Chunks that waited, on average over the last few seconds.", w.Chunks, prometheus.Labels{"for": w.For})
	}
	out.peers(&now.Snapshot)
	out.gauge("bottleneck", "What has held the pipeline back in the last few seconds.", 1, prometheus.Labels{"stage": now.Report.Bottleneck.Stage})
	out.gauge("device_generation", "Rises with each recovered device.", float64(now.Recovery.Generation), nil)
	out.counter("device_losses_total", "Devices lost.", float64(now.Recovery.Losses), nil)
	out.counter("chunks_generated_total", "Chunks that workers have made.", float64(now.Generated), nil)
	out.counter("dead_letters_total", "Messages to actors that had stopped.", float64(now.DeadLetters), nil)
	out.counter("dropped_events_total", "Events that came too fast for these metrics to count.", float64(now.DroppedEvents), nil)
}

type sink chan<- prometheus.Metric

func (out sink) traffic(total *trace.Tally) {
	for route, traffic := range total.Routes {
		labels := prometheus.Labels{"from": route.From, "to": route.To, "type": route.Type}
		out.histogram("message_wait_seconds", "Time in the mailbox.", &traffic.Wait, labels)
		out.histogram("message_handling_seconds", "Time in the handler.", &traffic.Handling, labels)
	}
	for pass, times := range total.Passes {
		out.histogram("gpu_pass_seconds", "GPU time of a pass.", times, prometheus.Labels{"pass": pass})
	}
	out.histogram("frame_seconds", "The main thread's time in a frame.", &total.Frames, nil)
	out.histogram("gpu_frame_seconds", "GPU time of a frame.", &total.GPUFrames, nil)
}

func (out sink) peers(now *Snapshot) {
	players, workers := labeller{}, labeller{}
	for _, p := range now.Players {
		labels := prometheus.Labels{"player": players.label(p.Name), "role": strings.ToValidUTF8(p.Role, "?")}
		out.link("player", p.Link, labels)
		out.counter("player_edits_total", "Edits that a player has made.", float64(p.Edits), labels)
	}
	for _, w := range now.Workers {
		labels := prometheus.Labels{"worker": workers.label(w.Address)}
		out.link("worker", w.Link, labels)
		out.gauge("worker_chunks_per_second", "The measured rate of a remote worker.", w.ChunksPerSecond, labels)
		out.counter("worker_chunks_total", "Chunks that a remote worker has made.", float64(w.Chunks), labels)
		out.counter("worker_retried_total", "Chunks that were taken back from a remote worker.", float64(w.Retried), labels)
	}
}

// labeller makes labels of names that others chose. One that is repeated or is not UTF-8 would fail the whole scrape.
type labeller map[string]bool

func (used labeller) label(name string) string {
	name = strings.ToValidUTF8(name, "?")
	label := name
	for n := 2; used[label]; n++ {
		label = name + " (" + strconv.Itoa(n) + ")"
	}
	used[label] = true
	return label
}

func (out sink) link(peer string, l Link, labels prometheus.Labels) {
	out.gauge(peer+"_round_trip_seconds", "The time to the other machine and back.", l.RoundTripMS/1000, labels)
	out.counter(peer+"_sent_bytes_total", "Bytes sent to the other machine.", float64(l.BytesSent), labels)
	out.counter(peer+"_received_bytes_total", "Bytes received from the other machine.", float64(l.BytesReceived), labels)
}

func describe(name, help string, labels prometheus.Labels) *prometheus.Desc {
	return prometheus.NewDesc("yonder_"+name, help, nil, labels)
}

func (out sink) gauge(name, help string, value float64, labels prometheus.Labels) {
	out <- prometheus.MustNewConstMetric(describe(name, help, labels), prometheus.GaugeValue, value)
}

func (out sink) counter(name, help string, value float64, labels prometheus.Labels) {
	out <- prometheus.MustNewConstMetric(describe(name, help, labels), prometheus.CounterValue, value)
}

func (out sink) histogram(name, help string, h *trace.Histogram, labels prometheus.Labels) {
	buckets := map[float64]uint64{}
	for limit := time.Duration(1 << 10); limit < 10*time.Second; limit *= 2 {
		buckets[limit.Seconds()] = uint64(h.Below(limit))
	}
	out <- prometheus.MustNewConstHistogram(describe(name, help, labels), uint64(h.Count), h.Sum.Seconds(), buckets)
}
