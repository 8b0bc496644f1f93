package flood

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/messages"
)

// Report is what a flood did.
type Report struct {
	Pattern string `json:"pattern"`
	Clients int    `json:"clients"`
	Viewers int    `json:"viewers"`
	Threads int    `json:"threads"`

	Requests  int `json:"requests"`
	Completed int `json:"completed"`
	Cancelled int `json:"cancelled"`
	Rejected  int `json:"rejected"`
	Failed    int `json:"failed"`
	// Levels divides those completed.
	Levels []int `json:"levels"`

	ElapsedMS       float64           `json:"elapsed_ms"`
	PerSecond       float64           `json:"per_s"` // Completed requests.
	DirectPerSecond float64           `json:"direct_per_s,omitempty"`
	Latency         meter.Percentiles `json:"latency_ms"`

	Generated int64 `json:"generated"`
	Meshed    int64 `json:"meshed"`
	Quads     int64 `json:"quads"`
	Shared    int64 `json:"shared"`
	Stale     int64 `json:"stale"`
	Edits     int64 `json:"edits"`
	Restarts  int64 `json:"restarts"`
	SetAside  int64 `json:"set_aside"`

	// EditsHeld had to wait for the world to have room, and EditsLost are blocks that were wrong at the end.
	EditsHeld   int64             `json:"edits_held"`
	EditsLost   int               `json:"edits_lost"`
	EditLatency meter.Percentiles `json:"edit_ms,omitzero"`

	Memory          []MemoryUse `json:"memory"`
	PeakChunks      int         `json:"peak_chunks"`
	PeakMemoryBytes uint64      `json:"peak_memory_bytes"`
	MaxMailboxDepth int         `json:"max_mailbox_depth"`
	Mailboxes       []Mailbox   `json:"mailboxes"`

	Workers cli.WorkerReport `json:"workers,omitempty"`

	// Violations lists the promises that were broken.
	Violations    []string `json:"violations"`
	UnfiredFaults []string `json:"unfired_faults"`
}

// Mailbox is one actor's part in a flood.
type Mailbox struct {
	Name     string   `json:"name"`
	Handled  int64    `json:"handled"`
	MaxDepth int      `json:"max_depth"`
	Bound    int      `json:"bound"`
	Restarts int64    `json:"restarts"`
	Credits  []Credit `json:"credits"`
}

// Credit is the part of a mailbox that one kind of credit pays for.
type Credit struct {
	Name     string `json:"name"`
	MaxDepth int    `json:"max_depth"`
	Bound    int    `json:"bound"`
}

// MemoryUse is the most that one use took of its share of the budget.
type MemoryUse struct {
	Name       string `json:"name"`
	PeakBytes  int64  `json:"peak_bytes"`
	LimitBytes int64  `json:"limit_bytes"`
}

func (f *Flood) report(viewers []*actors.Viewer, t *tally, w *watcher, elapsed time.Duration) *Report {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := &Report{
		Pattern: f.Pattern, Clients: f.Clients, Viewers: len(viewers), Requests: f.Requests,
		Completed: t.verdicts[messages.Completed], Cancelled: t.verdicts[messages.Cancelled],
		Rejected: t.verdicts[messages.Rejected], Failed: t.verdicts[messages.Failed], Levels: t.levels[:],
		ElapsedMS: elapsed.Seconds() * 1000, PerSecond: float64(t.verdicts[messages.Completed]) / elapsed.Seconds(),
		Latency: t.latency.Percentiles(), Quads: t.quads, Edits: t.edits.Load(), EditsHeld: t.editsHeld.Load(), EditLatency: t.editLatency.Percentiles(),
		PeakChunks: w.peakChunks, PeakMemoryBytes: w.peakMemoryBytes, Memory: w.memory,
	}
	for _, v := range viewers {
		status := v.Status()
		r.Threads, r.Generated, r.Meshed = status.Threads, r.Generated+status.Generated, r.Meshed+status.Meshed
		r.Shared, r.Stale, r.SetAside = r.Shared+status.Shared, r.Stale+status.Stale, r.SetAside+status.SetAside
	}
	world, credits := viewers[0].World(), map[string][]Credit{}
	for _, c := range world.Credits() {
		credits[c.Actor] = append(credits[c.Actor], Credit{c.Name, c.MaxDepth, c.Bound})
	}
	for _, box := range world.Mailboxes() {
		r.Mailboxes = append(r.Mailboxes, Mailbox{box.Name, box.Handled, box.MaxDepth, box.Bound, box.Restarts, credits[box.Name]})
		r.MaxMailboxDepth, r.Restarts = max(r.MaxMailboxDepth, box.MaxDepth), r.Restarts+box.Restarts
	}
	return r
}

