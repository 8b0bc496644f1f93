package trace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
)

// String lays the summary out for a terminal.
func (s *Summary) String() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d events over %.2f s; chunks were on their way for %.2f s.\n\n", s.Events, s.TotalSeconds, s.Seconds)
	fmt.Fprintf(w, "Bottleneck: %s\n  %s\n", s.Bottleneck.Stage, strings.TrimSpace(s.Bottleneck.Reason+"\n  "+s.Bottleneck.Advice))
	if len(s.Waits) > 0 {
		fmt.Fprintln(w, "\nChunks waited for\tOn average\tShare of the time")
	}
	for _, wait := range s.Waits {
		fmt.Fprintf(w, "%s\t%.1f\t%.0f%%\n", wait.For, wait.Chunks, 100*wait.TimeShare)
	}

	fmt.Fprintln(w, "\nStage\tActors\tBusy\t\tMessages/s\tDeepest\tRestarts\tDead letters")
	for _, stage := range s.Stages {
		const barWidth = 20
		filled := int(stage.Busy*barWidth + 0.5)
		fmt.Fprintf(w, "%s\t%d\t%3.0f%%\t%s\t%.0f\t%d\t%d\t%d\n", stage.Name, stage.Actors, 100*stage.Busy,
			strings.Repeat("█", filled)+strings.Repeat("·", barWidth-filled), stage.PerSecond, stage.MaxDepth, stage.Restarts, stage.DeadLetters)
	}
	fmt.Fprintln(w, "\nMessage\tFrom\tTo\tCount\tChunks\tWait p50\tp99\tHandling p50\tp99\tTotal")
	for _, m := range s.Messages {
		fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%d\t%s\t%s\t%s\t%s\t%s\n", m.Type, m.From, m.To, m.Count, m.Chunks, formatMillis(m.WaitMS.P50),
			formatMillis(m.WaitMS.P99), formatMillis(m.HandlingMS.P50), formatMillis(m.HandlingMS.P99), formatMillis(m.TotalMS))
	}
	if s.Frames > 0 {
		fmt.Fprintf(w, "\n%d frames\tp50\tp99\tmax\nmain thread\t%v\n", s.Frames, s.FrameMS.columns())
	}
	if s.GPUMS.Max > 0 {
		fmt.Fprintf(w, "GPU\t%v\n", s.GPUMS.columns())
		for _, pass := range slices.SortedFunc(maps.Keys(s.Passes), func(a, b string) int { return cmp.Compare(s.Passes[b], s.Passes[a]) }) {
			fmt.Fprintf(w, "  %s\t%s\t\t\n", pass, formatMillis(s.Passes[pass]))
		}
	}
	if len(s.Notes) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range s.Notes {
		fmt.Fprintf(w, "%.3f s\t%s\t%s\n", note.Seconds, note.Track, note.Text)
	}
	fmt.Fprintf(w, "\nLeft out: %v.\n", s.Dropped)
	_ = w.Flush() // A strings.Builder does not fail.
	return strings.Map(printable, text.String())
}

// printable keeps a trace's text from driving the terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' {
		return unicode.ReplacementChar
	}
	return r
}

func (s Spread) columns() string {
	return formatMillis(s.P50) + "\t" + formatMillis(s.P99) + "\t" + formatMillis(s.Max)
}

func (d Dropped) String() string {
	if d == (Dropped{}) {
		return "nothing"
	}
	counts := fmt.Sprintf("%d events, %d chunk names, and the flow arrows of %d requests", d.Events, d.Keys, d.Flows)
	if d.CutShort != "" {
		return fmt.Sprintf("the end of the run (%s): %s", d.CutShort, counts)
	}
	return counts
}
