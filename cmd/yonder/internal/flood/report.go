package flood

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/meter"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/messages"
)

// Report is what a flood did.
type Report struct {
	Pattern string `json:"pattern"`
	Clients int    `json:"clients"`
	Threads int    `json:"threads"`

	Requests  int `json:"requests"`
	Completed int `json:"completed"`
	Cancelled int `json:"cancelled"`
	Rejected  int `json:"rejected"`
	Failed    int `json:"failed"`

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

	PeakChunks      int       `json:"peak_chunks"`
	PeakMemoryBytes uint64    `json:"peak_memory_bytes"`
	MaxMailboxDepth int       `json:"max_mailbox_depth"`
	Mailboxes       []Mailbox `json:"mailboxes"`

	// Violations lists the promises that were broken.
	Violations []string `json:"violations"`
}

// Mailbox is one actor's part in a flood.
type Mailbox struct {
	Name     string `json:"name"`
	Handled  int64  `json:"handled"`
	MaxDepth int    `json:"max_depth"`
	Bound    int    `json:"bound"`
	Restarts int64  `json:"restarts"`
}

func (f *Flood) report(viewer *actors.Viewer, t *tally, w *watcher, elapsed time.Duration) *Report {
	t.mu.Lock()
	defer t.mu.Unlock()
	status := viewer.Status()
	r := &Report{
		Pattern: f.Pattern, Clients: f.Clients, Threads: status.Threads, Requests: f.Requests,
		Completed: t.verdicts[messages.Completed], Cancelled: t.verdicts[messages.Cancelled],
		Rejected: t.verdicts[messages.Rejected], Failed: t.verdicts[messages.Failed],
		ElapsedMS: elapsed.Seconds() * 1000, PerSecond: float64(t.verdicts[messages.Completed]) / elapsed.Seconds(),
		Latency: t.latency.Percentiles(), Generated: status.Generated, Meshed: status.Meshed, Quads: t.quads,
		Shared: status.Shared, Stale: status.Stale, Edits: t.edits.Load(), Restarts: status.Restarts, SetAside: status.SetAside,
		PeakChunks: w.peakChunks, PeakMemoryBytes: w.peakMemoryBytes,
	}
	for _, box := range viewer.World().Mailboxes() {
		r.Mailboxes = append(r.Mailboxes, Mailbox{box.Name, box.Handled, box.MaxDepth, box.Bound, box.Restarts})
		r.MaxMailboxDepth = max(r.MaxMailboxDepth, box.MaxDepth)
	}
	r.Violations = f.violations(r, t.repeated)
	return r
}

func (f *Flood) violations(r *Report, repeated int) []string {
	found := []string{}
	if answered := r.Completed + r.Cancelled + r.Rejected + r.Failed; answered != r.Requests || repeated > 0 {
		found = append(found, fmt.Sprintf("%d of %d requests were answered, and there were %d second answers", answered, r.Requests, repeated))
	}
	for _, box := range r.Mailboxes {
		if box.MaxDepth > box.Bound {
			found = append(found, fmt.Sprintf("%d messages waited for %s, whose bound is %d", box.MaxDepth, box.Name, box.Bound))
		}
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
		Expected: "exactly one answer to each request, within the bounds on mailboxes and memory",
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
	fmt.Fprintf(w, "Faults\t%d restarts, %d chunks set aside\n", r.Restarts, r.SetAside)
	fmt.Fprintf(w, "Peak\t%s chunks, %s\n", n(r.PeakChunks), humanize.IBytes(r.PeakMemoryBytes))
	if len(r.Violations) == 0 {
		fmt.Fprintln(w, "Checks\tone answer to each request, and every bound held")
	}
	fmt.Fprintln(w, "\nActor\tMessages\tDeepest\tBound\tRestarts")
	for _, box := range r.Mailboxes {
		if box.Handled > 0 {
			fmt.Fprintf(w, "%s\t%s\t%d\t%d\t%d\n", box.Name, n(int(box.Handled)), box.MaxDepth, box.Bound, box.Restarts)
		}
	}
}
