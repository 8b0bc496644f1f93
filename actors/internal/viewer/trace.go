package viewer

import (
	"time"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// frameProbe records the main thread's frames. It is nil when there is no recorder.
type frameProbe struct {
	viewer   *Viewer
	recorder *trace.Recorder
	began    time.Duration
	clock    frameClock
	// appearing holds the chunks that the next picture is the first to draw.
	appearing []world.ChunkKey
	// submitted remembers when the latest pictures were handed to the GPU.
	submitted [8]submission
	gpuFree   time.Duration

	nextSample time.Duration
	lost       bool
	refused    int64
	published  system.Published[Sample]
}

type submission struct {
	serial rhi.Serial
	at     time.Duration
}

// Sample is what only the main thread can read.
type Sample struct {
	Eye      world.Pos
	HasEye   bool
	Device   string
	Memory   render.Memory
	Recovery render.RecoveryReport
	Shading  render.ShadingReport
}

// newFrameProbe must be called before the first frame.
func newFrameProbe(v *Viewer) *frameProbe {
	if v.config.Recorder == nil {
		return nil
	}
	p := &frameProbe{viewer: v, recorder: v.config.Recorder}
	p.clock.began.Store(int64(p.recorder.Now()))
	p.clock.end(p.recorder.Now())
	v.render.AfterEach(p.noteAppearing)
	return p
}

// Sample returns the latest sample of a viewer that has a recorder. Any goroutine may call it.
func (v *Viewer) Sample() Sample { return v.probe.published.Get() }

func (p *frameProbe) noteAppearing(keys []world.ChunkKey) {
	for _, key := range keys {
		if s := p.viewer.stage.chunks[key]; s.published && s.shown && len(p.appearing) < trace.MaxKeys {
			p.appearing = append(p.appearing, key)
		}
	}
}

func (p *frameProbe) begin() {
	if p != nil {
		p.began = p.recorder.Now()
		p.clock.begin(p.began)
	}
}

func (p *frameProbe) end(view *render.View, hasEye bool) {
	if p == nil {
		return
	}
	renderer, now := p.viewer.Renderer(), p.recorder.Now()
	p.clock.end(now)
	if !view.SkipDraw && !renderer.Lost() {
		p.slice(trace.KindFrame, "frames", "frame", p.began, now-p.began, p.appearing)
		p.appearing = p.appearing[:0]
		serial := renderer.Stats().Serial
		p.submitted[int(serial)%len(p.submitted)] = submission{serial, now}
	}
	for _, timing := range renderer.Timings() {
		if s := &p.submitted[int(timing.Serial)%len(p.submitted)]; s.serial == timing.Serial {
			p.addPasses(&timing, s.at)
			*s = submission{}
		}
	}
	if now >= p.nextSample || renderer.Lost() != p.lost {
		p.nextSample, p.lost = now+trace.SampleInterval, renderer.Lost()
		p.sample(view.Eye.Block, hasEye, now)
	}
}

func (p *frameProbe) slice(kind trace.Kind, track, name string, start, length time.Duration, keys []world.ChunkKey) {
	r := p.recorder
	r.Add(trace.Event{Timing: trace.Timing{Kind: kind, Start: start, End: start + length}, Track: r.Name(track + p.viewer.group.Suffix()), Name: r.Name(name)}, keys)
}

// addPasses lays a frame's passes end to end from its submission. Their lengths
// are the GPU's own, but its clock is not ours.
func (p *frameProbe) addPasses(timing *render.Timing, submitted time.Duration) {
	start := max(submitted, p.gpuFree)
	p.gpuFree = start + timing.Total
	p.slice(trace.KindGPUFrame, "GPU", "frame", start, timing.Total, nil)
	for _, pass := range timing.Passes {
		length := min(pass.Time, p.gpuFree-start)
		p.slice(trace.KindGPUPass, "GPU", pass.Name, start, length, nil)
		start += length
	}
}

func (p *frameProbe) sample(eye world.Pos, hasEye bool, now time.Duration) {
	r, status, stats := p.recorder, p.viewer.Tally(), p.viewer.Renderer().Stats()
	count := func(counter, series string, value int64) {
		r.Count(now, counter+p.viewer.group.Suffix(), series, value)
	}
	for state := range messages.State(messages.StateCount) {
		chunks := 0
		for level := range status.Levels {
			chunks += status.Levels[level].States[state]
		}
		count(trace.ChunkCounter, state.String(), int64(chunks))
	}
	count("geometry", "bytes", stats.Memory.UsedBytes)
	count(trace.RefusalCounter, "for want of room", status.Refused-p.refused)
	p.refused = status.Refused
	p.published.Set(&Sample{eye, hasEye, stats.Adapter.Name, stats.Memory, p.viewer.Renderer().Recovery(), stats.Shading})
}