func (f *Flood) violations(r *Report, repeated int) []string {
	found := []string{}
	if answered := r.Completed + r.Cancelled + r.Rejected + r.Failed; answered != r.Requests || repeated > 0 {
		found = append(found, fmt.Sprintf("%d of %d requests were answered, and there were %d second answers", answered, r.Requests, repeated))
	}
	for _, box := range r.Mailboxes {
		for _, c := range box.Credits {
			if c.MaxDepth > c.Bound {
				found = append(found, fmt.Sprintf("%d messages waited for %s against its %d credits for %s", c.MaxDepth, box.Name, c.Bound, c.Name))
			}
		}
	}
	if r.EditsLost > 0 {
		found = append(found, fmt.Sprintf("%d blocks were not as their last edit left them", r.EditsLost))
	}
	// A camera holds chunks of its own.
	if credits := f.Clients * f.Window; f.Pattern != Teleport && r.PeakChunks > credits {
		found = append(found, fmt.Sprintf("%d chunks were held against %d credits", r.PeakChunks, credits))
	}
	return found
}

// Verdict returns an error if the flood broke a promise.
func (r *Report) Verdict() error {
	if len(r.Violations) == 0 {
		return nil
	}
	return &problem.Error{
		Code: "stress-violation", Message: strings.Join(r.Violations, "; "),
		Expected: "exactly one answer to each request, no edit lost, and every credit within its bound and back at the end",
		Hint:     "run it again with the same flags and --trace F.json, and report both",
	}
}

// WriteText writes the report for a person.
func (r *Report) WriteText(out io.Writer) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	n := func(count int) string { return humanize.Comma(int64(count)) }
	fmt.Fprintf(w, "Requests\t%s (%s) from %d clients, on %d threads, in %.1f s\n", n(r.Requests), r.Pattern, r.Clients, r.Threads, r.ElapsedMS/1000)
	fmt.Fprintf(w, "Answers\t%s completed, %s cancelled, %s rejected, %s failed\n", n(r.Completed), n(r.Cancelled), n(r.Rejected), n(r.Failed))
	fmt.Fprintf(w, "Rate\t%s completed a second\n", n(int(r.PerSecond)))
	if r.DirectPerSecond > 0 {
		fmt.Fprintf(w, "Plain loop\t%s a second; the actors reach %.2f of it\n", n(int(r.DirectPerSecond)), r.PerSecond/r.DirectPerSecond)
	}
	fmt.Fprintf(w, "Latency\tp50 %.1f ms, p99 %.1f ms, max %.1f ms\n", r.Latency.P50, r.Latency.P99, r.Latency.Max)
	fmt.Fprintf(w, "Work\t%s generated, %s meshed, %s quads, %s shared, %s stale, %s edits\n",
		n(int(r.Generated)), n(int(r.Meshed)), n(int(r.Quads)), n(int(r.Shared)), n(int(r.Stale)), n(int(r.Edits)))
	if r.Pattern == Levels {
		fmt.Fprintf(w, "Levels\t%v completed, from level 0 up\n", r.Levels)
	}
	if answer := map[string]string{Durable: "durable", Viewers: "applied"}[r.Pattern]; answer != "" {
		fmt.Fprintf(w, "Edits\t%s in p50 %.1f ms, p99 %.1f ms; %s held back, %d lost\n", answer, r.EditLatency.P50, r.EditLatency.P99, n(int(r.EditsHeld)), r.EditsLost)
	}
	r.Workers.WriteText(w, "Worker\t")
	fmt.Fprintf(w, "Faults\t%d restarts, %d chunks set aside\n", r.Restarts, r.SetAside)
	fmt.Fprintf(w, "Peak\t%s chunks, %s\n", n(r.PeakChunks), humanize.IBytes(r.PeakMemoryBytes))
	if len(r.Violations) == 0 {
		fmt.Fprintln(w, "Checks\tone answer to each request, and every bound held")
	}
	fmt.Fprintln(w, "\nMemory\tPeak\tShare")
	for _, use := range r.Memory {
		fmt.Fprintf(w, "%s\t%s\t%s\n", use.Name, humanize.IBytes(uint64(use.PeakBytes)), humanize.IBytes(uint64(use.LimitBytes)))
	}
	fmt.Fprintln(w, "\nActor\tMessages\tRestarts\tDeepest, of its bound")
	for _, box := range r.Mailboxes {
		label := fmt.Sprintf("%s\t%s\t%d", box.Name, n(int(box.Handled)), box.Restarts)
		var depths []string
		for _, c := range box.Credits {
			if name := " " + c.Name; c.MaxDepth > 0 {
				if len(box.Credits) == 1 {
					name = ""
				}
				depths = append(depths, n(c.MaxDepth)+" of "+n(c.Bound)+name)
			}
		}
		for line := range slices.Chunk(depths, 2) {
			fmt.Fprintf(w, "%s\t%s\n", label, strings.Join(line, "; "))
			label = "\t\t"
		}
	}
}
