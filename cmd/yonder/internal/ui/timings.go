package ui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/render"
)

const (
	graphFrames = 136
	lineHeight  = 14
	panelWidth  = 296
)

// Timings is what the timing overlay shows.
type Timings struct {
	frames    []frameTime // The oldest first.
	gpu       time.Duration
	passes    []render.PassTime
	stats     render.Stats
	status    actors.Status
	mailboxes []actors.MailboxStatus
}

type frameTime struct{ whole, gpu time.Duration }

// Update takes in a frame that has just been drawn.
func (t *Timings) Update(viewer *actors.Viewer, elapsed time.Duration) {
	t.stats, t.status, t.mailboxes = viewer.Screen().Stats(), viewer.Status(), viewer.World().Mailboxes()
	for _, timing := range viewer.Screen().Timings() {
		t.gpu, t.passes = timing.Total, append(t.passes[:0], timing.Passes...)
	}
	t.frames = append(slices.Delete(t.frames, 0, max(len(t.frames)-graphFrames+1, 0)), frameTime{elapsed, t.gpu})
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// readout lays lines of figures one under another.
type readout struct {
	*UI
	rest box
}

func (u *UI) readoutAt(x, height float64) readout {
	b := box{X: x, Y: 12, W: panelWidth, H: height + 20}
	u.card(b, 0.82)
	return readout{u, b.Inset(12, 10)}
}

func (r *readout) line(colour imgui.Colour, name, format string, args ...any) {
	row := r.rest.CutTop(lineHeight)
	r.label(row, imgui.Mono, colour, left, name)
	r.label(row, imgui.Mono, colour, right, fmt.Sprintf(format, args...))
}

func (r *readout) heading(name, columns string) {
	r.rest.CutTop(lineHeight / 2)
	r.line(amber, name, "%s", columns)
}

func (u *UI) drawTimings() {
	u.drawFrameTimes(u.Timings)
	u.drawStreaming(u.Timings)
}

func (u *UI) drawFrameTimes(t *Timings) {
	const graphHeight = 64
	r := u.readoutAt(12, graphHeight+lineHeight*(float64(len(t.passes))+5.5))
	var sum, worst time.Duration
	for _, frame := range t.frames {
		sum, worst = sum+frame.whole, max(worst, frame.whole)
	}
	mean := max(sum/time.Duration(max(len(t.frames), 1)), time.Microsecond)
	r.label(r.rest.CutTop(lineHeight), imgui.Mono, mist, left, t.stats.Adapter.Name)
	r.line(mist, fmt.Sprintf("generation %d", t.stats.Generation), "culling %v", t.stats.Lanes.Culling)
	r.line(paper, fmt.Sprintf("%.0f fps", 1/mean.Seconds()), "%.1f ms, worst %.1f", milliseconds(mean), milliseconds(worst))
	u.drawFrameGraph(r.rest.CutTop(graphHeight+lineHeight).Inset(0, lineHeight/2), t.frames, max(worst, time.Second/50))
	r.heading("GPU", fmt.Sprintf("%.2f ms", milliseconds(t.gpu)))
	for _, pass := range t.passes {
		bar := box{X: r.rest.X, Y: r.rest.Y + 1, W: r.rest.W * float64(pass.Time) / float64(max(t.gpu, 1)), H: lineHeight - 2}
		u.g.Fill(bar, lake.Faded(0.3), 0)
		r.line(paper, pass.Name, "%.2f ms", milliseconds(pass.Time))
	}
}

// drawFrameGraph draws a bar for each frame with its GPU time inside, and a line at 60 frames a second.
func (u *UI) drawFrameGraph(b box, frames []frameTime, top time.Duration) {
	const smooth = time.Second / 60
	u.g.Fill(b, paper.Faded(0.06), 0)
	heightOf := func(d time.Duration) float64 { return b.H * min(float64(d)/float64(top), 1) }
	width := b.W / graphFrames
	for i, frame := range frames {
		colour := moss
		if frame.whole > smooth+smooth/10 {
			colour = ember
		}
		x := b.X + b.W - float64(len(frames)-i)*width
		u.g.Fill(box{X: x, Y: b.Y + b.H - heightOf(frame.whole), W: width, H: heightOf(frame.whole)}, colour.Faded(0.7), 0)
		u.g.Fill(box{X: x, Y: b.Y + b.H - heightOf(frame.gpu), W: width, H: heightOf(frame.gpu)}, lake.Faded(0.8), 0)
	}
	u.g.Fill(box{X: b.X, Y: b.Y + b.H - heightOf(smooth), W: b.W, H: 1}, paper.Faded(0.5), 0)
}

func (u *UI) drawStreaming(t *Timings) {
	const mostMailboxes = 6
	levels := len(t.stats.Levels)
	for levels > 0 && t.stats.Levels[levels-1].Resident == 0 {
		levels--
	}
	// There may be hundreds of workers, so those that have been fullest are shown.
	slices.SortStableFunc(t.mailboxes, func(a, b actors.MailboxStatus) int { return cmp.Compare(b.MaxDepth, a.MaxDepth) })
	mailboxes := t.mailboxes[:min(len(t.mailboxes), mostMailboxes)]

	r := u.readoutAt(12+panelWidth+8, lineHeight*(float64(levels+len(mailboxes))+10))
	r.line(amber, "Level", "%5s %5s %5s %5s %7s", "held", "drawn", "cull", "cover", "quads")
	counts := func(colour imgui.Colour, name string, c render.Counts) {
		r.line(colour, name, "%5d %5d %5d %5d %7d", c.Resident, c.Visible, c.Rejected, c.Covered, c.Quads)
	}
	for level, c := range t.stats.Levels[:levels] {
		counts(paper, fmt.Sprint(level), c)
	}
	counts(glow, "all", t.stats.Total)
	r.line(mist, fmt.Sprintf("%d pending", t.status.Pending), "detail %d", t.status.DetailBlocks)

	memory, size := &t.stats.Memory, func(bytes int64) string { return humanize.IBytes(uint64(bytes)) }
	r.heading("Memory", "")
	r.line(paper, "geometry", "%s of %s", size(memory.GeometryBytes), size(memory.GeometryBudgetBytes))
	r.line(paper, "targets, textures", "%s", size(memory.OtherBytes))
	r.line(paper, "staging", "%s", size(memory.StagingBytes))
	r.line(paper, "retired", "%s", size(memory.RetiredBytes))
	r.heading("Mailbox", "  now  most bound")
	for _, m := range mailboxes {
		r.line(paper, m.Name, "%5d %5d %5d", m.Depth, m.MaxDepth, m.Bound)
	}
}
